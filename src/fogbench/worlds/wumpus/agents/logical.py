"""A ranked list of condition-action rules over the exact posterior. The first that applies wins."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache

from fogbench.worlds.wumpus.agents import textbook_rules
from fogbench.worlds.wumpus.agents.textbook_rules import is_too_late_for
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.posterior import posterior
from fogbench.worlds.wumpus.routes import Plan, Route, routes
from fogbench.worlds.wumpus.rules import Action, Percept, Rules

_DECIMALS = 9
"""Probabilities are compared to this many places, so that rounding never breaks a tie."""


def grab_the_gold(knowledge: Knowledge) -> Plan:
    return (Action.GRAB,) if knowledge.room == knowledge.evidence.gold else ()


def enter_the_nearest_safe_room(knowledge: Knowledge) -> Plan:
    safe = knowledge.evidence.safe_rooms()
    for route in _routes_to_new_rooms(knowledge):
        if route.room_ahead in safe:
            return (*route.actions, Action.FORWARD)
    return ()


def shoot_where_the_wumpus_may_be(knowledge: Knowledge) -> Plan:
    """Applies if it may be in a room that could be entered next and is not surely a pit."""
    chances = posterior(knowledge)
    targets = [
        route
        for route in _routes_to_new_rooms(knowledge)
        if chances.death[route.room_ahead] > chances.pit[route.room_ahead]
    ]
    return (*targets[0].actions, Action.SHOOT) if targets else ()


def enter_the_least_risky_room(knowledge: Knowledge) -> Plan:
    """Applies unless every way on is certain death."""
    death = posterior(knowledge).death
    risks = {
        route: round(death[route.room_ahead], _DECIMALS)
        for route in _routes_to_new_rooms(knowledge)
    }
    best = min(risks, key=risks.__getitem__, default=None)
    return (*best.actions, Action.FORWARD) if best and risks[best] < 1 else ()


def wait(knowledge: Knowledge) -> Plan:
    """Waiting out the steps costs less than dying."""
    return (Action.LEFT,)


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
        self._last: tuple[Knowledge, Action] | None = None
        self._plan: deque[Action] = deque()
        self._rule = ""
        self._steps = 0

    def act(self, percept: Percept) -> Action:
        if self._last is None:
            knowledge = Knowledge.at_start(self._rules, percept)
        else:
            knowledge = self._last[0].after(self._last[1], percept)
        if not self._plan:
            self._rule, plan = _first_rule_that_applies(knowledge)
            if self._rules.textbook and is_too_late_for(plan, knowledge, self._steps):
                self._rule, plan = "leave_in_time", textbook_rules.climb_out(knowledge)
            self._plan.extend(plan)
        self._steps += 1
        action = self._plan.popleft()
        self._last = knowledge, action
        return action

    def explain(self) -> dict[str, object]:
        plan = [action.name.lower() for action in self._plan]
        return {"rule": self._rule.replace("_", " "), "then": plan}


@lru_cache(maxsize=4096)
def _first_rule_that_applies(knowledge: Knowledge) -> tuple[str, Plan]:
    ranked = textbook_rules.RULES if knowledge.evidence.rules.textbook else RULES
    return next((rule.__name__, plan) for rule in ranked if (plan := rule(knowledge)))


def _routes_to_new_rooms(knowledge: Knowledge) -> Iterator[Route]:
    """Routes that end facing a room not yet visited, nearest first."""
    evidence = knowledge.evidence
    for route in routes(knowledge.room, knowledge.facing, evidence.visited):
        if route.room_ahead in evidence.board and route.room_ahead not in evidence.visited:
            yield route
