import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench import InputError
from fogbench.worlds.wumpus.board import START, Board, Cave
from fogbench.worlds.wumpus.policy import TABLE, policy_text


def exact_return(agent, **options):
    (summary,) = fogbench.evaluate("wumpus", agent, exact=True, options=options).agents
    assert summary.faults == 0
    return summary.metrics["return"].mean


@pytest.mark.parametrize(("gold_at_start", "expected"), [(False, -396.4236), (True, -303.3287)])
@pytest.mark.slow
def test_simple_has_the_statements_mean(gold_at_start, expected):
    episodes = 20_000
    options = {"gold_at_start": gold_at_start}
    (simple,) = fogbench.evaluate("wumpus", "simple", n=episodes, options=options, jobs=1).agents
    assert abs(simple.metrics["return"].mean - expected) < 4 * 928 / math.sqrt(episodes)
    assert "eaten" not in simple.outcomes


@pytest.mark.slow
def test_logical_is_within_five_points_of_the_optimum():
    assert exact_return("logical") == pytest.approx(352.8170, abs=1e-4)


@pytest.mark.slow
def test_optimal_reaches_the_known_optimum_and_the_solvers_value():
    evaluation = fogbench.evaluate("wumpus", "optimal", exact=True, options={"gold_at_start": True})
    value = evaluation.agents[0].metrics["return"].mean
    assert value == pytest.approx(399.7991, abs=1e-4)
    assert value == pytest.approx(evaluation.optima[0].value, abs=1e-5)
    assert fogbench.evaluate("wumpus", "optimal", n=2).optima[0].value >= 356.9276


@pytest.mark.slow
def test_the_solver_gives_the_shipped_table():
    from fogbench.worlds.wumpus.solver.search import solve

    assert policy_text(solve()).splitlines() == TABLE.read_text().splitlines()


@pytest.mark.parametrize("option", [{"size": 5}, {"pit_probability": 0.1}, {"max_steps": 50}])
def test_optimal_says_when_it_was_not_solved_for_the_options(option):
    with pytest.raises(
        InputError, match=f"optimal was solved for .* not for .*{next(iter(option))}"
    ):
        fogbench.play("wumpus", "optimal", options=option)
    evaluation = fogbench.evaluate("wumpus", n=2, options=option)
    assert [agent.name for agent in evaluation.agents] == ["simple", "logical"]
    assert not evaluation.optima


@pytest.mark.parametrize(("size", "pit_probability"), [(2, 0.5), (10, 0.1), (32, 0.05)])
def test_logical_plays_any_board_and_is_never_eaten(size, pit_probability):
    options = {"size": size, "pit_probability": pit_probability, "max_steps": 300}
    (logical,) = fogbench.evaluate("wumpus", "logical", n=64 // size, options=options).agents
    assert logical.faults == 0
    assert "eaten" not in logical.outcomes


ROOMS = st.sampled_from(Board(4, 4).rooms[1:])


@given(ROOMS, ROOMS | st.just(START), st.frozensets(ROOMS, max_size=5))
def test_no_cave_file_makes_a_built_in_agent_fail(wumpus, gold, pits):
    options = {"cave": Cave(Board(4, 4), wumpus, gold, pits)}
    for agent in ("logical", "optimal"):
        assert fogbench.play("wumpus", agent, options=options).episode.faults == ()


def test_logical_names_the_rule_that_it_follows():
    cave = Cave(Board(4, 4), wumpus=(2, 1), gold=(2, 2), pits=frozenset())
    played = fogbench.play("wumpus", "logical", options={"cave": cave})
    rules = [explanation["rule"] for explanation in played.episode.explanations["agent"]]
    assert list(dict.fromkeys(rules)) == [
        "shoot where the wumpus may be",
        "enter the nearest safe room",
        "grab the gold",
    ]
