"""The general agent `llm`, against a server whose replies the test chooses."""

import json
import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench import InputError, LanguageModel, Rng, WorkError
from fogbench.core.registry import world_spec
from fogbench.llm.agent import LlmAgent
from tests.support.models import completion, failure, in_turn, model_server, prompt_of

pytestmark = pytest.mark.usefixtures("tiger")


def last_listed(prompt):
    return re.findall(r"Legal actions: (.*)", prompt)[-1].split(", ")[-1]


@pytest.mark.parametrize(
    ("world", "options", "role"),
    [
        ("tiger", {}, None),
        ("wumpus", {"max_steps": 3}, None),
        ("cliff", {"max_episode_steps": 3}, None),
        ("stones", {"max_cycles": 3}, None),
        ("hideseek", {"max_steps": 3}, "pacman"),
        ("hideseek", {"max_steps": 3}, "ghost"),
    ],
)
def test_it_plays_every_world_in_every_role(world, options, role):
    against = {"role": role, "against": "random"} if role else {}
    with model_server(last_listed) as (url, requests):
        result = fogbench.evaluate(world, f"llm,base_url={url}", n=1, options=options, **against)
    (agent,) = result.agents
    assert (agent.faults, agent.metrics["fallbacks"].mean) == (0, 0)
    assert agent.metrics["model_calls"].mean == agent.metrics["steps"].mean == len(requests)


def first_move(world, reply, role=None):
    """The action as it is stored, or None if the reply gave none."""
    spec = world_spec(world)
    role = role or spec.roles[0]
    with spec.open(spec.options(), 0) as opened:
        llm = LanguageModel(lambda request: {"text": reply})
        agent = LlmAgent(Rng(0), opened.rules, role, spec, llm)
        state = opened.start(Rng(0))
        action = agent.act(opened.observe(state, role))
        opened.check_action(state, role, action)
    return opened.describe_action(action) if agent.explain()["by"] == "model" else None


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        *((reply, "left") for reply in ["left", " LEFT.\n", "`left`", '"left"', "1", "Turn left"]),
        ("Going forward is risky.\n\n**Action:** left", "left"),
        ("Action: forward\nNo, wait.\nAction: left (to face north)", "left"),
        ("Action:\n```\nleft\n```", "left"),
        ("Notes: Action: forward kills.\nAction: left", "left"),
        ('```json\n{"reasoning": "Not forward.", "action": "left"}\n```', "left"),
        ('Not forward.\n{\n  "action": "left",\n  "why": "A pit."\n}', "left"),
        ("After 3 tries: \\boxed{left}", "left"),
        ("Final answer: $\\boxed{\\text{left}}$", "left"),
        ("Going forward does nothing, so I choose left.", "left"),
        ("I'll turn left because forward is not safe.", "left"),
        ("The pit may be ahead or to the right.\n\nleft", "left"),
        ("", None),
        ("I will not go forward.", None),
        ("Forward is dangerous.", None),
        ("Don't go forward", None),
        ("The pit may be to the right.", None),
        ("If it is safe, I will go forward.", None),
        ("Action: left or right", None),
        ("Action: <one action>", None),
        ("climb", None),
    ],
)
def test_a_reply_is_read_or_found_unusable(reply, action):
    assert first_move("wumpus", reply) == action


@pytest.mark.parametrize(
    ("world", "spellings"),
    [
        ("hideseek", ["up 2", '("up", 2)', '["UP", 2]', "Action: go up 2 cells"]),
        ("stones", ["move(1,1)", "Move(1, 1).", "('move', 1, 1)", "I will move(1, 1) to wait."]),
        ("stones", ["stay", "STAY", "0"]),
    ],
)
def test_every_spelling_that_the_world_takes_is_accepted(world, spellings):
    (action,) = {first_move(world, reply) for reply in spellings}
    assert action is not None


@pytest.mark.parametrize("reply", ["up 2", "Action: go up 2", "Action: up two cells"])
def test_an_illegal_action_is_not_taken_for_a_legal_one(reply):
    assert first_move("hideseek", reply, "ghost") is None


@given(st.lists(st.sampled_from(["Action:", "left", "(", "\n", '{"', "1", " "]) | st.text()))
def test_no_reply_is_a_fault(parts):
    actions = {None, "forward", "left", "right", "grab", "shoot"}
    assert first_move("wumpus", "".join(parts)) in actions


@pytest.mark.parametrize(
    "unit", ["Action: ", " ", "*", "\n", "I will ", "Notes: ", "\\boxed{", "("]
)
def test_a_huge_reply_is_read_quickly(unit):
    started = time.process_time()
    assert first_move("wumpus", unit * 100_000 + "?") is None
    assert time.process_time() - started < 2


def play(reply, agent="", **options):
    with model_server(reply) as (url, requests):
        played = fogbench.play("wumpus", f"llm,base_url={url}{agent}", options=options)
    return played.episode, requests


def test_an_unusable_answer_is_explained_and_asked_for_again_before_it_falls_back():
    episode, requests = play(in_turn("Action: jump", "left", "Hm?"), max_steps=2)
    assert "'jump' is not an action" in requests[1]["messages"][-1]["content"]
    assert "jump" not in prompt_of(requests[2])
    assert [step["by"] for step in episode.explanations["agent"]] == ["model", "fallback"]
    assert [episode.metrics[name] for name in ("choices", "fallbacks", "model_calls")] == [1, 1, 5]


def test_fallbacks_stand_beside_the_score(cli):
    with model_server(in_turn("left", "Hm?")) as (url, _):
        agent = f"llm,base_url={url}"
        shown = cli("eval", "wumpus", agent, "simple", "-n", 1, "--set", "max_steps=2").stdout
    assert re.search(r"agent +return +fallbacks ", shown)
    assert re.search(r"llm,base_url\S+ +\S+ +50% ", shown)


def test_the_whole_history_is_sent_and_only_what_is_new_is_stored():
    episode, requests = play(in_turn("Notes: (2,1) is safe.\nAction: left", "right"), max_steps=3)
    first, second, third = (request["messages"] for request in requests)
    assert (third[:1], third[:3]) == (first, second)
    said = [message["content"] for message in third if message["role"] == "assistant"]
    assert said == ["Notes: (2,1) is safe.\nAction: left", "Action: right"]
    stored = [step["calls"][0]["prompt"] for step in episode.explanations["agent"]]
    assert stored == [message["content"] for message in third[::2]]


@pytest.mark.parametrize("known", [True, False])
def test_old_turns_make_room_and_the_rules_and_notes_stay(known):
    replies = in_turn("Notes: Remember me.\nAction: left", "left")

    def reply(prompt):
        too_long = failure(400, "The request exceeds the available context size.")
        return replies(prompt) if len(prompt) < 2700 else too_long

    episode, requests = play(reply, ",max_tokens=10" + ",context=900" * known, max_steps=30)
    last = prompt_of(requests[-1])
    assert (episode.metrics["choices"], len(requests) == 30) == (30, known)
    assert all(part in last for part in ("dark cave", "Remember me.", "left out", "Turn 29."))
    assert "Turn 1.\n" not in last


def test_a_context_that_holds_no_prompt_stops_the_run():
    with pytest.raises(InputError, match="Even the shortest prompt"):
        play(in_turn("left"), ",context=100")


def test_waiting_for_the_model_is_not_charged_to_the_move():
    episode, _ = play(lambda prompt: time.sleep(0.6) or "left", max_steps=1, move_seconds=0.25)
    assert not episode.faults


def test_reasoning_tokens_and_the_served_model_are_stored_and_the_key_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", key := "sk-a-test-secret")
    usage = {"prompt_tokens": 90, "completion_tokens": 30, "reasoning_tokens": 20}
    usage["prompt_tokens_details"] = {"cached_tokens": 50}
    response = completion("listen", usage=usage, reasoning_content=f"I saw {key}.")
    with model_server(in_turn(response)) as (url, _):
        agent = f"llm,base_url={url},key_variable=OTHER_KEY,prompt_price=2,reply_price=10"
        out, options = tmp_path / "run.fog", {"max_steps": 1}
        result = fogbench.evaluate(
            "tiger", agent + ",cached_price=1", n=1, options=options, out=out
        )
    with fogbench.open_run(out) as run:
        ((call,),) = (
            step["calls"] for step in run.episode(*run.lineups(), 0).explanations["agent"]
        )
    assert (call["reasoning"], call["model"]) == ("I saw [key].", "served-1")
    assert (call["reasoning_tokens"], call["cached_tokens"]) == (20, 50)
    assert result.agents[0].metrics["model_cost"].mean == pytest.approx((80 + 50 + 300) / 1e6)
    assert key.encode() not in out.read_bytes()


def test_a_reply_that_was_cut_off_stops_the_run_unscored(tmp_path):
    cut_off = in_turn(completion("Action: left", "length"))
    with model_server(cut_off) as (url, requests), pytest.raises(WorkError, match="max_tokens=50"):
        fogbench.evaluate("wumpus", f"llm,base_url={url},max_tokens=50", out=tmp_path / "run.fog")
    with fogbench.open_run(tmp_path / "run.fog") as run:
        assert (run.played(*run.lineups()), len(requests)) == (0, 1)
    episode, _ = play(cut_off, ",cut_off=error", max_steps=1)
    assert (episode.metrics["fallbacks"], episode.metrics["cut_off_replies"]) == (1, 3)


def test_it_takes_part_in_a_tournament_and_its_fallbacks_are_told(cli):
    cli("new", "hideseek", "class/1")
    with model_server(in_turn("Hm?")) as (url, _):
        flags = ["--add", f"llm,base_url={url}", "--set", "max_steps=2", "--json"]
        result = cli("tournament", "class", *flags)
    assert len(json.loads(result.stdout)["standings"]) == 2
    assert "100% of the moves of llm" in result.stderr


def test_exact_evaluation_is_refused():
    with model_server(in_turn("left")) as (url, requests), pytest.raises(InputError, match="model"):
        fogbench.evaluate("wumpus", f"llm,base_url={url}", exact=True)
    assert not requests
