"""Hide and seek in words."""

from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import action_words, all_actions
from fogbench.worlds.hideseek.maze import DIRECTIONS, FLOOR, UNSEEN, Cell, Grid, Move, ahead
from fogbench.worlds.hideseek.rules import ENEMY, GHOST, NAMES, PACMAN, Observation, Rules
from fogbench.worlds.hideseek.text import maze_picture

_LEGEND = "# is a wall and . is floor. The top line has the last digit of each column's number."


def describe_rules(rules: Rules, role: Role) -> str:
    height, width = rules.shape
    if rules.maze is None:
        maze = "You have no map: you learn of walls only by seeing them."
    else:
        maze = f"This is the maze. {_LEGEND}\n\n{_map(rules.maze.grid)}"
    speed = rules.speed[PACMAN]
    longer = (
        f' Pacman may go up to {speed} cells in a straight line, as in "up 2", and stops at a wall.'
    )
    aim = (
        "Catch the Ghost, as early as you can."
        if role == PACMAN
        else "Stay free to the end, or else for as long as you can."
    )
    return f"""\
You are {NAMES[role]} in a game of hide and seek, in which Pacman hunts the Ghost. The maze has \
{height} rows and {width} columns. A cell is (row,column), counted from (0,0) at the top left. \
{maze}

{_start(PACMAN, rules.starts.pacman)} {_start(GHOST, rules.starts.ghost)}
{_sight(PACMAN, rules.sight[PACMAN])} {_sight(GHOST, rules.sight[GHOST])}

In each step both sides move at once, neither knowing the other's move. The actions are up (row \
minus 1), down, left (column minus 1), right and stay. A move into a wall goes nowhere.\
{longer if speed > 1 else ""}

Pacman wins if, after both have moved, the difference in rows plus the difference in columns is \
less than {rules.capture_distance}. The Ghost wins if it is still free after step \
{rules.max_steps}. A win scores +1 and a loss -1. {aim}"""


def describe_observation(rules: Rules, role: Role, observation: Observation) -> str:
    grid, position, enemy, step = observation
    where = f"is at {_cell(enemy)}" if enemy else "is not in sight"
    corridors = "; ".join(_corridor(grid, position, move) for move in DIRECTIONS)
    name = NAMES[ENEMY[role]]
    lines = [
        f"Step {step} of {rules.max_steps}. You are at {_cell(position)}. "
        f"{name[0].upper()}{name[1:]} {where}.",
        f"Floor cells in sight: {corridors}.",
    ]
    if rules.maze is None and rules.sight[role] == 0:
        lines += [f"You see the whole maze. {_LEGEND}", _map(grid)]
    return "\n".join(lines)


def actions(rules: Rules, role: Role, observation: Observation) -> list[str]:
    return list(map(action_words, all_actions(rules.speed[role])))


def _corridor(grid: Grid, cell: Cell, move: Move) -> str:
    """How much floor is seen in one direction, and whether a wall is known to end it."""
    height, width = grid.shape
    count = 0
    while True:
        cell = ahead(cell, move)
        inside = 0 <= cell[0] < height and 0 <= cell[1] < width
        if not inside or grid[cell] != FLOOR:
            end = "out of sight" if inside and grid[cell] == UNSEEN else "a wall"
            return f"{move.name.lower()} {count}, then {end}"
        count += 1


def _map(grid: Grid) -> str:
    """With each row's number, and each column's last digit."""
    rows = maze_picture(grid, None, None).splitlines()
    margin = len(str(len(rows) - 1))
    columns = " ".join(str(column % 10) for column in range(grid.shape[1]))
    lines = [f"{number:>{margin}} {row}" for number, row in enumerate(rows)]
    return "\n".join([f"{'':{margin}} {columns}", *lines])


def _start(role: Role, cells: tuple[Cell, ...]) -> str:
    if len(cells) == 1:
        return f"The start of {NAMES[role]} is {_cell(cells[0])}."
    rows = [row for row, _ in cells]
    return f"The start of {NAMES[role]} is a random cell in rows {min(rows)} to {max(rows)}."


def _sight(role: Role, sight: int) -> str:
    seen = f"up to {sight} cells up, down, left and right, as far as the first wall"
    return f"The sight of {NAMES[role]} covers {seen if sight else 'the whole maze'}."


def _cell(cell: Cell) -> str:
    return f"({cell[0]},{cell[1]})"
