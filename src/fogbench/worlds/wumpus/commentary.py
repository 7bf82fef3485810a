"""An episode beside the exact chances that its percepts allow, whichever agent played it."""

from collections.abc import Iterator, Sequence

from fogbench.core.capabilities.commentary import Moment, Remark, Table, View
from fogbench.core.episode import Frame
from fogbench.core.scene import Piece, Scene, Shape
from fogbench.core.world import SOLO
from fogbench.worlds.wumpus import icons
from fogbench.worlds.wumpus.board import Board, Room
from fogbench.worlds.wumpus.drawing import arrow_flight, centre, draw, draw_beliefs, percent
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.posterior import posterior
from fogbench.worlds.wumpus.risks import judge_entry, open_rooms, written
from fogbench.worlds.wumpus.rules import Action, Percept, WumpusWorld


def moments(world: WumpusWorld, frames: Sequence[Frame]) -> Iterator[Moment]:
    knowledge = Knowledge.at_start(world.rules, world.observe(frames[0].state))
    smelly: set[Room] = set()
    badges: list[Shape] = []
    for frame in frames:
        state, action = frame.state, frame.actions.get(SOLO)
        percept = world.observe(state)
        remark = None if action is None else _remark(knowledge, state.room, percept)
        if remark and remark.mistake and state.room not in knowledge.evidence.visited:
            badges.append(_badge(state.cave.board, state.room))
        # The dead learn nothing, so the last picture keeps the chances that the agent took.
        alive = state.outcome not in ("fell", "eaten")
        if action is not None and alive:
            knowledge = knowledge.after(action, percept)
        if percept.stench and alive:
            smelly.add(state.room)
        marks = (*badges, arrow_flight(state)) if action is Action.SHOOT else tuple(badges)
        truth = draw(world, state, knowledge.evidence.visited)
        beliefs = draw_beliefs(state, knowledge.evidence, posterior(knowledge), smelly)
        senses = tuple((name,) for name, felt in percept._asdict().items() if felt and alive)
        panels = (Table("Percepts", senses), _open_rooms(knowledge))
        views = {
            None: View(Scene(truth.bounds, truth.shapes + marks), panels),
            SOLO: View(Scene(beliefs.bounds, beliefs.shapes + marks), panels),
        }
        yield Moment(views, remark)


def _remark(before: Knowledge, room: Room, percept: Percept) -> Remark | None:
    if percept.scream:
        return Remark("A scream: the wumpus is dead.")
    if room == before.room:
        return None
    if risk := judge_entry(before, room):
        return risk
    if before.room == before.evidence.gold and not before.evidence.has_gold:
        return Remark("Walked away from the gold.", mistake=True)
    return None


def _badge(board: Board, room: Room) -> Piece:
    x, y = centre(board, room)
    return Piece(icons.MISTAKE, x + 0.39, y - 0.42, 0.24)


def _open_rooms(knowledge: Knowledge) -> Table:
    chances = posterior(knowledge)
    rows = tuple(
        (written(room), *(percent(chance[room]) for chance in chances))
        for room in open_rooms(knowledge)
    )
    return Table("Open rooms, safest first", rows, ("room", *chances._fields))
