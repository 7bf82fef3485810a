"""Against what the course's own program printed."""

import json
from hashlib import sha256

import pytest

from fogbench.worlds.stones.bridges import Bridges
from fogbench.worlds.stones.land import START
from fogbench.worlds.stones.land_files import read_land

TRACES = ["course-example", "out-of-time", "spawn-blocked", "stale-plan", "stone-underfoot"]


@pytest.fixture
def data(reference_data):
    return reference_data / "stones"


@pytest.mark.parametrize("name", TRACES)
def test_a_recorded_trace_comes_out_byte_for_byte(data, name, traced):
    _, trace = traced("bdi", land=data / "land.pl", schedule=data / f"{name}.csv")
    assert trace.encode() == (data / f"{name}.trace").read_bytes()


@pytest.mark.parametrize("name", TRACES)
def test_the_example_prolog_agent_prints_the_recorded_trace(data, name, traced, prolog_agent):
    _, trace = traced(prolog_agent(), land=data / "land.pl", schedule=data / f"{name}.csv")
    assert trace.encode() == (data / f"{name}.trace").read_bytes()


def test_the_command_prints_the_trace_and_nothing_else(data, cli):
    land, schedule = f"land={data / 'land.pl'}", f"schedule={data / 'course-example.csv'}"
    result = cli("play", "stones", "bdi", "--trace", "--set", land, "--set", schedule)
    assert (result.stdout, result.stderr) == ((data / "course-example.trace").read_text(), "")


@pytest.mark.slow
def test_a_hundred_more_trials_have_the_recorded_hashes(data, traced):
    trials = [json.loads(line) for line in (data / "trials.jsonl").read_text().splitlines()]
    assert len(trials) == 100
    for trial in trials:
        episode, trace = traced("bdi", land=data / "land.pl", schedule=trial["attempts"])
        assert sha256(trace.encode()).hexdigest() == trial["text_sha256"]
        assert (episode.metrics["killed"], episode.steps) == (trial["killed"], trial["cycles_run"])


def test_every_minimal_drop_list_of_the_recorded_maps_is_found(data):
    for recorded in json.loads((data / "lands.json").read_text()):
        bridges, paths = Bridges(read_land(data / recorded["file"])), [[START]]
        for _ in range(bridges.length):
            paths = [[*path, drop] for path in paths for drop in bridges.next_drops(path[-1])]
        assert [list(map(list, path[1:])) for path in paths] == recorded["all_minimal_drop_lists"]
