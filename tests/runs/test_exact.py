import random
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fogbench
from fogbench import InputError
from fogbench.core.world import SOLO
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.rules import Action, State, WumpusWorld
from tests.worlds.wumpus.test_posterior import every_cave


def arbitrary_agent(salt):
    """A deterministic agent whose every action depends on every percept so far."""

    class Arbitrary:
        def __init__(self):
            self.digest = salt

        def act(self, percept):
            self.digest = zlib.crc32(bytes(percept), self.digest)
            return [*Action, Action.FORWARD, Action.FORWARD][self.digest % 7]

    return Arbitrary


@settings(max_examples=8)
@given(st.integers(0, 2**32 - 1), st.sampled_from([0.0, 0.2, 0.6, 1.0]), st.booleans())
@pytest.mark.slow
def test_exact_means_equal_playing_every_cave(salt, pit_probability, gold_at_start):
    options = {
        "size": 3,
        "pit_probability": pit_probability,
        "gold_at_start": gold_at_start,
        "max_steps": 14,
    }
    world = WumpusWorld(WumpusOptions(**options))
    expected = dict.fromkeys(["return", "steps", "gold", "died"], 0.0)
    for cave, chance in every_cave(world.rules):
        agent, state = arbitrary_agent(salt)(), State(cave)
        while chance and state.outcome is None:
            transition = world.step(state, {SOLO: agent.act(world.observe(state))}, None)
            state = transition.state
            expected["return"] += chance * transition.rewards[SOLO]
        for name, value in {"steps": state.steps, **world.metrics(state, SOLO)}.items():
            expected[name] += chance * value

    (exact,) = fogbench.evaluate(
        "wumpus", arbitrary_agent(salt), exact=True, options=options
    ).agents
    assert {name: value.mean for name, value in exact.metrics.items()} == pytest.approx(expected)


@pytest.mark.slow
def test_exact_agrees_with_sampling_on_a_users_file(write):
    agent = write(
        "agent.py",
        """
        class Agent:
            turns = 0

            def act(self, percept):
                if percept.glitter:
                    return "grab"
                if percept.stench and percept.breeze:
                    raise ValueError("too much at once")
                self.turns += percept.bump
                return "left" if percept.bump and self.turns < 3 else "forward"
        """,
    )
    options = {"max_steps": 20}
    (exact,) = fogbench.evaluate("wumpus", agent, exact=True, options=options).agents
    (sampled,) = fogbench.evaluate("wumpus", agent, n=10_000, options=options, jobs=1).agents
    assert exact.faults > 0
    for name, estimate in sampled.metrics.items():
        assert abs(exact.metrics[name].mean - estimate.mean) < estimate.high - estimate.low


class RarelyRandom:
    def act(self, percept):
        return "right" if random.random() < 0.001 else "left"


class RemembersEarlierEpisodes:
    made = 0

    def __init__(self):
        RemembersEarlierEpisodes.made += 1

    def act(self, percept):
        return "left" if self.made % 2 else "right"


@pytest.mark.parametrize("agent", ["simple", RarelyRandom, RemembersEarlierEpisodes])
def test_an_agent_that_is_not_deterministic_is_told_so(agent):
    with pytest.raises(InputError, match="is not deterministic"):
        fogbench.evaluate("wumpus", agent, exact=True)


def test_an_agent_that_cannot_start_scores_a_death(write):
    agent = write("agent.py", "import not_installed\nclass Agent: ...")
    (exact,) = fogbench.evaluate("wumpus", agent, exact=True).agents
    assert exact.metrics["return"].mean == pytest.approx(-1000)
    assert exact.fault_groups[0].example.kind == "load"


def test_a_cave_file_has_one_history(write):
    options = {"cave": write("cave.txt", "size 4\nwumpus 3 3\ngold 2 2\npit 4 1")}
    (exact,) = fogbench.evaluate("wumpus", "logical", exact=True, options=options).agents
    played = fogbench.play("wumpus", "logical", options=options)
    assert exact.episodes == 1
    assert {name: value.mean for name, value in exact.metrics.items()} == played.episode.metrics


def test_a_board_with_too_many_histories_is_refused():
    with pytest.raises(InputError, match="up to size 4"):
        fogbench.evaluate("wumpus", "logical", exact=True, options={"size": 8})


def test_a_forbidden_action_is_a_fault_as_it_is_in_sampling():
    class Stays:
        def act(self, observation):
            return "stay"

    options = {"disable_no_op_act": True, "extra_cliff_num": 0}
    (exact,) = fogbench.evaluate("cliff", Stays, exact=True, options=options).agents
    (sampled,) = fogbench.evaluate("cliff", Stays, n=2, options=options).agents
    assert exact.faults == exact.episodes
    assert exact.metrics["return"].mean == pytest.approx(sampled.metrics["return"].mean)
