"""The BDI interpreter, with each of its five procedures answered by an `agent.pl`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fogbench.core.faults import AgentFailure, FaultKind, InvalidAction
from fogbench.core.seeds import Rng
from fogbench.core.text import shortened
from fogbench.worlds.stones.actions import Action
from fogbench.worlds.stones.agents.bdi import BdiAgent
from fogbench.worlds.stones.intentions import Beliefs, Observation
from fogbench.worlds.stones.land import Cell, written
from fogbench.worlds.stones.prolog.process import REPLY_LIMIT, STACK_LIMIT_MB, PrologProcess, quoted
from fogbench.worlds.stones.rules import Rules, View
from fogbench.worlds.stones.terms import (
    MalformedTerm,
    cell_term,
    cells_term,
    goals_term,
    intentions_term,
    list_term,
    parse_action,
)

_HEAD_START_SECONDS = 0.15
"""A call is given up just before the move's clock would, so that the fault can name it."""
_MOVES_TO_LOAD = 5
_FAULTS = {
    "failed": (FaultKind.EXCEPTION, "failed{when}."),
    "error": (FaultKind.EXCEPTION, "raised an error{when}: {detail}"),
    "timeout": (FaultKind.TIMEOUT, "did not finish in time{when}. It may be an endless loop."),
    "memory": (
        FaultKind.MEMORY,
        f"filled Prolog's {STACK_LIMIT_MB} MB of stack{{when}}. It may be an endless recursion.",
    ),
    "too_long": (FaultKind.EXCEPTION, f"gave an answer of over {REPLY_LIMIT:,} bytes{{when}}."),
    "exit": (FaultKind.EXIT, "ended Prolog{when}. An agent must not call halt."),
}


class PrologAgent(BdiAgent):
    """Goals and intentions stay as the text of Prolog's terms, whatever form it gives them."""

    def __init__(self, file: Path, source: str, rules: Rules, rng: Rng) -> None:
        super().__init__(rules)
        self._name = file.name
        self._seconds = max(rules.move_seconds - _HEAD_START_SECONDS, rules.move_seconds / 2)
        self._when = ""
        self._prolog = PrologProcess(file.parent)
        try:
            self._load(file, source, rng.getrandbits(60))
        except BaseException:
            self.close()
            raise

    def act(self, view: View) -> Action:
        self._when = f" in cycle {view.cycle}"
        return super().act(view)

    def close(self) -> None:
        self._prolog.close()

    def initial_intentions(self, beliefs: Beliefs) -> Any:
        return self._call("initial_intentions", [], ["Intentions"])[0]

    def trigger(self, percepts: Sequence[Cell]) -> Any:
        return self._call("trigger", [cells_term("stone", percepts)], ["Goals"])[0]

    def incorporate_goals(self, goals: Any, beliefs: Beliefs, intentions: Any) -> Any:
        inputs = [goals_term(goals), intentions_term(intentions)]
        return self._call("incorporate_goals", inputs, ["Intentions1"])[0]

    def get_action(self, beliefs: Beliefs, intentions: Any) -> tuple[Any, Action]:
        outputs = ["Intentions1", "Action"]
        planned, action = self._call("get_action", [intentions_term(intentions)], outputs)
        try:
            return planned, parse_action(action)
        except MalformedTerm as error:
            message = f"get_action/3 gave {shortened(action)}{self._when}, which is no action: "
            raise InvalidAction(f"{message}{error}.") from None

    def update_intentions(self, observation: Observation, intentions: Any) -> Any:
        inputs = [cell_term(*observation), intentions_term(intentions)]
        return self._call("update_intentions", inputs, ["Intentions1"])[0]

    def _load(self, file: Path, source: str, seed: int) -> None:
        land = self.beliefs.land
        facts = [cell_term("monster", land.monster), *(cell_term("land", c) for c in land.cells)]
        arguments = [quoted(file.as_posix(), "'"), quoted(source), str(seed), list_term(facts)]
        request = f"load({','.join(arguments)})"
        status, *values = self._prolog.request(request, self._seconds * _MOVES_TO_LOAD)
        if status == "error":
            raise AgentFailure(FaultKind.LOAD, shortened(" ".join(values), 500))
        if status != "ok":
            raise _failure(status, f"Loading {self._name}")

    def _call(self, procedure: str, inputs: list[str], outputs: list[str]) -> list[str]:
        goal = f"{procedure}({', '.join(inputs + outputs)})"
        request = f"call({goal},{list_term(outputs)},{_facts(self.beliefs)})"
        status, *values = self._prolog.request(request, self._seconds)
        if status == "ok":
            return values
        name = f"{procedure}/{len(inputs + outputs)}"
        if status == "missing":
            raise AgentFailure(FaultKind.LOAD, f"{self._name} does not define {name}. Add it.")
        failure = _failure(status, name, self._when, " ".join(values))
        if self._when:
            failure.message += f"\nThe call, at {written(self.beliefs.at)}, was: "
            failure.message += shortened(goal, 1_000)
        raise failure


def _failure(status: str, subject: str, when: str = "", detail: str = "") -> AgentFailure:
    kind, predicate = _FAULTS.get(status, _FAULTS["exit"])
    return AgentFailure(
        kind, f"{subject} {predicate.format(when=when, detail=shortened(detail, 500))}"
    )


def _facts(beliefs: Beliefs) -> str:
    return list_term(
        [
            cell_term("agent_at", beliefs.at),
            f"agent_stones({int(beliefs.holding)})",
            *(cell_term("stone_at", stone) for stone in beliefs.stones),
            *(cell_term("dropped", cell) for cell in beliefs.dropped),
        ]
    )
