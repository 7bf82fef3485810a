from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench import InvalidAction, Rng
from fogbench.core.capabilities.words import WORDS
from fogbench.core.options import read_options
from fogbench.core.registry import world_spec
from fogbench.worlds.cliff.board import CREDITS, SIDE

pytestmark = pytest.mark.usefixtures("tiger")

CASES = [
    ("tiger", {}),
    ("wumpus", {}),
    ("wumpus", {"variant": "uci"}),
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


def other_cave(world, state, role, rng):
    """Pits appear or go, and the gold and the wumpus move, where no sense reaches."""
    cave = state.cave
    near = {state.room, *cave.board.neighbours[state.room]}
    far = sorted(set(cave.board.rooms) - near)
    pits = (cave.pits & near) | {room for room in far if rng.random() < 0.5}
    wumpus = cave.wumpus if cave.wumpus in near else rng.choice(far)
    gold = cave.gold if cave.gold == state.room else rng.choice(far)
    return state._replace(cave=cave._replace(pits=frozenset(pits), wumpus=wumpus, gold=gold))


def other_cliffs(world, state, role, rng):
    row, column = divmod(state.cell, SIDE)
    reach = world.rules.obs_side_len // 2
    far = {c for c in CREDITS if max(abs(c // SIDE - row), abs(c % SIDE - column)) > reach}
    layout = {*(set(state.layout) - far), *rng.sample(sorted(far), 2)}
    return state._replace(layout=type(state.layout)(sorted(layout)))


def other_stones(world, state, role, rng):
    def is_seen(cell):
        distance = abs(cell[0] - state.at[0]) + abs(cell[1] - state.at[1])
        return distance < world.rules.view_distance

    far = [cell for cell in sorted(world.rules.land.dry) if not is_seen(cell)]
    return state._replace(stones=(*filter(is_seen, state.stones), *rng.sample(far, 3)))


def other_enemy(world, state, role, rng):
    """Sight runs along rows and columns, unless it covers the whole maze."""

    def is_hidden(cell):
        own = state.position(role)
        return world.rules.sight[role] and cell[0] != own[0] and cell[1] != own[1]

    enemy = "ghost" if role == "pacman" else "pacman"
    if not is_hidden(state.position(enemy)):
        return state
    starts = [*world.rules.starts.pacman, *world.rules.starts.ghost]
    return state._replace(**{enemy: rng.choice(list(filter(is_hidden, starts)))})


def other_door(world, state, role, rng):
    return state._replace(tiger=rng.choice(["left", "right"]))


def other_dice(world, state, role, rng):
    """The story's memory is replaced by that of another game, in which nothing has happened."""
    if state.steps:
        return state
    return state._replace(scene=state.scene._replace(snapshot=world.start(rng).scene.snapshot))


CHANGE_WHAT_IS_HIDDEN = {
    "tiger": other_door,
    "wumpus": other_cave,
    "cliff": other_cliffs,
    "stones": other_stones,
    "hideseek": other_enemy,
    "fiction": other_dice,
}
"""Written from the rules of each world, and not from its `observe`."""


@pytest.mark.parametrize(("name", "options"), [*CASES, ("fiction", {})])
def test_hidden_state_never_changes_the_text(name, options):
    if name == "fiction":
        pytest.importorskip("jericho")
    spec, words, context = opened(name, options)
    changed = []

    def told(state, role):
        seen = world.observe(state, role)
        listed = list(words.actions(world.rules, role, seen))
        rules = words.describe_rules(world.rules, role)
        return rules, words.describe_observation(world.rules, role, seen), listed

    @settings(max_examples=3 if name == "fiction" else 20)
    @given(seed=st.integers(0, 2**32), choices=st.integers(0, 2**32))
    def holds(seed, choices):
        rng = Rng(choices + 1)
        for state in walk(spec, words, world, seed, choices, 1 if name == "fiction" else 12):
            for role in spec.roles:
                other = CHANGE_WHAT_IS_HIDDEN[name](world, state, role, rng)
                changed.append(other != state)
                assert told(other, role) == told(state, role)

    with context as world:
        holds()
    assert sum(changed) > len(changed) / 5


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
