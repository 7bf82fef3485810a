"""What a run remembers of all that an agent outside isolation has used, besides its code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from fogbench.core.player import Footprint
from fogbench.loading.identity.digests import path_digest, stamp
from fogbench.loading.identity.inputs import PLACE

_OUTPUTS_KEPT = 100
_NAMES_SHOWN = 3


@dataclass
class InputRecord:
    """Stored as JSON. An agent's episodes are reused only while all of it still holds."""

    digests: dict[str, str | None]
    """By a file's absolute path, or by the name of a variable or a function."""
    outputs: list[str] = field(default_factory=list)
    """Files that it only writes, which are no inputs even if its source names them."""
    changed: list[str] = field(default_factory=list)
    """Files that changed while it played."""
    shared: list[str] = field(default_factory=list)
    """Variables and files in which it carried something from one episode to the next."""
    used_network: bool = False

    def objection(self, present: Mapping[str, str | None]) -> str | None:
        """Says why the stored episodes may not be those of the agent as it is now."""
        if self.changed:
            return f"{_some(self.changed)} changed while it played"
        if unknown := [name for name, digest in present.items() if digest is None]:
            return f"Fogbench cannot tell whether {_some(unknown)} has changed"
        names = [name for name in {**self.digests, **present} if name not in self.outputs]
        if not any(map(_is_path, names)):
            names = [name for name in names if name != PLACE]
        differing = [
            name
            for name in names
            if self.digests.get(name)
            != (present.get(name) or (path_digest(name) if _is_path(name) else None))
        ]
        differing = [PLACE] if PLACE in differing else differing
        return f"{_some(differing)} has changed" if differing else None


class InputLog:
    """Adds to a record while its agent plays."""

    def __init__(self, agent: str, record: InputRecord) -> None:
        self._agent = agent
        self.record = record
        self._unseen = {name: stamp(name) for name in record.digests if _is_path(name)}
        """Files that it was not seen to open. Native code may read them at any time."""
        self._read: set[str] = set()

    def add(self, footprint: Footprint) -> None:
        record = self.record
        changed, shared = [], list(footprint.shared)
        for path, digests in footprint.read.items():
            if path in record.outputs:
                record.outputs.remove(path)
                record.digests.pop(path, None)
            if digests != {record.digests.setdefault(path, min(digests))}:
                changed.append(path)
        self._read.update(footprint.read)
        for path in footprint.written:
            if path in self._read and path_digest(path) != record.digests[path]:
                changed.append(path)
                shared.append(path)
            elif path not in self._read and path not in record.outputs:
                record.outputs = [*record.outputs, path][:_OUTPUTS_KEPT]
        for path in [*footprint.read, *footprint.written]:
            self._unseen.pop(path, None)
        changed += [path for path, was in self._unseen.items() if stamp(path) != was]
        record.changed = sorted({*record.changed, *changed} - set(record.outputs))
        record.shared = list(dict.fromkeys(record.shared + shared))
        record.used_network |= footprint.used_network

    def remarks(self) -> list[str]:
        """Says what may make the agent's scores differ from those of another run."""
        agent, remarks = self._agent, []
        if self.record.shared:
            remarks.append(
                f"{agent} carries data between episodes, in {_some(self.record.shared)}. "
                "Unless that is only a cache, its scores depend on --jobs and on what was played "
                "before. Keep it in the instance, which is made afresh for each episode."
            )
        if changed := [path for path in self.record.changed if path not in self.record.shared]:
            remarks.append(
                f"{_some(changed)} changed while {agent} was playing, so its scores may mix two "
                "versions. Run the same command again, and it will play every episode anew."
            )
        return remarks


def _is_path(name: str) -> bool:
    return Path(name).is_absolute()


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + f" and {more:,} more" * (more > 0)
