"""The options of Wumpus World."""

from dataclasses import dataclass

from fogbench.core.options import SWITCH, Options, number, option, whole_number
from fogbench.worlds.wumpus.board import MAX_SIDE, Cave
from fogbench.worlds.wumpus.cave_files import CAVE_FILE


@dataclass(frozen=True, kw_only=True)
class WumpusOptions(Options):
    size: int = option(4, whole_number(2, MAX_SIDE), "Rooms along each side.")
    pit_probability: float = option(0.2, number(0, 1), "The chance of a pit in each room.")
    gold_at_start: bool = option(False, SWITCH, "Whether the gold may lie in the start room.")
    max_steps: int = option(1000, whole_number(1, 1_000_000), "Actions before the episode ends.")
    cave: Cave | None = option(None, CAVE_FILE, "One fixed cave, with its own size.")
