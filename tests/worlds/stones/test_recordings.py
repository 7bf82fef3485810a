"""Against what the course's own program printed."""

import json
from hashlib import sha256

import pytest

from fogbench import play
from fogbench.worlds.stones.trace import trace_lines

TRACES = ["course-example", "out-of-time", "spawn-blocked", "stale-plan", "stone-underfoot"]


@pytest.fixture
def data(reference_data):
    return reference_data / "stones"


def trace_of(agent, land, schedule):
    played = play("stones", agent, options={"land": land, "schedule": schedule})
    with played.settings.open_world() as world:
        text = "".join(f"{line}\n" for line in trace_lines(world, played.frames))
    return played.episode, text.encode()


@pytest.mark.parametrize("name", TRACES)
def test_a_recorded_trace_comes_out_byte_for_byte(data, name):
    _, trace = trace_of("bdi", data / "land.pl", data / f"{name}.csv")
    assert trace == (data / f"{name}.trace").read_bytes()


def test_the_command_prints_the_trace_and_nothing_else(data, cli):
    land, schedule = f"land={data / 'land.pl'}", f"schedule={data / 'course-example.csv'}"
    result = cli("play", "stones", "bdi", "--trace", "--set", land, "--set", schedule)
    assert (result.stdout, result.stderr) == ((data / "course-example.trace").read_text(), "")


def test_a_hundred_more_trials_have_the_recorded_hashes(data):
    trials = [json.loads(line) for line in (data / "trials.jsonl").read_text().splitlines()]
    assert len(trials) == 100
    for trial in trials:
        episode, trace = trace_of("bdi", data / "land.pl", trial["attempts"])
        assert sha256(trace).hexdigest() == trial["text_sha256"]
        assert (episode.metrics["killed"], episode.steps) == (trial["killed"], trial["cycles_run"])
