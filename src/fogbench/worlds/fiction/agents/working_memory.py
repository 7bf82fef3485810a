"""WorkingMemory: the goals and notes that the model has written for itself."""

from collections import deque

from fogbench.core.text import shortened
from fogbench.worlds.fiction.observation import Observation

MOST_GOALS = 3
_LONGEST_GOAL = 120


class WorkingMemory:
    def __init__(self) -> None:
        self._goals: deque[str] = deque(maxlen=MOST_GOALS)
        self._best_score: int | None = None
        self.notes = ""

    def is_due(self, seen: Observation) -> bool:
        """The model writes a goal at the start, and whenever points suggest that one was met."""
        due = self._best_score is None or seen.score > self._best_score
        if due:
            self._best_score = seen.score
        return due

    def prompt(self, seen: Observation, detail: float) -> str:
        scene = shortened(" ".join(seen.text.split()), int(800 * detail))
        task = "Say your next goal in one short sentence."
        if self._goals:
            task = (
                f"You have just earned points. Your goals were: {'; '.join(self._goals)}\n"
                "Give your next goal, and any of those that is still unfinished, "
                "each a short sentence on its own line."
            )
        return f"You are playing a text adventure.\n{scene}\n{task}"

    def replace(self, goals: list[str]) -> None:
        """The most urgent first."""
        self._goals.clear()
        for goal in reversed(goals[:MOST_GOALS]):
            self.write(goal)

    def write(self, goal: str) -> None:
        """The oldest goal makes room."""
        goal = shortened(" ".join(goal.split()), _LONGEST_GOAL)
        if goal and goal not in self._goals:
            self._goals.appendleft(goal)

    def goals(self) -> list[str]:
        """The latest first."""
        return list(self._goals)
