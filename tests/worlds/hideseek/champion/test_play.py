import json
import random
from functools import partial
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fogbench
from fogbench.worlds.hideseek.actions import Action
from fogbench.worlds.hideseek.agents.champion.agent import Champion
from fogbench.worlds.hideseek.agents.champion.board import Terms, board_of
from fogbench.worlds.hideseek.agents.champion.book import ANYWHERE, HIDER, SEEKER, shipped_book
from fogbench.worlds.hideseek.agents.greedy import GreedyAgent
from fogbench.worlds.hideseek.agents.knowledge import destinations
from fogbench.worlds.hideseek.maze import FLOOR, Maze, Move
from fogbench.worlds.hideseek.maze_files import COURSE, FIGURE
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import GHOST, PACMAN, HideSeekWorld

OTHER = Maze(
    (
        "###############",
        "#.....#..G....#",
        "#.###.#.###.#.#",
        "#...#.....#.#.#",
        "###.#.###.#...#",
        "#...#...#...###",
        "#.#####.###.#.#",
        "#.#.....#.....#",
        "#...###...###.#",
        "#.#...P.#.....#",
        "###############",
    )
)


class Still:
    def __init__(self, **_):
        pass

    def act(self, observation):
        return Action(Move.STAY)


def play(pacman, ghost, seed=0, **options):
    """The states of a game, in which every action is checked."""
    world = HideSeekWorld(HideSeekOptions(**options))
    agents = {
        role: agent(rules=world.rules, role=role, rng=random.Random(f"{seed} {role}"))
        for role, agent in ((PACMAN, pacman), (GHOST, ghost))
    }
    states = [world.start(random.Random(seed))]
    while states[-1].winner is None:
        actions = {role: each.act(world.observe(states[-1], role)) for role, each in agents.items()}
        for role, action in actions.items():
            world.check_action(states[-1], role, action)
        states.append(world.step(states[-1], actions, random.Random()).state)
    return states


def mean_steps(pacman, ghost, games, **options):
    return mean(play(pacman, ghost, seed, **options)[-1].steps for seed in range(games))


def test_under_full_sight_no_ghost_at_all_outlasts_12_steps():
    world = HideSeekWorld(HideSeekOptions(pacman_sight=0, ghost_sight=0))
    states = {world.start(random.Random())}
    while states:
        following = set()
        for state in states:
            assert state.steps < 12
            champion = Champion(world.rules, PACMAN, random.Random(len(following)))
            chase = champion.act(world.observe(state, PACMAN))
            for flight in destinations(COURSE, state.ghost, 1).values():
                actions = {PACMAN: chase, GHOST: flight}
                following.add(world.step(state, actions, random.Random()).state)
        states = {state for state in following if state.winner is None}


@pytest.mark.parametrize(
    ("maze", "walls", "every"),
    [(COURSE, "visible", 3), (OTHER, "visible", 1), (OTHER, "hidden", 3)],
)
@pytest.mark.slow
def test_it_finds_a_ghost_that_never_moves(maze, walls, every):
    for cell in sorted(maze.distances(maze.pacman_start))[::every]:

        def misled(rules, role, rng):
            return Champion(HideSeekWorld(HideSeekOptions(maze=maze, walls=walls)).rules, role, rng)

        assert play(misled, Still, maze=maze, walls=walls, ghost_start=cell)[-1].winner == PACMAN


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"maze": FIGURE},
        {"maze": OTHER, "walls": "hidden"},
    ],
    ids=["course", "figure", "hidden walls"],
)
@pytest.mark.slow
def test_it_beats_greedy_in_both_roles(options):
    hiding = mean_steps(GreedyAgent, Champion, 20, **options)
    assert mean_steps(Champion, GreedyAgent, 20, **options) < hiding
    assert mean_steps(GreedyAgent, GreedyAgent, 20, **options) < hiding


@pytest.mark.parametrize("sight", [5, 4], ids=["book", "no book"])
@pytest.mark.slow
def test_from_random_starts_it_seeks_faster_than_greedy(sight):
    options = {"pacman_sight": sight, "ghost_sight": sight, "starts": "random"}
    greedy = mean_steps(GreedyAgent, GreedyAgent, 100, **options)
    assert mean_steps(Champion, GreedyAgent, 100, **options) < 0.9 * greedy


@st.composite
def any_options(draw):
    width = draw(st.integers(2, 7))
    marks = draw(st.lists(st.sampled_from("..#"), min_size=2 * width, max_size=6 * width))
    marks = marks[: len(marks) // width * width]
    pacman, ghost = draw(st.permutations(range(len(marks))))[:2]
    marks[pacman], marks[ghost] = "PG"
    lengths = st.sampled_from([1, 2, 3, 1000])
    return {
        "maze": Maze(tuple("".join(marks[at : at + width]) for at in range(0, len(marks), width))),
        "walls": draw(st.sampled_from(["visible", "hidden"])),
        "pacman_speed": draw(lengths),
        "capture_distance": draw(st.sampled_from([1, 1, 2, 1000])),
        "pacman_sight": draw(lengths | st.just(0)),
        "ghost_sight": draw(lengths | st.just(0)),
        "max_steps": 15,
    }


@pytest.mark.filterwarnings("error")
@settings(max_examples=150)
@given(any_options())
def test_any_maze_and_rules_give_the_same_legal_game_twice(options):
    assert play(Champion, Champion, **options) == play(Champion, Champion, **options)


@pytest.mark.slow
def test_it_hunts_in_a_maze_too_large_for_one_capture_table():
    rows = ["." * 41 if row % 4 == 0 else ".###" * 10 + "." for row in range(41)]
    rows[0], rows[-1] = "G" + rows[0][1:], rows[-1][:-1] + "P"
    end = play(Champion, Champion, maze=Maze(tuple(rows)), pacman_sight=0, ghost_sight=0)[-1]
    assert end.winner == PACMAN


def test_it_varies_its_routes():
    def misled(rules, role, rng):
        return Champion(HideSeekWorld(HideSeekOptions()).rules, role, rng)

    for role, agents, start in (
        (PACMAN, (misled, Still), (1, 1)),
        (GHOST, (Still, Champion), None),
    ):
        games = [play(*agents, seed, max_steps=30, ghost_start=start) for seed in range(12)]
        assert len({tuple(state.position(role) for state in game) for game in games}) > 1


@pytest.mark.parametrize("maze", [COURSE, FIGURE], ids=["course", "figure"])
@pytest.mark.parametrize("safe", [True, False], ids=["safe", "bold"])
def test_a_shipped_book_has_legal_routes_for_every_start_and_sighting(maze, safe):
    board = board_of(maze.grid == FLOOR, Terms())
    book, number = shipped_book(board, safe), board.numbers
    starts = HideSeekOptions(maze=maze, starts="random").start_cells
    pairs = [(maze.pacman_start, maze.ghost_start)] + [
        (pacman, ghost)
        for pacman in maze.distances(maze.pacman_start)
        for ghost in maze.in_sight(pacman, 5)
        if not board.caught(number[pacman], number[ghost])
    ]
    assert set(book.routes) == {
        *((SEEKER, number[pacman], number[ghost]) for pacman, ghost in pairs),
        *((HIDER, number[ghost], number[pacman]) for pacman, ghost in pairs),
        *((SEEKER, number[cell], ANYWHERE) for cell in starts.pacman),
        *((HIDER, number[cell], ANYWHERE) for cell in starts.ghost),
    }
    for (side, cell, _), routes in book.routes.items():
        moves = board.dashes if side == SEEKER else board.walks
        for route in {id(route): route for route in routes}.values():
            assert route[0] == cell
            assert np.all((moves[route[:-1]] == route[1:, None]).any(axis=1))


def test_a_book_is_not_used_for_another_maze_or_other_rules():
    floor = COURSE.grid == FLOOR
    assert shipped_book(board_of(floor, Terms(speed=3))) is None
    floor[1, 1] = False
    assert shipped_book(board_of(floor, Terms())) is None


def test_only_the_safe_ghost_leaves_the_start_in_either_direction():
    def first_moves(safe):
        ghost = partial(Champion, safe=safe)
        return {play(Still, ghost, seed, max_steps=2)[-1].ghost[1] for seed in range(30)}

    assert min(first_moves(safe=True)) < COURSE.ghost_start[1] < min(first_moves(safe=False))


def test_it_explains_its_plan_and_where_it_takes_the_enemy_to_be():
    episode = fogbench.play("hideseek", "champion", "champion").episode
    first = json.loads(json.dumps(episode.explanations[PACMAN][0]))
    assert first["mode"] == "book"
    assert first["route"]
    assert first["enemy"][0][:2] == list(COURSE.ghost_start)
