import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench import InputError
from fogbench.core.options import read_options, split_assignments
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.text import printable
from fogbench.worlds.wumpus.options import WumpusOptions


def test_typed_text_and_python_values_give_the_same_options():
    typed = split_assignments(["size = 5", "pit-probability=.5", "gold_at_start=Yes"])
    given = {"size": np.int64(5), "pit_probability": 0.5, "gold_at_start": True}
    expected = WumpusOptions(size=5, pit_probability=0.5, gold_at_start=True)
    assert read_options(WumpusOptions, typed) == read_options(WumpusOptions, given) == expected


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("size", 1, "size cannot be 1. It must be a whole number from 2 to 32"),
        ("size", 4.5, "whole number"),
        ("size", True, "whole number"),
        ("size", "9" * 5000, "whole number"),
        ("pit_probability", "nan", "from 0 to 1"),
        ("pit_probability", "0,2", "from 0 to 1"),
        ("gold_at_start", "perhaps", "true or false"),
        ("cave", 7, "path of a cave file"),
        ("sise", 4, "Did you mean 'size'"),
    ],
)
def test_a_bad_option_is_named_with_what_is_allowed(name, value, message):
    with pytest.raises(InputError, match=message):
        read_options(WumpusOptions, {name: value})


@given(st.text())
def test_printable_text_holds_no_control_character(text):
    shown = printable(text)
    assert all(letter >= " " or letter in "\t\n" for letter in shown)
    assert printable(shown) == shown


def test_every_part_of_an_episodes_identity_changes_each_of_its_streams():
    episodes = [
        EpisodeSeeds(0, 0),
        EpisodeSeeds(0, 1),
        EpisodeSeeds(1, 0),
        EpisodeSeeds(0, 0, ("1", "23")),
        EpisodeSeeds(0, 0, ("12", "3")),
    ]
    draws = [seeds.world_rng().random() for seeds in episodes]
    draws += [seeds.agent_seed(role) for seeds in episodes for role in ("pacman", "ghost")]
    assert len(set(draws)) == 15
