"""One episode in the terminal, as it goes."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import IO

from rich.console import Console

from fogbench.cli.progress import StatusLine
from fogbench.cli.views.evaluation import show_fault
from fogbench.core.capabilities.trace import TRACE
from fogbench.core.episode import Frame
from fogbench.core.text import printable
from fogbench.core.world import AnyWorld, Role
from fogbench.report.narration import step_in_words
from fogbench.runs.playthrough import Playthrough
from fogbench.runs.results.formatting import amount


@dataclass(frozen=True)
class EpisodeView:
    screen: Console
    status: StatusLine
    delay: float = 0.0
    view: Role | None = None
    """Whose view is drawn. None draws the truth."""

    def __call__(self, world: AnyWorld, frame: Frame) -> None:
        if frame.outcome is not None and not frame.actions:
            return
        picture = world.picture(frame.state, self.view)
        with self.status.paused():
            self.screen.print(printable(step_in_words(world, frame)), style="bold", soft_wrap=True)
            self.screen.print(printable(picture) + "\n", soft_wrap=True)
            time.sleep(self.delay)


def show_result(
    screen: Console, playthrough: Playthrough, resigned: Collection[Role] = (), live: bool = True
) -> None:
    """A person's resignation is scored as a fault, but is not shown as one."""
    episode = playthrough.episode
    metrics = ", ".join(f"{name} {amount(value)}" for name, value in episode.metrics.items())
    outcome = "resigned" if resigned and len(playthrough.agents) == 1 else episode.outcome
    screen.print(printable(f"Outcome: {outcome} ({metrics})"), style="bold")
    for fault in (fault for fault in episode.faults if fault.role not in resigned):
        name = playthrough.agents[fault.role]
        show_fault(
            screen, f"{name}: {fault.kind} fault as {fault.role} at step {fault.step}", fault
        )
    for role, usage in episode.usage.items():
        # An agent outside isolation, whose memory is not measured, has just printed it itself.
        if usage.output and not (live and usage.peak_memory is None):
            screen.print(printable(f"\n{playthrough.agents[role]} printed:"), style="bold")
            screen.print(printable(usage.output.rstrip()), soft_wrap=True)


def show_trace(file: IO[str], errors: Console, playthrough: Playthrough) -> None:
    tracer = playthrough.settings.spec.need(TRACE)
    with playthrough.settings.open_world(playthrough.seeds.number) as world:
        file.writelines(f"{line}\n" for line in tracer.trace_lines(world, playthrough.frames))
    if playthrough.episode.faults:
        show_result(errors, playthrough)
