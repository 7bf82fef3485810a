from contextlib import nullcontext
from dataclasses import replace

import pytest

from fogbench.report import demo
from fogbench.worlds.wumpus import SPEC
from fogbench.worlds.wumpus.judge import table


@pytest.mark.slow
def test_the_demo_shows_a_review_at_once_and_leaves_nothing_in_the_cache(
    cli, tmp_path, monkeypatch
):
    monkeypatch.setattr(demo, "list_worlds", lambda: [{"name": "wumpus", "unavailable": None}])
    monkeypatch.setattr(demo, "world_spec", lambda name: replace(SPEC, demo_episodes=10))
    monkeypatch.setattr(table, "cache_folder", lambda name: tmp_path / "cache")
    monkeypatch.setattr("fogbench.reviews.store.cache_folder", lambda name: tmp_path / "cache")
    assert "needless risk" in cli("demo", "--out", "tour").stdout
    assert "needless risk" in (tmp_path / "tour" / "pages" / "1.html").read_text("utf-8")
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.slow
def test_each_stage_of_the_demo_reports_its_progress(tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "list_worlds", lambda: [{"name": "wumpus", "unavailable": None}])
    monkeypatch.setattr(demo, "world_spec", lambda name: replace(SPEC, demo_episodes=2))
    shares = {}

    def progress_bar(stage):
        return nullcontext(lambda done, total: shares.update({stage: done / total}))

    demo.demo(tmp_path / "tour", progress_bar=progress_bar)
    assert shares == {"Playing wumpus": 1, "Writing the report": 1}
