"""The rooms that an agent could enter next, and their dangers in words."""

from functools import lru_cache

from fogbench.worlds.wumpus.board import Room
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.posterior import posterior

RISK_TOLERANCE = 0.05
"""Between two risky rooms, a smaller difference may be worth a better chance of gold."""


def open_rooms(knowledge: Knowledge) -> list[Room]:
    """The rooms that can be entered next without crossing another new one, safest first."""
    rooms = knowledge.evidence.board.around(knowledge.evidence.visited)
    death = posterior(knowledge).death
    return sorted(rooms, key=lambda room: (round(death[room], 9), room))


def written(room: Room) -> str:
    return f"[{room[0]},{room[1]}]"


@lru_cache(maxsize=1024)
def percent(chance: float) -> str:
    """Only a certainty is written as 0% or 100%."""
    if 0 < chance <= 0.005:
        return "<1%"
    # Equal chances must not be rounded apart by their last bits.
    chance = round(chance, 9)
    return ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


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
