"""A problem as a student reads it: the situation, what was expected and what came back."""

from textwrap import indent

from fogbench.core.text import shortened
from fogbench.worlds.stones.marking.departures import Departure, expected
from fogbench.worlds.stones.marking.questions import Situation
from fogbench.worlds.stones.terms import cell_term, cells_term, goals_term, intentions_term
from fogbench.worlds.stones.text import LEGEND, land_picture


def describe(situation: Situation, departure: Departure, got: str) -> str:
    beliefs = situation.beliefs
    lines = [f"The smallest situation found, with {situation.case}:"]
    if situation.procedure not in ("trigger", "update_intentions"):
        picture = land_picture(
            beliefs.land, beliefs.at, beliefs.holding, beliefs.stones, beliefs.dropped
        )
        lines += [indent(picture, "  "), f"  ({LEGEND})"]
    lines += [
        f"Call:     {_call(situation)}",
        f"Expected: {expected(situation)}",
        f"Got:      {shortened(got, 1_000)}{departure.detail}",
    ]
    return "\n".join([f"{situation.procedure} {departure.fault}.", *lines])


def _call(situation: Situation) -> str:
    intentions = intentions_term(situation.intentions)
    observation = cell_term(*situation.observation) if situation.observation else ""
    arguments = {
        "initial_intentions": ["Intentions"],
        "trigger": [cells_term("stone", situation.cells), "Goals"],
        "incorporate_goals": [goals_term(situation.cells), intentions, "Intentions1"],
        "get_action": [intentions, "Intentions1", "Action"],
        "update_intentions": [observation, intentions, "Intentions1"],
    }
    return f"{situation.procedure}({', '.join(arguments[situation.procedure])})"
