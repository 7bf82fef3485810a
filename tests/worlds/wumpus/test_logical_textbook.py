import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fogbench
from fogbench.worlds.wumpus.board import Board, Cave

NEAR = Board(4, 4)


def play(cave, variant="uci", **options):
    options = {"variant": variant, "cave": cave, **options}
    return fogbench.play("wumpus", "logical", options=options)


def rules_used(played):
    return [frame.explanations["agent"]["rule"] for frame in played.frames[1:]]


def test_it_climbs_out_at_once_from_a_breezy_start():
    episode = play(Cave(NEAR, (4, 4), (1, 2), frozenset({(2, 1)}))).episode
    assert (episode.outcome, episode.metrics["return"]) == ("climbed", -1)


@pytest.mark.parametrize("wumpus", [(2, 1), (1, 2)])
def test_it_shoots_its_way_out_of_a_smelly_start(wumpus):
    played = play(Cave(NEAR, wumpus, (3, 3), frozenset()))
    assert (rules_used(played)[0], played.episode.outcome) == ("shoot to open a way", "gold")


def test_it_kills_a_wumpus_that_sits_on_the_gold():
    assert play(Cave(NEAR, (3, 3), (3, 3), frozenset())).episode.outcome == "gold"


def test_it_takes_a_risk_when_the_gold_has_few_other_places_to_be():
    played = play(Cave(NEAR, (4, 1), (4, 4), frozenset({(3, 2), (3, 4), (4, 2)})))
    assert "take a risk that pays" in rules_used(played)
    assert played.episode.outcome == "gold"


def test_under_holders_rules_one_wall_tells_it_the_other():
    cave = Cave(NEAR, (4, 4), (4, 4), frozenset({(4, 4)}))
    bumps = {v: sum(f.state.bump for f in play(cave, v).frames) for v in ("uci", "holder")}
    assert bumps == {"uci": 2, "holder": 1}


@settings(max_examples=40)
@given(
    st.sampled_from(["uci", "holder"]),
    st.integers(2, 12),
    st.sampled_from([0, 0.05, 0.2, 1]),
    st.integers(1, 120),
    st.integers(0, 999),
)
def test_it_always_leaves_in_time_unless_a_risk_kills_it(variant, size, pits, max_steps, seed):
    options = {"variant": variant, "size": size, "pit_probability": pits, "max_steps": max_steps}
    played = fogbench.play("wumpus", "logical", options=options, seed=seed)
    assert not played.episode.faults
    assert rules_used(played)[-1] == "take a risk that pays" or played.episode.outcome in (
        "gold",
        "climbed",
    )


@pytest.mark.slow
def test_golden_means_under_the_variants():
    means = [
        fogbench.evaluate("wumpus", "logical", n=300, options=options, jobs=1)
        .agents[0]
        .metrics["return"]
        .mean
        for options in ({"variant": "holder"}, {"variant": "uci", "size": "tournament"})
    ]
    assert means == pytest.approx([319.48, 206.73], abs=0.01)
