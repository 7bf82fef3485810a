"""Judging each procedure's answer by the statement. Wherever it leaves a choice, any will do."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

from fogbench.worlds.stones.actions import Action
from fogbench.worlds.stones.agents import bdi
from fogbench.worlds.stones.intentions import Beliefs, Goal, Intention, Intentions, Plan
from fogbench.worlds.stones.land import START, distance, neighbours
from fogbench.worlds.stones.marking.questions import Situation
from fogbench.worlds.stones.terms import (
    MalformedTerm,
    goals_term,
    intentions_term,
    parse_action,
    parse_goals,
    parse_intentions,
)


class Departure(NamedTuple):
    fault: str
    """The same words in every situation, so that one mistake is reported once."""
    detail: str = ""


def judge(situation: Situation, answer: Sequence[str]) -> Departure | None:
    """How the answer, in Prolog terms, departs from the statement. None if it does not."""
    try:
        fault = _JUDGES[situation.procedure][1](situation, *answer)
    except MalformedTerm as error:
        return Departure("gives a term of the wrong form", f", in which {error}")
    return Departure(fault) if fault else None


def expected(situation: Situation) -> str:
    return _JUDGES[situation.procedure][0](situation)


def _expected_bridge(situation: Situation) -> str:
    return f"{intentions_term(bdi.initial_intentions(situation.beliefs))}, or any as short"


def _bridge_fault(situation: Situation, answer: str) -> str | None:
    drop, pick = parse_intentions(answer)
    beliefs = situation.beliefs.copy()
    if pick or any(plan for _, plan in drop):
        return "starts with a plan or a goal to pick, where both must be empty"
    if not drop or drop[-1].goal != beliefs.land.monster:
        return "does not end the drop list on the monster"
    if any(goal in beliefs.land.dry for goal, _ in drop):
        return "lists a drop on land"
    if len(drop) > len(bdi.initial_intentions(beliefs).drop):
        return "lists more than the minimum number of drops"
    for goal, _ in drop:
        if beliefs.path_lengths(START).keys().isdisjoint(neighbours(goal)):
            return "lists a drop that the agent cannot reach by the drops before it"
        beliefs.dropped += (goal,)
    return None


def _expected_goals(situation: Situation) -> str:
    return goals_term(bdi.trigger(situation.cells))


def _trigger_fault(situation: Situation, answer: str) -> str | None:
    if parse_goals(answer) != bdi.trigger(situation.cells):
        return "does not give one goal for each percept, in the same order"
    return None


def _expected_insertion(situation: Situation) -> str:
    right = bdi.incorporate_goals(situation.cells, situation.beliefs, situation.intentions)
    return intentions_term(right)


def _insertion_fault(situation: Situation, answer: str) -> str | None:
    given, beliefs, before = parse_intentions(answer), situation.beliefs, situation.intentions
    old = dict(before.pick)
    new = [goal for goal in situation.cells if goal not in old]
    # The statement calls the goals a set, so they may be taken in any order.
    allowed = [bdi.incorporate_goals(order, beliefs, before) for order in permutations(new)]
    if given in allowed:
        return None
    goals, right = ([goal for goal, _ in intentions.pick] for intentions in (given, allowed[0]))
    length = beliefs.path_lengths(beliefs.at)
    if given.drop != before.drop:
        return "changes the drop list"
    if len(set(goals)) < len(goals):
        return "inserts a duplicate of a goal that is already in the list"
    if any(goal not in length for goal in goals):
        return "inserts a goal to which there is no valid path"
    if set(goals) != set(right):
        return "leaves out a goal" if set(goals) < set(right) else "inserts a goal of its own"
    if any(plan != old.get(goal, ()) for goal, plan in given.pick):
        return "changes an old goal's plan, or gives a new goal one"
    if [goal for goal in goals if goal in old] != list(old):
        return "reorders the goals that were already in the list"
    return _order_fault(beliefs, list(old), [goal for goal in new if goal in length], goals)


def _order_fault(beliefs: Beliefs, old: list[Goal], new: list[Goal], given: list[Goal]) -> str:
    """Names the two common mistakes, where one of them would give just this order."""
    length, crow = beliefs.path_lengths(beliefs.at), partial(distance, beliefs.at)

    def inserted(goes_before: Callable[[Goal, Goal], bool]) -> list[Goal]:
        goals = list(old)
        for goal in new:
            places = (i for i, other in enumerate(goals) if goes_before(goal, other))
            goals.insert(next(places, len(goals)), goal)
        return goals

    tie = given == inserted(lambda goal, other: length[goal] <= length[other])
    manhattan = given == inserted(lambda goal, other: crow(goal) < crow(other))
    if tie == manhattan:
        return "does not put a new goal just before the first one with a longer path"
    if tie:
        return "puts a new goal before an equally distant one, not after it"
    return "orders goals by Manhattan distance, not by the length of the shortest valid path"


def _selected(beliefs: Beliefs, intentions: Intentions) -> Intention | None:
    return next(iter(intentions.drop if beliefs.holding else intentions.pick), None)


def _needs_a_plan(beliefs: Beliefs, intention: Intention | None) -> bool:
    return intention is not None and not (intention.plan and beliefs.applicable(intention.plan[0]))


def _expected_action(situation: Situation) -> str:
    beliefs = situation.beliefs
    planned, action = bdi.get_action(beliefs, situation.intentions)
    free = _needs_a_plan(beliefs, _selected(beliefs, situation.intentions))
    return f"{intentions_term(planned)} and {action}" + ", or any other valid plan" * free


def _action_fault(situation: Situation, planned: str, chosen: str) -> str | None:
    beliefs, before = situation.beliefs, situation.intentions
    given, action = parse_intentions(planned), parse_action(chosen)
    right = bdi.get_action(beliefs, before)
    if (given, action) == right:
        return None
    selected, pursued = _selected(beliefs, before), _selected(beliefs, given)
    if selected is None:
        return "does not stay where it is, with the same intentions, when there is nothing to do"
    if pursued is None or _without_selected_plan(beliefs, given) != _without_selected_plan(
        beliefs, before
    ):
        return "changes more than the plan of the selected intention"
    if not beliefs.applicable(action):
        return "chooses an action that is not applicable"
    if _needs_a_plan(beliefs, selected):
        return _plan_fault(beliefs, selected.goal, (action, *pursued.plan))
    if (action, pursued.plan) == (selected.plan[0], selected.plan):
        return "leaves the chosen action in the plan"
    return "replans, instead of following a plan whose first action is applicable"


def _without_selected_plan(beliefs: Beliefs, intentions: Intentions) -> Intentions:
    part = "drop" if beliefs.holding else "pick"
    first, *rest = getattr(intentions, part)
    return intentions._replace(**{part: (Intention(first.goal), *rest)})


def _plan_fault(beliefs: Beliefs, goal: Goal, plan: Plan) -> str | None:
    last = Action("drop" if beliefs.holding else "pick", goal)
    if plan[-1] != last or any(verb != "move" for verb, _ in plan[:-1]):
        return "makes no plan of moves that ends by picking or dropping at the goal"
    beliefs = beliefs.copy()
    for action in plan:
        if not beliefs.applicable(action):
            return "makes a plan with an action that will not be applicable when its turn comes"
        beliefs.execute(action)
    return None


def _expected_update(situation: Situation) -> str:
    assert situation.observation is not None
    return intentions_term(bdi.update_intentions(situation.observation, situation.intentions))


def _update_fault(situation: Situation, answer: str) -> str | None:
    assert situation.observation is not None
    if intentions_term(parse_intentions(answer)) == _expected_update(situation):
        return None
    if situation.observation.kind == "at":
        return "changes the intentions after a move"
    return "does not remove just the intention that was achieved"


_JUDGES: dict[str, tuple[Callable[[Situation], str], Callable[..., str | None]]] = {
    "initial_intentions": (_expected_bridge, _bridge_fault),
    "trigger": (_expected_goals, _trigger_fault),
    "incorporate_goals": (_expected_insertion, _insertion_fault),
    "get_action": (_expected_action, _action_fault),
    "update_intentions": (_expected_update, _update_fault),
}
