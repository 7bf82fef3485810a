import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench import InputError
from fogbench.worlds.hideseek.maze_files import COURSE, parse_maze, read_maze

PLAIN = "\n".join(COURSE.rows)
SPACED = "\n".join(" ".join(row) for row in COURSE.rows)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        SPACED.encode(),
        f"\n\n{SPACED}  \n\n".replace("\n", "\r\n").encode("utf-8-sig"),
        SPACED.replace(" ", "\t").encode("utf-16"),
        SPACED.replace(" ", "\xa0").replace("\n", "\n\n").encode("cp1252"),
        PLAIN.lower().encode(),
    ],
    ids=["plain", "spaced", "windows", "tabs", "pasted", "lower"],
)
def test_a_maze_as_people_save_it(tmp_path, content):
    (tmp_path / "maze.txt").write_bytes(content)
    assert read_maze(tmp_path / "maze.txt") == COURSE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#####\n\n#P.G\n#####", "line 3: this row has 4 cells and the others 5"),
        ("####\n#P.G#\n#####", "line 1: this row has 4"),
        ("#####\n#..G#\n#####\n", "line 3: the maze ends here with no P"),
        ("#####\n#P..#", "line 2: the maze ends here with no G"),
        ("P.G\n..P", "line 2: a second P, after that on line 1"),
        ("P.G\n.o.", "line 2: 'o' is not part of a maze"),
        ("P.G\n" + "...\n" * 200, "line 102: the maze is too large"),
        ("PG" + "." * 100, "line 1: the maze is too large"),
        (" \n", "the maze file is empty"),
    ],
)
def test_a_bad_maze_gets_its_line(text, message):
    with pytest.raises(InputError, match=f"^m.txt.* {message}"):
        parse_maze(text, "m.txt")


@given(st.text("#.PGpg \n\tß", max_size=30) | st.text())
def test_any_text_is_a_maze_or_is_refused(text):
    try:
        maze = parse_maze(text, "m.txt")
    except InputError:
        return
    assert {maze.pacman_start, maze.ghost_start} <= maze.floor
    assert parse_maze("\n".join(maze.rows), "m.txt") == maze


def test_a_run_keeps_its_maze(tmp_path, write):
    maze = write("maze.txt", "P . . . G")
    played = fogbench.play(
        "hideseek", "greedy", "greedy", options={"maze": maze}, out=tmp_path / "run.fog"
    )
    maze.unlink()
    with fogbench.open_run(tmp_path / "run.fog") as run:
        assert run.replay(run.lineups()[0], 0) == played.frames
