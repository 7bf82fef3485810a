from pathlib import Path

import pytest

import fogbench
from fogbench.core import registry
from tests.support.judging import judged, kinds_of, mistakes_in, scripted


@pytest.fixture(autouse=True)
def tiger(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples" / "tiger")
    monkeypatch.setattr(registry, "_plugged_in", lambda: {"tiger": "fogbench_tiger:SPEC"})
    yield
    registry.world_spec.cache_clear()


def test_a_rash_door_loses_the_same_whether_or_not_it_hid_the_tiger():
    played = [fogbench.play("tiger", scripted("left"), episode=n) for n in range(12)]
    assert {each.episode.outcome for each in played} == {"eaten", "treasure"}
    found = {mistakes_in(each)[0].loss for each in played}
    assert len(found) == 1


def test_with_perfect_hearing_the_best_return_is_nine():
    (rash,) = judged("tiger", scripted("left"), accuracy=1)
    assert (rash.kind, rash.loss) == ("rash", pytest.approx(9 + 45))
    *slow, fault = judged("tiger", scripted("listen", "listen", "listen"), accuracy=1)
    assert [(mistake.kind, mistake.loss) for mistake in slow] == [("slow", 1)] * 2
    assert (fault.kind, fault.loss) == ("fault", 110)


def test_mean_losses_differ_as_mean_returns_do(tmp_path):
    out = tmp_path / "tiger.fog"
    patient = fogbench.evaluate("tiger", n=300, out=out).agents[1].metrics["return"]
    review = fogbench.review(out)
    assert review.exact
    gap = review.agents[0].loss.mean - review.agents[1].loss.mean
    assert patient.low < -45 + gap < patient.high


def test_a_long_limit_is_no_trouble():
    assert kinds_of(judged("tiger", "rash", max_steps=1_000_000)) == ["rash"]
