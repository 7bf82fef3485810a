from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench.worlds.fiction.zmachine.conditions import (
    BYTE,
    HERE,
    WORD,
    holds,
    pack,
    unpack,
    which_hold,
)
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.tracing import Tracer, read_test

COMMANDS = [
    *("pull lever", "push bell", "down", "open box", "put torch in box", "blow torch", "wait"),
    *("burn torch", "drop all", "take all", "look", "xyzzy", "take", "quit", "no"),
]


@pytest.fixture(scope="module")
def cellar(compile_story):
    return Interpreter(compile_story(Path(__file__).with_name("cellar.inf"), "-v5").read_bytes())


@pytest.fixture(scope="module")
def tracer(cellar):
    return Tracer(cellar)


def number_of(game, name):
    (number,) = (n for n in game.objects.numbers if game.objects.name(game.image.story, n) == name)
    return number


def traced(game, tracer, snapshot, command, marks=()):
    with tracer.watching(snapshot.memory, game.room(snapshot.memory), 1, marks):
        game.run(snapshot, command)
    return tracer.trace()


def after(game, *commands):
    snapshot = game.opening
    for command in commands:
        snapshot = game.play(snapshot, command).snapshot
    return snapshot


@given(st.lists(st.sampled_from(COMMANDS), max_size=8))
def test_watching_changes_nothing_and_reports_what_was_so_before(cellar, tracer, commands):
    snapshot = cellar.opening
    for command in commands:
        plain = cellar.frotz.ask(snapshot, command), cellar.frotz.snapshot()
        with tracer.watching(snapshot.memory, place := cellar.room(snapshot.memory), 1):
            assert (cellar.frotz.ask(snapshot, command), cellar.frotz.snapshot()) == plain
        for _, condition, outcome in map(read_test, tracer.trace().tests):
            assert holds(snapshot.memory, place, condition) == outcome
        snapshot = plain[1]


def test_a_shut_way_shows_each_thing_that_it_asks_for_in_turn(cellar, tracer):
    def what_it_asks_about(before, change):
        changed = cellar.play(before, change).snapshot.memory
        tests = map(read_test, traced(cellar, tracer, before, "down").tests)
        return {unpack(test).width for _, test, was in tests if holds(changed, 0, test) != was}

    assert min(what_it_asks_about(cellar.opening, "pull lever")) < BYTE  # An attribute.
    assert WORD in what_it_asks_about(after(cellar, "pull lever"), "push bell")  # A variable.


def test_code_is_fresh_once_and_a_refusal_is_not_understood(cellar):
    tracer = Tracer(cellar)
    first, second = (traced(cellar, tracer, cellar.opening, "pull lever") for _ in range(2))
    assert (first.is_fresh, second.is_fresh, second.is_understood) == (True, False, True)
    assert not traced(cellar, tracer, cellar.opening, "pull unicorn").is_understood


def test_the_thing_that_a_verb_wants_is_a_rival_of_the_one_that_it_got(compile_story):
    game = Interpreter(compile_story(Path(__file__).with_name("desert.inf"), "-v5").read_bytes())
    trace = traced(game, Tracer(game), game.opening, "polish skull", [number_of(game, "skull")])
    assert (0, number_of(game, "stone")) in trace.rivals


def test_a_half_turn_leaves_out_the_rest_of_the_turn_and_no_trace(cellar):
    whole = cellar.play(cellar.opening, "pull lever")
    with cellar.frotz.stopping_at(cellar.half_turn):
        assert cellar.ask(cellar.opening, "pull lever") == "Clunk."
    assert "ticks" in whole.text
    assert cellar.play(cellar.opening, "pull lever") == whole


def test_an_infocom_story_has_one_half_turn_for_commands_with_and_without_nouns(real_story):
    zork = Interpreter(real_story("zork1").read_bytes())
    for command in ("look", "open mailbox", "north"):
        with zork.frotz.stopping_at(zork.half_turn):
            assert zork.ask(zork.opening, command)
            assert zork.frotz.is_at_breakpoint


@given(
    st.binary(min_size=4, max_size=4),
    st.integers(0, 3),
    st.lists(
        st.tuples(
            st.integers(0, 2),
            st.integers(0, WORD),
            st.sampled_from([0, 1, 2, 255, 256, 0xFFFF, HERE]),
            st.booleans(),
        ),
        max_size=20,
    ),
)
def test_packed_conditions_hold_as_plain_ones_do(memory, place, conditions):
    def plainly(address, width, value, is_less):
        found = int.from_bytes(memory[address : address + 1 + (width == WORD)], "big")
        found = found if width >= BYTE else found >> width & 1
        value = place if value == HERE else value
        return (found ^ 0x8000) < (value ^ 0x8000) if is_less else found == value

    packed, bits = [pack(*condition) for condition in conditions], bytearray(3)
    which_hold(memory, place, np.array(packed, np.int64), len(packed), bits)
    assert [unpack(condition) for condition in packed] == conditions
    assert int.from_bytes(bits, "little") == sum(plainly(*c) << n for n, c in enumerate(conditions))
