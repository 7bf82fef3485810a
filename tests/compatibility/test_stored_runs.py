"""Runs as each released format stored them. Never make these files again: add new ones."""

import json
import shutil
from pathlib import Path

import pytest

import fogbench
from fogbench.course.tournament.results import read_tournament
from fogbench.report.site import write_report
from fogbench.runs.results.summary import summarise

FOLDER = Path(__file__).parent
each_run = pytest.mark.parametrize(
    "stored", sorted(FOLDER.glob("format*/*.fog")), ids=lambda file: file.stem, indirect=True
)


@pytest.fixture
def stored(request, tmp_path):
    """A copy of the run, and the JSON that its command printed."""
    printed = json.loads(request.param.with_suffix(".json").read_text("utf-8"))
    with fogbench.open_run(shutil.copy(request.param, tmp_path)) as run:
        yield run, printed


def holds(whole, part):
    """Later releases may add keys, and correct an interval."""
    if isinstance(part, dict):
        return part.keys() <= whole.keys() and all(
            holds(whole[key], part[key]) for key in part.keys() - {"low", "high"}
        )
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == (pytest.approx(part) if isinstance(part, float) else part)


def test_every_world_has_one():
    worlds = {file.stem for file in FOLDER.glob("format1/*.fog")}
    assert worlds == {"cliff", "fiction", "hideseek", "stones", "wumpus", "tournament"}


@each_run
def test_it_gives_the_results_that_it_gave(stored):
    run, printed = stored
    read = read_tournament if "standings" in printed else summarise
    assert holds(json.loads(json.dumps(read(run).to_json())), printed)


@each_run
def test_its_episodes_replay_to_their_stored_ends(stored):
    run, _ = stored
    role = run.settings.scored_role
    for lineup in run.lineups():
        for result in run.results(lineup):
            frames = run.replay(lineup, result.number)
            assert frames[-1].outcome == result.outcome
            assert sum(frame.rewards[role] for frame in frames[1:]) == result.metrics["return"]


@each_run
def test_it_has_a_report_with_replays(stored, tmp_path):
    page = write_report(stored[0], tmp_path / "report")
    assert list(page.parent.glob("replays/*.js"))
