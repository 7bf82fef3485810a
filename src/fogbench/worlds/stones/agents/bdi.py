"""The statement's BDI agent: its five procedures, and the interpreter that calls them."""

from collections.abc import Mapping, Sequence

from fogbench.core.errors import unknown_name
from fogbench.core.options import Json
from fogbench.worlds.stones.actions import Action, Verb, read_action
from fogbench.worlds.stones.bridges import greatest_bridge
from fogbench.worlds.stones.explanation import Deliberation, explain_cycle
from fogbench.worlds.stones.intentions import (
    Beliefs,
    Goal,
    Intention,
    Intentions,
    Observation,
    Plan,
)
from fogbench.worlds.stones.land import Cell, neighbours
from fogbench.worlds.stones.rules import Rules, View

PROCEDURES = (
    "initial_intentions",
    "trigger",
    "incorporate_goals",
    "get_action",
    "update_intentions",
)
COMMITMENTS = ("statement", "bold", "cautious")


def initial_intentions(beliefs: Beliefs) -> Intentions:
    """To drop the fewest stones that lead to the monster, and the last one on it."""
    return Intentions(drop=tuple(map(Intention, greatest_bridge(beliefs.land))), pick=())


def trigger(percepts: Sequence[Cell]) -> list[Goal]:
    """The cell of each stone in view is a goal."""
    return list(percepts)


def incorporate_goals(
    goals: Sequence[Goal], beliefs: Beliefs, intentions: Intentions
) -> Intentions:
    """Puts each new goal that has a valid path before the first goal with a longer one."""
    listed = dict(intentions.pick)
    for goal in goals:
        if goal not in listed and goal in (length := beliefs.path_lengths(beliefs.at)):
            intentions = _insert(goal, length, intentions)
    return intentions


def get_action(beliefs: Beliefs, intentions: Intentions) -> tuple[Intentions, Action]:
    """Pursues the first drop while holding a stone, else the first pick, and else stays."""
    drop, pick = intentions
    selected = drop if beliefs.holding else pick
    if not selected:
        return intentions, Action("move", beliefs.at)
    goal, plan = selected[0]
    if not plan or not beliefs.applicable(plan[0]):
        plan = new_plan("drop" if beliefs.holding else "pick", goal, beliefs)
    advanced = (Intention(goal, plan[1:]), *selected[1:])
    return (Intentions(advanced, pick) if beliefs.holding else Intentions(drop, advanced)), plan[0]


def update_intentions(observation: Observation, intentions: Intentions) -> Intentions:
    """Removes the goal that was just achieved, with its plan."""
    kind, cell = observation
    if kind == "picked":
        return Intentions(intentions.drop, _without(cell, intentions.pick))
    if kind == "dropped":
        return Intentions(_without(cell, intentions.drop), intentions.pick)
    return intentions


def new_plan(verb: Verb, goal: Goal, beliefs: Beliefs) -> Plan:
    """The moves of a shortest valid path to a cell next to the goal, then the pick or drop."""
    length = beliefs.path_lengths(goal)
    at, moves = beliefs.at, []
    while length[at] != 1:
        # An agent that stands on its goal must first step off it.
        wanted = length[at] - 1 if at != goal else 1
        for cell in neighbours(at):
            if length.get(cell) == wanted:
                break
        at = cell
        moves.append(Action("move", at))
    return (*moves, Action(verb, goal))


def _insert(goal: Goal, length: Mapping[Cell, int], intentions: Intentions) -> Intentions:
    drop, pick = intentions
    place = 0
    while place < len(pick) and length[pick[place].goal] <= length[goal]:
        place += 1
    return Intentions(drop, (*pick[:place], Intention(goal), *pick[place:]))


def _without(goal: Goal, intentions: Sequence[Intention]) -> tuple[Intention, ...]:
    return tuple([intention for intention in intentions if intention.goal != goal])


class BdiAgent:
    """The BDI interpreter. A subclass may replace any of the five procedures and keep the rest.

    Args:
        rules: The world's public rules.
        commitment: How it holds to its goals: `statement`, `bold` or `cautious`.

    Raises:
        InputError: The commitment is none of those.

    >>> class Blind(BdiAgent):
    ...     trigger = staticmethod(lambda stones: [])
    >>> fogbench.play("stones", Blind).episode.metrics["dropped"]
    0
    """

    initial_intentions = staticmethod(initial_intentions)
    trigger = staticmethod(trigger)
    incorporate_goals = staticmethod(incorporate_goals)
    get_action = staticmethod(get_action)
    update_intentions = staticmethod(update_intentions)

    def __init__(self, rules: Rules, commitment: str = "statement") -> None:
        if commitment not in COMMITMENTS:
            raise unknown_name("commitment", str(commitment), COMMITMENTS)
        self.commitment = commitment
        self.beliefs = Beliefs(rules.land)
        # On a large land this would use up the time for the first move. It is remembered.
        greatest_bridge(rules.land)

    def act(self, view: View) -> Action:
        if view.cycle == 0:
            self.intentions = self.initial_intentions(self.beliefs)
        beliefs, before = self.beliefs, self.intentions
        beliefs.perceive(view)
        goals = self.trigger(view.stones)
        incorporated = self.incorporate_goals(goals, beliefs, before)
        if self.commitment != "statement":
            incorporated = self._reconsider(before, incorporated)
        planned, answer = self.get_action(beliefs, incorporated)
        action = answer if type(answer) is Action else read_action(answer).taken_at(view.at)
        # The referee ends the trial on any other action, so there is nothing to observe.
        if beliefs.applicable(action):
            observation = beliefs.execute(action)
            self.intentions = self.update_intentions(observation, planned)
        self._cycle = (view, before, goals, incorporated, planned, self.intentions)
        return action

    def explain(self) -> Json:
        return explain_cycle(self.beliefs, Deliberation(*self._cycle))

    def _reconsider(self, before: Intentions, intentions: Intentions) -> Intentions:
        """A cautious agent sorts its goals again. A bold one keeps to a plan that it has begun."""
        drop, pick = intentions
        if self.commitment == "cautious":
            length = self.beliefs.path_lengths(self.beliefs.at)
            pick = tuple(sorted(pick, key=lambda intention: length[intention.goal]))
        elif before.pick and before.pick[0].plan:
            pick = (before.pick[0], *_without(before.pick[0].goal, pick))
        return Intentions(drop, pick)
