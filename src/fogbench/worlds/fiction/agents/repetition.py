"""The note beside an action that is being repeated."""

from collections.abc import Sequence

from fogbench.worlds.fiction.agents.history import Step

WINDOW = 10


def repetition_note(recent: Sequence[Step], action: str) -> str | None:
    count = sum(step.action == action for step in list(recent)[-WINDOW:])
    return f"tried {count} times in the last {WINDOW} steps" if count >= 2 else None
