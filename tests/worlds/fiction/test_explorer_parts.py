from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench.worlds.fiction.agents.explorer.events import altered_in_hand, events_between
from fogbench.worlds.fiction.agents.explorer.flags import Flags
from fogbench.worlds.fiction.agents.explorer.moves import THEN
from fogbench.worlds.fiction.agents.explorer.repeats import repeated_moves
from fogbench.worlds.fiction.agents.explorer.search import Search
from fogbench.worlds.fiction.agents.explorer.situation import SituationReader
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.effects import Changes
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.trials import Trials


@pytest.fixture(scope="module")
def cellar_file(compile_story):
    return compile_story(Path(__file__).with_name("cellar.inf"), "-v5")


@pytest.fixture(scope="module")
def cellar(cellar_file):
    return Interpreter(cellar_file.read_bytes())


def kinds_of_event(game, *commands):
    """Those of the last command: the plain ones, then the faint ones."""
    reader = SituationReader(game, ActionFinder(game), game.opening.memory)
    snapshot, situations = game.opening, [reader.read(game.opening, "")]
    for command in commands:
        snapshot = game.play(snapshot, command).snapshot
        situations.append(reader.read(snapshot, ""))
    return [[event[0] for event in events] for events in events_between(*situations[-2:])]


def test_a_half_turn_leaves_out_the_rest_of_the_turn_and_no_trace(cellar):
    whole = cellar.play(cellar.opening, "pull lever")
    with cellar.frotz.stopping_at(cellar.end_of_command):
        assert cellar.ask(cellar.opening, "pull lever") == "Clunk."
    assert "ticks" in whole.text
    assert cellar.play(cellar.opening, "pull lever") == whole


def test_a_change_is_plain_only_if_a_player_could_notice_it(cellar):
    assert kinds_of_event(cellar, "open box") == [["toggled"], []]
    assert kinds_of_event(cellar, "pull lever") == [[], ["hidden"]]
    assert kinds_of_event(cellar, "jump") == [[], []]


def test_a_torch_that_is_lit_again_is_noticed_though_a_property_describes_it(cellar):
    assert kinds_of_event(cellar, "blow torch", "burn torch") == [[], ["altered in hand"]]
    reader = SituationReader(cellar, ActionFinder(cellar), cellar.opening.memory)
    out = cellar.play(cellar.opening, "blow torch").snapshot
    lit = cellar.play(out, "burn torch").snapshot
    altered = altered_in_hand(reader.read(out, ""), reader.read(lit, ""))
    assert [cellar.objects.name(lit.memory, n) for n in reader.things_in(altered)] == ["torch"]
    assert reader.conditions.reads_differently(out, lit, altered)


@pytest.mark.slow
def test_it_joins_an_unseen_attribute_and_an_unseen_flag(cellar_file):
    options = {"story": cellar_file, "max_steps": 20}
    episode = fogbench.play("fiction", "explorer,budget_steps=20000", options=options).episode
    assert episode.metrics["score"] == 1


@given(st.lists(st.integers(0, 9), max_size=20))
def test_a_value_is_scratch_once_it_changes_with_many_replies(replies):
    flags = Flags()
    flags.watch(1)
    for reply in replies:
        flags.count(str(reply), 1)
    assert bool(flags.watched) == (len(set(replies)) <= 5) != bool(flags.scratch)


@pytest.fixture(scope="module")
def desert(compile_story):
    return Interpreter(compile_story(Path(__file__).with_name("desert.inf"), "-v5").read_bytes())


@pytest.mark.slow
def test_it_guesses_a_topic_a_repeat_a_wait_and_a_verb_that_no_thing_has_code_for(desert):
    start = desert.start(1)
    search = Search(desert, start.snapshot, start.text, 100, fogbench.Rng(0))
    for _ in search.rounds():
        if search.best.situation.score == 4 or desert.frotz.commands_run > 30_000:
            break
    commands = search.best.commands()
    assert {"ask nomad about oasis", "polish stone"} <= set(commands)
    assert commands.count("dig sand") >= 5
    scene = start
    for command in commands:
        scene = desert.play(scene.snapshot, command)
    assert scene.score == 4


def test_a_command_is_repeated_as_often_as_it_takes(desert):
    finder = ActionFinder(desert)
    trials = Trials(desert, finder.layout, desert.opening, Changes())
    trials.attempt("dig sand")
    moves = [move.split(THEN) for move in repeated_moves(desert, trials, telling=-1)]
    assert moves == [["wait"] * 12, ["dig sand"] * 5]


@pytest.mark.slow
def test_it_powers_a_gate_from_afar_and_brings_treasures_to_a_shut_case(compile_story):
    options = {"story": compile_story(Path(__file__).with_name("hoard.inf"), "-v5")}
    episode = fogbench.play("fiction", "explorer,budget_steps=10000", options=options).episode
    assert episode.metrics["score"] == 31
