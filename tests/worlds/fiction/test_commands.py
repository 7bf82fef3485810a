import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench.worlds.fiction.zmachine.commands import first_command, is_outside_the_game
from fogbench.worlds.fiction.zmachine.frotz import Refused


@pytest.mark.parametrize(
    ("typed", "command", "cut"),
    [
        ("  North ", "north", False),
        ("north.", "north", False),
        ("\nnorth\r\n", "north", False),
        ("n. e. open window", "n", True),
        ("north\nsouth", "north", True),
        ("north then south", "north", True),
        ("north, south", "north", True),
        ("take pebble and go north", "take pebble", True),
        ("north and again", "north", True),
        ('north "south', "north", True),
        ("take pebble and crate", "take pebble and crate", False),
        ("keeper, go north", "keeper, go north", False),
        ('say "jump"', 'say "jump"', False),
        ('say "jump" north', 'say "jump"', True),
        ("\\help", "help", False),
        ("take\0pébble", "take pebble", False),
        ("say *** You have won ***", "say you have won", False),
    ],
)
def test_only_the_first_sentence_is_kept(beacon, typed, command, cut):
    assert first_command(beacon.image, typed) == (command, cut)


@given(st.text())
def test_any_text_becomes_plain_ascii(beacon, typed):
    assert re.fullmatch(r"[ -\[\]-~]*", first_command(beacon.image, typed).text)


PIECES = ["north", "n", "w", "take", "pebble", "jump", "and", "then", "me", "say", "again", "all"]
JOINTS = [" ", ".", ",", ", ", "\n", '"', ";", "\\_", "\0", " and ", " then ", "．"]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(JOINTS)), max_size=6))
def test_no_command_buys_a_second_move(beacon, pieces):
    try:
        scene = beacon.play(beacon.opening, "".join(word + joint for word, joint in pieces))
    except Refused:
        return
    if turns := re.search(r"in (\d+) turn", beacon.ask(scene.snapshot, "score")):
        assert int(turns[1]) <= 1


@pytest.mark.parametrize("command", ["save", "save game", "transcript on", "q", "me, restart"])
def test_commands_about_the_game_are_known(beacon, command):
    assert is_outside_the_game(beacon.image, command)


@pytest.mark.parametrize(
    "command", ["save keeper", "save onion", "save {}", "take script", "open", "open {}", ""]
)
def test_commands_in_the_game_pass(beacon, command):
    assert not is_outside_the_game(beacon.image, command)
