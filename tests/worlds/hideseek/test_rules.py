from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench import InputError
from fogbench.core.faults import InvalidAction
from fogbench.core.options import read_options
from fogbench.worlds.hideseek.actions import Action, all_actions, read_action
from fogbench.worlds.hideseek.maze import Move, manhattan
from fogbench.worlds.hideseek.maze_files import COURSE, FIGURE
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import GHOST, PACMAN, HideSeekWorld, State

cells = st.sampled_from(sorted(COURSE.floor))


def make(**options):
    return HideSeekWorld(read_options(HideSeekOptions, options))


def step(world, state, pacman, ghost="stay"):
    return world.step(state, {PACMAN: read_action(pacman), GHOST: read_action(ghost)}, Random(0))


def test_the_two_mazes():
    assert make().start(Random(0)) == State((15, 10), (9, 10))
    assert make(maze="figure").start(Random(0)) == State((16, 10), (8, 10))
    assert (COURSE.grid.shape, FIGURE.grid.shape) == ((21, 21), (22, 21))
    assert len(COURSE.floor) - len(COURSE.distances(COURSE.pacman_start)) == 12


@pytest.mark.parametrize(
    ("start", "action", "end"),
    [
        ((15, 10), "left", (15, 9)),
        ((15, 10), ("left", 2), (15, 8)),
        ((15, 6), ("left", 2), (15, 5)),
        ((15, 10), ("up", 2), (15, 10)),
        ((15, 10), ("stay", 2), (15, 10)),
    ],
)
def test_pacman_goes_straight_and_stops_at_a_wall(start, action, end):
    assert step(make(), State(start, (1, 1)), action).state.pacman == end


def test_the_edge_of_a_maze_without_a_border_stops_a_move():
    world = make(maze=["P...G"])
    assert step(world, State((0, 0), (0, 4)), ("left", 2), "down").state[:2] == ((0, 0), (0, 4))


def test_capture_is_tested_only_after_both_have_moved():
    world = make(pacman_speed=4)
    assert step(world, State((9, 1), (9, 2)), "stay", "right").outcome is None
    assert step(world, State((9, 1), (9, 4)), ("right", 4), "left").outcome is None
    caught = step(world, State((9, 1), (9, 4)), "right", "left")
    assert (caught.outcome, caught.rewards) == (PACMAN, {PACMAN: 1, GHOST: -1})
    assert (caught.terminated, caught.truncated) == (True, False)


def test_the_capture_distance_reaches_through_walls():
    apart = State((1, 9), (1, 11))
    assert step(make(), apart, "stay").outcome is None
    assert step(make(capture_distance=3), apart, "stay").outcome == PACMAN


def test_the_ghost_wins_at_the_last_step_unless_it_is_caught_there():
    world = make(max_steps=5)
    assert step(world, State((9, 1), (9, 3), 3), "stay").rewards == {PACMAN: 0, GHOST: 0}
    escaped = step(world, State((9, 1), (9, 3), 4), "stay")
    assert (escaped.outcome, escaped.rewards) == (GHOST, {PACMAN: -1, GHOST: 1})
    assert (escaped.terminated, escaped.truncated) == (True, True)
    assert step(world, State((9, 1), (9, 3), 4), "right").outcome == PACMAN


@pytest.mark.parametrize(
    ("failed", "winner"), [([PACMAN], GHOST), ([GHOST], PACMAN), ([PACMAN, GHOST], GHOST)]
)
def test_a_fault_loses_at_that_step(failed, winner):
    loss = make().forfeit(State((9, 1), (9, 9), 6), failed)
    assert (loss.outcome, loss.state.steps, loss.rewards[winner]) == (winner, 7, 1)


@pytest.mark.parametrize(("role", "count"), [(PACMAN, 0), (PACMAN, 3), (GHOST, 2)])
def test_too_many_or_too_few_cells_are_refused(role, count):
    with pytest.raises(InvalidAction, match=f"not {count}"):
        make().check_action(State((9, 1), (9, 9)), role, Action(Move.UP, count))


@pytest.mark.parametrize("answer", [None, 0, "north", ("up",), ("up", "2"), ([], 1), (-1, 0)])
def test_what_is_not_an_action(answer):
    with pytest.raises(InvalidAction, match="is not an action"):
        read_action(answer)


def test_each_distinct_action_is_listed_once():
    assert [len(set(all_actions(speed))) for speed in (1, 2, 3)] == [5, 9, 13]


@given(cells, cells, st.integers(1, 8))
def test_sight_is_four_rays_that_walls_stop(pacman, ghost, sight):
    def visible(cell):
        (top, bottom), (left, right) = map(sorted, zip(pacman, cell, strict=True))
        clear = not COURSE.grid[top : bottom + 1, left : right + 1].any()
        return (top == bottom or left == right) and manhattan(pacman, cell) <= sight and clear

    seen = make(pacman_sight=sight).observe(State(pacman, ghost, 4), PACMAN)
    assert {tuple(cell) for cell in np.argwhere(seen.grid == 0)} == set(
        filter(visible, COURSE.floor)
    )
    assert np.array_equal(seen.grid == 1, COURSE.grid == 1)
    assert seen[1:] == (pacman, ghost if visible(ghost) else None, 5)


@pytest.mark.parametrize("walls", ["visible", "hidden"])
def test_a_sight_of_zero_shows_everything_to_that_side_alone(walls):
    world, state = make(ghost_sight=0, walls=walls), State((19, 1), (1, 19))
    assert np.array_equal(world.observe(state, GHOST).grid, COURSE.grid)
    assert world.observe(state, GHOST).enemy == (19, 1)
    assert world.observe(state, PACMAN).enemy is None


def test_a_hidden_wall_shows_only_where_a_ray_meets_it():
    maze = ["########", "#.P...G#", "#.######"]
    world = make(maze=maze, walls="hidden", pacman_sight=4, ghost_sight=5)
    state = world.start(Random(0))
    assert world.picture(state, PACMAN).replace(" ", "").split() == [
        "??#?????",
        "#.P...G?",
        "??#?????",
    ]
    assert world.picture(state, GHOST).replace(" ", "").split()[1] == "?.P...G#"
    assert world.picture(state).replace(" ", "").split() == maze
    assert world.rules.maze is None


def test_the_public_rules_do_not_give_hidden_walls_away():
    world = make(walls="hidden", starts="random")
    assert set(world.rules.starts.ghost) == {(r, c) for r in range(9) for c in range(21)}
    assert all(world.start(Random(seed)).ghost in COURSE.floor for seed in range(50))


def test_an_agent_that_writes_on_its_grid_changes_no_later_one():
    world, state = make(), State((9, 1), (9, 9))
    world.observe(state, PACMAN).grid[:] = 7
    assert world.observe(state, PACMAN).grid.max() == 1


def test_random_starts_fill_their_bands_and_are_never_sealed():
    world = make(starts="random")
    pacmen, ghosts, *_ = zip(*(world.start(Random(seed)) for seed in range(2_000)), strict=True)
    unsealed = COURSE.distances((15, 10))
    assert set(pacmen) == {cell for cell in unsealed if cell[0] >= 13}
    assert set(ghosts) == {cell for cell in unsealed if cell[0] <= 8}


@given(st.integers(1, 36), st.integers())
def test_a_random_start_is_never_already_caught(distance, seed):
    state = make(starts="random", capture_distance=distance).start(Random(seed))
    assert manhattan(state.pacman, state.ghost) >= distance


def test_set_starts_may_be_any_floor_cell_and_the_other_side_stays_random():
    assert make(pacman_start="7,1", ghost_start="(7, 2)").start(Random(0)) == State((7, 1), (7, 2))
    world = make(starts="random", pacman_start="1,1")
    starts = {world.start(Random(seed)) for seed in range(300)}
    assert {state.pacman for state in starts} == {(1, 1)}
    assert len(starts) > 50
    assert min(manhattan(state.pacman, state.ghost) for state in starts) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pacman_start": "0,0"}, "pacman_start cannot be 0,0, which is a wall"),
        ({"ghost_start": "40,1"}, "outside the maze"),
        ({"ghost_start": "9"}, "ROW,COL"),
        ({"ghost_start": "-1,3"}, "ROW,COL"),
        ({"pacman_speed": 0}, "from 1 to"),
        ({"maze": "figur"}, "course, figure, .* or the path"),
        ({"maze": "x" * 5_000}, "cannot read this maze file"),
        ({"starts": "random", "capture_distance": 37}, "Use starts=fixed"),
        ({"starts": "random", "maze": ["P..G"]}, "Use starts=fixed"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(InputError, match=message):
        make(**options)
