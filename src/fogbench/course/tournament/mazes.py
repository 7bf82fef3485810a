"""A tournament over several mazes. Each pair's games go round them."""

from collections.abc import Mapping

from fogbench.core.errors import InputError
from fogbench.core.file_sets import file_set, written_options
from fogbench.core.registry import world_spec
from fogbench.core.seeds import derive_seed
from fogbench.course.tournament.games import WORLD

MAX_MAZES = 1_000


def with_generated_mazes(options: Mapping[str, object], count: int, seed: int) -> dict[str, object]:
    """The mazes come from the run's seed, so no team can know them without it."""
    if not 1 <= count <= MAX_MAZES:
        raise InputError(f"The number of mazes cannot be {count}. It must be 1 to {MAX_MAZES:,}.")
    if options.get("maze") is not None:
        raise InputError("--mazes generates the mazes, so drop it or drop --set maze.")
    kinds = world_spec(WORLD).options
    mazes = {
        f"maze {number}": written_options(kinds, {"maze": f"generated:{derive_seed(seed, number)}"})
        for number in range(1, count + 1)
    }
    return {**options, "maze": file_set({name: each["maze"] for name, each in mazes.items()})}
