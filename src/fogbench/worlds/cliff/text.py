"""The map and the agent's window as text: x is the agent, C a cliff and o the floor."""

from collections.abc import Sequence


def grid_picture(cliffs: Sequence[int], side: int, agent: int) -> str:
    """A square of `side` cells, given row by row, with the agent at the place `agent`."""
    marks = ["C" if cliff else "o" for cliff in cliffs]
    marks[agent] = "x"
    return "\n".join("  ".join(marks[row : row + side]) for row in range(0, len(marks), side))
