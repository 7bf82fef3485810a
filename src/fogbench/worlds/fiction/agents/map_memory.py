"""MapMemory: rooms, their exits, what was seen in each, and the way back to them."""

from collections import deque
from dataclasses import dataclass, field

from fogbench.worlds.fiction.agents.history import Step
from fogbench.worlds.fiction.observation import Observation


@dataclass
class Room:
    name: str
    objects: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    """Those that were valid at the last visit."""
    exits: dict[str, int] = field(default_factory=dict)


class MapMemory:
    def __init__(self) -> None:
        self.rooms: dict[int, Room] = {}

    def see(self, seen: Observation) -> None:
        room = self.rooms.setdefault(seen.room_id, Room(seen.room))
        room.name, room.objects, room.actions = seen.room, seen.objects, seen.valid_actions

    def record(self, step: Step) -> None:
        exits = self.rooms[step.before.room_id].exits
        if step.moved:
            exits[step.action] = step.after.room_id
        else:
            exits.pop(step.action, None)

    def destination(self, room: int, action: str) -> str | None:
        known = self.rooms[room].exits.get(action)
        return None if known is None else self.rooms[known].name

    def routes(self, start: int) -> dict[int, list[str]]:
        """The shortest known way to each other room, the nearest first."""
        routes: dict[int, list[str]] = {start: []}
        queue = deque([start])
        while queue:
            room = self.rooms[here := queue.popleft()]
            for action, there in room.exits.items():
                # A door may have shut since.
                if there not in routes and action in room.actions:
                    routes[there] = [*routes[here], action]
                    queue.append(there)
        del routes[start]
        return routes

    def describe(self, start: int, most: int) -> list[str]:
        """The rooms with a known way first, and then the others, the latest found first."""
        routes = self.routes(start)
        others = [room for room in reversed(self.rooms) if room != start and room not in routes]
        lines = []
        for number in [*routes, *others][:most]:
            room = self.rooms[number]
            way = f"go {', '.join(routes[number])}" if number in routes else "no known way back"
            if number not in routes:
                way += "".join(
                    f"; {e} leads to {self.rooms[to].name}" for e, to in room.exits.items()
                )
            seen = f"; saw {', '.join(room.objects[:4])}" if room.objects else ""
            lines.append(f"{room.name}: {way}{seen}")
        return lines
