"""Runs as each released format stored them. Never make these files again: add new ones."""

import json
import re
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

import fogbench
from fogbench.course.grading.grade import grade
from fogbench.course.grading.scheme import read_scheme
from fogbench.course.ladder.nights import read_nights
from fogbench.course.tournament.results import read_tournament
from fogbench.llm.ledger import Ledger
from fogbench.report.ladder import write_public_ladder
from fogbench.report.site import write_report
from fogbench.runs.results.summary import summarise

FOLDER = Path(__file__).parent
RUNS = {
    "cliff": "built-in agents",
    "fiction": "built-in agents, under the first rules",
    "hideseek": "built-in agents",
    "stones": "built-in agents",
    "wumpus": "built-in agents",
    "tournament": "a frozen round robin",
    "program": "a checked class: a JavaScript program, a Python agent and a bad agent.toml",
    "policy": "an ONNX network",
    "llm": "the agent llm and a user's agent with a model, and the replies that they paid for",
    "mcp": "a client that finished one episode and abandoned the next",
    "ladder": "two nights on two generated mazes, with one resubmission",
    "budget": "a night within a budget",
    "caves": "a folder of caves, under Holder's rules",
    "uci": "UC Irvine's rules, with caves of several sizes",
    "fiction2": "the second rules of fiction",
}


def on_runs(*names):
    files = [FOLDER / "format1" / f"{name}.fog" for name in names]
    return pytest.mark.parametrize("stored", files, ids=names, indirect=True)


each_run = on_runs(*RUNS)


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


def select(run, query):
    with closing(sqlite3.connect(run.path)) as database:
        return database.execute(f"SELECT {query}").fetchall()


def test_every_stored_run_is_tested():
    assert {file.stem for file in FOLDER.glob("format*/*.fog")} == RUNS.keys()


@each_run
def test_it_holds_no_absolute_path(stored):
    run, printed = stored
    blobs = select(run, "explanations FROM episodes WHERE explanations IS NOT NULL")
    parts = [run.path.read_bytes(), json.dumps(printed).encode()]
    parts += (zlib.decompress(blob) for (blob,) in blobs)
    assert not re.findall(rb"/(?:home|opt|root|tmp|usr|work)\w*/\w+", b"".join(parts))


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


@on_runs("policy", "program", "llm", "caves", "uci", "fiction", "fiction2")
def test_a_review_covers_its_episodes_and_leaves_it_as_it_is(stored, tmp_path, monkeypatch):
    monkeypatch.setattr("fogbench.reviews.store.cache_folder", lambda name: tmp_path / name)
    run, printed = stored
    before = run.path.read_bytes()
    reviewed = {agent.name: agent.episodes for agent in fogbench.review(run, wait=False).agents}
    assert reviewed == {agent["name"]: agent["episodes"] for agent in printed["agents"]}
    assert run.path.read_bytes() == before


@on_runs("program")
def test_a_class_is_marked_from_its_stored_checks(stored, write):
    scheme = read_scheme(write("scheme.toml", 'parts.works = {from = "check", marks = 4}'))
    marks, _ = grade([stored[0].path], scheme)
    assert {team.team: team.total.marks for team in marks.teams} == {"1": 4, "2": 4, "3": 0}
    assert "agent.toml: it must say what to run" in marks.teams[2].findings[0]
    assert marks.notices == []


@on_runs("llm")
def test_paid_replies_are_found_and_count_towards_a_cap(stored):
    run, printed = stored
    calls = sum(a["metrics"]["model_calls"]["mean"] * a["episodes"] for a in printed["agents"])
    requests, accounts = zip(*select(run, "request, account FROM replies"), strict=True)
    with closing(Ledger(run.path)) as ledger:
        assert ledger.spent(accounts[0]) == (100 * calls, 0, 3 * calls)
        first = ledger.find(requests[0])
    assert (first.text, first.reasoning) == ("Action: left", "It is dark.")
    assert "It is dark." in json.dumps(run.episode(run.lineups()[0], 0).explanations)


@on_runs("mcp")
def test_a_clients_reasoning_and_its_abandoned_episode_are_kept(stored):
    run, _ = stored
    finished, abandoned = (run.episode(run.lineups()[0], number) for number in range(2))
    assert "It is the first." in json.dumps(finished.explanations)
    assert [(fault.kind, fault.step) for fault in abandoned.faults] == [("exit", 2)]


@on_runs("ladder")
def test_a_ladder_has_its_nights_and_what_a_new_version_changed(stored, tmp_path):
    run, _ = stored
    first, second = read_nights(run)
    assert first.anchors == second.anchors == ["greedy"]
    (changed,) = (place for place in second.places if place.change)
    assert (changed.team, changed.version) == ("2", 2)
    assert (changed.change.added, changed.change.edited) == (["notes.txt"], ["agent.py"])
    assert str(changed.rating) in write_public_ladder(run.path, tmp_path / "site").read_text(
        "utf-8"
    )


@on_runs("budget")
def test_a_run_within_a_budget_gives_no_marks(stored, write):
    scheme = read_scheme(write("scheme.toml", 'parts.rank = {from = "rank", marks = 4}'))
    with pytest.raises(fogbench.InputError, match="within a budget"):
        grade([stored[0].path], scheme)
