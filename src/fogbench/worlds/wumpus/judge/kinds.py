"""The kinds of mistake in Wumpus World, and the words that both judges use."""

from collections.abc import Sequence

from fogbench.worlds.wumpus.actions import Action
from fogbench.worlds.wumpus.board import Room, ahead
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.posterior import posterior
from fogbench.worlds.wumpus.risks import dangers, percent, written
from fogbench.worlds.wumpus.routes import routes

NEEDLESS_RISK, HOPELESS_GAMBLE, WORSE_GAMBLE = "needless risk", "hopeless gamble", "worse gamble"
GOLD_LEFT, GAVE_UP = "gold left behind", "gave up"
MISSED_SHOT, WASTED_SHOT = "missed shot", "wasted shot"
DETOUR, WORSE_ORDER = "detour", "worse order"

KINDS = {
    NEEDLESS_RISK: "Risked death while there was a safe way on.",
    GOLD_LEFT: "Found the gold, and did not grab it at once.",
    GAVE_UP: "Stopped while going on was still worth it.",
    HOPELESS_GAMBLE: "Risked death when it was better to stop.",
    WORSE_GAMBLE: "Had to take a risk, but another room was the better one.",
    MISSED_SHOT: "Went on when it was better to shoot first.",
    WASTED_SHOT: "Fired an arrow that was not worth its cost.",
    DETOUR: "Took more steps than it needed.",
    WORSE_ORDER: "Went safely to one place when another was better to try first.",
}


def with_dangers(knowledge: Knowledge, room: Room) -> str:
    """Such as "[2,3], with a 100% pit"."""
    if not posterior(knowledge).death[room]:
        return f"{written(room)}, which was safe"
    return f"{written(room)}, with {dangers(knowledge, room)}"


def entered(knowledge: Knowledge) -> str:
    """The start of a sentence about stepping forward."""
    return f"Entered {with_dangers(knowledge, ahead(knowledge.room, knowledge.facing))}"


def shot(knowledge: Knowledge) -> str:
    """The start of a sentence about shooting."""
    evidence, room, facing = knowledge
    if not evidence.wumpus_alive:
        return f"Shot from {written(room)}, though the wumpus was dead"
    chance = sum(posterior(knowledge).wumpus[far] for far in evidence.board.line(room, facing))
    if not chance:
        return f"Shot from {written(room)}, with no chance of a hit"
    return f"Shot from {written(room)}, where the chance of a hit was {percent(chance)}"


def steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"


def detour(taken: int, needed: int) -> str:
    if not needed:
        return f"Took {steps(taken)} and ended as it began."
    return f"Took {steps(taken)} for a way that needs {needed}."


def way_into(knowledge: Knowledge, room: Room) -> Sequence[Action]:
    """The fewest actions that enter an open room."""
    found = routes(knowledge.room, knowledge.facing, knowledge.evidence.visited)
    return (*next(route for route in found if route.room_ahead == room).actions, Action.FORWARD)
