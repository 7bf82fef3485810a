"""The agent `llm`, against a server whose replies the test chooses."""

import re
from random import Random

import pytest

import fogbench
from fogbench import InputError
from fogbench.worlds.fiction import Check, Rules
from fogbench.worlds.fiction.agents.llm import LlmAgent
from tests.support.fiction import model_server, observation

pytest.importorskip("openai")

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
    with model_server(lambda prompt: choosing(move)(prompt)) as (url, requests):
        agent = LlmAgent(Random(0), RULES, base_url=url, patience=2, **switches)
        for steps, room in enumerate(rooms):
            move = next(moves)
            actions = ["wait", "drop hat", "south", "north", "take lamp"]
            if agent.act(observation(room, actions, steps=steps)).startswith("check"):
                agent.act(observation(room, actions, steps=steps, check=_safe(move)))
    return "\n".join(request["messages"][0]["content"] for request in requests)


def _safe(command):
    return Check(command, "", fatal=False, ends=False, reward=0)


SIGNS = {
    "action_memory": r"No effect here:\nwait",
    "working_memory": r"Goals:\nFind the key",
    "map_memory": r"Library: go north",
    "ranking": r"(?s)(1\. take lamp.*){6}",
    "guardian": r'put "check" before',
    "warning": r"Warning: 2 steps without progress",
    "repetition": r"north \[.*tried 2 times in the last 10 steps\]",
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


def test_prompts_replies_and_tokens_are_stored_and_the_key_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-a-test-secret")
    replies = iter([f"Guard {key}.", "2", "I would rather not."])
    with model_server(lambda prompt: next(replies)) as (url, requests):
        agent, out = f"llm,base_url={url},guardian=false", tmp_path / "run.fog"
        result = fogbench.evaluate("fiction", agent, n=1, options={"max_steps": 2}, out=out)
    with fogbench.open_run(out) as run:
        first, second = run.episode(run.lineups()[0], 0).explanations["agent"]
    calls = first["calls"] + second["calls"]
    assert [call["prompt"] for call in calls] == [r["messages"][0]["content"] for r in requests]
    assert [call["reply"] for call in calls] == ["Guard [key].", "2", "I would rather not."]
    assert (calls[0]["prompt_tokens"], calls[0]["reply_tokens"]) == (100, 3)
    assert (first["by"], first["choice"]) == ("model", first["options"][1]["action"])
    assert (second["by"], second["choice"]) == ("fallback", second["options"][0]["action"])
    means = {name: estimate.mean for name, estimate in result.agents[0].metrics.items()}
    assert (means["fallbacks"], means["choices"], means["prompt_tokens"]) == (1, 1, 300)
    assert key.encode() not in out.read_bytes()


@pytest.mark.parametrize("context", [700, 4096])
def test_the_prompt_fits_the_context_however_long_the_game(context):
    long = "word " * 2000
    with model_server(lambda prompt: "1" if "Options:" in prompt else long) as (url, requests):
        agent = LlmAgent(Random(0), RULES, base_url=url, guardian=False, context=context)
        for steps in range(40):
            actions = [f"take thing {steps} {number}" for number in range(60)]
            texts = {"text": long, "description": long, "objects": (long,), "inventory": (long,)}
            agent.act(observation(long, actions, room_id=steps % 15, steps=steps, **texts))
    longest = max(len(request["messages"][0]["content"]) for request in requests)
    assert longest <= 3 * (context - requests[0]["max_tokens"])
    assert agent.counters()["choices"] == 40


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("context=100", "Even the shortest prompt"),
        ("patience=0", "patience"),
        ("warning=perhaps", "warning"),
        ("gardian=false", "guardian"),
    ],
)
@pytest.mark.slow
def test_a_bad_option_stops_the_run(option, message):
    with model_server(lambda prompt: "1") as (url, _), pytest.raises(InputError, match=message):
        fogbench.play("fiction", f"llm,base_url={url},{option}")
