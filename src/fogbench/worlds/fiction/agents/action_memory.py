"""ActionMemory: what has been tried, and what had no effect, where."""

from collections import Counter, defaultdict

from fogbench.worlds.fiction.agents.history import Step

_ANYWHERE = 0


class ActionMemory:
    def __init__(self) -> None:
        self._tries: Counter[tuple[int, str]] = Counter()
        self._no_effect: dict[int, list[str]] = defaultdict(list)

    def record(self, step: Step) -> None:
        room = step.before.room_id
        self.count(room, step.action)
        useless = self._no_effect[room]
        if step.action in useless:
            useless.remove(step.action)
        if not step.had_effect:
            useless.append(step.action)

    def count(self, room: int, action: str) -> None:
        self._tries[_key(room, action)] += 1

    def tries(self, room: int, action: str) -> int:
        return self._tries[_key(room, action)]

    def no_effect(self, room: int) -> list[str]:
        """The latest first."""
        return self._no_effect[room][::-1]


def _key(room: int, action: str) -> tuple[int, str]:
    """`north` is new in every room, but `drop lamp` is the same wherever it is done."""
    is_local = " " not in action or action.endswith(" all")
    return room if is_local else _ANYWHERE, action
