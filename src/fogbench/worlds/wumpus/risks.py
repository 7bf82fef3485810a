"""Judging a move by what the agent could know, as a chess engine marks a blunder."""

from fogbench.core.capabilities.commentary import Remark
from fogbench.worlds.wumpus.board import Room
from fogbench.worlds.wumpus.drawing import percent
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.posterior import posterior

_TOLERANCE = 0.05
"""Between two risky rooms, a smaller difference may be worth a better chance of gold."""


def judge_entry(before: Knowledge, room: Room) -> Remark | None:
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
    if risk - least > _TOLERANCE:
        return Remark(f"{entered} while {written(safest)} risked only {percent(least)}.", True)
    if round(risk, 9) == 1:
        return Remark(f"{entered}: certain death.", True)
    return Remark(f"{entered}. No open room was much safer.")


def open_rooms(knowledge: Knowledge) -> list[Room]:
    """The rooms that can be entered next without crossing another new one, safest first."""
    visited, board = knowledge.evidence.visited, knowledge.evidence.board
    rooms = {near for room in visited for near in board.neighbours[room]} - visited
    death = posterior(knowledge).death
    return sorted(rooms, key=lambda room: (round(death[room], 9), room))


def written(room: Room) -> str:
    return f"[{room[0]},{room[1]}]"


def dangers(knowledge: Knowledge, room: Room) -> str:
    """Such as "a 31% pit and a 50% wumpus"."""
    chances = posterior(knowledge)
    wumpus = chances.wumpus[room] if knowledge.evidence.wumpus_alive else 0
    named = {"pit": chances.pit[room], "wumpus": wumpus}
    return " and ".join(
        f"{_with_article(percent(chance))} {name}" for name, chance in named.items() if chance
    )


def _with_article(number: str) -> str:
    return f"an {number}" if number.startswith(("8", "11%", "18%")) else f"a {number}"
