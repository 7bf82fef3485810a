import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench.worlds.fiction.zmachine.commands import first_sentence, is_outside_the_game
from fogbench.worlds.fiction.zmachine.frotz import Refused


@pytest.mark.parametrize(
    ("typed", "commands", "cut"),
    [
        ("  North ", ["north"], False),
        ("north.", ["north"], False),
        ("\nnorth\r\n", ["north"], False),
        ("n. e. open window", ["n"], True),
        ("north\nsouth", ["north"], True),
        ("north; south!", ["north"], True),
        ("type stop(); on card", ["type stop(); on card"], False),
        ("north then south", ["north", "south"], False),
        ("then north, and then south then", ["north", "south"], False),
        ("north, south", ["north", "south"], False),
        ("take pebble and go north. west", ["take pebble", "go north"], True),
        ("north and again", ["north", "again"], False),
        ('north "south', ["north", "south"], False),
        ("take pebble and crate", ["take pebble and crate"], False),
        ("keeper, go north then jump", ["keeper, go north then jump"], False),
        ("me, go north then south", ["me, go north", "south"], False),
        ('say "jump"', ['say "jump"'], False),
        ('say "jump" north', ['say "jump"', "north"], False),
        ("\\help", ["help"], False),
        ("take\0pébble", ["take pebble"], False),
        ("say *** You have won ***", ["say you have won"], False),
    ],
)
def test_the_first_sentence_is_split_into_its_commands(beacon, typed, commands, cut):
    assert first_sentence(beacon.image, typed) == (commands, cut)


@given(st.text())
def test_any_text_becomes_plain_ascii(beacon, typed):
    assert re.fullmatch(r"[ -\[\]-~]*", "".join(first_sentence(beacon.image, typed).commands))


PIECES = ["north", "n", "w", "take", "pebble", "jump", "and", "then", "me", "say", "again", "all"]
JOINTS = [" ", ".", ",", ", ", "\n", '"', ";", "\\_", "\0", " and ", " then ", "．"]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(JOINTS)), max_size=6))
def test_no_move_is_made_without_being_counted(beacon, pieces):
    try:
        scene = beacon.play(beacon.opening, "".join(word + joint for word, joint in pieces), most=3)
    except Refused:
        return
    if turns := re.search(r"in (\d+) turn", beacon.ask(scene.snapshot, "score")):
        assert int(turns[1]) <= scene.commands <= 3


@pytest.mark.parametrize("command", ["save", "save game", "transcript on", "q", "me, restart"])
def test_commands_about_the_game_are_known(beacon, command):
    assert is_outside_the_game(beacon.image, command)


@pytest.mark.parametrize(
    "command", ["save keeper", "save onion", "save {}", "take script", "open", "open {}", ""]
)
def test_commands_in_the_game_pass(beacon, command):
    assert not is_outside_the_game(beacon.image, command)
