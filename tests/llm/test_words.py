import pickle
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench import InvalidAction, Rng
from fogbench.core.capabilities.words import WORDS
from fogbench.core.options import read_options
from fogbench.core.registry import world_spec

pytestmark = pytest.mark.usefixtures("tiger")

CASES = [
    ("tiger", {}),
    ("wumpus", {}),
    ("cliff", {}),
    ("cliff", {"obs_side_len": 1, "disable_no_op_act": True, "punish_meaningless_action": True}),
    ("cliff", {"obs_include_loc": True, "obs_include_past_actions_num": 2}),
    ("hideseek", {"starts": "random"}),
    ("hideseek", {"walls": "hidden", "ghost_sight": 0, "pacman_speed": 3, "starts": "random"}),
    ("stones", {"spawn_probability": 0.9, "view_distance": 3}),
]


def opened(name, options):
    spec = world_spec(name)
    return spec, spec.need(WORDS), spec.open(read_options(spec.options, options), 0)


def walk(spec, words, world, seed, choices, steps=12):
    """The states that are met by playing listed actions."""
    rng, choose = Rng(seed), Rng(choices).choice
    state = world.start(rng)
    for _ in range(steps):
        yield state
        actions = {}
        for role in spec.roles:
            listed = words.actions(world.rules, role, world.observe(state, role))
            actions[role] = spec.actions.read(choose(listed))
        transition = world.step(state, actions, rng)
        if transition.outcome:
            return
        state = transition.state


@pytest.mark.parametrize(("name", "options"), CASES)
@settings(max_examples=5)
@given(seeds=st.sets(st.integers(0, 2**32), min_size=6, max_size=6), choices=st.integers(0, 99))
def test_hidden_state_never_changes_the_text(name, options, seeds, choices):
    spec, words, context = opened(name, options)
    texts, rules = {}, set()
    with context as world:
        for seed in seeds:
            for state in walk(spec, words, world, seed, choices):
                for role in spec.roles:
                    seen = world.observe(state, role)
                    text = words.describe_observation(world.rules, role, seen)
                    told = text, tuple(words.actions(world.rules, role, seen))
                    assert texts.setdefault((role, pickle.dumps(seen)), told) == told
            rules |= {words.describe_rules(world.rules, role) for role in spec.roles}
    assert len(rules) == len(spec.roles)


@pytest.mark.parametrize(("name", "options"), CASES)
def test_the_listed_actions_are_the_legal_ones(name, options):
    spec, words, context = opened(name, options)
    with context as world:
        states = [state for seed in range(5) for state in walk(spec, words, world, seed, seed, 30)]
        lists = [
            (state, role, words.actions(world.rules, role, world.observe(state, role)))
            for state in states
            for role in spec.roles
        ]
        ever_listed = {text for _, _, listed in lists for text in listed}
        for state, role, listed in lists:
            legal = set()
            for text in ever_listed:
                with suppress(InvalidAction):
                    world.check_action(state, role, spec.actions.read(text))
                    legal.add(text)
            assert legal == set(listed)


def test_the_rules_do_not_give_away_hidden_walls_or_a_fixed_layout():
    def told(name, options, seed=0):
        spec = world_spec(name)
        with spec.open(read_options(spec.options, options), seed) as world:
            return spec.need(WORDS).describe_rules(world.rules, spec.roles[0])

    assert "#" in told("hideseek", {})
    assert "#" not in told("hideseek", {"walls": "hidden"})
    kept = {"reset_extra_cliff_on_episode_begin": False}
    assert told("cliff", kept, seed=1) == told("cliff", kept, seed=2)


def test_fiction_tells_the_score_and_the_steps_left_and_shows_the_room_once():
    pytest.importorskip("jericho")
    _, words, context = opened("fiction", {"max_steps": 7})
    with context as world:
        seen = world.observe(world.start(Rng(0)), "agent")
        text = words.describe_observation(world.rules, "agent", seen)
        assert "Steps left: 7." in text
        assert text.count(seen.description.strip().splitlines()[-1]) == 1
        assert words.actions(world.rules, "agent", seen) == seen.valid_actions
