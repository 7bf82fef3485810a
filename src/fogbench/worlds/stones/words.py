"""Stepping Stones in words."""

from itertools import groupby

from fogbench.core.world import Role
from fogbench.worlds.stones import rules as stones_rules
from fogbench.worlds.stones.actions import VERBS, Action, AnyAction
from fogbench.worlds.stones.land import START, Land, neighbours, written
from fogbench.worlds.stones.rules import Rules, View
from fogbench.worlds.stones.text import LEGEND, land_picture


def describe_rules(rules: Rules, role: Role) -> str:
    columns, rows = rules.spawn_area()
    return f"""\
Kill the sea monster at {written(rules.land.monster)} by dropping a stone on it. To get next to \
it, build a bridge over the water from stones that you find on land. A cell is (x,y), where x \
grows to the east and y to the north. You start at {written(START)}. These cells are land, and \
all others are water:

{_land(rules.land)}

Stones appear on land as time passes, and stay until you pick them up. Unless they were fixed \
beforehand, each cycle has two attempts, each made with probability {rules.spawn_probability:g} at \
a random cell with x from {columns[0]} to {columns[-1]} and y from {rows[0]} to {rows[-1]}. An \
attempt gives a stone if that cell is land, with no stone and without you. You see a stone when \
its distance from you, in x plus in y, is less than {rules.view_distance}.

You take one action in each cycle. It names a cell next to yours (not diagonally):
- move(x,y): step onto land or a dropped stone. Name your own cell to wait.
- pick(x,y): pick up the stone that lies there. You can hold one, and cannot pick from your own \
cell. A dropped stone cannot be picked up again.
- drop(x,y): drop your stone into the water there, which you can then walk on, or on the monster.

Each cycle scores -1, so be quick. The episode ends when the monster is killed, or after \
{rules.max_cycles} cycles. In the maps that you will see: {LEGEND} (you)."""


def describe_observation(rules: Rules, role: Role, observation: View) -> str:
    cycle, at, holding, stones, dropped = observation
    return f"""\
Cycles used: {cycle} of {rules.max_cycles}.
{land_picture(rules.land, at, holding, stones, dropped)}.
Stones in sight: {written(*stones) or "none"}. Dropped stones: {written(*dropped) or "none"}."""


def actions(rules: Rules, role: Role, observation: View) -> list[str]:
    nearby = [Action(verb, cell) for verb in VERBS for cell in neighbours(observation.at)]
    return [
        str(action)
        for action in (*nearby, Action("move", observation.at))
        if objection(rules, role, observation, action) is None
    ]


def objection(rules: Rules, role: Role, observation: View, action: AnyAction) -> str | None:
    """An action may also be relative, as `move_east` is."""
    return stones_rules.objection(rules.land, observation, action.taken_at(observation.at))


def _land(land: Land) -> str:
    """A line for each row, with its stretches of land."""
    lines = []
    for y, cells in groupby(sorted(land.dry, key=lambda c: (-c[1], c[0])), lambda c: c[1]):
        stretches = []
        for _, stretch in groupby(enumerate(cells), lambda pair: pair[1][0] - pair[0]):
            xs = [x for _, (x, _) in stretch]
            stretches.append(f"{xs[0]} to {xs[-1]}" if len(xs) > 1 else str(xs[0]))
        lines.append(f"y={y}: x={', '.join(stretches)}")
    return "\n".join(lines)
