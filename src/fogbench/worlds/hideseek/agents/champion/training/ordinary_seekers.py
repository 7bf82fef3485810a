"""A population of seekers such as people write, each drawn by chance from a few general ideas.

Every one keeps an interest in each cell, heads for the cell that is most interesting for its
distance, and loses interest in what it has seen.
"""

from typing import NamedTuple

import numpy as np

from fogbench.core.kernels import kernel
from fogbench.worlds.hideseek.agents.champion.board import Cells, Values
from fogbench.worlds.hideseek.agents.champion.book import Route
from fogbench.worlds.hideseek.agents.champion.training.atlas import (
    Atlas,
    chance,
    habit,
    towards,
    wander,
)
from fogbench.worlds.hideseek.agents.champion.training.simulator import Routes

UNSEEN, UNVISITED, STALEST, BELIEF, WAYPOINTS, WANDERING = range(6)
SHARES = np.cumsum(np.array([0.34, 0.10, 0.20, 0.24, 0.09, 0.03]))
"""Of seekers that head for: what they have not seen, or not stood on, or not seen for longest,
where the Ghost is likeliest, any cell at all, and nowhere."""
LONGEST_PAST = 100
"""The most steps that a seeker has searched for before a sighting."""


class Style(NamedTuple):
    kind: int
    breadth_first: bool
    """It takes the first cell of interest that a breadth-first search comes to."""
    liking: Values
    """For each cell: nooks, the Ghost's end of the maze, and how ties are broken."""
    reluctance: Values
    """For each distance."""
    distance: Cells
    """By the corridors, or as the crow flies."""
    directions: Cells
    speed: int
    """While searching. A chase is at full speed."""
    headlong: bool
    """Out of sight of the Ghost it goes as far as it can, even past its turning."""
    weighs_views: bool
    """It goes where most is to be seen, rather than to the cell itself."""
    steadfast: bool
    """It keeps its target until that has lost its interest."""
    spreading: float
    """The chance that it gives the Ghost of moving in a step."""
    memory: float
    """After this many steps, a cell is as stale as one that it has never seen."""
    sweeps_once: bool
    """When nothing is left that it has not seen, it has no plan."""


@kernel
def opening_routes(
    atlas: Atlas, starts: Cells, fixed: Cells, random: Cells, count: int, steps: int
) -> Routes:
    """Routes from `starts` while nothing is seen.

    A submission is not told whether the Ghost's start is `fixed` or `random`, so it bets on one.
    """
    routes = np.empty((count, steps + 1), dtype=np.int16)
    for route in routes:
        ghosts = fixed if chance(0.5) else random
        style = _draw_style(atlas, _draw_kind(), ghosts)
        route[0] = np.random.choice(starts)
        first_stop = np.random.choice(ghosts) if chance(0.2) else -1
        _search(atlas, style, _first_interest(atlas, style, ghosts), route, 0, first_stop, -1)
    return routes


@kernel
def chase_routes(
    atlas: Atlas, starts: Cells, ghosts: Cells, pacman: int, ghost: int, count: int, steps: int
) -> Routes:
    """Routes from a sighting, by seekers that have already searched their way to it."""
    routes = np.empty((count, steps + 1), dtype=np.int16)
    for route in routes:
        style = _draw_style(atlas, _draw_kind(), ghosts)
        interest = _first_interest(atlas, style, ghosts)
        past = np.full(LONGEST_PAST, np.random.choice(starts), dtype=np.int16)
        _search(atlas, style, interest, past, 0, -1, pacman)
        if style.kind == BELIEF:
            interest[:] = 1e-6
            interest[ghost] = 1
        elif chance(0.3):
            interest += interest.max() * 4 * (atlas.distance[ghost] <= np.random.randint(3, 9))
        route[0] = pacman
        route[1] = _pounce(atlas, style, pacman, ghost)
        # Some forget the Ghost at once, and some guess that it has moved on.
        target = -1 if chance(0.15) else ghost
        if chance(0.25):
            target = wander(atlas, ghost, pacman, np.random.randint(1, 3))
        if chance(0.15):
            _linger(atlas, style, route, target if target >= 0 else ghost)
        else:
            _search(atlas, style, interest, route, 1, target, -1)
    return routes


@kernel
def continued(atlas: Atlas, beginning: Route, ghosts: Cells, steps: int) -> Route:
    """A trained route, carried on by a seeker that follows its belief, as the champion does."""
    route = np.empty(steps + 1, dtype=np.int16)
    route[: len(beginning)] = beginning
    size = len(atlas.walks)
    style = Style(
        BELIEF,
        False,
        1 + np.random.random(size) / 5,
        1 / (1.0 + np.arange(size + 1)),
        atlas.distance,
        habit(),
        atlas.speed,
        False,
        True,
        False,
        0.05,
        np.inf,
        False,
    )
    interest = 1 / (atlas.exposure * (5.0 + atlas.distance[ghosts[0]] * (len(ghosts) == 1))) ** 2
    _search(atlas, style, interest, route, len(beginning) - 1, -1, -1)
    return route


@kernel
def _draw_kind() -> int:
    return int(np.searchsorted(SHARES, np.random.random() * SHARES[-1]))


@kernel
def _draw_style(atlas: Atlas, kind: int, ghosts: Cells) -> Style:
    size = len(atlas.walks)
    # With no noise a tie goes to the first cell, as it does in a plain loop over the rows.
    liking = 1 + np.random.random(size) * np.random.choice(np.array([0, 0, 0.01, 0.01, 0.5]))
    if chance(0.2):
        liking *= atlas.exposure ** -np.random.uniform(-1, 2)
    if chance(0.4):
        liking *= np.exp(-np.abs(atlas.row - atlas.row[ghosts].mean()) * np.random.uniform(1, 6))
    if kind == WAYPOINTS or (kind == STALEST and chance(0.3)):
        liking *= _posts(atlas)
    nearest_first = chance(0.75 if kind <= UNVISITED else 0.15)
    power = 8 if nearest_first else np.random.uniform(0, 1.5)
    return Style(
        kind,
        kind <= UNVISITED and nearest_first and chance(0.75),
        liking,
        (1.0 + np.arange(size + 1)) ** -power,
        atlas.manhattan if chance(0.25) else atlas.distance,
        habit(),
        1 if chance(0.15) else atlas.speed,
        chance(0.3),
        not nearest_first and chance(0.35),
        power < 0.3 or chance(0.5),
        np.random.uniform(0.2, 0.9) if kind == BELIEF else 0.0,
        np.random.uniform(8, 80) if chance(0.3) else np.inf,
        kind <= UNVISITED and chance(0.5),
    )


@kernel
def _posts(atlas: Atlas) -> Values:
    """The few cells that a patrol goes between: junctions, corners, or any at all."""
    size = len(atlas.walks)
    outlying = atlas.manhattan.sum(axis=1) / atlas.manhattan.sum() * size
    appeal = np.random.gumbel(0.0, 1.0, size)
    if chance(0.5):
        appeal += atlas.exposure * np.random.uniform(0, 1)
    if chance(0.5):
        appeal += outlying * np.random.uniform(0, 20)
    posts = np.full(size, 1e-9)
    posts[np.argsort(-appeal)[: np.random.randint(3, 16)]] = 1
    return posts


@kernel
def _first_interest(atlas: Atlas, style: Style, ghosts: Cells) -> Values:
    interest = np.ones(len(atlas.walks))
    if style.kind == BELIEF and chance(0.5):
        interest[:] = 1e-3
        interest[ghosts] = 1
    return interest


@kernel
def _pounce(atlas: Atlas, style: Style, pacman: int, ghost: int) -> int:
    """The move with the Ghost in sight: straight at it, or for some the best that there is."""
    if chance(0.7):
        return towards(atlas, pacman, ghost, style.directions, 1 if chance(0.05) else atlas.speed)
    options = np.random.permutation(atlas.dashes[pacman])
    worst = np.array([atlas.capture[option][atlas.walks[ghost]].max() for option in options])
    return int(options[worst.argmin()])


@kernel
def _linger(atlas: Atlas, style: Style, route: Route, place: int) -> None:
    """Never gives up on the place where it last saw the Ghost."""
    for step in range(1, len(route) - 1):
        cell = int(route[step])
        if cell == place:
            route[step + 1] = wander(atlas, cell, cell, atlas.speed)
        else:
            route[step + 1] = towards(atlas, cell, place, style.directions, atlas.speed)


@kernel
def _search(
    atlas: Atlas,
    style: Style,
    interest: Values,
    route: Route,
    given: int,
    errand: int,
    until: int,
) -> None:
    """Fills `route` after step `given`: to `errand`, then on a search that ends at `until`."""
    target, scratch = -1, np.empty_like(interest)
    for step in range(len(route) - 1):
        cell = int(route[step])
        _look(atlas, style, interest, cell, scratch)
        if cell == until:
            return
        if step < given:
            continue
        errand = -1 if cell == errand else errand
        if errand >= 0:
            route[step + 1] = towards(atlas, cell, errand, style.directions, atlas.speed)
        elif style.kind == WANDERING:
            route[step + 1] = wander(atlas, cell, int(route[max(step - 1, 0)]), style.speed)
        else:
            if not _keeps_target(style, interest, cell, target):
                target = _choose_target(atlas, style, interest, cell)
                if style.sweeps_once and interest[target] < 1:
                    route[step + 1 :] = cell
                    return
            route[step + 1] = towards(
                atlas, cell, target, style.directions, style.speed, style.headlong
            )


@kernel
def _look(atlas: Atlas, style: Style, interest: Values, cell: int, scratch: Values) -> None:
    if style.spreading:
        scratch[:] = interest
        for each in range(len(interest)):
            around = 0.0
            for direction in range(1, 5):
                around += scratch[atlas.walks[each, direction]]
            interest[each] += style.spreading * (around / 4 - scratch[each])
    # What has lost its interest regains it too slowly to matter until all else is done.
    interest += 1.0 if style.kind == STALEST else 1e-15
    if style.kind == STALEST:
        np.minimum(interest, style.memory, interest)
    if style.kind == UNVISITED:
        interest[cell] = 0
    else:
        for index in range(atlas.exposure[cell]):
            interest[atlas.views[cell, index]] = 0


@kernel
def _keeps_target(style: Style, interest: Values, cell: int, target: int) -> bool:
    if target < 0 or target == cell:
        return False
    if style.kind == WAYPOINTS:
        return True
    return style.steadfast and (style.weighs_views or bool(interest[target] > 0))


@kernel
def _first_found(atlas: Atlas, style: Style, interest: Values, cell: int) -> int:
    reached, queue = np.zeros(len(interest), dtype=np.bool_), [cell]
    for source in queue:
        if interest[source] >= 1:
            return source
        for direction in style.directions:
            near = atlas.walks[source, direction]
            if not reached[near]:
                reached[near] = True
                queue.append(near)
    return -1


@kernel
def _choose_target(atlas: Atlas, style: Style, interest: Values, cell: int) -> int:
    if style.breadth_first:
        found = _first_found(atlas, style, interest, cell)
        if found >= 0:
            return found
    target, best = cell, 0.0
    for each in range(len(interest)):
        if atlas.distance[cell, each] == len(interest) or each == cell:
            continue
        appeal = np.random.random() if style.kind == WAYPOINTS else interest[each]
        if style.weighs_views:
            for index in range(atlas.exposure[each]):
                appeal += interest[atlas.views[each, index]]
        appeal *= style.liking[each]
        if style.kind != WAYPOINTS:
            appeal *= style.reluctance[style.distance[cell, each]]
        if appeal > best:
            target, best = each, appeal
    return target
