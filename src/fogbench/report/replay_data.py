"""An episode in the form that static/replay.js reads."""

import json
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import astuple
from itertools import count
from typing import Any

from fogbench.core.episode import Episode, Frame
from fogbench.core.options import Json
from fogbench.core.scene import Icon, Tiles
from fogbench.core.spec import WorldSpec
from fogbench.core.world import AnyWorld, Role
from fogbench.report.narration import Narrator, moves_in_words, outcome_in_words
from fogbench.runs.results.formatting import amount

MAX_STEPS = 5_000
"""A replay stops here, and says so."""
_OUTPUT_KEPT = 2_000


class ReplayEncoder:
    def __init__(self, spec: WorldSpec, world: AnyWorld) -> None:
        self._world = world
        self._spec = spec
        self._narrator = Narrator(spec, world)

    def encode(
        self, episode: Episode, frames: Sequence[Frame], agents: Mapping[Role, str]
    ) -> dict[str, Json]:
        frames = frames[: MAX_STEPS + 1]
        # The outcome says what the rates would, and a game's other metrics are only one side's.
        rates = {name for name, metric in self._spec.metrics.items() if metric.rate}
        metrics = episode.metrics if len(agents) == 1 else {"steps": episode.steps}
        return {
            "world": self._spec.name,
            "agents": dict(agents),
            "outcome": outcome_in_words(self._spec, episode.outcome),
            "length": episode.steps,
            "metrics": {
                name: amount(value) for name, value in metrics.items() if name not in rates
            },
            "faults": [astuple(fault) for fault in episode.faults],
            "outputs": {role: used.output[-_OUTPUT_KEPT:] for role, used in episode.usage.items()},
            "cut": frames[-1].outcome is None,
            **self._steps(frames),
        }

    def _steps(self, frames: Sequence[Frame]) -> dict[str, Json]:
        """Each distinct shape, panel or text is listed once, and steps give places in that list."""
        places: defaultdict[Hashable, int] = defaultdict(count().__next__)
        place, views = places.__getitem__, (None, *self._spec.roles)
        steps, remarks, explanations = [], {}, {}
        moments = self._narrator.moments(frames)
        for number, (frame, moment) in enumerate(zip(frames, moments, strict=True)):
            step: list[Any] = [place(moves_in_words(self._world, frame))]
            for view in views:
                picture, panels = moment.views[view]
                if isinstance(picture, str):
                    step.append([*map(place, (picture, *panels))])
                else:
                    step.append([*map(place, (picture.bounds, *picture.shapes, *panels))])
            steps.append(step)
            if moment.remark:
                remarks[number] = moment.remark
            if frame.explanations and not moment.explained:
                explanations[number] = frame.explanations
        return {
            "parts": [_tagged(part) for part in places],
            "steps": steps,
            # Not every action counts as a step in every world.
            "counts": [self._world.steps(frame.state) for frame in frames],
            "remarks": remarks,
            "explanations": explanations,
        }


def pack(replay: Mapping[str, Json]) -> str:
    """Compresses a replay into Base64, which is small and is safe anywhere in a page or script."""
    icons: defaultdict[Icon, int] = defaultdict(count().__next__)

    def plain(value: Any) -> Json:
        return icons[value] if isinstance(value, Icon) else value.item()  # NumPy's numbers.

    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=plain).encode
    body = encode(replay)
    drawn: list[str] = []
    while len(drawn) < len(icons):  # An icon may hold others.
        drawn += [
            encode([icon.name, [*map(_tagged, icon.figures)]]) for icon in [*icons][len(drawn) :]
        ]
    return b64encode(zlib.compress(f"[{body},[{','.join(drawn)}]]".encode(), level=1)).decode()


def _tagged(part: Any) -> tuple[Json, ...]:
    kind = type(part)
    if kind is Tiles:
        # JavaScript's numbers are too short for the set of cells.
        return "Tiles", part.icon, part.columns, f"{part.cells:x}"
    return ("Text", part) if isinstance(part, str) else (kind.__name__, *part)
