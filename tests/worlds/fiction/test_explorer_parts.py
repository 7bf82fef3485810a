from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fogbench
from fogbench.worlds.fiction.agents.explorer.clock import Clock
from fogbench.worlds.fiction.agents.explorer.events import altered_in_hand, events_between
from fogbench.worlds.fiction.agents.explorer.flags import Flags
from fogbench.worlds.fiction.agents.explorer.situation import Surveyor
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.game import Interpreter


@pytest.fixture(scope="module")
def cellar_file(compile_story):
    return compile_story(Path(__file__).with_name("cellar.inf"), "-v5")


@pytest.fixture(scope="module")
def cellar(cellar_file):
    return Interpreter(cellar_file.read_bytes())


def kinds_of_event(game, *commands):
    """Those of the last command: the plain ones, then the faint ones."""
    surveyor = Surveyor(game, ActionFinder(game), game.opening.memory)
    snapshot, situations = game.opening, [surveyor.survey(game.opening, "")]
    for command in commands:
        snapshot = game.play(snapshot, command).snapshot
        situations.append(surveyor.survey(snapshot, ""))
    return [[event[0] for event in events] for events in events_between(*situations[-2:])]


def test_a_stopped_clock_leaves_out_the_rest_of_the_turn_and_no_trace(cellar):
    whole = cellar.play(cellar.opening, "pull lever")
    with Clock(cellar).stopped():
        assert cellar.ask(cellar.opening, "pull lever") == "Clunk."
    assert "ticks" in whole.text
    assert cellar.play(cellar.opening, "pull lever") == whole


def test_a_change_is_plain_only_if_a_player_could_notice_it(cellar):
    assert kinds_of_event(cellar, "open box") == [["toggled"], []]
    assert kinds_of_event(cellar, "pull lever") == [[], ["hidden"]]
    assert kinds_of_event(cellar, "jump") == [[], []]


def test_a_torch_that_is_lit_again_is_noticed_though_a_property_describes_it(cellar):
    assert kinds_of_event(cellar, "blow torch", "burn torch") == [[], ["altered in hand"]]
    surveyor = Surveyor(cellar, ActionFinder(cellar), cellar.opening.memory)
    out = cellar.play(cellar.opening, "blow torch").snapshot
    lit = cellar.play(out, "burn torch").snapshot
    altered = altered_in_hand(surveyor.survey(out, ""), surveyor.survey(lit, ""))
    assert [cellar.objects.name(lit.memory, n) for n in surveyor.things_in(altered)] == ["torch"]
    assert surveyor.conditions.reads_differently(out, lit, altered)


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
        flags.read_check(str(reply), 1)
    assert bool(flags.watched) == (len(set(replies)) <= 5) != bool(flags.scratch)
