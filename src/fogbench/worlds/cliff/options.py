"""The options of CliffCircular, under the names of the original package's arguments."""

from dataclasses import dataclass
from typing import Any

from fogbench.core.options import SWITCH, Kind, Options, number, one_of, option, whole_number
from fogbench.worlds.cliff.board import MAX_EXTRA_CLIFFS

MAX_WINDOW = 31


def _read_window(value: Any) -> int:
    side = whole_number(1, MAX_WINDOW).read(value)
    if side % 2 == 0:
        raise ValueError
    return side


WINDOW = Kind(f"an odd whole number from 1 to {MAX_WINDOW}", _read_window)
POSITIVE = Kind("a positive number, from 1e-9 to 1e9", number(1e-9, 1e9).read)


@dataclass(frozen=True, kw_only=True)
class CliffOptions(Options):
    """The options of CliffCircular. An agent gets them as its `rules`.

    >>> CliffOptions().obs_side_len
    5
    """

    version: str = option("v1", one_of("v0", "v1"), "A fall's reward is -100 in v0 and 0 in v1.")
    extra_cliff_num: int = option(
        2, whole_number(0, MAX_EXTRA_CLIFFS), "Cliffs added to the floor at random."
    )
    reset_extra_cliff_on_episode_begin: bool = option(
        True, SWITCH, "Whether each episode draws its own extra cliffs."
    )
    obs_side_len: int = option(5, WINDOW, "The side of the square that the agent sees.")
    obs_include_loc: bool = option(False, SWITCH, "Whether the observation has the agent's cell.")
    obs_include_past_actions_num: int = option(
        0, whole_number(0, 1000), "How many past actions the observation has."
    )
    disable_no_op_act: bool = option(False, SWITCH, "Whether staying is forbidden.")
    cost_downscale_denom: float = option(5.0, POSITIVE, "Divides every cost but a fall's.")
    punish_meaningless_action: bool = option(
        False, SWITCH, "Whether coming back to the same part of the track earns -1."
    )
    punish_from_visit: int = option(3, whole_number(2, 3), "The first visit that is punished.")
    boost_finish_reward: bool = option(False, SWITCH, "Whether a whole lap earns 100 more.")
    max_episode_steps: int = option(
        128, whole_number(1, 1_000_000), "Actions before the episode ends."
    )
