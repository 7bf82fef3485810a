import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench import InputError
from fogbench.worlds.wumpus.board import START, Board, Cave
from fogbench.worlds.wumpus.cave_files import CAVE_FILE, parse_cave, read_cave

HOLDER = "size 5\nwumpus 2 4\ngold 5 3\npit 3 1\npit 4 4\n"
IRVINE = "5 5\n1 3\n4 2\n2\n2 0\n3 3\n"
CAVE = Cave(Board(5, 5), (2, 4), (5, 3), frozenset({(3, 1), (4, 4)}))
SAVED_AS = {
    "clean": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode("cp1252"),
    "capitals": lambda text: text.upper().encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "  \n\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "comments": lambda text: ("# my cave\n" + text.replace("\n", " # note\n")).encode(),
}


@pytest.mark.parametrize("text", [HOLDER, IRVINE], ids=["holder", "irvine"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, form):
    (tmp_path / "cave.txt").write_bytes(SAVED_AS[form](text))
    assert read_cave(tmp_path / "cave.txt") == CAVE


@given(st.permutations(HOLDER.splitlines()))
def test_holders_lines_may_come_in_any_order(lines):
    assert parse_cave("\n".join(lines), "cave") == CAVE


@st.composite
def caves(draw):
    board = Board(draw(st.integers(2, 9)), draw(st.integers(2, 9)))
    rooms = st.sampled_from(board.rooms[1:])
    return Cave(board, draw(rooms), draw(rooms | st.just(START)), draw(st.frozensets(rooms)))


@given(caves())
def test_any_cave_survives_a_run_file(cave):
    assert CAVE_FILE.read(CAVE_FILE.write(cave)) == cave


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (HOLDER + "pit 1 1", "line 6: the pit at 1 1 is in the start room"),
        (HOLDER + "pit 6 1", "line 6: the pit at 6 1 is off the board"),
        (HOLDER + "pit 0 2", "line 6: .* counts rooms from 1"),
        (HOLDER + "pit 2", "line 6: expected 'pit X Y'"),
        (HOLDER + "pit 2 2.5", "line 6: expected 'pit X Y'"),
        (HOLDER + "bat 2 2", "line 6: 'bat' is unknown"),
        (HOLDER + "gold 2 2", "line 6: a second 'gold'"),
        (HOLDER.replace("wumpus 2 4", "wumpus 1 1"), "line 2: the wumpus .* start room"),
        (HOLDER.replace("gold 5 3\n", ""), "needs a line 'gold X Y'"),
        (HOLDER.replace("size 5", "size 1000000"), "line 1: .* at most 32"),
        (IRVINE.replace("2 0", "0 0"), "line 5: the pit at 0 0 is in the start room"),
        (IRVINE.replace("3 3", "5 3"), "line 6: .* counts rooms from 0"),
        (IRVINE.replace("3 3\n", ""), "ends before .* pit 2 of 2"),
        (IRVINE + "4 4", "line 7: the file goes on after its 2 pits"),
        (IRVINE.replace("\n2\n", "\n-2\n"), "line 4: the number of pits cannot be -2"),
        (IRVINE.replace("\n2\n", "\n999999999\n"), "ends before"),
    ],
)
def test_a_bad_cave_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_cave(text, "cave.txt")


def test_a_pit_that_irvines_generator_puts_off_the_board_is_left_out():
    with pytest.warns(match="off the board were left out"):
        cave = parse_cave("4\t6\n1\t1\n2\t2\n2\n5\t0\n3\t0\n", "world4x6_0.txt")
    assert cave.pits == {(4, 1)}


WORDS = st.sampled_from(["size", "pit", "gold", "wumpus", "\n", "\n", "2", "3", "-1", "9" * 5000])


@given(st.lists(WORDS | st.text(max_size=3)).map(" ".join))
def test_any_text_is_a_cave_or_is_refused(text):
    try:
        cave = parse_cave(text, "cave.txt")
    except InputError as error:
        cave = str(error)
    assert isinstance(cave, Cave) or cave.startswith("cave.txt")


@pytest.mark.parametrize(
    ("content", "message"), [(b"pit 2 2\n" * 20_000, "too large"), (b"\x89PNG\0\0", "not text")]
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "cave.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_cave(tmp_path / "cave.txt")


def test_both_original_formats_give_the_same_episode(reference_data):
    holder, irvine = (
        fogbench.play("wumpus", "optimal", options={"cave": reference_data / "wumpus" / name})
        for name in ("holder.txt", "uci.txt")
    )
    assert holder.frames == irvine.frames
    assert holder.episode.outcome == "gold"
