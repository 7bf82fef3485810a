"""A cave as a picture: as it is, and as the agent may believe it to be."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from fogbench.core.capabilities.drawing import BetterMove
from fogbench.core.capabilities.judge import Mistake
from fogbench.core.scene import Bounds, Box, Icon, Ink, Label, Path, Piece, Scene, Shape, Tiles
from fogbench.core.world import Role
from fogbench.worlds.wumpus import icons
from fogbench.worlds.wumpus.board import Board, Room
from fogbench.worlds.wumpus.knowledge import Evidence
from fogbench.worlds.wumpus.posterior import Posterior
from fogbench.worlds.wumpus.risks import percent
from fogbench.worlds.wumpus.rules import Action, Percept, State, WumpusWorld
from fogbench.worlds.wumpus.textbook.evidence import TextbookEvidence


def _in_corner(icon: Icon, x: float, y: float) -> Icon:
    return Icon("", (Piece(icon, 0.33 * x, 0.33 * y, scale=0.22),))


_BREEZE = _in_corner(icons.BREEZE, -1, 1)
_STENCH = _in_corner(icons.STENCH, 1, 1)
_GLITTER = _in_corner(icons.GLITTER, -1, -1)


def draw(world: WumpusWorld, state: State, visited: Collection[Room] | None = None) -> Scene:
    cave, board = state.cave, state.cave.board
    smelly = board.neighbours[cave.wumpus] if state.wumpus_alive or world.rules.textbook else ()
    wumpus = icons.WUMPUS if state.wumpus_alive else icons.DEAD_WUMPUS
    shapes = (
        *_rooms(board, frozenset(board.rooms if visited is None else visited)),
        tiles(_BREEZE, board, (near for pit in cave.pits for near in board.neighbours[pit])),
        tiles(_STENCH, board, smelly),
        *(piece(icons.PIT, board, pit, 0.72) for pit in sorted(cave.pits)),
        piece(wumpus, board, cave.wumpus, 0.58),
        piece(icons.GOLD, board, state.room if state.has_gold else cave.gold, 0.6),
        _agent(state),
    )
    return Scene(_bounds(board), shapes)


def draw_beliefs(
    state: State,
    evidence: Evidence | TextbookEvidence,
    chances: Posterior,
    smelly: Collection[Room],
) -> Scene:
    board = state.cave.board
    unvisited = [r for r in board.rooms if r in evidence.board and r not in evidence.visited]
    wumpus = icons.WUMPUS if evidence.wumpus_alive else icons.DEAD_WUMPUS
    rooms_by_odds = defaultdict(list)
    for room in unvisited:
        pit, beast, gold = (percent(chance[room]) for chance in chances[:3])
        odds = _odds((icons.PIT, pit), (wumpus, beast), (icons.GOLD, gold))
        rooms_by_odds[odds].append(room)
    shapes = (
        *_rooms(board, evidence.visited),
        *(tiles(odds, board, rooms) for odds, rooms in rooms_by_odds.items()),
        tiles(icons.SAFE, board, (room for room in unvisited if not chances.death[room])),
        tiles(_BREEZE, board, evidence.breezy),
        tiles(_STENCH, board, smelly),
        tiles(_GLITTER, board, [evidence.gold] if evidence.gold and not evidence.has_gold else []),
        _agent(state),
    )
    return Scene(_bounds(board), shapes)


def draw_notes(board: Board, notes: Mapping[Room, Percept], state: State) -> Scene:
    """What a player has sensed in each room, on as much of the board as they know of."""
    marks = (
        tiles(icon, board, (room for room, percept in notes.items() if getattr(percept, sense)))
        for sense, icon in (("breeze", _BREEZE), ("stench", _STENCH), ("glitter", _GLITTER))
    )
    player = Piece(icons.AGENT[state.facing], *centre(board, state.room), 0.55, moves="agent")
    return Scene(_bounds(board), (*_rooms(board, frozenset(notes)), *marks, player))


def better_move(world: WumpusWorld, state: State, role: Role, mistake: Mistake) -> BetterMove:
    board, (east, north) = state.cave.board, state.facing
    x, y = centre(board, state.room)
    end = (x, y) if mistake.better in (Action.GRAB, Action.CLIMB) else (x + east, y - north)
    goal = centre(board, mistake.target) if mistake.target in board.rooms else None
    turn = {Action.LEFT: -1, Action.RIGHT: 1}.get(mistake.better, 0)
    return BetterMove((x, y), end, goal, size=0.5, turn=turn)


def centre(board: Board, room: Room) -> tuple[int, int]:
    return room[0] - 1, board.height - room[1]


def tiles(icon: Icon, board: Board, rooms: Iterable[Room]) -> Tiles:
    return Tiles.at(icon, board.width, (centre(board, room) for room in rooms))


def piece(icon: Icon, board: Board, room: Room, scale: float) -> Piece:
    return Piece(icon, *centre(board, room), scale)


def arrow_flight(state: State) -> Path:
    board = state.cave.board
    x, y = centre(board, [state.room, *board.line(state.room, state.facing)][-1])
    wall = (x + 0.47 * state.facing[0], y - 0.47 * state.facing[1])
    return Path((centre(board, state.room), wall), line=Ink.RED, weight=0.04, opacity=0.8)


def _agent(state: State) -> Piece:
    x, y = centre(state.cave.board, state.room)
    if state.outcome in ("fell", "eaten"):
        return Piece(icons.DEATH, x - 0.36, y - 0.36, 0.32, moves="agent")
    # It stands aside from whatever else is in the room.
    aside = state.room in (state.cave.gold, state.cave.wumpus) and state.outcome == "gold"
    aside = aside or state.has_gold
    return Piece(
        icons.AGENT[state.facing], x, y - 0.28 * aside, 0.4 if aside else 0.55, moves="agent"
    )


def _bounds(board: Board) -> Bounds:
    return Bounds(-0.75, -0.55, board.width + 0.3, board.height + 0.3)


@lru_cache(maxsize=256)
def _rooms(board: Board, visited: frozenset[Room]) -> tuple[Shape, ...]:
    return (
        tiles(icons.ROOM, board, visited),
        tiles(icons.UNVISITED, board, (room for room in board.rooms if room not in visited)),
        *(Label(x, board.height - 0.38, str(x + 1), 0.15, Ink.MUTED) for x in range(board.width)),
        *(Label(-0.62, y, str(board.height - y), 0.15, Ink.MUTED) for y in range(board.height)),
    )


@lru_cache(maxsize=4096)
def _odds(*rows: tuple[Icon, str]) -> Icon:
    """A room's three chances, each as a number over a bar."""
    figures: list[Box | Label | Piece] = []
    inks = (Ink.TEXT, Ink.PURPLE, Ink.GOLD)
    for y, ink, (icon, chance) in zip((-0.28, 0, 0.28), inks, rows, strict=True):
        bar = 0.55 * int(chance.strip("<>%")) / 100
        figures += [
            Piece(icon, -0.29, y, 0.23, opacity=1 if bar else 0.3),
            Box(0.4 - bar / 2, y + 0.1, bar, 0.035, ink if bar else None),
            Label(0.4, y - 0.025, chance, 0.175, Ink.TEXT if bar else Ink.MUTED, "end"),
        ]
    return Icon("", tuple(figures))
