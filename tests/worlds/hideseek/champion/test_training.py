import random
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest

from fogbench.worlds.hideseek.agents.champion.book import HIDER, SEEKER, Book, shipped_book
from fogbench.worlds.hideseek.agents.champion.training import __main__ as command
from fogbench.worlds.hideseek.agents.champion.training.double_oracle import (
    Meetings,
    Mix,
    Pools,
)
from fogbench.worlds.hideseek.agents.champion.training.evasion import Searches, evasive_route
from fogbench.worlds.hideseek.agents.champion.training.exploitation import (
    best_response,
    game_lengths,
)
from fogbench.worlds.hideseek.agents.champion.training.fictitious_play import train
from fogbench.worlds.hideseek.agents.champion.training.replies import steps_against
from fogbench.worlds.hideseek.agents.champion.training.safety import (
    SafetyPlan,
    make_safe,
    situation,
    worst_meetings,
)
from fogbench.worlds.hideseek.agents.champion.training.simulator import (
    DISCOUNT,
    SideTables,
    best_route,
    mean_worth,
)
from fogbench.worlds.hideseek.agents.champion.training.stages import (
    Schedule,
    StagedGame,
    TrainingPlan,
)
from fogbench.worlds.hideseek.maze import Maze
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import GHOST, PACMAN, HideSeekWorld, State

MAZE = Maze(
    (
        "....#..G.",
        ".##...##.",
        ".#..#....",
        "...##.#.#",
        "#.....#..",
        "..#.#.##.",
        ".##P#....",
        "......#..",
    )
)
OPTIONS = HideSeekOptions(maze=MAZE, max_steps=40)
OPENING = Schedule(4, 3, 200, 100, (12, 40), 40)
PLAN = TrainingPlan(Schedule(3, 2, 32, 24, (6, 6), 20), OPENING, OPENING._replace(rounds=1))
SAFETY = SafetyPlan(sighting_rounds=(6,), seeking_rounds=40, hiding_rounds=15, ordinary_seekers=128)


@pytest.fixture(scope="module")
def game():
    return StagedGame(OPTIONS)


@pytest.fixture(scope="module")
def book(game):
    return train(game, PLAN)


def side_of(game, side, steps):
    """A game that the first meeting ends."""
    moves = game.atlas.dashes if side == SEEKER else game.atlas.walks
    sign = 1.0 if side == SEEKER else -1.0
    return SideTables(moves, game.meets, np.ones(game.meets.shape), sign, np.zeros(steps + 1), 0.0)


def listed(book):
    return {key: [route.tolist() for route in routes] for key, routes in book.routes.items()}


@pytest.mark.slow
def test_ordinary_agents_make_only_legal_moves_and_differ(game):
    for stages in game.stages(PLAN):
        for side, moves in ((SEEKER, game.atlas.dashes), (HIDER, game.atlas.walks)):
            routes = game.ordinary_routes(stages[0], side)
            assert np.isin(routes[:, 0], stages[0].cells[side]).all()
            assert (moves[routes[:, :-1]] == routes[:, 1:, None]).any(axis=2).all()
            assert len(np.unique(routes, axis=0)) > 5


def test_the_simulator_meets_when_the_rules_do(game):
    world, board = HideSeekWorld(OPTIONS), game.board
    ((stage,),) = game.stages(PLAN)[1:2]
    seekers, hiders = (game.ordinary_routes(stage, side)[:12, :13].copy() for side in (0, 1))

    def worth(seeker, hider):
        state = world.start(random.Random())
        for step in range(1, 13):
            actions = {
                PACMAN: board.move(seeker[step - 1], seeker[step]),
                GHOST: board.move(hider[step - 1], hider[step]),
            }
            state = world.step(State(*state[:2]), actions, random.Random()).state
            if state.winner or world.observe(state, PACMAN).enemy:
                return DISCOUNT**step
        return 0

    expected = mean(worth(seeker, hider) for seeker in seekers for hider in hiders)
    assert 0 < expected < 1
    assert mean_worth(seekers, hiders, side_of(game, SEEKER, 12)) == pytest.approx(expected)


@pytest.mark.parametrize("side", [SEEKER, HIDER])
@pytest.mark.slow
def test_the_best_route_against_one_enemy_is_the_best_of_all(game, side):
    rules = side_of(game, side, 4)
    stage = game.stages(PLAN)[1][0]
    start = int(stage.cells[side][0])
    routes = [[start]]
    for _ in range(4):
        routes = [[*route, end] for route in routes for end in set(rules.moves[route[-1]])]
    for enemy in np.unique(game.ordinary_routes(stage, 1 - side)[:, :5], axis=0)[:8]:
        found = best_route(start, 4, enemy[None], rules)
        worths = [
            rules.sign * mean_worth(np.array([route], dtype=np.int16), enemy[None], rules)
            for route in (found, *routes)
        ]
        assert worths[0] == pytest.approx(max(worths))


def test_an_evasive_route_misses_every_seeker_that_can_be_missed(game):
    stage = game.stages(PLAN)[1][0]
    start, walks, avoidable = int(stage.cells[HIDER][0]), game.atlas.walks, []
    for seeker in np.unique(game.ordinary_routes(stage, SEEKER), axis=0)[:40]:
        unmet = {start}
        for cell in seeker[1:]:
            unmet = {end for end in walks[list(unmet)].flat if not game.meets[end, cell]}
        route = evasive_route(start, walks, Searches.of(seeker[None], game.meets), 0.0001)
        assert (walks[route[:-1]] == route[1:, None]).any(axis=1).all()
        assert game.meets[route, seeker].any() != bool(unmet)
        avoidable.append(not game.meets[route, seeker].any() and game.meets[start, seeker].any())
    assert any(avoidable)


@pytest.mark.slow
def test_an_evasive_route_outlasts_more_fresh_seekers_than_staying_put(game):
    stage = game.stages(PLAN._replace(fixed_start=OPENING._replace(population=2_000)))[1][0]
    start = int(stage.cells[HIDER][0])
    known, fresh = (game.ordinary_routes(stage, SEEKER) for _ in range(2))
    route = evasive_route(start, game.atlas.walks, Searches.of(known, game.meets), 0.001)
    assert game.meets[route, fresh].any(axis=1).mean() < game.meets[start, fresh].any(axis=1).mean()


@pytest.mark.slow
def test_training_depends_only_on_its_seed(game, book):
    assert listed(train(game, PLAN)) == listed(book)
    assert listed(train(game, PLAN, seed=1)) != listed(book)


@pytest.mark.parametrize("side", [SEEKER, HIDER])
@pytest.mark.slow
def test_a_wide_search_finds_the_best_of_all_replies_to_a_mix(game, side):
    meetings, stage = Meetings(game, 30.0), game.stages(PLAN)[1][0]
    outlook, start = meetings.sides[side], int(stage.cells[side][0])
    routes = [[start]]
    for _ in range(5):
        routes = [[*route, end] for route in routes for end in set(outlook.moves[route[-1]])]
    enemies = np.unique(game.ordinary_routes(stage, 1 - side)[:, :6], axis=0)[:12]
    chances = np.random.default_rng(0).dirichlet(np.ones(len(enemies)))
    lengths = [steps_against(row, enemies, outlook) @ chances for row in np.int16(routes)]
    _, found = meetings.reply(side, Mix(list(enemies), chances), start, 5, [8.0], 64)
    assert min(lengths) < max(lengths)
    assert found == pytest.approx((min, max)[side](lengths), abs=0.01)


@pytest.mark.slow
def test_both_ways_of_mixing_leave_neither_side_a_better_route_of_its_pool(game):
    stage, meetings = game.stages(PLAN)[1][0], Meetings(game, 10.0)
    pools = Pools(meetings, (int(stage.cells[SEEKER][0]), int(stage.cells[HIDER][0])), 12)
    for side in (SEEKER, HIDER):
        for route in game.ordinary_routes(stage, side)[:25]:
            pools.add(side, route)

    def bounds():
        seekers, hiders = (meetings.in_rows(side, pools.routes[side], 12) for side in (0, 1))
        lengths = np.array([steps_against(row, hiders, meetings.sides[SEEKER]) for row in seekers])
        return min(lengths @ pools.chances[HIDER]), max(pools.chances[SEEKER] @ lengths)

    for _ in range(10):
        pools.solve_softly(0.1)
    softly, value = bounds(), pools.solve()
    assert bounds() == pytest.approx((value, value))
    assert softly == pytest.approx((value, value), abs=0.5)


@pytest.mark.slow
def test_best_responses_gain_less_against_the_safe_book_than_against_the_bold(game, book):
    def exploited(rival):
        seeking, hiding = (best_response(game, rival, side) for side in (SEEKER, HIDER))
        pairs = ((seeking, rival), (rival, hiding))
        return [mean(game_lengths(OPTIONS, *books, 60)) for books in pairs]

    (bold_lasts, bold_seeks), (safe_lasts, safe_seeks) = map(
        exploited, (book, make_safe(game, book, SAFETY))
    )
    assert safe_lasts > bold_lasts
    assert safe_seeks < bold_seeks


@pytest.mark.slow
def test_the_shipped_book_holds_against_replies_that_know_it():
    game = StagedGame(HideSeekOptions())
    book, steps = shipped_book(game.board), []
    for side in (HIDER, SEEKER):
        mix = Mix.of(book.routes[situation(side, book.starts)])
        meetings = worst_meetings(game, book, side)
        steps.append(
            meetings.reply(1 - side, mix, book.starts[1 - side], 200, (15.0,), 16, (0, 8))[1]
        )
    assert 13 <= steps[0] < steps[1] <= 35


@pytest.mark.slow
def test_the_command_writes_books_that_load_as_they_were(book, tmp_path, monkeypatch):
    repeated = replace(
        book, routes={key: routes[:1] * 3 + routes for key, routes in book.routes.items()}
    )
    monkeypatch.setattr(command, "BOOKS", tmp_path)
    monkeypatch.setattr(command, "train", lambda game, plan: book)
    monkeypatch.setattr(command, "make_safe", lambda game, bold, plan: repeated)
    command.main(["figure"])
    for kind, written in (("bold", book), ("safe", repeated)):
        loaded = Book.load(tmp_path / f"figure-{kind}.npz")
        assert (listed(loaded), loaded.starts) == (listed(written), book.starts)
        assert (loaded.board.floor == book.board.floor).all()
    with pytest.raises(SystemExit, match="course, figure"):
        command.main(["other"])
