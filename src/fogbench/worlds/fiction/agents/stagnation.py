"""The warning after some steps without progress."""

from fogbench.worlds.fiction.agents.history import Step


class StagnationWatch:
    """Progress is a new best score or a new room."""

    def __init__(self) -> None:
        self.steps_without = 0
        self.rooms: set[int] = set()
        self._best: int | None = None

    def record(self, step: Step) -> None:
        self.rooms.add(step.before.room_id)
        best = step.before.score if self._best is None else self._best
        progressed = step.after.score > best or step.after.room_id not in self.rooms
        self.steps_without = 0 if progressed else self.steps_without + 1
        self._best = max(best, step.after.score)
        self.rooms.add(step.after.room_id)


def stagnation_warning(progress: StagnationWatch, patience: int) -> str | None:
    if progress.steps_without < patience:
        return None
    return f"Warning: {progress.steps_without} steps without progress. Try something different."
