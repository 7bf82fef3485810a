"""An episode told step by step, from whatever its world offers."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from fogbench.core.capabilities.commentary import COMMENTARY, Moment, View
from fogbench.core.capabilities.drawing import DRAWING
from fogbench.core.episode import Frame
from fogbench.core.spec import WorldSpec
from fogbench.core.world import AnyWorld, Role


class Narrator:
    def __init__(self, spec: WorldSpec, world: AnyWorld) -> None:
        self._world = world
        self._roles = spec.roles
        self._commentary = spec.find(COMMENTARY)
        self._drawing = spec.find(DRAWING)

    def moments(self, frames: Sequence[Frame]) -> Iterable[Moment]:
        if self._commentary:
            return self._commentary.moments(self._world, frames)
        return map(self._plain_moment, frames)

    def _plain_moment(self, frame: Frame) -> Moment:
        world, state = self._world, frame.state
        truth = self._drawing.draw(world, state) if self._drawing else world.picture(state)
        views: dict[Role | None, View] = {None: View(truth)}
        views.update((role, View(world.picture(state, role))) for role in self._roles)
        return Moment(views)


def moves_in_words(world: AnyWorld, frame: Frame) -> str:
    """What led to the frame."""
    if len(frame.actions) > 1:
        describe = world.describe_action
        return ", ".join([f"{role} {describe(move)}" for role, move in frame.actions.items()])
    for role, move in frame.actions.items():
        reward = frame.rewards[role]
        return world.describe_action(move) + (f" ({reward:+g})" if reward else "")
    return "start" if frame.outcome is None else "fault"


def outcome_in_words(spec: WorldSpec, outcome: str) -> str:
    plain = f"{outcome} won" if outcome in spec.roles else outcome.replace("_", " ")
    return _outcome_words(spec.package).get(outcome, plain)


@cache
def _outcome_words(package: str) -> Mapping[str, str]:
    return getattr(COMMENTARY.load(package), "OUTCOMES", {})


def step_in_words(world: AnyWorld, frame: Frame) -> str:
    if not frame.actions:
        # A forfeit has no number here, since a world may count it as all the remaining steps.
        return moves_in_words(world, frame).capitalize()
    return f"Step {world.steps(frame.state)}: {moves_in_words(world, frame)}"
