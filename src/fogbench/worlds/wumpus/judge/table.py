"""The values of all moves as one compressed file in the user's cache, and looking them up."""

import warnings
import zlib
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from fogbench.core.cache import cache_folder, code_digest, remove_old_files
from fogbench.core.progress import Progress
from fogbench.worlds.wumpus.judge import beliefs, values
from fogbench.worlds.wumpus.judge.beliefs import ONE_VISITED, Floats, Masks, Place, mirrored
from fogbench.worlds.wumpus.judge.values import REFERENCES, origins, solved_blocks
from fogbench.worlds.wumpus.knowledge import Evidence
from fogbench.worlds.wumpus.solver import masks
from fogbench.worlds.wumpus.solver.masks import BESIDE, EVERY_ROOM, MIRRORED_POSE, mask_of

_BELIEFS_IN_A_CHUNK = 32
_START = Place(visited=1, alive=True)
_FIRST_SETS = [int(BESIDE[0]), EVERY_ROOM & ~1 & ~int(BESIDE[0])]
"""Where the wumpus may be with a stench at the start, and without."""


class MoveValues(NamedTuple):
    """The moves from one belief. Move 0 is to wait, and move `n` is made from `origins[n - 1]`."""

    origins: list[int]
    entries: int
    """How many of the origins, the first ones, are for entering a room. The rest are for shots."""
    heights: Floats
    slopes: Floats
    """Both by reference and move."""


class ValueTable:
    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self.arrays = arrays
        self._blocks = {
            Place(visited, bool(alive)): rest for visited, alive, *rest in arrays["blocks"].tolist()
        }

    @classmethod
    def solve(cls, sets: dict[Place, Masks], progress: Progress) -> "ValueTable":
        all_masks: list[int] = []
        blocks, data, ends = [], bytearray(), [0]
        for done, block in enumerate(solved_blocks(sets), start=1):
            blocks.append([*block.place, len(all_masks), *block.mass.shape, len(ends) - 1])
            all_masks += [*block.breezes.tolist(), *block.wumpus.tolist()]
            mass = np.where(block.mass > 0, block.mass, 1).astype(np.float32)
            lines = np.moveaxis(block.lines / mass[:, :, None, None], 0, 2).reshape(mass.size, -1)
            for first in range(0, mass.size, _BELIEFS_IN_A_CHUNK):
                data += zlib.compress(lines[first : first + _BELIEFS_IN_A_CHUNK].tobytes(), 1)
                ends.append(len(data))
            progress(done, len(sets))
        numbers = {"blocks": blocks, "masks": all_masks, "ends": ends}
        arrays = {name: np.array(given, np.int32) for name, given in numbers.items()}
        return cls({**arrays, "data": np.frombuffer(data, np.uint8)})

    def look_up(self, evidence: Evidence) -> MoveValues:
        visited, breezy = mask_of(evidence.visited), mask_of(evidence.breezy)
        wumpus = mask_of(evidence.wumpus_rooms)
        wumpus = (wumpus & ~visited) + (wumpus & visited).bit_count() * ONE_VISITED
        if flipped := mirrored(visited) < visited:
            visited, breezy, wumpus = mirrored(visited), mirrored(breezy), mirrored(wumpus)
        place = Place(visited, evidence.wumpus_alive)
        start, patterns, sets, first_chunk = self._blocks[place]
        known = self.arrays["masks"][start : start + patterns + sets].tolist()
        number = known.index(breezy) * sets + known.index(wumpus, patterns) - patterns
        chunk, row = divmod(number, _BELIEFS_IN_A_CHUNK)
        begin, end = self.arrays["ends"][first_chunk + chunk : first_chunk + chunk + 2]
        poses = MIRRORED_POSE[origins(place)].tolist() if flipped else origins(place)
        lines = np.frombuffer(zlib.decompress(self.arrays["data"][begin:end].data), np.float32)
        heights, slopes = lines.reshape(-1, 2, REFERENCES, 1 + len(poses))[row].astype(float)
        return MoveValues(poses, len(beliefs.move_poses(place)[0]), heights, slopes)


_loaded: dict[Path, ValueTable] = {}


def ready_table() -> ValueTable | None:
    """Returns the table, unless it has yet to be solved or its file is damaged."""
    file = _file()
    if file not in _loaded:
        # Each array of the file has a checksum, which is tested as it is read.
        with (
            suppress(OSError, BadZipFile, EOFError, KeyError, ValueError, RuntimeError, zlib.error),
            file.open("rb") as stream,
        ):
            stored = np.lib.npyio.NpzFile(stream)
            _loaded[file] = ValueTable({n: stored[n] for n in ("blocks", "masks", "ends", "data")})
    return _loaded.get(file)


def value_table(progress: Progress) -> ValueTable:
    """Returns the table. The first process to need it solves it, and any others wait."""
    if table := ready_table():
        return table
    from filelock import FileLock

    file = _file()
    with ExitStack() as stack:
        # With no lock, the worst that can happen is that the work is done twice.
        with suppress(OSError, NotImplementedError):
            file.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(file.with_name("lock")))
        if ready_table() is None:
            _loaded[file] = ValueTable.solve(beliefs.wumpus_sets(_START, _FIRST_SETS), progress)
            _save(_loaded[file], file)
    return _loaded[file]


def _save(table: ValueTable, file: Path) -> None:
    """The file appears whole or not at all."""
    unfinished = file.with_name("unfinished")
    try:
        with unfinished.open("wb") as stream:
            np.savez(stream, **table.arrays)  # type: ignore[arg-type]
        unfinished.replace(file)
        remove_old_files(file.parent.glob("values-*"))
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        warnings.warn(
            f"The table of Wumpus World's values cannot be kept in {file.parent}, so each review "
            f"will solve it again: {error.strerror}. Set XDG_CACHE_HOME to another folder.",
            stacklevel=1,
        )


def _file() -> Path:
    return cache_folder("wumpus") / f"values-{_version()}.npz"


@cache
def _version() -> str:
    modules = (beliefs, values, masks)
    return code_digest([Path(__file__), *(Path(str(module.__file__)) for module in modules)])
