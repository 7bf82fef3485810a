import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fogbench
from fogbench import InputError
from fogbench.worlds.hideseek.maze_files import MAZE
from tests.support.teams import CORRIDOR, RUN, write_team


@pytest.fixture
def hold(tmp_path):
    write_team(tmp_path / "class" / "1", RUN)
    write_team(tmp_path / "class" / "2")
    return lambda **given: fogbench.tournament(tmp_path / "class", jobs=1, isolate=False, **given)


@settings(max_examples=30)
@given(st.integers(0, 2**128))
def test_a_generated_maze_is_connected_symmetric_and_has_no_dead_end(seed):
    maze = MAZE.read(f"generated:{seed}")
    assert (maze.height, maze.width) == (21, 21)
    assert maze.distances(maze.pacman_start).keys() == maze.floor
    assert all(row == row[::-1] for row in maze.rows)
    assert min(map(len, maze.neighbours.values())) == 2
    assert maze.ghost_start not in maze.in_sight(maze.pacman_start, 100)
    assert MAZE.read(MAZE.write(maze)) == maze != MAZE.read(f"generated:{seed + 1}")


def test_every_pair_plays_on_every_maze_of_a_folder(hold, write):
    write("mazes/east.txt", "\n".join(CORRIDOR))
    folder = write("mazes/west.txt", "\n".join(row[::-1] for row in CORRIDOR)).parent
    options = {"maze": folder, "max_steps": 8}
    games = [game for game in hold(options=options).games if game.pacman == "1"]
    assert [(g.maze, g.winner) for g in games] == [("east.txt", "pacman"), ("west.txt", "ghost")]
    twice = [game.maze for game in hold(options=options, games=2).games if game.pacman == "1"]
    assert twice == ["east.txt", "west.txt"] * 2


def test_generated_mazes_follow_from_the_seed_and_resume(hold, tmp_path):
    usual = {"mazes": 3, "options": {"max_steps": 2}}
    first, again = (hold(out=tmp_path / "run.fog", **usual) for _ in range(2))
    assert (first.played, again.played) == (6, 0)
    mazes = [
        *first.settings.options["maze"]["values"],
        *hold(**usual).settings.options["maze"]["values"],
    ]
    assert len(set(map(tuple, mazes))) == 6
    with pytest.raises(InputError, match="drop --set maze"):
        hold(mazes=2, options={"maze": "figure"})
