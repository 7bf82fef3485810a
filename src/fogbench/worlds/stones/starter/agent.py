"""A Stepping Stones agent to build on. Fogbench's BDI interpreter calls these five procedures.

fogbench play stones agent.py --trace      each cycle's goals and intentions
fogbench check stones agent.py             where each procedure departs from the statement
fogbench eval stones agent.py bdi          compare it with the statement's agent

A cell is a pair (x, y). `beliefs` has `land` (with `cells` and `monster`), `at`, `holding`,
`stones`, `dropped` and `applicable(action)`. An `Intention` is a `goal`, which is a cell, and a
`plan`, which is a tuple of actions. The built-in procedure stands in for any that you delete.
"""

from collections.abc import Sequence

from fogbench.worlds.stones import Action, Beliefs, Cell, Intention, Intentions, Observation


def initial_intentions(beliefs: Beliefs) -> Intentions:
    # To do: before the monster, list the fewest drops that make a path to it.
    return Intentions(drop=(Intention(beliefs.land.monster, plan=()),), pick=())


def trigger(percepts: Sequence[Cell]) -> list[Cell]:
    # To do: give a goal for each stone.
    return []


def incorporate_goals(
    goals: Sequence[Cell], beliefs: Beliefs, intentions: Intentions
) -> Intentions:
    # To do: put each new goal that has a valid path before the first pick with a longer one.
    return intentions


def get_action(beliefs: Beliefs, intentions: Intentions) -> tuple[Intentions, Action]:
    # To do: select an intention, plan for it if need be, and take the plan's first action.
    return intentions, Action("move", beliefs.at)


def update_intentions(observation: Observation, intentions: Intentions) -> Intentions:
    # To do: when `observation.kind` is "picked" or "dropped", remove the goal at its `cell`.
    return intentions
