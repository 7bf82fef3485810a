"""A game from both sides: what each sees, and where its enemy could be."""

from collections.abc import Iterator, Sequence
from functools import cache

from fogbench.core.capabilities.commentary import Gauge, Moment, Remark, View
from fogbench.core.episode import Frame
from fogbench.core.world import Role
from fogbench.worlds.hideseek.drawing import painter
from fogbench.worlds.hideseek.rules import GHOST, NAMES, PACMAN, HideSeekWorld, State
from fogbench.worlds.hideseek.whereabouts import Whereabouts

_SIGHTINGS = {
    (True, True): Remark("They come into each other’s sight."),
    (True, False): Remark("Pacman sees the Ghost, unseen."),
    (False, True): Remark("The Ghost sees Pacman, unseen."),
    (False, False): Remark("They lose sight of each other."),
}


def moments(world: HideSeekWorld, frames: Sequence[Frame]) -> Iterator[Moment]:
    paint = painter(world)
    pacman, ghost = Whereabouts(paint.viewpoints[PACMAN]), Whereabouts(paint.viewpoints[GHOST])
    for frame in frames:
        state: State = frame.state
        before = pacman.sees_enemy, ghost.sees_enemy
        pacman.update(state.pacman, state.ghost, moved=bool(frame.actions))
        ghost.update(state.ghost, state.pacman, moved=bool(frame.actions))
        after = pacman.sees_enemy, ghost.sees_enemy
        seeking = _doubt(GHOST, pacman.suspects.bit_count())
        hiding = _doubt(PACMAN, ghost.suspects.bit_count())
        views = {
            None: View(paint.truth(state), seeking + hiding),
            PACMAN: View(paint.view(state, PACMAN, pacman), seeking),
            GHOST: View(paint.view(state, GHOST, ghost), hiding),
        }
        yield Moment(views, None if after == before else _SIGHTINGS[after])


@cache
def _doubt(enemy: Role, cells: int) -> tuple[Gauge]:
    return (Gauge(f"Cells where {NAMES[enemy]} could be", cells),)
