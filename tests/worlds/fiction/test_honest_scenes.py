"""What an agent is told is what happened, whatever else we have asked the story."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.frotz import Frotz
from fogbench.worlds.fiction.zmachine.game import Interpreter
from tests.support.fiction import play_commands

COMMANDS = ["east", "west", "wait", "look", "bow", "take rope", "drop rope", "doubt", "yes", "xyz"]
TO_THE_TROLL = "n e open|window w w take|lamp move|rug open|trapdoor turn|on|lamp d n"


@pytest.fixture(scope="module")
def game(stage):
    return Interpreter(stage.read_bytes())


@pytest.fixture(scope="module")
def bare_machine(stage):
    return Frotz(stage.read_bytes())


@settings(max_examples=40)
@given(st.integers(0, 2**31 - 1), st.lists(st.sampled_from(COMMANDS), max_size=12))
def test_nothing_that_we_ask_shows_in_a_scene(game, bare_machine, seed, commands):
    """The other machine is only ever sent what the player types."""
    scene = game.start(seed)
    bare_machine.start(seed)
    bare_machine.send("no")
    for command in commands:
        game.play(scene.snapshot, "faint")  # As the Guardian would.
        scene = game.play(scene.snapshot, command)
        assert scene.text.split() == bare_machine.send(command).text.rstrip("> ").split()
        assert scene.snapshot == bare_machine.snapshot()
        assert "EVENT" not in scene.description
        assert "yes or no" not in scene.description
        assert ("ghost" in scene.description) <= ("ghost" in scene.objects)


def test_the_whole_turn_of_a_look_would_have_told_of_events(game):
    scenes = [game.start(seed) for seed in range(8)]
    assert any("EVENT" in game.ask(scene.snapshot, "look") for scene in scenes)
    assert all("Boards and curtains." in scene.description for scene in scenes)


def test_finding_valid_actions_leaves_no_trace(game):
    start = game.start(3).snapshot
    before = game.play(start, "take rope")
    ActionFinder(game).valid_actions(start)
    assert game.play(start, "take rope") == before


def test_while_a_question_waits_the_last_description_stands(stage):
    _, seen = play_commands(["doubt", "yes"], story=stage)
    assert seen[1].text == "Are you sure?"
    assert (seen[1].room, seen[1].description) == ("Stage", seen[0].description)


def test_no_blow_of_the_troll_is_in_the_description(real_story):
    game = Interpreter(real_story("zork1").read_bytes())
    whole_looks, descriptions = set(), set()
    for seed in range(1, 13):
        scene = game.start(seed)
        for command in TO_THE_TROLL.split():
            scene = game.play(scene.snapshot, command.replace("|", " "))
        if "troll" in scene.objects and not scene.ending:
            whole_looks.add(game.ask(scene.snapshot, "look"))
            descriptions.add(scene.description)
    (description,) = descriptions
    assert description.endswith("blocks all passages out of the room.")
    assert len(whole_looks) > 1


@pytest.mark.slow
def test_a_look_that_crashes_the_story_does_not_cost_the_player_a_move(trouble, monkeypatch):
    monkeypatch.setattr("fogbench.worlds.fiction.emulator.COMMAND_SECONDS", 0.4)
    _, seen = play_commands(["hex 1", "wait"], story=trouble)
    assert (seen[1].text, seen[1].description) == ("Cursed.", seen[0].description)
