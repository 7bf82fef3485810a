"""An episode in the form that static/replay.js reads."""

import json
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from fogbench.core.capabilities.commentary import Moment, Remark, View
from fogbench.core.episode import Episode, Frame
from fogbench.core.options import Json
from fogbench.core.scene import Icon, Tiles
from fogbench.core.spec import WorldSpec
from fogbench.core.world import AnyWorld, Role
from fogbench.report.agent_text import both_ends, crash_first
from fogbench.report.mistakes import EpisodeReview
from fogbench.report.model_calls import call_panels, is_fallback, split_calls
from fogbench.report.narration import Narrator, moves_in_words, outcome_in_words
from fogbench.runs.results.formatting import amount

MAX_STEPS = 5_000
"""A replay stops here, and says so."""
_FALLBACK = Remark("The model gave no usable move, so a fallback chose this one.")


class ReplayEncoder:
    def __init__(self, spec: WorldSpec, world: AnyWorld) -> None:
        self.world = world
        self._spec = spec
        self._narrator = Narrator(spec, world)

    def encode(
        self,
        episode: Episode,
        frames: Sequence[Frame],
        agents: Mapping[Role, str],
        review: EpisodeReview | None = None,
    ) -> dict[str, Json]:
        frames = frames[: MAX_STEPS + 1]
        # The outcome says what the rates would, and a game's other metrics are only one side's.
        left_out = {name for name, metric in self._spec.metrics.items() if metric.rate}
        counted = {name for used in episode.usage.values() for name in used.counters}
        left_out |= counted - self._spec.metrics.keys() - {"fallbacks"}
        metrics = episode.metrics if len(agents) == 1 else {"steps": episode.steps}
        # Not every action counts as a step, and a forfeit may be scored as all the steps left.
        counts = [self.world.steps(frame.state) for frame in frames]
        length = episode.faults[0].step if episode.faults else episode.steps
        return {
            "world": self._spec.name,
            "agents": dict(agents),
            "outcome": outcome_in_words(self._spec, episode.outcome),
            "length": length,
            "counts": [min(count, length) for count in counts],
            "metrics": {
                name: amount(value) for name, value in metrics.items() if name not in left_out
            }
            | dict(review.losses if review else {}),
            "basis": review and review.basis,
            "faults": [(f.role, f.kind, f.step, crash_first(f.message)) for f in episode.faults],
            "outputs": {role: both_ends(used.output) for role, used in episode.usage.items()},
            "counters": {
                role: [(name, amount(value)) for name, value in used.counters.items()]
                for role, used in episode.usage.items()
            },
            "cut": frames[-1].outcome is None,
            **self._steps(frames, review),
        }

    def _steps(self, frames: Sequence[Frame], review: EpisodeReview | None) -> dict[str, Json]:
        """Each distinct shape, panel or text is listed once, and steps give places in that list."""
        places: defaultdict[Hashable, int] = defaultdict(count().__next__)
        place, views = places.__getitem__, (None, *self._spec.roles)
        steps, explanations = [], {}
        marks: list[Json] = []
        for number, (frame, moment) in enumerate(zip(frames, self._moments(frames), strict=True)):
            if review:
                moment = review.shown_in(moment, number)
                marks += review.marks(number)
            step: list[Any] = [place(moves_in_words(self.world, frame))]
            for view in views:
                picture, panels = moment.views[view]
                if isinstance(picture, str):
                    step.append([*map(place, (picture, *panels))])
                else:
                    step.append([*map(place, (picture.bounds, *picture.shapes, *panels))])
            steps.append(step)
            fell_back = any(map(is_fallback, frame.explanations.values()))
            for remark in filter(None, (moment.remark, _FALLBACK if fell_back else None)):
                marks.append({"frame": number, **remark._asdict()})
            if frame.explanations and not moment.explained:
                told = frame.explanations.items()
                explanations[number] = {role: split_calls(value)[1] for role, value in told}
        return {
            "parts": [_tagged(part) for part in places],
            "steps": steps,
            "marks": marks,
            "explanations": explanations,
        }

    def _moments(self, frames: Sequence[Frame]) -> Iterator[Moment]:
        """The world's own, with panels for the calls of a model that led to each step."""
        calls: defaultdict[Role, list[Json]] = defaultdict(list)
        steps = 0
        for frame, moment in zip(frames, self._narrator.moments(frames), strict=True):
            for role, explanation in frame.explanations.items():
                calls[role] = split_calls(explanation)[0] or calls[role]
            for role in filter(calls.get, calls):
                added, views = tuple(call_panels(calls[role])), dict(moment.views)
                for seen_by in (None, role):
                    picture, own = views[seen_by]
                    # The agent's reasons come first, whether the world shows them or the model.
                    views[seen_by] = View(picture, own + added if moment.explained else added + own)
                moment = moment._replace(views=views)
            yield moment
            # Calls for an action that costs no step, such as a check, also chose the move after it.
            if calls and self.world.steps(frame.state) > steps:
                calls.clear()
            steps = self.world.steps(frame.state)


def as_script(replay: Mapping[str, Json]) -> str:
    return f'Replay.arrived("{pack(replay)}");\n'


def pack(replay: Mapping[str, Json]) -> str:
    """Compresses a replay into Base64, which is small and is safe anywhere in a page or script."""
    return b64encode(zlib.compress(with_icons(replay).encode(), level=1)).decode()


def view_parts(view: View) -> list[Json]:
    """A view by itself, in the form in which a replay lists its parts."""
    picture, panels = view
    parts = [picture] if isinstance(picture, str) else [picture.bounds, *picture.shapes]
    return [_tagged(part) for part in (*parts, *panels)]


def with_icons(content: Json) -> str:
    """JSON of the content and then of its icons, which the content names by their places."""
    icons: defaultdict[Icon, int] = defaultdict(count().__next__)

    def plain(value: Any) -> Json:
        return icons[value] if isinstance(value, Icon) else value.item()  # NumPy's numbers.

    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=plain).encode
    body = encode(content)
    drawn: list[str] = []
    while len(drawn) < len(icons):  # An icon may hold others.
        drawn += [
            encode([icon.name, [*map(_tagged, icon.figures)]]) for icon in [*icons][len(drawn) :]
        ]
    return f"[{body},[{','.join(drawn)}]]"


def _tagged(part: Any) -> tuple[Json, ...]:
    kind = type(part)
    if kind is Tiles:
        # JavaScript's numbers are too short for the set of cells.
        return "Tiles", part.icon, part.columns, f"{part.cells:x}"
    return ("Text", part) if isinstance(part, str) else (kind.__name__, *part)
