"""A population of hiders such as people write, each drawn by chance from a few general ideas."""

import numpy as np

from fogbench.core.kernels import kernel
from fogbench.worlds.hideseek.agents.champion.board import Cells
from fogbench.worlds.hideseek.agents.champion.book import Route
from fogbench.worlds.hideseek.agents.champion.training.atlas import (
    Atlas,
    chance,
    habit,
    towards,
    wander,
)
from fogbench.worlds.hideseek.agents.champion.training.simulator import Routes


@kernel
def hiding_routes(atlas: Atlas, starts: Cells, pacmen: Cells, count: int, steps: int) -> Routes:
    """Routes from `starts` while nothing is seen, where Pacman was last on one of `pacmen`."""
    routes = np.empty((count, steps + 1), dtype=np.int16)
    for route in routes:
        route[:] = np.random.choice(starts)
        pacman = np.random.choice(pacmen)
        kind = np.random.random()
        if kind < 0.05:
            continue
        if kind < 0.35:
            _stray(atlas, route, pacman, np.random.randint(0, 8) if chance(0.5) else 0)
        elif kind < 0.45:
            _stray(atlas, route, pacman, steps)
        else:
            _hide(atlas, route, pacman, steps if chance(0.6) else np.random.randint(0, 10))
    return routes


@kernel
def _stray(atlas: Atlas, route: Route, pacman: int, fleeing: int) -> None:
    """Flees for some steps, and then moves by chance."""
    distance = (atlas.distance if chance(0.6) else atlas.manhattan)[pacman]
    directions, purposeful = habit(), chance(0.6)
    for step in range(len(route) - 1):
        cell = int(route[step])
        options = atlas.walks[cell][directions]
        if step < fleeing:
            route[step + 1] = options[distance[options].argmax()]
        elif purposeful:
            route[step + 1] = wander(atlas, cell, int(route[max(step - 1, 0)]), 1)
        else:
            route[step + 1] = np.random.choice(options)


@kernel
def _hide(atlas: Atlas, route: Route, pacman: int, rest: int) -> None:
    """Walks to a place that is far from Pacman, hard to see or near at hand, rests, and so on."""
    size = len(atlas.walks)
    far, hidden, near = (
        np.random.random(3) * np.array([0.4, 2.0, 0.5]) * (np.random.random(3) < 0.7)
    )
    appeal = far * atlas.distance[pacman] - hidden * atlas.exposure
    appeal[atlas.distance[pacman] == size] = -np.inf
    directions, target, rested = habit(), int(route[0]), rest
    for step in range(len(route) - 1):
        cell = int(route[step])
        rested += cell == target
        if rested > rest:
            whim = np.random.gumbel(0.0, 0.7, size)
            target, rested = int((appeal - near * atlas.distance[cell] + whim).argmax()), 0
        route[step + 1] = towards(atlas, cell, target, directions, 1)
