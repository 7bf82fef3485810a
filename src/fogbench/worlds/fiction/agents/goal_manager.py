"""The GoalManager: asks the model for new goals when play stagnates, from a short context."""

import re

from fogbench.core.text import shortened
from fogbench.worlds.fiction.agents.stagnation import StagnationWatch
from fogbench.worlds.fiction.observation import Observation


class GoalManager:
    def __init__(self, patience: int, max_score: int | None) -> None:
        self._patience = patience
        self._out_of = "" if max_score is None else f" of {max_score}"
        self._asked_at = 0

    def is_due(self, seen: Observation, progress: StagnationWatch) -> bool:
        """Whether to ask for new goals. Each goal gets as many steps as it took to need it."""
        due = min(progress.steps_without, seen.steps - self._asked_at) >= self._patience
        if due:
            self._asked_at = seen.steps
        return due

    def prompt(self, seen: Observation, progress: StagnationWatch, detail: float) -> str:
        def listed(names: tuple[str, ...]) -> str:
            return shortened(", ".join(names) or "nothing", int(300 * detail))

        return (
            "You are stuck in a text adventure.\n"
            f"Step {seen.steps}, score {seen.score}{self._out_of}, "
            f"{len(progress.rooms)} rooms visited.\n"
            f"Room: {listed((seen.room,))}. You see: {listed(seen.objects)}.\n"
            f"Carrying: {listed(seen.inventory)}.\n"
            "Give one or two new goals, each a short sentence on its own line."
        )


def read_goals(reply: str) -> list[str]:
    """Without list marks, and without a line that only introduces the list."""
    lines = (re.sub(r"^[\W\d]+", "", line).strip() for line in re.split(r"[\n;]", reply))
    return [line for line in lines if line and not line.endswith(":")]
