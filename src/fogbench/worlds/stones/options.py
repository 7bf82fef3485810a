"""The options of Stepping Stones."""

from dataclasses import dataclass

from fogbench.core.errors import InputError
from fogbench.core.options import Options, number, option, whole_number
from fogbench.worlds.stones.land import MAX_SIDE, Land
from fogbench.worlds.stones.land_files import LAND_FILE
from fogbench.worlds.stones.land_generator import DEFAULT_LAND, generate_land
from fogbench.worlds.stones.schedule_files import SCHEDULE_FILE, Schedule


@dataclass(frozen=True, kw_only=True)
class StonesOptions(Options):
    land: Land | None = option(None, LAND_FILE, "A land.pl, or a folder of them.")
    land_seed: int | None = option(None, whole_number(0, 2**32), "Generates the land from this.")
    land_size: int | None = option(
        None, whole_number(3, MAX_SIDE), "Generates a land with this side, which is otherwise 10."
    )
    schedule: Schedule | None = option(None, SCHEDULE_FILE, "Fixed attempts, in place of chance.")
    max_cycles: int = option(100, whole_number(1, 1_000_000), "Cycles before the trial ends.")
    spawn_probability: float = option(
        0.1, number(0, 1), "The chance of each of a cycle's two attempts to spawn a stone."
    )
    view_distance: int = option(
        10, whole_number(0, 1_000_000), "Stones are seen at distances under this."
    )

    def __post_init__(self) -> None:
        if self.land is not None and self._generated:
            raise InputError("land names a file, but land_seed or land_size generates. Set one.")

    def chosen_land(self) -> Land:
        if self._generated:
            return generate_land(self.land_seed or 0, self.land_size or 10)
        return self.land or DEFAULT_LAND

    @property
    def _generated(self) -> bool:
        return self.land_seed is not None or self.land_size is not None
