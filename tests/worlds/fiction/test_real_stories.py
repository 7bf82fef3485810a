"""Zork I comes from the reference data. The others run when they are in the user's cache."""

import pytest
from jericho import game_info

from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.frotz import Refused
from fogbench.worlds.fiction.zmachine.game import Interpreter
from tests.support.fiction import play_commands


def follow_walkthrough(story, info):
    moves = info["walkthrough"].split("/")
    played, _ = play_commands(moves, story=story, emulator_seed=info["seed"], max_steps=1000)
    return played.episode


@pytest.mark.parametrize("release", ["zork1", "zork1-r88"])
def test_the_zork_walkthrough_scores_350(real_story, release):
    episode = follow_walkthrough(real_story(release), game_info.zork1)
    assert (episode.outcome, episode.metrics["score"]) == ("won", 350)


def test_the_lost_pig_walkthrough_wins(real_story):
    episode = follow_walkthrough(real_story("lostpig"), game_info.lostpig)
    assert (episode.outcome, episode.metrics["score"]) == ("won", 6)


@pytest.mark.parametrize("release", ["zork1", "zork1-r88"])
def test_zork_is_read_from_its_memory(real_story, release):
    game = Interpreter(real_story(release).read_bytes())
    scene = game.start(1)
    assert (scene.room, set(scene.objects)) == ("West of House", {"door", "small mailbox"})
    finder = ActionFinder(game)
    for exhaustive in (False, True):
        actions = finder.valid_actions(scene.snapshot, exhaustive=exhaustive)
        assert {"north", "south", "west", "open mailbox"} <= set(actions)
        assert "east" not in actions


def test_a_throw_is_worded_as_a_player_would(real_story):
    pairs = ActionFinder(Interpreter(real_story("zork1").read_bytes())).repertoire.pairs
    throws = {template.pattern for template in pairs if template.pattern.startswith("throw")}
    assert throws == {"throw {} at {}", "throw {} over {}"}


def test_death_in_zork_costs_ten_and_ends_the_episode(real_story):
    moves = ["n", "e", "open window", "w", "jump", "look"]
    played, _ = play_commands(moves, story=real_story("zork1"))
    assert (played.episode.outcome, played.episode.metrics["score"]) == ("died", 0)


def test_containers_nested_in_each_other_are_survived(real_story):
    game = Interpreter(real_story("zork1-r88").read_bytes())
    scene = game.start(1)
    to_the_kitchen = ("n", "n", "u", "take nest", "d", "s", "e", "open window", "w")
    for move in (*to_the_kitchen, "take sack", "open sack"):
        scene = game.play(scene.snapshot, move)
    sack, nest = (
        next(n for n in game.objects.numbers if game.objects.name(scene.snapshot.memory, n) == name)
        for name in ("brown sack", "bird's nest")
    )
    memory = bytearray(scene.snapshot.memory)
    game.objects._set_link(memory, sack, 2, nest)
    game.objects._set_link(memory, nest, 2, sack)
    with pytest.raises(Refused):
        game.play(scene.snapshot._replace(memory=bytes(memory)), "inventory")
    assert game.play(scene.snapshot, "west").room == "Living Room"


def test_lost_pigs_menu_swallows_nothing(real_story):
    _, seen = play_commands(["about", "drop torch", "look"], story=real_story("lostpig"))
    assert (seen[2].room, seen[2].inventory) == ("Outside", ("pants",))
