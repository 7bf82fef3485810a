"""The kernel and the belief, held to the plain rules."""

from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

import fogbench
from fogbench.worlds.hideseek.actions import all_actions
from fogbench.worlds.hideseek.maze import Maze
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import ENEMY, GHOST, PACMAN, HideSeekWorld
from fogbench.worlds.hideseek.spaces import HideSeekSpaces

ID = "fogbench/HideSeek-v0"
ROLES = (PACMAN, GHOST)


@st.composite
def any_options(draw):
    width = draw(st.integers(2, 7))
    marks = draw(st.lists(st.sampled_from("...#"), min_size=2 * width, max_size=7 * width))
    marks = marks[: len(marks) // width * width]
    pacman, ghost = draw(st.permutations(range(len(marks))))[:2]
    marks[pacman], marks[ghost] = "PG"
    return {
        "maze": Maze(tuple("".join(marks[at : at + width]) for at in range(0, len(marks), width))),
        "walls": draw(st.sampled_from(["visible", "hidden"])),
        "pacman_speed": draw(st.sampled_from([1, 2, 3, 9])),
        "capture_distance": draw(st.sampled_from([1, 1, 2, 3])),
        "pacman_sight": draw(st.sampled_from([0, 1, 2, 1000])),
        "ghost_sight": draw(st.sampled_from([0, 1, 2, 1000])),
        "max_steps": draw(st.integers(1, 12)),
    }


def row_of(observations, row, keys=("grid", "position", "enemy", "step")):
    return {key: observations[key][row] for key in keys}


@settings(max_examples=60)
@given(any_options() | st.just({"starts": "random"}), st.integers(0, 2**32))
@pytest.mark.slow
def test_both_roles_play_by_the_plain_rules(options, seed):
    envs = gymnasium.make_vec(ID, 6, role="both", belief=True, **options)
    world, rng = HideSeekWorld(HideSeekOptions(**options)), np.random.default_rng(seed)
    spaces = [HideSeekSpaces(world, role) for role in ROLES]
    envs.reset(seed=seed)
    states = [envs._batch.state(row) for row in (0, 2, 4)]
    for _ in range(20):
        actions = rng.integers(envs.single_action_space.n, size=(3, 2))
        observations, *results, _ = envs.step(actions.ravel())
        for game, state in enumerate(states):
            expected = dict.fromkeys(ROLES, (0, False, False))
            if state.winner is None:
                moves = {
                    each.role: each.action(state, action % each.action_space.n)
                    for each, action in zip(spaces, actions[game], strict=True)
                }
                step = world.step(state, moves, None)
                state = step.state
                expected = {r: (step.rewards[r], step.terminated, step.truncated) for r in ROLES}
            else:
                state = envs._batch.state(2 * game)
                assert (state.steps, state.winner) == (0, None)
            states[game] = state
            for row, each in enumerate(spaces, start=2 * game):
                assert envs._batch.state(row) == state
                assert tuple(result[row] for result in results) == expected[each.role]
                assert data_equivalence(row_of(observations, row), each.observation(state), True)
                belief = observations["belief"][row]
                assert belief.sum() == pytest.approx(1, abs=1e-4)
                assert state.winner or belief[state.position(ENEMY[each.role])] > 0


@settings(max_examples=25)
@given(any_options(), st.sampled_from(ROLES))
def test_one_role_meets_an_opponent_that_keeps_the_rules(options, role):
    envs = gymnasium.make_vec(ID, 3, role=role, **options)
    world = HideSeekWorld(HideSeekOptions(**options))
    spaces, answers = HideSeekSpaces(world, role), all_actions(world.rules.speed[ENEMY[role]])
    envs.reset(seed=0)
    envs.action_space.seed(0)
    for _ in range(15):
        before, actions = [envs._batch.state(row) for row in range(3)], envs.action_space.sample()
        observations, *results, _ = envs.step(actions)
        for row, state in enumerate(before):
            after = envs._batch.state(row)
            assert data_equivalence(row_of(observations, row), spaces.observation(after), True)
            if state.winner is None:
                own = spaces.action(state, actions[row])
                steps = [world.step(state, {role: own, ENEMY[role]: a}, None) for a in answers]
                possible = [(s.state, s.rewards[role], s.terminated, s.truncated) for s in steps]
                assert (after, *(result[row] for result in results)) in possible


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.slow
def test_the_belief_is_how_often_a_random_opponent_is_on_each_cell(role):
    envs = gymnasium.make_vec(ID, 6_000, role=role, belief=True, full_state=True)
    envs.reset(seed=0)
    for _ in range(3):
        observations, *_ = envs.step(np.full(envs.num_envs, 4))
    unseen = observations["enemy"][:, 0] < 0
    enemies = observations["full_state"][unseen][:, [2, 3] if role == PACMAN else [0, 1]]
    counts = np.zeros((21, 21))
    np.add.at(counts, tuple(enemies.T), 1)
    assert np.count_nonzero(counts) > 5
    assert observations["belief"][unseen.argmax()] == pytest.approx(counts / unseen.sum(), abs=0.02)


def test_random_starts_are_drawn_as_the_rules_draw_them():
    options = {"maze": Maze(("G..", "...", "...", "..P")), "starts": "random"}
    options["capture_distance"] = 3
    pacmen, ghosts, _ = HideSeekOptions(**options).start_cells
    envs = gymnasium.make_vec(ID, 9_000, **options)
    envs.reset(seed=0)
    counts = Counter(envs._batch.state(row)[:2] for row in range(9_000))
    far = {p: [g for g in ghosts if abs(p[0] - g[0]) + abs(p[1] - g[1]) >= 3] for p in pacmen}
    expected = {(p, g): 9_000 / len(pacmen) / len(far[p]) for p in pacmen for g in far[p]}
    assert counts == pytest.approx(expected, rel=0.15)


def test_a_step_limit_truncates_with_no_winner():
    envs = gymnasium.make_vec(ID, 2, max_episode_steps=2)
    envs.reset(seed=0)
    envs.step([4, 4])
    assert [part.tolist() for part in envs.step([4, 4])[1:4]] == [[0, 0], [False] * 2, [True] * 2]


def test_threads_change_no_result():
    results = []
    for threads in (1, 3):
        envs = gymnasium.make_vec(ID, 10, role="both", threads=threads, belief=True, max_steps=4)
        envs.action_space.seed(0)
        envs.reset(seed=0)
        results.append([envs.step(envs.action_space.sample()) for _ in range(12)])
    assert data_equivalence(*results, exact=True)


@pytest.mark.parametrize("arguments", [{"against": "greedy"}, {"pacman_speed": 100}])
def test_what_cannot_be_batched_is_played_one_game_at_a_time(arguments):
    envs = gymnasium.make_vec(ID, 2, role="ghost", **arguments)
    envs.reset(seed=0)
    assert isinstance(envs, gymnasium.vector.SyncVectorEnv)
    assert envs.step([0, 1])[0] in envs.observation_space


@pytest.mark.parametrize(
    ("size", "arguments", "message"),
    [
        (3, {"role": "both"}, "even"),
        (2, {"role": "both", "against": "random"}, "leave out against"),
        (2, {"role": "ghots"}, "Did you mean 'ghost'"),
        (2, {"belief": "maybe"}, "true or false"),
    ],
)
def test_refusals(size, arguments, message):
    with pytest.raises(fogbench.InputError, match=message):
        gymnasium.make_vec(ID, size, **arguments)
