"""The mistakes of one episode."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from fogbench.core.capabilities.judge import FAULT, JUDGE, Judge, Mistake
from fogbench.core.episode import Frame
from fogbench.core.faults import Fault
from fogbench.core.world import AnyWorld, Role
from fogbench.reviews.result import KindTotal, WorstMove
from fogbench.runs.store.plan import Settings

_ABOUT_FAULTS = "The agent failed to make a move, which loses the episode."


class Reviewer(NamedTuple):
    """An open world, with its judge."""

    world: AnyWorld
    judge: Judge

    @property
    def kinds(self) -> dict[str, str]:
        """Each kind of mistake with its explanation, the gravest first."""
        return {FAULT: _ABOUT_FAULTS, **self.judge.kinds}

    def mistakes(
        self, frames: Sequence[Frame], role: Role, faults: Collection[Fault] = ()
    ) -> list[Mistake]:
        """Returns a role's mistakes in the order of play. `faults` are the episode's."""
        own = [fault for fault in faults if fault.role == role]
        found = list(self.judge.mistakes(frames[:-1] if faults and not own else frames, role))
        if own and all(mistake.kind != FAULT for mistake in found):
            found.append(Mistake(len(frames) - 1, FAULT, "Failed to make a move."))
        return sorted(found, key=lambda mistake: mistake.frame)

    def gravity(self, mistake: Mistake | WorstMove | KindTotal) -> tuple[float, float, int]:
        """A key that sorts the worst first: by loss, by other losses, and then by kind."""
        others = sum(mistake.other_losses.values())
        return -(mistake.loss or 0), -others, list(self.kinds).index(mistake.kind)

    def step_of(self, mistake: Mistake, frames: Sequence[Frame]) -> int:
        """The step of a mistake, from 1. It is the frame's index, unless some actions are free."""
        return self.world.steps(frames[mistake.frame - 1].state) + 1

    def sentences(self, mistake: Mistake) -> str:
        """The mistake's words, followed by what it lost."""
        others = mistake.other_losses.items()
        lost = [f"{loss_amount(loss)} in {metric}" for metric, loss in others if loss]
        if mistake.loss:
            amount = loss_amount(mistake.loss)
            unit = "" if self.judge.unit == "points" else f" {self.judge.unit}"
            lost.insert(0, amount + (unit.removesuffix("s") if amount == "1" else unit))
        about = "" if self.judge.exact else "about "
        return f"{mistake.words} Lost {about}{', and '.join(lost)}." if lost else mistake.words


@contextmanager
def open_reviewer(settings: Settings, episode: int = 0, *, wait: bool = True) -> Iterator[Reviewer]:
    """Opens the world and the judge of the episode of this number.

    Without `wait`, a judge that would first have long work to do gives way to a rougher one.
    Raises `InputError` if the world has no judge.
    """
    judging = settings.spec.need(JUDGE)
    with settings.open_world(episode) as world:
        judge = judging.judge_for(world, settings.world_options(episode))
        yield Reviewer(world, judge if wait else judge.without_waiting())


def loss_amount(loss: float) -> str:
    """Whole numbers from 100, and three digits below that."""
    return f"{loss:,.0f}" if loss >= 100 else f"{round(loss, 3):.3g}"
