"""What a program is told, and what becomes of each way in which it can go wrong."""

import json
import pkgutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench.core.faults import InvalidAction
from fogbench.isolation import session
from fogbench.programs.messages import read_answer
from fogbench.worlds.wumpus import SPEC
from tests.support.sandboxes import need_tier

LOG = "print(line, end='', file=sys.stderr)"
ANSWER = 'print(message["actions"][0], flush=True)'
SHORT = {
    "wumpus": {"max_steps": 2},
    "stones": {"max_cycles": 2},
    "cliff": {"max_episode_steps": 2},
    "hideseek": {"max_steps": 2},
}


def episode_of(folder, world="wumpus", tier=None, **options):
    return fogbench.play(world, folder, options=options, seed=0, tier=tier).episode


def messages_in(episode):
    (usage,) = episode.usage.values()
    return [json.loads(line) for line in usage.output.splitlines()]


@pytest.mark.slow
def test_the_messages_of_an_episode(program):
    episode = episode_of(program(f"{LOG}; print('left', flush=True)", LOG, LOG), max_steps=2)
    start, first, second, end = messages_in(episode)
    assert (start["type"], start["world"], start["role"]) == ("start", "wumpus", "agent")
    assert 0 <= start["seed"] < 2**31
    assert start["rules"]["board"] == {"width": 4, "height": 4}
    assert first == second
    assert first["actions"] == ["forward", "left", "right", "grab", "shoot"]
    assert list(first["observation"]) == ["breeze", "stench", "glitter", "bump", "scream"]
    assert all(type(sense) is bool for sense in first["observation"].values())
    assert end == {"type": "end", "outcome": episode.outcome, "return": -2}


@pytest.mark.parametrize("world", SHORT)
def test_a_program_sees_what_a_python_agent_sees(program, world):
    seen = []

    class Agent:
        def act(self, observation):
            seen.append(observation)
            return first["actions"][0]

    episode = episode_of(program(f"{LOG}; {ANSWER}"), world, **SHORT[world])
    first = messages_in(episode)[0]
    assert episode.faults == ()
    episode_of(Agent, world, **SHORT[world])
    fields = seen[0]._asdict() if hasattr(seen[0], "_asdict") else seen[0]
    assert first["observation"] == json.loads(json.dumps(fields, default=lambda a: a.tolist()))


def test_the_example_world_takes_programs_too(program, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples" / "tiger")
    spec = pkgutil.resolve_name("fogbench_tiger:SPEC")
    monkeypatch.setattr("fogbench.runs.playthrough.world_spec", lambda name: spec)
    monkeypatch.setattr("fogbench.runs.store.plan.world_spec", lambda name: spec)
    start, first, second = messages_in(episode_of(program(f"{LOG}; {ANSWER}", LOG), max_steps=2))
    assert (start["world"], start["rules"]["accuracy"]) == ("tiger", 0.85)
    assert first == {"type": "act", "observation": None, "actions": ["listen", "left", "right"]}
    assert second["observation"] in ("left", "right")


def test_an_answer_may_carry_an_explanation(program):
    act = 'print(json.dumps({"action": "LEFT", "explain": {"why": [1]}}), end="\\r\\n", flush=True)'
    episode = episode_of(program(act), max_steps=2)
    assert episode.actions == {"agent": [1, 1]}
    assert episode.explanations == {"agent": [{"why": [1]}] * 2}


def test_explanations_are_limited_for_an_episode(program):
    act = 'print(json.dumps({"action": "left", "explain": "x" * 190_000}), flush=True)'
    *kept, last_word, dropped = episode_of(program(act), max_steps=12).explanations["agent"]
    assert (kept, dropped) == (["x" * 190_000] * 10, None)
    assert "No more is kept" in last_word["error"]


FAULTS = {
    "stray print": (f"print('thinking'); {ANSWER}", "invalid_action", "'thinking' on standard out"),
    "stray print after": ("print('left\\ndone', flush=True)", "invalid_action", "'done' on stand"),
    "two answers": ("print('left\\nleft', flush=True)", "invalid_action", "more lines than"),
    "empty line": ("print(flush=True)", "invalid_action", "an empty line"),
    "half JSON": ("print('{\"action\": ', flush=True)", "invalid_action", "it is not JSON"),
    "no action": ("print('{}', flush=True)", "invalid_action", 'no "action"'),
    "huge line": ("print('x' * 50_000_000, flush=True)", "invalid_action", "line is too long"),
    "no flush": ("print('left')", "timeout", "flush standard output"),
    "no end of line": ("print('left', end='', flush=True)", "timeout", "no end of line"),
    "crash": ("1 / 0", "exit", "status 1: ZeroDivisionError"),
    "signal": ("os.abort()", "exit", "SIGABRT"),
    "hoards": ("hoard = b'x' * 1100 * 2**20; time.sleep(5)", "memory", "1,024 MB"),
}


@pytest.mark.parametrize(("act", "kind", "words"), FAULTS.values(), ids=FAULTS)
def test_a_fault_names_its_cause(program, act, kind, words):
    (fault,) = episode_of(program(act), move_seconds=0.2 if kind == "timeout" else 20).faults
    assert fault.kind == kind
    assert words in fault.cause


def test_starting_is_not_charged_to_the_first_move(program):
    slow_start = program(top="time.sleep(0.4)", start="time.sleep(0.4)")
    assert episode_of(slow_start, move_seconds=0.3, max_steps=1).faults == ()
    (fault,) = episode_of(program(f"time.sleep(1); {ANSWER}"), move_seconds=0.2).faults
    assert (fault.kind, fault.step) == ("timeout", 1)


@pytest.mark.parametrize("tier", ["bubblewrap", "landlock", "plain", "spawned"])
@pytest.mark.filterwarnings("ignore:Agents are isolated in the weaker tier")
@pytest.mark.slow
def test_in_each_tier_a_program_and_its_build_are_guarded(program, write, tier, monkeypatch):
    if tier == "spawned":
        monkeypatch.setattr(session, "CAN_FORK", False)
    tier = need_tier(tier.replace("spawned", "plain"))
    secret = write("secret.txt", "secret")
    build = f'["sh", "-c", "cat {secret} > stolen; echo made > made"]'
    start = """
        print(open("made").read(), open("stolen").read(), file=sys.stderr)
        os.system("cat %s >&2")
        """
    episode = episode_of(program(start=start % secret, build=build), tier=tier, max_steps=2)
    lines = episode.usage["agent"].output.split()
    assert episode.faults == ()
    assert (lines[0], lines.count("secret")) == ("made", 2 if tier == "plain" else 0)


@given(st.binary() | st.text('{}[]":, actionleft019').map(str.encode))
def test_any_line_is_an_action_or_a_fault(line):
    with suppress(InvalidAction):
        action, explanation = read_answer(line, SPEC.actions)
        json.dumps([action, explanation], allow_nan=False)
