"""Putting a situation to one procedure. This alone runs in the agent's process."""

import reprlib
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from fogbench.worlds.stones.actions import read_action
from fogbench.worlds.stones.agents import bdi
from fogbench.worlds.stones.agents.bdi import PROCEDURES
from fogbench.worlds.stones.intentions import Beliefs, Intentions, Observation
from fogbench.worlds.stones.land import Cell
from fogbench.worlds.stones.terms import goals_term, intentions_term


class Situation(NamedTuple):
    procedure: str
    case: str
    """Which of the statement's demands it tests."""
    beliefs: Beliefs
    cells: tuple[Cell, ...] = ()
    """The percepts for `trigger`, and the goals for `incorporate_goals`."""
    intentions: Intentions = Intentions((), ())
    observation: Observation | None = None

    def size(self) -> tuple[bool, int, int]:
        drop, pick = self.intentions
        plans = sum(len(plan) for _, plan in drop + pick)
        goals = len(self.cells) + len(drop) + len(pick) + len(self.beliefs.dropped)
        # A stone underfoot makes a situation harder to read, unless it is the point.
        underfoot = self.beliefs.at in self.beliefs.stones
        return underfoot, len(self.beliefs.land.cells), goals + plans


def own_procedures(agent: Any, _: None) -> list[str]:
    found = {name: getattr(_owner(agent, name), name, None) for name in PROCEDURES}
    return [name for name in found if found[name] not in (None, getattr(bdi, name))]


def answer(agent: Any, situation: Situation) -> list[str]:
    """What the procedure gives, as Prolog terms whichever language it is written in."""
    name, intentions = situation.procedure, situation.intentions
    procedure = getattr(_owner(agent, name), name)
    # The referee judges by its own copy, whatever the procedure does to this one.
    beliefs = agent.beliefs = situation.beliefs.copy()
    if name == "initial_intentions":
        return [_term(intentions_term, procedure(beliefs))]
    if name == "trigger":
        return [_term(goals_term, procedure(situation.cells))]
    if name == "incorporate_goals":
        return [_term(intentions_term, procedure(list(situation.cells), beliefs, intentions))]
    if name == "update_intentions":
        return [_term(intentions_term, procedure(situation.observation, intentions))]
    planned, action = procedure(beliefs, intentions)
    return [_term(intentions_term, planned), str(read_action(action).taken_at(beliefs.at))]


def _owner(agent: Any, name: str) -> Any:
    """An agent with an interpreter of its own may keep its procedures beside its class."""
    return agent if hasattr(agent, name) else sys.modules.get(type(agent).__module__)


def _term(write: Callable[[Any], str], value: object) -> str:
    try:
        return write(value)
    except (TypeError, ValueError):
        return reprlib.repr(value)
