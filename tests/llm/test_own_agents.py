"""`--llm`: a model for users' own agents, isolated or not."""

import json
import time

import pytest

import fogbench
from fogbench import InputError, WorkError
from tests.support.models import completion, failure, in_turn, model_server, prompt_of

ASKER = """
    class Agent:
        def __init__(self, llm):
            self.llm = llm

        def act(self, percept):
            {}
"""
ASKS_FOR_EVER = """while True:
                try:
                    self.llm.ask([])
                except Exception:
                    pass"""
both_ways = pytest.mark.parametrize("isolate", [False, True])


@pytest.fixture
def play(write):
    def play_agent(move, reply, isolate, more="", **options):
        agent = write("agent.py", ASKER.format(move))
        with model_server(reply) as (url, requests):
            llm, options = f"base_url={url},model=m{more}", {"max_steps": 2, **options}
            played = fogbench.play("wumpus", agent, llm=llm, isolate=isolate, options=options)
        return played.episode, requests

    return play_agent


@both_ways
def test_the_agent_gets_answers_whose_wait_is_free_and_which_are_recorded(play, isolate):
    def slow(prompt):
        time.sleep(0.6)
        return "<think>Hm.</think>left"

    episode, requests = play("return self.llm.ask('Way?')", slow, isolate, move_seconds=0.3)
    assert (episode.faults, episode.actions["agent"]) == ((), [1, 1])
    assert (episode.metrics["model_calls"], episode.metrics["prompt_tokens"]) == (2, 200)
    (call,) = episode.explanations["agent"][1]["calls"]
    assert (call["prompt"], call["reasoning"]) == (prompt_of(requests[1]), "Hm.")


@both_ways
def test_its_own_time_between_calls_adds_up(play, isolate):
    move = "import time; [(time.sleep(0.1), self.llm.ask('Way?')) for _ in range(40)]"
    episode, _ = play(move, in_turn("left"), isolate, move_seconds=0.3)
    assert [fault.kind for fault in episode.faults] == ["timeout"]


@both_ways
@pytest.mark.parametrize(
    ("trouble", "more", "message"),
    [
        (failure(401), "", "HTTP 401"),
        (completion("left", "length"), "", "max_tokens"),
        ("left", ",token_cap=1", "token_cap"),
    ],
)
def test_what_stops_the_run_does_so_even_if_the_agent_catches_it(
    play, isolate, trouble, more, message
):
    move = """try:
                return self.llm.ask('Way?')
            except BaseException:
                return 'left'"""
    with pytest.raises(WorkError, match=message):
        play(move, in_turn(trouble), isolate, more)


@both_ways
@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("self.llm.ask([{'role': 'king', 'content': 'Way?'}])", "one of these roles"),
        ("self.llm.ask('word ' * 100_000)", "does not fit"),
        ("self.llm.ask('word ' * 1_000_000)", "ModelError"),
        ("self.llm.ask('Cut')", "cut off"),
        (ASKS_FOR_EVER, "more than 100 times"),
    ],
)
def test_a_bad_prompt_is_the_agents_fault_and_stops_nobody_else(play, isolate, move, cause):
    episode, _ = play(move, in_turn(completion("", "length")), isolate, ",cut_off=error")
    (fault,) = episode.faults
    assert cause in fault.cause


@pytest.mark.slow
def test_a_submission_sees_neither_the_key_nor_the_network(cli, write):
    looks = """import os, socket
            try:
                socket.create_connection(("127.0.0.1", {port}), 2)
                reach = "open"
            except OSError:
                reach = "closed"
            return self.llm.ask(reach + str(dict(os.environ)))"""
    with model_server(in_turn("left")) as (url, requests):
        port = url.removesuffix("/v1").rpartition(":")[2]
        write("class/1/agent.py", ASKER.format(looks.format(port=port)))
        flags = ["--submissions", "class", "-n", 1, "--set", "max_steps=1", "--out", "run.fog"]
        flags += ["--llm", f"base_url={url}", "--json"]
        result = cli("eval", "wumpus", *flags, env={"OPENAI_API_KEY": "sk-a-test-secret"})
    result, (prompt,) = json.loads(result.stdout), map(prompt_of, requests)
    assert (result["agents"][0]["faults"], "sk-a-test-secret" in prompt) == (0, False)
    assert prompt.startswith("closed") or result["isolation"] == "plain"


def test_without_the_flag_nothing_changes_and_another_model_plays_again(tmp_path):
    class Agent:
        def __init__(self, llm="left"):
            self.llm = llm

        def act(self, percept):
            return self.llm if isinstance(self.llm, str) else self.llm.ask("Way?")

    def played(llm):
        settings = {"n": 1, "options": {"max_steps": 1}, "out": tmp_path / "run.fog"}
        return fogbench.evaluate("wumpus", [Agent, "simple"], llm=llm, **settings).played

    with model_server(in_turn("left")) as (url, requests):
        a, b = ({"base_url": url, "model": name} for name in "ab")
        assert list(map(played, [None, a, b, a | {"token_cap": 999}, None])) == [2, 1, 1, 0, 0]
    assert [request["model"] for request in requests] == ["a", "b"]


def test_the_built_in_agent_takes_the_runs_model_under_its_own_options():
    with model_server(in_turn("left")) as (url, requests):
        agents, llm = ["llm", "llm,temperature=1"], f"base_url={url},temperature=0"
        fogbench.evaluate("wumpus", agents, n=1, options={"max_steps": 1}, llm=llm, jobs=1)
    assert [request["temperature"] for request in requests] == [0, 1]
    with pytest.raises(InputError, match="base_url=URL"):
        fogbench.evaluate("wumpus", "simple", llm="some-model")


def test_a_stored_built_in_agent_plays_live_with_the_model_that_it_had(cli):
    with model_server(in_turn("left")) as (url, requests):
        llm = f'base_url={url},extra={{"top_k": 2, "seed": 1}}'
        cli(
            "eval", "wumpus", "llm", "--llm", llm, "-n", 1, "--set", "max_steps=1", "--out", "a.fog"
        )
        cli("play", "--run", "a.fog", "--live", "--json")
    first, again = requests
    assert first == again


def test_episodes_at_once_share_neither_globals_nor_chance(write):
    write("memory.py", "moves = []")
    agent = write(
        "agent.py",
        """
        import random

        class Agent:
            def __init__(self, llm):
                import memory
                self.llm = llm
                memory.moves.clear()

            def act(self, percept):
                self.llm.ask("Way?")
                import memory
                memory.moves.append(random.random())
                return "left"

            def counters(self):
                import memory
                return {"drawn": sum(memory.moves)}
        """,
    )
    with model_server(lambda prompt: time.sleep(0.01) or "left") as (url, _):
        settings = {"n": 6, "options": {"max_steps": 3}, "llm": f"base_url={url}"}
        alone, at_once = (fogbench.evaluate("wumpus", agent, jobs=j, **settings) for j in (1, 6))
    assert alone.agents[0].metrics["drawn"].mean > 0
    assert alone == at_once


def test_an_option_that_holds_the_key_is_refused(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-a-test-secret")
    llm = {"base_url": "http://127.0.0.1/v1", "extra": {"api_key": key}}
    with pytest.raises(InputError, match="give the key only in OPENAI_API_KEY"):
        fogbench.evaluate("wumpus", "simple", llm=llm)


@pytest.mark.slow
def test_a_class_in_the_courses_own_form_is_checked_and_plays_its_tournament(cli, write):
    team = """
        from environment import Move

        class PacmanAgent:
            def __init__(self, llm, **others):
                self.llm = llm

            def step(self, *seen):
                return Move[self.llm.ask("Way?")]

        GhostAgent = PacmanAgent
    """
    write("class/1/agent.py", team)
    with model_server(in_turn("LEFT", "STAY")) as (url, requests):
        flags = ["--llm", f"base_url={url}", "--set", "max_steps=2", "--json"]
        assert json.loads(cli("check", "hideseek", "class/1", *flags).stdout)["ok"]
        requests.clear()
        cli("tournament", "class", "--add", "random", *flags)
    assert len(requests) == 2 * 2
