"""WorkingMemory: the goals that the model has written for itself."""

from collections import deque

from fogbench.core.text import shortened
from fogbench.worlds.fiction.observation import Observation

MOST_GOALS = 3
_LONGEST_GOAL = 120


class WorkingMemory:
    def __init__(self) -> None:
        self._goals: deque[str] = deque(maxlen=MOST_GOALS)
        self._best_score: int | None = None

    def is_due(self, seen: Observation) -> bool:
        """The model writes a goal at the start, and whenever points suggest that one was met."""
        due = self._best_score is None or seen.score > self._best_score
        if due:
            self._best_score = seen.score
        return due

    def prompt(self, seen: Observation, detail: float) -> str:
        scene = shortened(" ".join(seen.text.split()), int(800 * detail))
        return (
            f"You are playing a text adventure.\n{scene}\nSay your next goal in one short sentence."
        )

    def write(self, goal: str) -> None:
        """The oldest goal makes room."""
        goal = shortened(" ".join(goal.split()), _LONGEST_GOAL)
        if goal and goal not in self._goals:
            self._goals.appendleft(goal)

    def goals(self) -> list[str]:
        """The latest first."""
        return list(self._goals)
