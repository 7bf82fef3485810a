import pytest

import fogbench
from tests.support.judging import judged, kinds_of, scripted

pytest.importorskip("jericho")
pytestmark = pytest.mark.slow


def after(*commands, **options):
    return judged("fiction", scripted(*commands, then="look"), **options)


def test_a_death_is_a_mistake_only_if_a_check_could_have_shown_it():
    (unchecked,) = after("north", "east")
    assert (unchecked.kind, unchecked.better, unchecked.loss) == (
        "unchecked death",
        "check east",
        None,
    )
    assert after("north", "east", checks=0) == []


def test_an_ignored_warning_is_given_by_its_step_and_not_its_frame(tmp_path):
    fogbench.play("fiction", scripted("north", "check East", "east"), out=tmp_path / "run.fog")
    (worst,) = fogbench.review(tmp_path / "run.fog").agents[0].worst
    assert (worst.kind, worst.step, worst.action) == ("ignored warning", 2, "east")


def test_nonsense_and_a_second_look_do_nothing():
    found = after("xyzzy plugh", "inventory", "inventory", max_steps=3)
    assert [(mistake.kind, mistake.frame) for mistake in found] == [
        ("no effect", 1),
        ("no effect", 3),
    ]


def test_a_loop_counts_once():
    assert kinds_of(after(*["north", "south"] * 6, max_steps=12)) == ["loop"]
