from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench import InputError
from fogbench.worlds.fiction.stories import OWN_FILE
from fogbench.worlds.fiction.story_files import check_story
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.effects import Baseline, Changes, Layout, common_bits
from fogbench.worlds.fiction.zmachine.frotz import Refused
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.grammar import read_templates
from fogbench.worlds.fiction.zmachine.handlers import read_handlers
from fogbench.worlds.fiction.zmachine.image import Image
from fogbench.worlds.fiction.zmachine.objects import ObjectTable
from fogbench.worlds.fiction.zmachine.repertoire import Repertoire


@pytest.fixture(scope="module")
def finder(beacon):
    return ActionFinder(beacon)


def test_version_8_plays_as_version_5_does(compile_story, walkthrough):
    game = Interpreter(compile_story(OWN_FILE.with_suffix(".inf"), "-v8").read_bytes())
    scene = game.start(1)
    assert "take pebble" in ActionFinder(game).valid_actions(scene.snapshot)
    for command in walkthrough:
        scene = game.play(scene.snapshot, command)
    assert (scene.score, scene.ending) == (50, "won")


def test_version_3_has_its_room_and_score_where_the_standard_says(compile_story):
    game = Interpreter(compile_story(Path(__file__).with_name("version3.inf"), "-v3").read_bytes())
    scene = game.play(game.start(1).snapshot, "sing")
    assert (scene.text, scene.room, scene.score) == ("Bravo.", "Hall", 2)
    assert scene.objects == ("blue vase",)
    with pytest.raises(Refused, match="endless loop"):
        game.play(scene.snapshot, "lob")
    assert game.play(scene.snapshot, "sing").score == 4


def test_the_player_and_the_score_are_found_by_experiment(beacon):
    assert beacon.objects.name(beacon.opening.memory, beacon.player) == "(self object)"
    assert beacon.scoring.highest == 50


def test_the_grammar_holds_the_storys_own_verb_and_no_meta_verb(beacon):
    patterns = {template.pattern for template in read_templates(beacon.image)}
    assert {"skim {}", "unlock {} with {}", "put {} in {}"} <= patterns
    assert not {"save", "score", "quit"} & patterns


def test_the_repertoire_has_the_verbs_that_open_the_way(finder):
    assert {"open {}", "take {}", "enter {}"} <= {t.pattern for t in finder.repertoire.singles}


def test_an_objects_code_shows_which_actions_it_handles(beacon):
    handlers = read_handlers(beacon.image, beacon.objects)
    (skim,) = {t.action for t in read_templates(beacon.image) if t.pattern == "skim {}"}
    names = {beacon.objects.name(beacon.opening.memory, n) for n in handlers if skim in handlers[n]}
    assert names == {"flat pebble"}


@pytest.mark.slow
def test_every_move_of_the_walkthrough_is_offered_by_effect(beacon, finder, walkthrough):
    def effect(scene, command):
        after = beacon.play(scene.snapshot, command)
        changes = Baseline(finder.layout, scene.snapshot.memory).changes_to(after.snapshot.memory)
        return changes.tree, after.score

    scene = beacon.start(1)
    for command in walkthrough:
        actions = finder.valid_actions(scene.snapshot, scene.text)
        effects = [effect(scene, action) for action in actions]
        assert effect(scene, command) in effects, command
        scene = beacon.play(scene.snapshot, command)


def test_things_without_descriptions_are_not_taken_to_be_out_of_sight(compile_story):
    game = Interpreter(compile_story(Path(__file__).with_name("laundry.inf"), "-v5").read_bytes())
    assert {"take brush", "take peg"} <= set(ActionFinder(game).valid_actions(game.opening))


def test_a_spell_is_learned_from_a_book_and_cast_and_pans_are_told_apart(compile_story):
    game = Interpreter(compile_story(Path(__file__).with_name("wizard.inf"), "-v5").read_bytes())
    finder = ActionFinder(game)
    first = set(finder.valid_actions(game.opening))
    assert {"learn zappo", "put book on left pan", "put book on right pan"} <= first
    learned = game.play(game.opening, "learn zappo").snapshot
    assert "cast zappo at chest" in set(finder.valid_actions(learned)) - first


def test_a_deadly_action_is_valid_and_the_list_is_stable(beacon, finder):
    path = beacon.play(beacon.opening, "north").snapshot
    assert finder.valid_actions(path) == ("east", "south", "west", "wait")
    finder.valid_actions(beacon.opening)
    assert finder.valid_actions(path) == ActionFinder(beacon).valid_actions(path)


def test_the_exhaustive_list_tries_more_and_loses_nothing(beacon, finder):
    holding = beacon.play(beacon.opening, "take pebble").snapshot
    start = beacon.frotz.commands_run
    usual = finder.valid_actions(holding)
    middle = beacon.frotz.commands_run
    assert set(usual) <= set(finder.valid_actions(holding, exhaustive=True))
    assert beacon.frotz.commands_run - middle > 2 * (middle - start)


@given(st.lists(st.integers(0, 255), max_size=8), st.integers(1, 5))
def test_common_bits_counts(masks, at_least):
    expected = sum(1 << b for b in range(8) if sum(m >> b & 1 for m in masks) >= at_least)
    assert common_bits(masks, at_least) == expected


PLACES = st.one_of(st.integers(0, 63), st.integers(0, 9_000))


@settings(max_examples=25)
@given(st.lists(st.tuples(PLACES, st.integers(0, 255)), min_size=1, max_size=30))
def test_a_damaged_story_is_refused_or_read_without_an_exception(damage):
    story = bytearray(OWN_FILE.read_bytes())
    for place, value in damage:
        story[place] = value
    try:
        check_story(bytes(story), "story")
    except InputError:
        return
    image = Image(bytes(story))
    objects = ObjectTable(image)
    assert set(read_handlers(image, objects)) == set(objects.numbers)
    assert Baseline(Layout(image, objects), image.story).changes_to(story) == Changes()
    assert "take all" in Repertoire(image).bare
    for number in objects.numbers:
        assert len(objects.descendants(story, number)) <= objects.count
        assert isinstance(objects.name(story, number), str)
