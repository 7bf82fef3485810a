"""`heuristic`: the agent with no model, which plays the first of its ranked options."""

from fogbench.core.options import SWITCH, Json, read_value
from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.action_memory import ActionMemory
from fogbench.worlds.fiction.agents.guardian import Guardian
from fogbench.worlds.fiction.agents.history import Step
from fogbench.worlds.fiction.agents.map_memory import MapMemory
from fogbench.worlds.fiction.agents.ranking import Option, rank
from fogbench.worlds.fiction.observation import Observation


class HeuristicAgent:
    lines_of_memory = 8

    def __init__(
        self, rng: Rng, action_memory: bool = True, map_memory: bool = True, guardian: bool = True
    ) -> None:
        self._rng = rng
        self._actions = ActionMemory() if is_on("action_memory", action_memory) else None
        self._places = MapMemory() if is_on("map_memory", map_memory) else None
        self._guardian = Guardian() if is_on("guardian", guardian) else None
        self._last: tuple[Observation, str] | None = None
        self._account: dict[str, Json] = {}

    def act(self, seen: Observation) -> str:
        if self._places:
            self._places.see(seen)
        if self._last and not seen.check:
            self._learn(Step(*self._last, seen))
        if self._guardian and (cleared := self._guardian.read_check(seen.check)):
            self._account, action = {"by": "guardian"}, cleared
        else:
            self._account = {"by": "heuristic", "warning": None}
            action = self._decide(seen)
        self._account["choice"] = action
        self._last = seen, action
        return action

    def explain(self) -> Json:
        return self._account

    def _learn(self, step: Step) -> None:
        for memory in (self._actions, self._places):
            if memory:
                memory.record(step)

    def _decide(self, seen: Observation) -> str:
        guardian = self._guardian
        if guardian and seen.check and guardian.forbids(seen.check.command) and self._actions:
            self._actions.count(seen.room_id, seen.check.command)
        options = rank(seen, self._actions, self._places, self._rng)
        if guardian:
            options = guardian.allowed(options)
        action = self._choose(seen, options or [Option("look", 0)])
        self._account["memories"] = self._memories(seen)
        return (
            guardian.checked(action, seen)
            if guardian and not action.startswith("check ")
            else action
        )

    def _choose(self, seen: Observation, options: list[Option]) -> str:
        self._account["options"] = [option._asdict() for option in options]
        return options[0].action

    def _memories(self, seen: Observation) -> dict[str, list[str]]:
        memories = {}
        if self._actions:
            memories["No effect here"] = self._actions.no_effect(seen.room_id)[
                : self.lines_of_memory
            ]
        if self._places:
            memories["Map"] = self._places.describe(seen.room_id, self.lines_of_memory)
        return {title: lines for title, lines in memories.items() if lines}


def is_on(name: str, switch: object) -> bool:
    return read_value(name, SWITCH, switch)
