import pytest

from fogbench.worlds.stones import judge
from tests.support.judging import judged, kinds_of, scripted

FETCH = ("pick(2,1)", "move(2,1)", "move(3,1)", "move(4,1)", "move(5,1)")


@pytest.fixture
def options(write):
    """A strip of land with one stone near the start and one near the monster."""
    land = " ".join(f"land({x},1)." for x in range(1, 6))
    return {
        "land": write("land.pl", f"{land} monster(6,1)."),
        "schedule": write("stones.csv", "cycle,x,y\n0,2,1\n0,4,1\n"),
        "max_cycles": 20,
    }


def test_the_quickest_play_has_no_mistakes(options):
    assert judged("stones", scripted(*FETCH, "drop(6,1)"), **options) == []
    assert judged("stones", "planner", max_cycles=40) == []


def test_each_idle_or_wasted_cycle_costs_one(options):
    moves = (*FETCH[:2], "stay", "stay", "move(1,1)", *FETCH[1:], "drop(6,1)")
    found = judged("stones", scripted(*moves), **options)
    assert [(m.kind, m.frame, m.loss, str(m.better)) for m in found] == [
        ("idling", 3, 2, "move(3,1)"),
        ("detour", 5, 2, "move(3,1)"),
    ]


def test_a_wasted_stone_makes_a_longer_bridge(options, monkeypatch):
    moves = ("pick(2,1)", "drop(1,2)", *FETCH[1:3], "pick(4,1)", *FETCH[3:], "drop(6,1)")
    (wasted,) = judged("stones", scripted(*moves), **options)
    assert (wasted.kind, wasted.frame) == ("longer bridge", 2)
    assert wasted.loss == pytest.approx(2, abs=0.3)
    monkeypatch.setattr(judge, "LARGEST_LAND", 1)
    (counted,) = judged("stones", scripted(*moves), **options)
    assert (counted.kind, counted.frame, counted.loss) == ("longer bridge", 2, None)


def test_a_stone_that_is_out_of_the_way_is_worse(options, write):
    land = " ".join(f"land({x},1)." for x in range(-3, 4))
    options["land"] = write("land.pl", f"{land} monster(4,1).")
    options["schedule"] = write("stones.csv", "cycle,x,y\n0,2,1\n0,-2,1\n")
    back = [f"move({x},1)" for x in range(4)]
    moves = ("move(0,1)", "move(-1,1)", "pick(-2,1)", *back, "drop(4,1)")
    assert kinds_of(judged("stones", scripted(*moves), **options)) == ["worse stone"]


def test_a_stone_out_of_view_is_not_held_against_the_agent(options, write):
    options |= {"view_distance": 2, "spawn_probability": 0}
    losses = []
    for rows in ("0,5,1\n", "19,5,1\n"):
        options["schedule"] = write("stones.csv", f"cycle,x,y\n{rows}")
        losses.append(judged("stones", scripted(then="stay"), **options))
    assert losses[0] == losses[1]


def test_a_fault_loses_the_cycles_left(options):
    assert [(m.kind, m.loss) for m in judged("stones", scripted(*FETCH), **options)] == [
        ("fault", 15)
    ]


def test_waiting_in_the_wrong_place_names_the_better_step(write):
    no_stones = write("none.csv", "cycle,x,y\n")
    (idling,) = judged("stones", scripted(*["stay"] * 10), schedule=no_stones, max_cycles=10)
    x, y = idling.better.cell
    assert (x, y) != (1, 1)
    assert idling.words.endswith(f"better to move to ({x},{y}) and wait for a new stone.")
