"""The table of episodes, as a run changes."""

import sqlite3
from contextlib import closing

import pytest

from fogbench import evaluate, open_run, review
from fogbench.mcp.episodes import open_episodes
from fogbench.viewer.episode_query import Query
from fogbench.viewer.watched_run import WatchedRun


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    evaluate("cliff", ["random", "fastest"], n=6, jobs=1, out=tmp_path / "run.fog")
    return tmp_path / "run.fog"


@pytest.fixture
def watched(file):
    with closing(WatchedRun(file, "index.html", "")) as run:
        yield run


def table(watched, *names, **asked):
    columns, shown, *_ = watched.episodes(Query.read(asked))
    return [tuple(columns.values[name][row] for name in names) for row in shown]


def test_it_sorts_and_filters_as_the_run_says(watched, file):
    with open_run(file) as run:
        results = list(run.results(run.lineups()[0]))
    wanted = [(r.metrics["return"], r.number) for r in results if r.metrics["return"] >= 1]
    asked = {"agent": "random", "return_from": "1", "sort": "return", "order": "down"}
    assert 0 < len(wanted) < 6
    assert table(watched, "return", "episode", **asked) == sorted(wanted, key=lambda r: -r[0])
    assert table(watched, "episode", outcome="lap") == [(n,) for n in range(6)]
    assert table(watched, "episode", fault="any") == table(watched, "episode", agent="nobody") == []


def test_episodes_that_come_late_or_out_of_order_are_listed_once(watched, file):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("DELETE FROM episodes WHERE number IN (1, 4)")
    assert table(watched, "episode", agent="random") == [(0,), (2,), (3,), (5,)]
    evaluate("cliff", "random", n=7, jobs=1, out=file)
    assert table(watched, "episode", agent="random") == [(n,) for n in range(7)]


def test_losses_come_with_the_review(watched, file):
    assert "loss" not in watched.episodes(Query(())).columns.measures
    (agent,) = review(file, "random").agents
    losses = [loss for (loss,) in table(watched, "loss", loss_from="0", sort="loss")]
    assert losses == sorted(losses)
    assert sum(losses) / 6 == pytest.approx(agent.loss.mean)


def test_a_run_that_is_made_anew_is_read_anew(watched, file):
    assert len(table(watched, "episode")) == 12
    assert watched.contents().card.title == "cliff"
    file.unlink()
    evaluate("wumpus", "logical", n=2, jobs=1, out=file)
    assert len(table(watched, "episode")) == 2
    assert watched.contents().card.title == "wumpus"


def test_an_agent_that_has_changed_is_listed_once(watched, file, write):
    for action in ("up", "down"):
        agent = write("a.py", f"class Agent:\n    def act(self, seen): return {action!r}")
        evaluate("cliff", {"mine": agent}, n=2, jobs=1, out=file)
        assert table(watched, "episode", agent="mine") == [(0,), (1,)]
        assert watched.replay("3-1")


def test_an_mcp_clients_episode_is_listed_as_it_ends_and_not_as_it_was_first_seen(tmp_path):
    file = tmp_path / "mcp.fog"
    with (
        open_episodes("wumpus", name="mcp", n=1, options={"max_steps": 1}, out=file) as episodes,
        closing(WatchedRun(file, "index.html", "")) as watched,
    ):
        episodes.start()
        assert table(watched, "return", fault="exit") == [(-1000,)]
        episodes.act("left")
        assert table(watched, "return", fault="none") == [(-1,)]
