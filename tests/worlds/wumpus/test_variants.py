import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO
from fogbench.worlds.wumpus import SPEC, Action, Rules
from fogbench.worlds.wumpus.board import START, Board, Cave
from fogbench.worlds.wumpus.cave_files import parse_cave
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.rules import WumpusWorld
from tests.worlds.wumpus.test_rules import walk

both_variants = pytest.mark.parametrize("variant", ["uci", "holder"])


def test_the_recordings_of_both_harnesses_replay_exactly(reference_data):
    lines = (reference_data / "wumpus" / "variant-episodes.jsonl").read_text("utf-8").splitlines()
    assert len(lines) == 200
    for recorded in map(json.loads, lines):
        cave = parse_cave(recorded["cave"], "a recording")
        world = WumpusWorld(WumpusOptions(variant=recorded["variant"], cave=cave))
        state, score, percepts = world.start(Rng(0)), 0, []
        for word in recorded["actions"].split():
            assert state.outcome is None
            breeze, stench, *others = world.observe(state)
            percepts.append("".join(f"{felt:d}" for felt in (stench, breeze, *others)))
            transition = world.step(state, {SOLO: SPEC.actions.read(word)}, Rng(0))
            state, score = transition.state, score + transition.rewards[SOLO]
        assert state.outcome is not None
        assert (percepts, score) == (recorded["percepts"].split(), recorded["score"])


@both_variants
@pytest.mark.parametrize(
    ("letters", "senses", "last_payoff", "outcome"),
    [
        ("C", set(), -1, "climbed"),
        ("FC", {"breeze"}, -1, None),
        ("FF", set(), -1001, "fell"),
        ("LFF", {"stench"}, -1001, "eaten"),
        ("SLS", set(), -1, None),
        ("LSF", {"stench"}, -1, None),
        ("LSFF", {"stench"}, -1, None),
        ("FLFFG", {"breeze", "stench"}, -1, None),
        ("FLFFGLLFFRFC", set(), 999, "gold"),
        ("FLFFLLFFRFC", set(), -1, "climbed"),
    ],
)
def test_moves_give_the_textbooks_percepts_and_payoffs(
    variant, letters, senses, last_payoff, outcome
):
    transition, felt, paid = walk(letters, variant=variant)
    assert (felt, paid[-1], transition.outcome) == (senses, last_payoff, outcome)


@pytest.mark.parametrize(
    ("variant", "first", "steps", "score"),
    [
        ("uci", "L", 1001, -1001),
        ("uci", "S", 991, -1001),
        ("holder", "L", 1000, -1000),
        ("holder", "S", 1000, -1009),
    ],
)
def test_each_course_has_its_own_limit(variant, first, steps, score):
    assert walk(first + "L" * (steps - 2), variant=variant)[0].outcome is None
    transition, _, paid = walk(first + "L" * (steps - 1), variant=variant)
    assert (transition.outcome, transition.truncated, sum(paid)) == ("out_of_steps", True, score)


@both_variants
def test_the_rules_do_not_tell_the_size(variant):
    cave = Cave(Board(7, 7), (2, 2), (3, 3), frozenset())
    sizes = [{}, {"size": 6}, {"cave": cave}]
    assert len({Rules.of(WumpusOptions(variant=variant, **size)) for size in sizes}) == 1


@both_variants
def test_the_wumpus_the_gold_and_the_pits_are_placed_independently(variant):
    world, rng = WumpusWorld(WumpusOptions(variant=variant)), Rng(1)
    caves = [world.start(rng).cave for _ in range(10_000)]
    assert not any(START in (cave.wumpus, cave.gold, *cave.pits) for cave in caves)
    assert sum(cave.gold in cave.pits for cave in caves) == pytest.approx(2000, rel=0.1)
    assert sum(cave.gold == cave.wumpus for cave in caves) == pytest.approx(667, rel=0.15)


def test_a_quarter_of_the_tournament_is_four_by_four_and_the_rest_is_even():
    world, rng = WumpusWorld(WumpusOptions(variant="uci", size="tournament")), Rng(1)
    boards = Counter(world.start(rng).cave.board for _ in range(10_000))
    assert boards.pop(Board(4, 4)) == pytest.approx(2500, rel=0.1)
    assert {side for board in boards for side in (board.width, board.height)} == {4, 5, 6, 7}
    assert list(boards.values()) == pytest.approx([500] * 15, rel=0.2)


def test_the_tournaments_sizes_need_its_rules():
    with pytest.raises(fogbench.InputError, match="Add variant=uci"):
        fogbench.play("wumpus", "simple", options={"size": "Tournament"})


@pytest.mark.parametrize("answer", ["climb", 5, Action.CLIMB])
def test_only_the_variants_allow_climbing(answer):
    class Climber:
        def act(self, percept):
            return answer

    assert fogbench.play("wumpus", Climber, options={"variant": "uci"}).episode.outcome == "climbed"
    (fault,) = fogbench.play("wumpus", Climber).episode.faults
    assert (fault.kind, "variant=uci" in fault.message) == ("invalid_action", True)
    (exact,) = fogbench.evaluate("wumpus", Climber, exact=True).agents
    assert exact.metrics["return"].mean == pytest.approx(-1000)


def test_an_agent_that_picks_from_all_actions_never_climbs():
    assert [action.name for action in Action] == ["FORWARD", "LEFT", "RIGHT", "GRAB", "SHOOT"]


@pytest.mark.parametrize(
    ("variant", "worst", "best"),
    [
        ("standard", "S" * 999 + "F", "G"),
        ("uci", "S" * 990 + "F", "GC"),
        ("holder", "S" * 999 + "F", "GC"),
    ],
    ids=["standard", "uci", "holder"],
)
def test_the_bounds_of_the_return_are_reached(variant, worst, best):
    cave = Cave(Board(2, 2), (1, 2), START, frozenset({(2, 1)}))
    reached = tuple(sum(walk(letters, cave, variant=variant)[2]) for letters in (worst, best))
    assert SPEC.metrics["return"].bounds(WumpusOptions(variant=variant)) == reached


@given(st.sampled_from(["standard", "uci", "holder"]), st.integers(1, 30), st.integers(0, 999))
def test_every_metric_stays_within_its_bounds(variant, max_steps, seed):
    options = {"variant": variant, "max_steps": max_steps}
    metrics = fogbench.play("wumpus", "simple", options=options, seed=seed).episode.metrics
    for name, metric in SPEC.metrics.items():
        low, high = (0, 1) if metric.rate else metric.bounds(WumpusOptions(**options))
        assert low <= metrics[name] <= high
