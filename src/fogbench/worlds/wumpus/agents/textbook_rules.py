"""The ranked rules of the agent `logical` under the variants `uci` and `holder`."""

from collections.abc import Iterator, Mapping

from fogbench.worlds.wumpus.board import START, Room
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.routes import Plan, Route, routes
from fogbench.worlds.wumpus.rules import Action
from fogbench.worlds.wumpus.textbook.evidence import TextbookEvidence
from fogbench.worlds.wumpus.textbook.posterior import surely_walls
from fogbench.worlds.wumpus.textbook.prospects import worth_of_entering, worth_of_shooting


def grab_the_gold(knowledge: Knowledge) -> Plan:
    evidence = knowledge.evidence
    return (Action.GRAB,) if knowledge.room == evidence.gold and not evidence.has_gold else ()


def carry_the_gold_out(knowledge: Knowledge) -> Plan:
    return climb_out(knowledge) if knowledge.evidence.has_gold else ()


def enter_the_nearest_safe_room(knowledge: Knowledge) -> Plan:
    evidence = _evidence(knowledge)
    safe = evidence.safe_rooms() - evidence.visited - surely_walls(evidence)
    for route in _routes(knowledge) if safe else ():
        if route.room_ahead in safe:
            return (*route.actions, Action.FORWARD)
    return ()


def shoot_to_open_a_way(knowledge: Knowledge) -> Plan:
    """Applies if the wumpus is in the way, and the gold that may be behind it pays for the shot."""
    evidence = _evidence(knowledge)
    if not (evidence.has_arrow and evidence.smelly):
        return ()
    # A shot from further back along the same line is no different, so the nearest one will do.
    aims: dict[frozenset[Room], Route] = {}
    wumpus_rooms = evidence.wumpus_rooms
    for route in _routes(knowledge):
        line = evidence.board.line(route.room, route.facing)
        aims.setdefault(wumpus_rooms.intersection(line), route)
    worths = {
        route: worth_of_shooting(evidence, route.room, route.facing) + evidence.rules.shot_payoff
        for route in aims.values()
    }
    return _best(worths, Action.SHOOT)


def take_a_risk_that_pays(knowledge: Knowledge) -> Plan:
    evidence = _evidence(knowledge)
    by_room = {room: worth_of_entering(evidence, room) for room in evidence.frontier()}
    if max(by_room.values(), default=0) <= 0:
        return ()
    worths = {r: by_room[r.room_ahead] for r in _routes(knowledge) if r.room_ahead in by_room}
    return _best(worths, Action.FORWARD)


def climb_out(knowledge: Knowledge) -> Plan:
    """The way home may cut through safe rooms that were never visited."""
    evidence = _evidence(knowledge)
    safe = {room for room in evidence.safe_rooms() if room in evidence.seen}
    home = next(r for r in routes(knowledge.room, knowledge.facing, safe) if r.room == START)
    return (*home.actions, Action.CLIMB)


RULES = (
    grab_the_gold,
    carry_the_gold_out,
    enter_the_nearest_safe_room,
    shoot_to_open_a_way,
    take_a_risk_that_pays,
    climb_out,
)


def is_too_late_for(plan: Plan, knowledge: Knowledge, steps: int) -> bool:
    """Whether the step limit may strike before the agent is out, if it follows this plan first."""
    evidence = knowledge.evidence
    if plan[-1] in (Action.CLIMB, Action.GRAB):
        return False
    limit = evidence.rules.step_limit(evidence.has_arrow and plan[-1] is not Action.SHOOT)
    # It can always grab, turn round, walk the plan backwards and turn round again.
    spare = limit - steps - 2 * len(plan) - 5
    return spare < 3 * len(evidence.visited) and spare < len(climb_out(knowledge))


def _evidence(knowledge: Knowledge) -> TextbookEvidence:
    assert isinstance(knowledge.evidence, TextbookEvidence)
    return knowledge.evidence


def _routes(knowledge: Knowledge) -> Iterator[Route]:
    return routes(knowledge.room, knowledge.facing, knowledge.evidence.visited)


def _best(worths: Mapping[Route, float], last: Action) -> Plan:
    """The route that is worth most after its steps are paid for, if any is worth taking."""
    gains = {route: round(worth - len(route.actions), 6) for route, worth in worths.items()}
    best = max(gains, key=gains.__getitem__, default=None)
    return (*best.actions, last) if best and gains[best] > 0 else ()
