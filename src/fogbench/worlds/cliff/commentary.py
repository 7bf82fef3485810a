"""An episode with the agent's window, the credited track and the cost as it adds up."""

from collections import deque
from collections.abc import Iterator, Sequence

from fogbench.core.capabilities.commentary import Gauge, Moment, Remark, View
from fogbench.core.episode import Frame
from fogbench.core.world import SOLO
from fogbench.worlds.cliff.board import TRACK_LENGTH, Cell
from fogbench.worlds.cliff.drawing import draw, in_window
from fogbench.worlds.cliff.rules import CliffWorld, State

_TRAIL_LENGTH = 40


def moments(world: CliffWorld, frames: Sequence[Frame]) -> Iterator[Moment]:
    seen: frozenset[Cell] = frozenset()
    trail: deque[Cell] = deque(maxlen=_TRAIL_LENGTH)
    for frame in frames:
        state: State = frame.state
        remark = _fall(state.cell in seen) if state.outcome == "fell" else None
        seen |= in_window(state.cell, world.rules.obs_side_len)
        trail.append(state.cell)
        panels = (
            Gauge("Cost so far", state.total_cost),
            Gauge(f"Track credited, of {TRACK_LENGTH}", TRACK_LENGTH - state.visits.count(0)),
        )
        truth, view = draw(world, state, trail), draw(world, state, trail, seen)
        yield Moment({None: View(truth, panels), SOLO: View(view, panels)}, remark)


def _fall(was_seen: bool) -> Remark:
    return Remark(f"Stepped on a cliff that it had {'' if was_seen else 'not '}seen.", was_seen)
