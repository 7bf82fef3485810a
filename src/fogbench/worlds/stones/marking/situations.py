"""Generated situations. Each could arise in a trial of an agent that follows the statement."""

from collections.abc import Iterator
from dataclasses import replace

from fogbench.core.seeds import Rng
from fogbench.worlds.stones.actions import Verb
from fogbench.worlds.stones.agents.bdi import get_action, new_plan
from fogbench.worlds.stones.bridges import greatest_bridge
from fogbench.worlds.stones.intentions import Beliefs, Goal, Intention, Intentions, Plan
from fogbench.worlds.stones.land import START, Cell, Land, distance
from fogbench.worlds.stones.land_generator import drawn_land, generate_land
from fogbench.worlds.stones.marking.questions import Situation

_DRAWS = 40
_OTHERS = 1
"""Of each case on each land, the smallest is asked, and this many others."""
_LARGEST_LAND = 150
"""A student's search need not be quick, so no larger land is used."""

_OFF_THE_MAP = "a monster beyond the land's extent"
_SMALL_LANDS = [
    "##~M",
    # The way round by land saves a stone.
    "### #~# #~M",
    # Here a cell that is near as the crow flies is far by path.
    "###~M #~#~~ #~#~#",
    "#####~ #~~~#~ #~~~#~ #~M~##",
    "#~~~ #~M~ #~~~ ####",
]
_WESTWARD = Land(((1, 1), (0, 1), (0, 0), (-2, 0), (-2, -1)), monster=(-2, -3))


def lands(chosen: Land) -> list[Land]:
    """Smallest first. `chosen` is the land that the options name."""
    every = {*map(drawn_land, _SMALL_LANDS), _WESTWARD, generate_land(1, 7), chosen}
    small = [land for land in every if len(land.cells) <= _LARGEST_LAND]
    return sorted(small, key=lambda land: (len(land.cells), land.monster, land.cells))


def situations(land: Land) -> Iterator[Situation]:
    """The same ones every time, with each case's smallest first."""
    for situation in _by_case(land):
        # Many searches keep within the land's extent. That is one mistake, not one in every case.
        searches = situation.procedure not in ("trigger", "update_intentions")
        yield situation._replace(case=_OFF_THE_MAP) if searches and _is_off(land) else situation


def _is_off(land: Land) -> bool:
    axes = zip(land.monster, zip(*land.cells, strict=True), strict=True)
    return not all(max(0, min(cells)) <= monster <= max(cells) for monster, cells in axes)


def _by_case(land: Land) -> Iterator[Situation]:
    yield Situation("initial_intentions", _bridge_case(land), Beliefs(land))
    rng = Rng(0)
    by_case: dict[tuple[str, str], list[Situation]] = {}
    for _ in range(_DRAWS):
        for situation in (*_one_cycle(land, rng), *_close_calls(land, rng)):
            by_case.setdefault((situation.procedure, situation.case), []).append(situation)
    for drawn in by_case.values():
        smallest, *rest = sorted(drawn, key=Situation.size)
        yield smallest
        yield from rng.sample(rest, min(_OTHERS, len(rest)))


def _one_cycle(land: Land, rng: Rng) -> Iterator[Situation]:
    beliefs, intentions = _part_way(land, rng)
    known = [goal for goal, _ in intentions.pick]
    # A stone neither appears under the agent nor is first seen there.
    free = [cell for cell in land.cells if cell != beliefs.at and cell not in known]
    new = rng.sample(free, min(len(free), rng.choice([0, 1, 1, 1, 2, 3])))
    again = [goal for goal in known if rng.random() < 0.3]
    beliefs.stones = known + new
    goals = (*again, *new)
    yield Situation(
        "trigger", ("no stones", "one stone", "several stones")[min(len(goals), 2)], beliefs, goals
    )
    case = _goals_case(beliefs, known, again, new)
    yield Situation("incorporate_goals", case, beliefs, goals, intentions)

    if beliefs.at in known and len(beliefs.path_lengths(beliefs.at)) == 1:
        return
    case = _action_case(beliefs, intentions)
    yield Situation("get_action", case, beliefs, intentions=intentions)

    planned, action = get_action(beliefs, intentions)
    after = beliefs.copy()
    observation = after.execute(action)
    selected = planned.drop if beliefs.holding else planned.pick
    if observation.kind == "at" or not selected[0].plan:
        case = f"the observation {observation.kind}(X,Y)"
        yield Situation("update_intentions", case, after, (), planned, observation)


def _close_calls(land: Land, rng: Rng) -> Iterator[Situation]:
    """An old goal and a new one that are easy to put in the wrong order, which is rare."""
    cells = list(land.path_lengths(START))
    for _ in range(3 if len(cells) > 2 else 0):
        at, old, new = rng.sample(cells, 3)
        beliefs = Beliefs(land, at, stones=[old, new])
        if (case := _goals_case(beliefs, [old], [], [new])) != "one new goal":
            intentions = Intentions(tuple(map(Intention, greatest_bridge(land))), (Intention(old),))
            yield Situation("incorporate_goals", case, beliefs, (new,), intentions)


def _part_way(land: Land, rng: Rng) -> tuple[Beliefs, Intentions]:
    """An agent somewhere on its way, with some of its bridge built and some stones in mind."""
    bridge = greatest_bridge(land)
    built = rng.randrange(len(bridge))
    beliefs = Beliefs(land, holding=rng.random() < 0.3, dropped=bridge[:built])
    reachable = list(beliefs.path_lengths(START))
    beliefs.at = rng.choice(reachable)
    places = [cell for cell in reachable if cell in land.dry]
    stones = rng.sample(places, min(len(places), rng.choice([0, 1, 1, 2, 2, 3, 4])))

    def intention(verb: Verb, goal: Goal) -> Intention:
        if len(reachable) == 1 or rng.random() < 0.5:
            return Intention(goal)
        origin = rng.choice([beliefs.at, rng.choice(reachable)])
        return Intention(goal, _roundabout_plan(verb, goal, origin, rng.choice(reachable), beliefs))

    first = intention("drop", bridge[built]) if beliefs.holding else Intention(bridge[built])
    drop = (first, *map(Intention, bridge[built + 1 :]))
    return beliefs, Intentions(drop, tuple(intention("pick", stone) for stone in stones))


def _roundabout_plan(
    verb: Verb, goal: Goal, origin: Cell, waypoint: Cell, beliefs: Beliefs
) -> Plan:
    """A valid plan that may not be the shortest, so that planning afresh shows."""
    there = new_plan("move", waypoint, replace(beliefs, at=origin)) if origin != waypoint else ()
    return there + new_plan(verb, goal, replace(beliefs, at=waypoint))


def _bridge_case(land: Land) -> str:
    if len(greatest_bridge(land)) == 1:
        return "a monster beside the land"
    if len(land.path_lengths(START)) == len(land.cells):
        return "open water before the monster"
    return "several islands"


def _goals_case(beliefs: Beliefs, known: list[Goal], again: list[Goal], new: list[Goal]) -> str:
    length = beliefs.path_lengths(beliefs.at)
    if beliefs.at in known:
        return "an old goal underfoot"
    if again:
        return "a goal that is already in the list"
    if any(goal not in length for goal in new):
        return "a goal with no valid path"
    if len(new) != 1:
        return "several new goals" if new else "no new goal"
    (goal,) = new
    if any(length[old] == length[goal] for old in known):
        return "a new goal as far as an old one"
    crow = distance(beliefs.at, goal)
    if any((length[old] > length[goal]) != (distance(beliefs.at, old) > crow) for old in known):
        return "a path that is longer than the Manhattan distance"
    return "one new goal"


def _action_case(beliefs: Beliefs, intentions: Intentions) -> str:
    selected = intentions.drop if beliefs.holding else intentions.pick
    if not selected:
        return "nothing to do"
    goal, plan = selected[0]
    if plan and beliefs.applicable(plan[0]):
        return "a plan whose first action is applicable"
    if goal == beliefs.at:
        return "a stone underfoot"
    if plan:
        return "a plan whose first action is not applicable"
    return "a drop with no plan" if beliefs.holding else "a pick with no plan"
