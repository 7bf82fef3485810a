"""A cave as text."""

from collections.abc import Callable, Mapping

from fogbench.worlds.wumpus.board import EAST, NORTH, SOUTH, WEST, Board, Cave, Direction, Room

ARROWS = {EAST: ">", NORTH: "^", WEST: "<", SOUTH: "v"}


def cave_picture(
    cave: Cave, agent: Room, facing: Direction, wumpus_alive: bool, has_gold: bool
) -> str:
    """P is a pit, W the wumpus (w when dead), G the gold, and an arrow the agent."""

    def contents(room: Room) -> str:
        marks = [
            ARROWS[facing] * (room == agent),
            "P" * (room in cave.pits),
            ("W" if wumpus_alive else "w") * (room == cave.wumpus),
            "G" * (room == (agent if has_gold else cave.gold)),
        ]
        return "".join(marks)

    return rooms_picture(cave.board, contents)


def rooms_picture(board: Board, contents: Callable[[Room], str]) -> str:
    columns = range(1, board.width + 1)
    wall = "   +" + "----+" * len(columns)
    lines = [wall]
    for y in range(board.height, 0, -1):
        lines += [f"{y:2} |" + "".join(f"{contents((x, y)).center(4)}|" for x in columns), wall]
    lines.append("    " + " ".join(f"{x:^4}" for x in columns).rstrip())
    return "\n".join(lines)


def percept_words(senses: Mapping[str, bool]) -> str:
    return "Senses: " + (", ".join(name for name, felt in senses.items() if felt) or "nothing")
