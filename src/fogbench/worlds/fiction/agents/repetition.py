"""The note beside an action that is being repeated."""

from collections.abc import Sequence

from fogbench.worlds.fiction.agents.history import Step

WINDOW = 10


def repetition_note(recent: Sequence[Step], room: int, action: str) -> str | None:
    count = sum((step.before.room_id, step.action) == (room, action) for step in recent[-WINDOW:])
    return f"tried here {count} times in the last {WINDOW} steps" if count >= 2 else None
