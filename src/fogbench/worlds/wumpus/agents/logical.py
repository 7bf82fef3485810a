"""A ranked list of condition-action rules over the exact posterior. The first that applies wins."""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache

from fogbench.worlds.wumpus.agents import textbook_rules
from fogbench.worlds.wumpus.agents.textbook_rules import climb_out, is_too_late_for
from fogbench.worlds.wumpus.board import Board, Direction, Room
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.posterior import posterior
from fogbench.worlds.wumpus.routes import Plan, Route, routes, walked
from fogbench.worlds.wumpus.rules import Action, Percept, Rules

_DECIMALS = 9
"""Probabilities are compared to this many places, so that rounding never breaks a tie."""


def grab_the_gold(knowledge: Knowledge) -> Plan:
    return (Action.GRAB,) if knowledge.room == knowledge.evidence.gold else ()


def enter_the_nearest_safe_room(knowledge: Knowledge) -> Plan:
    evidence = knowledge.evidence
    if safe := evidence.safe_rooms() - evidence.visited:
        for room, route in _routes_to_new_rooms(knowledge).items():
            if room in safe:
                return (*route.actions, Action.FORWARD)
    return ()


def shoot_where_the_wumpus_may_be(knowledge: Knowledge) -> Plan:
    """Applies if it may be in a room that could be entered next and is not surely a pit."""
    chances = posterior(knowledge)
    for room, route in _routes_to_new_rooms(knowledge).items():
        if chances.death[room] > chances.pit[room]:
            return (*route.actions, Action.SHOOT)
    return ()


def enter_the_least_risky_room(knowledge: Knowledge) -> Plan:
    """Applies unless every way on is certain death."""
    death = posterior(knowledge).death
    risks = {
        route: round(death[room], _DECIMALS)
        for room, route in _routes_to_new_rooms(knowledge).items()
    }
    best = min(risks, key=risks.__getitem__, default=None)
    return (*best.actions, Action.FORWARD) if best and risks[best] < 1 else ()


def wait(knowledge: Knowledge) -> Plan:
    """Turning in circles until the steps run out costs less than dying."""
    return (Action.LEFT,) * 4


RULES = (
    grab_the_gold,
    enter_the_nearest_safe_room,
    shoot_where_the_wumpus_may_be,
    enter_the_least_risky_room,
    wait,
)


class LogicalAgent:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._must_leave = rules.textbook
        self._decision: _Decision | None = None
        self._plan: deque[Action] = deque()
        self._steps = 0

    def act(self, percept: Percept) -> Action:
        # A plan walks through known rooms, so only its last action brings news.
        if not self._plan:
            decision = _decide(self._decision or self._rules, percept)
            knowledge = decision.knowledge
            if self._must_leave and is_too_late_for(decision.plan, knowledge, self._steps):
                decision = _Decision(knowledge, "leave in time", climb_out(knowledge))
            self._decision = decision
            self._plan.extend(decision.plan)
            self._steps += len(decision.plan)
        return self._plan.popleft()

    def explain(self) -> dict[str, object]:
        plan = [action.name.lower() for action in self._plan]
        return {"rule": self._decision.rule if self._decision else "", "then": plan}


@dataclass(frozen=True, eq=False)
class _Decision:
    knowledge: Knowledge
    rule: str
    plan: Plan


@lru_cache(maxsize=4096)
def _decide(last: _Decision | Rules, percept: Percept) -> _Decision:
    """The decision after the last one's plan, or the first one under these rules."""
    if isinstance(last, Rules):
        return _first_rule_that_applies(Knowledge.at_start(last, percept))
    evidence, room, facing = last.knowledge
    *walk, action = last.plan
    knowledge = Knowledge(evidence, *walked(room, facing, walk))
    return _first_rule_that_applies(knowledge.after(action, percept))


@lru_cache(maxsize=4096)
def _first_rule_that_applies(knowledge: Knowledge) -> _Decision:
    ranked = textbook_rules.RULES if knowledge.evidence.rules.textbook else RULES
    name, plan = next((rule.__name__, plan) for rule in ranked if (plan := rule(knowledge)))
    return _Decision(knowledge, name.replace("_", " "), plan)


def _routes_to_new_rooms(knowledge: Knowledge) -> dict[Room, Route]:
    """For each room that could be entered next, a route that ends facing it. Nearest first."""
    evidence, room, facing = knowledge
    return _routes_out_of(evidence.visited, evidence.board, room, facing)


@lru_cache(maxsize=4096)
def _routes_out_of(
    visited: frozenset[Room], board: Board, room: Room, facing: Direction
) -> dict[Room, Route]:
    found: dict[Room, Route] = {}
    for route in routes(room, facing, visited):
        if (new := route.room_ahead) not in visited and new in board:
            found.setdefault(new, route)
    return found
