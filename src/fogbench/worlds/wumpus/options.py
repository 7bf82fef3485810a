"""The options of Wumpus World."""

from dataclasses import dataclass
from typing import Any

from fogbench.core.errors import InputError
from fogbench.core.options import SWITCH, Kind, Options, number, one_of, option, whole_number
from fogbench.worlds.wumpus.board import MAX_SIDE, Board, Cave
from fogbench.worlds.wumpus.cave_files import CAVE_FILE

STANDARD, UCI, HOLDER = "standard", "uci", "holder"
TOURNAMENT = "tournament"
TOURNAMENT_BOARDS = {
    Board(width, height): 0.25 if width == height == 4 else 0.05
    for width in range(4, 8)
    for height in range(4, 8)
}
"""Each board's share of the caves in UC Irvine's tournament."""

# UC Irvine's shell stops once the score is below -1000, which takes 1,001 actions at most.
_MAX_STEPS = {STANDARD: 1000, UCI: 1001, HOLDER: 1000}
_SIDE = whole_number(2, MAX_SIDE)


def _read_size(value: Any) -> int | str:
    is_tournament = isinstance(value, str) and value.strip().lower() == TOURNAMENT
    return TOURNAMENT if is_tournament else _SIDE.read(value)


_SIZE = Kind(f"{_SIDE.allowed}, or {TOURNAMENT} with variant={UCI}", _read_size)


@dataclass(frozen=True, kw_only=True)
class WumpusOptions(Options):
    size: int | str = option(4, _SIZE, "Rooms along each side.")
    pit_probability: float = option(0.2, number(0, 1), "The chance of a pit in each room.")
    gold_at_start: bool = option(False, SWITCH, "Whether the gold may lie in the start room.")
    max_steps: int = option(0, whole_number(1, 1_000_000), "Actions before the episode ends.")
    """Left at 0, it becomes the variant's own limit."""
    cave: Cave | None = option(None, CAVE_FILE, "A cave file, or a folder of them.")
    variant: str = option(
        STANDARD, one_of(STANDARD, UCI, HOLDER), "Whose rules: also UC Irvine's or Holder's."
    )

    def __post_init__(self) -> None:
        if self.size == TOURNAMENT and self.variant != UCI:
            raise InputError(f"size={TOURNAMENT} draws UC Irvine's sizes. Add variant={UCI}.")
        if not self.max_steps:
            object.__setattr__(self, "max_steps", _MAX_STEPS[self.variant])

    @property
    def boards(self) -> dict[Board, float]:
        """The boards that episodes are played on, each with its probability."""
        if self.cave:
            return {self.cave.board: 1}
        return TOURNAMENT_BOARDS if isinstance(self.size, str) else {Board(self.size, self.size): 1}
