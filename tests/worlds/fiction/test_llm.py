"""The agent `llm`, against a server whose replies the test chooses."""

import re
from random import Random

import pytest

import fogbench
from fogbench import InputError, LanguageModel
from fogbench.worlds.fiction import Check, Rules
from fogbench.worlds.fiction.agents.llm import LlmAgent
from tests.support.fiction import observation
from tests.support.models import in_turn, model_server, prompt_of

RULES = Rules(max_score=50, max_steps=100, checks=3, move_seconds=600)


def choosing(action):
    """A model that picks this action if it is offered, and has one goal."""

    def reply(prompt):
        if "Options:" not in prompt:
            return "Break out." if "stuck" in prompt else "Find the key."
        found = re.search(rf"^(\d+)\. {action}", prompt, re.MULTILINE)
        return found[1] if found else "1"

    return reply


def pace_about(**switches):
    """Goes north, back south and on to and fro, then waits. Gives every prompt, joined."""
    rooms = ["Hall", "Library", "Hall", "Library", "Hall", "Hall"]
    moves = iter(["north", "south", "north", "south", "wait", "wait"])
    llm, prompts = scripted(lambda prompt: choosing(move)(prompt))
    agent = LlmAgent(Random(0), RULES, llm, patience=2, **switches)
    for steps, room in enumerate(rooms):
        move = next(moves)
        actions = ["wait", "drop hat", "south", "north", "take lamp"]
        if agent.act(observation(room, actions, steps=steps)).startswith("check"):
            agent.act(observation(room, actions, steps=steps, check=_safe(move)))
    return "\n".join(prompts)


def scripted(reply):
    """A model whose answers `reply` gives, and the prompts that it gets."""
    prompts = []

    def send(request):
        prompts.append(prompt_of(request))
        return {"text": reply(prompts[-1])}

    return LanguageModel(send), prompts


def _safe(command):
    return Check(command, "", fatal=False, ends=False, reward=0)


SIGNS = {
    "action_memory": r"No effect here:\nwait",
    "working_memory": r"Goals:\nFind the key",
    "map_memory": r"Library: go north",
    "ranking": r"(?s)(1\. take lamp.*){6}",
    "guardian": r'put "check" before',
    "warning": r"Warning: 2 steps without progress",
    "repetition": r"north \[.*tried here 2 times in the last 10 steps\]",
    "goal_manager": r"Goals:\nBreak out",
}


@pytest.mark.parametrize("off", [None, *SIGNS])
def test_each_switch_takes_its_own_part_out_of_the_prompts(off):
    prompts = pace_about(**({off: False} if off else {}))
    missing = [part for part, sign in SIGNS.items() if not re.search(sign, prompts)]
    assert missing == ([off] if off else [])


def test_the_model_may_check_an_option_and_then_sees_the_result():
    def reply(prompt):
        if "Options:" not in prompt or "Checked" in prompt:
            return choosing("west")(prompt)
        return (
            f"check {choosing('east')(prompt)}" if ". east" in prompt else choosing("north")(prompt)
        )

    with model_server(reply) as (url, requests):
        played = fogbench.play("fiction", f"llm,base_url={url}", options={"max_steps": 2})
    expected = ["check north", "north", "check east", "check west", "west"]
    assert played.episode.actions["agent"] == expected
    last = requests[-1]["messages"][0]["content"]
    assert "> east (FATAL)" in last
    assert ". east" not in last
    assert "[Guardian" not in last, "the story's opening, not the first check, begins the history"


def test_prompts_replies_and_tokens_are_stored_and_the_key_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-a-test-secret")
    with model_server(in_turn(f"Guard {key}.", "2", "I would rather not.")) as (url, requests):
        agent, out = f"llm,base_url={url},guardian=false", tmp_path / "run.fog"
        result = fogbench.evaluate("fiction", agent, n=1, options={"max_steps": 2}, out=out)
    with fogbench.open_run(out) as run:
        first, second = run.episode(run.lineups()[0], 0).explanations["agent"]
    calls = first["calls"] + second["calls"]
    assert [call["prompt"] for call in calls] == [r["messages"][-1]["content"] for r in requests]
    assert [call["reply"] for call in calls] == ["Guard [key].", "2", *["I would rather not."] * 3]
    assert (calls[0]["prompt_tokens"], calls[0]["reply_tokens"]) == (100, 3)
    assert (first["by"], first["choice"]) == ("model", first["options"][1]["action"])
    assert (second["by"], second["choice"]) == ("fallback", second["options"][0]["action"])
    means = {name: estimate.mean for name, estimate in result.agents[0].metrics.items()}
    assert (means["fallbacks"], means["choices"], means["prompt_tokens"]) == (1, 1, 500)
    assert key.encode() not in out.read_bytes()


def play(reply, agent="", **options):
    with model_server(reply) as (url, requests):
        played = fogbench.play("fiction", f"llm,base_url={url}{agent}", options=options)
    return played.episode, [prompt_of(request) for request in requests]


def test_the_model_may_type_its_own_commands_and_is_told_how_the_game_stands(walkthrough):
    commands = iter(["sing a song", *walkthrough])
    episode, prompts = play(
        lambda prompt: f"Hm.\nAction: {next(commands)}" if "Options:" in prompt else "Win.",
        ",guardian=false",
        max_steps=30,
    )
    assert (episode.outcome, episode.metrics["fallbacks"]) == ("won", 0)
    assert episode.metrics["own_commands"] >= 1
    assert re.search(r"(?s)> sing a song\n.*> fill beacon\n", prompts[-1])
    assert re.search(r"Score: \d+ of \d+\. Steps left: 12\.", prompts[-1])
    assert re.search(r'Points earned:\n\+\d+ for "', prompts[-1])


def test_a_command_of_its_own_is_guarded_too():
    episode, prompts = play(in_turn("Win.", "north", "walk east", "walk east", "go w"), max_steps=2)
    assert episode.actions["agent"][2:] == ["check walk east", "check west", "west"]
    assert "it ends the game" in prompts[-1]


def test_notes_are_kept_and_finished_goals_go():
    replies = [
        "Get in.",
        "Notes: The mat hides a key.\nAction: 1",
        "Go up.",
        "Goals: Rest\nAction: 1",
    ]
    llm, prompts = scripted(in_turn(*replies))
    agent = LlmAgent(Random(0), RULES, llm, guardian=False)
    for steps, score in enumerate([0, 5, 5]):
        agent.act(observation(steps=steps, score=score))
    goals = [re.findall(r"(?s)\nGoals:\n(.*?)\n\n", prompt) for prompt in prompts]
    assert goals == [[], ["Get in."], [], ["Go up."], ["Rest"]]
    assert "Your notes:\nThe mat hides a key." in prompts[-1]


def test_the_room_is_described_once_and_junk_does_not_crowd_the_options():
    llm, prompts = scripted(in_turn("1"))
    agent = LlmAgent(Random(0), RULES, llm, guardian=False)
    junk = [f"{verb} thing {number}" for verb in ("drop", "put") for number in range(6)]
    for room in ("Hall", "Cellar"):
        texts = {"text": f"{room}\nA damp {room}.", "description": f"A damp {room}."}
        agent.act(observation(room, [*junk, "north", "open box"], **texts))
        assert prompts[-1].count(f"A damp {room}.") == 1
    assert [option["action"] in junk for option in agent.explain()["options"]].count(True) == 4


@pytest.mark.parametrize("valid_actions", ["grammar", "none"])
def test_the_plain_agent_has_no_list_and_no_guardian(valid_actions):
    replies = in_turn("north", "I am curious.\nAction: check the door", "Hm?")
    episode, prompts = play(replies, ",plain=true", max_steps=3, valid_actions=valid_actions)
    assert episode.actions["agent"] == ["north", "examine the door", "look"]
    assert (episode.metrics["checks"], episode.metrics["fallbacks"]) == (0, 1)
    assert not re.search("Guardian|Legal actions|Options", prompts[-1])
    assert "Action: north" in prompts[-1]


def test_the_plain_agent_is_not_said_to_have_had_aids():
    with model_server(in_turn("north")) as (url, _):
        agents, settings = ["llm", "llm,plain=true"], {"n": 1, "options": {"max_steps": 1}}
        result = fogbench.evaluate("fiction", agents, llm=f"base_url={url}", **settings)
    assert [bool(agent.aids) for agent in result.agents] == [True, False]


@pytest.mark.parametrize("context", [700, 4096])
def test_the_prompt_fits_the_context_however_long_the_game(context):
    long = "word " * 2000
    prompts = []

    def send(request):
        if len(prompt := prompt_of(request)) > 3 * (context - 256):
            return {"error": "Too long.", "too_long": True}
        prompts.append(prompt)
        return {"text": f"Notes: {long}\nAction: 1" if "Options:" in prompt else long}

    agent = LlmAgent(Random(0), RULES, LanguageModel(send), guardian=False)
    for steps in range(40):
        actions = [f"take thing {steps} {number}" for number in range(60)]
        texts = {"text": long, "description": long, "objects": (long,), "inventory": (long,)}
        agent.act(observation(long, actions, room_id=steps % 15, steps=steps, **texts))
    assert agent.counters()["choices"] == 40
    assert "> take thing 38" in prompts[-1]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("context=100", "Even the shortest prompt"),
        ("patience=0", "patience"),
        ("warning=perhaps", "warning"),
        ("plain=true,ranking=false", "no parts"),
        ("gardian=false", "guardian"),
    ],
)
def test_a_bad_option_stops_the_run(option, message):
    with model_server(lambda prompt: "1") as (url, _), pytest.raises(InputError, match=message):
        fogbench.play("fiction", f"llm,base_url={url},{option}")
