"""A judge's findings in a replay: marks on the timeline, and the better move on the board."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from fogbench.core.capabilities.commentary import Moment
from fogbench.core.capabilities.drawing import DRAWING, BetterMove
from fogbench.core.capabilities.judge import Mistake
from fogbench.core.episode import Episode, Frame
from fogbench.core.options import Json
from fogbench.core.scene import Box, Icon, Ink, Path, Piece, Point, Scene
from fogbench.core.spec import WorldSpec
from fogbench.core.world import Role
from fogbench.reviews.episode import Reviewer, loss_amount

_ARROW = (
    (-0.4, 0.1),
    (0.05, 0.1),
    (0.05, 0.26),
    (0.42, 0),
    (0.05, -0.26),
    (0.05, -0.1),
    (-0.4, -0.1),
)
_STAY = Icon("Better: act here", (Box(0, 0, 0.8, 0.8, None, Ink.GREEN, 0.09, rounding=0.4),))
_CORNERS = (
    Path(((x, y * 0.45), (x, y), (x * 0.45, y)), line=Ink.GREEN, weight=0.07)
    for x in (-0.44, 0.44)
    for y in (-0.44, 0.44)
)
_GOAL = Icon("Better goal", tuple(_CORNERS))


class EpisodeReview:
    """The mistakes that these roles made in a whole episode."""

    def __init__(
        self,
        spec: WorldSpec,
        reviewer: Reviewer,
        episode: Episode,
        frames: Sequence[Frame],
        roles: Sequence[Role],
    ) -> None:
        self._reviewer, self._frames = reviewer, frames
        self._names_roles = len(spec.roles) > 1
        self._locate = getattr(spec.find(DRAWING), "better_move", None)
        self._totals: dict[Role, float] = dict.fromkeys(roles, 0)
        self._by_frame: dict[int, list[tuple[Role, Mistake]]] = {}
        for role in roles:
            for mistake in reviewer.mistakes(frames, role, episode.faults):
                self._by_frame.setdefault(mistake.frame, []).append((role, mistake))
                self._totals[role] += mistake.loss or 0

    @property
    def basis(self) -> str:
        judge = self._reviewer.judge
        if judge.unit is None:
            return f"Moves are judged against {judge.basis}. Mistakes are only counted."
        kind = "exact" if judge.exact else "estimates"
        return f"Moves are judged against {judge.basis}. Losses are {kind}, in {judge.unit}."

    @property
    def losses(self) -> Mapping[str, str]:
        """Each role's summed loss, as further metrics of the episode."""
        totals = {} if self._reviewer.judge.unit is None else self._totals
        return {
            f"{role}’s loss" if self._names_roles else "loss": loss_amount(total)
            for role, total in totals.items()
        }

    def marks(self, frame: int) -> Iterator[dict[str, Json]]:
        reviewer = self._reviewer
        for role, mistake in self._by_frame.get(frame, ()):
            better = mistake.better
            yield {
                "frame": frame,
                "mistake": True,
                "text": f"{role.capitalize()}: " * self._names_roles + mistake.words,
                "loss": mistake.loss or sum(mistake.other_losses.values()),
                "lost": reviewer.sentences(mistake).removeprefix(mistake.words).strip(),
                "better": None if better is None else reviewer.world.describe_action(better),
            }

    def shown_in(self, moment: Moment, frame: int) -> Moment:
        """The moment with the better moves drawn, and without the world's own guess at mistakes."""
        views = dict(moment.views)
        for role, mistake in self._by_frame.get(frame, ()):
            if mistake.better is None or self._locate is None:
                continue
            before = self._frames[frame - 1].state
            pieces = tuple(_pieces(self._locate(self._reviewer.world, before, role, mistake)))
            for seen_by in (None, role):
                if isinstance(scene := views[seen_by].picture, Scene):
                    scene = scene._replace(shapes=scene.shapes + pieces)
                    views[seen_by] = views[seen_by]._replace(picture=scene)
        remark = None if moment.remark and moment.remark.mistake else moment.remark
        return moment._replace(views=views, remark=remark)


def _pieces(move: BetterMove) -> Iterator[Piece]:
    (x0, y0), (x1, y1), goal, size, turn = move
    angle = math.atan2(y1 - y0, x1 - x0)
    if goal:
        yield Piece(_GOAL, *goal)
    if (x0, y0) == (x1, y1):
        yield Piece(_STAY, x0, y0)
    elif turn:
        yield Piece(_curved_arrow(angle, turn), x0, y0)
    else:
        yield Piece(_arrow(angle), (x0 + x1) / 2, (y0 + y1) / 2, size)


@cache
def _curved_arrow(angle: float, turn: int) -> Icon:
    def at(radius: float, degrees: float) -> Point:
        around = angle + turn * math.radians(degrees)
        return round(radius * math.cos(around), 3), round(radius * math.sin(around), 3)

    arc = Path(tuple(at(0.3, degrees) for degrees in range(-40, 91, 10)), None, Ink.GREEN, 0.07)
    return Icon("Better turn", (arc, Path((at(0.19, 85), at(0.41, 85), at(0.34, 122)), Ink.GREEN)))


@cache
def _arrow(angle: float) -> Icon:
    cos, sin = math.cos(angle), math.sin(angle)
    points = tuple((round(x * cos - y * sin, 3), round(x * sin + y * cos, 3)) for x, y in _ARROW)
    return Icon("Better move", (Path(points, Ink.GREEN, Ink.PAPER, 0.04),))
