"""An episode beside the exact chances that its percepts allow, whichever agent played it."""

from collections.abc import Iterator, Sequence

from fogbench.core.capabilities.commentary import Moment, Remark, Table, View
from fogbench.core.episode import Frame
from fogbench.core.scene import Piece, Scene, Shape
from fogbench.core.world import SOLO
from fogbench.worlds.wumpus import icons
from fogbench.worlds.wumpus.board import Board, Room
from fogbench.worlds.wumpus.drawing import arrow_flight, centre, draw, draw_beliefs
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.posterior import posterior
from fogbench.worlds.wumpus.risks import RISK_TOLERANCE, dangers, open_rooms, percent, written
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
    if risk := _on_entering(before, room):
        return risk
    if before.room == before.evidence.gold and not before.evidence.has_gold:
        return Remark("Walked away from the gold.", mistake=True)
    return None


def _on_entering(before: Knowledge, room: Room) -> Remark | None:
    """What to say of stepping into a room. Nothing, if it was known to be safe."""
    evidence, chances = before.evidence, posterior(before)
    risk = chances.death[room]
    if not risk:
        return None
    entered = f"Entered a room with {dangers(before, room)}"
    if evidence.gold is not None:
        return Remark(f"{entered} after finding the gold at {written(evidence.gold)}.", True)
    safest = open_rooms(before)[0]
    least = chances.death[safest]
    if not least:
        return Remark(f"{entered} while a safe one was open: {written(safest)}.", True)
    if evidence.has_arrow and round(risk - chances.pit[room], 9) > 0:
        return Remark(f"{entered} when a shot would have cleared it of the wumpus.", True)
    if risk - least > RISK_TOLERANCE:
        return Remark(f"{entered} while {written(safest)} risked only {percent(least)}.", True)
    if round(risk, 9) == 1:
        return Remark(f"{entered}: certain death.", True)
    return Remark(f"{entered}. No open room was much safer.")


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
