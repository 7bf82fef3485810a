import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench.worlds.stones import Action, Intention, Intentions
from fogbench.worlds.stones.actions import VERBS
from fogbench.worlds.stones.terms import MalformedTerm, intentions_term, parse_intentions

CELLS = st.tuples(st.integers(-500, 500), st.integers(-500, 500))
PLANS = st.lists(st.builds(Action, st.sampled_from(VERBS), CELLS), max_size=3).map(tuple)
LISTS = st.lists(st.builds(Intention, CELLS, PLANS), max_size=3).map(tuple)
INTENTIONS = st.builds(Intentions, LISTS, LISTS)


@given(INTENTIONS)
def test_intentions_are_read_as_they_were_written(intentions):
    assert parse_intentions(intentions_term(intentions)) == intentions


@given(INTENTIONS, st.data())
def test_a_term_that_is_cut_short_is_refused(intentions, data):
    text = intentions_term(intentions)
    with pytest.raises(MalformedTerm):
        parse_intentions(text[: data.draw(st.integers(0, len(text) - 1))])


@pytest.mark.parametrize(
    "text",
    [
        "intents([goal(1,2)],[])",
        "intents([[goal(1,2),_123]],[])",
        "intents([[goal(1+1,2),[]]],[])",
        "intents([[goal(1.0,2),[]]|_1],[])",
        "intents([],[]),x",
    ],
)
def test_a_term_of_another_form_is_refused(text):
    with pytest.raises(MalformedTerm, match="stands where"):
        parse_intentions(text)


def test_a_long_atom_is_refused_by_the_start_of_its_name():
    with pytest.raises(MalformedTerm, match=r"^'a{57}\.\.\.' stands where"):
        parse_intentions("a" * 1_000_000)
