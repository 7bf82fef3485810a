"""One cycle of a BDI agent as JSON, for the viewer and for the course's trace."""

from collections.abc import Sequence
from typing import NamedTuple

from fogbench.core.options import Json
from fogbench.worlds.stones.intentions import Beliefs, Goal, Intention, Intentions
from fogbench.worlds.stones.rules import View
from fogbench.worlds.stones.terms import (
    MalformedTerm,
    cell_term,
    goals_term,
    intentions_term,
    parse_goals,
    parse_intentions,
)


class Deliberation(NamedTuple):
    """What the procedures gave in one cycle. A Prolog agent's answers are its terms, as text."""

    view: View
    before: Intentions | str
    goals: Sequence[Goal] | str
    incorporated: Intentions | str
    planned: Intentions | str
    updated: Intentions | str


def explain_cycle(beliefs: Beliefs, cycle: Deliberation) -> Json:
    """The beliefs and intentions are those with which the cycle ends."""
    trace = {"Initial Goals": intentions_term(cycle.before)} if cycle.view.cycle == 0 else {}
    trace |= {
        "Goals": goals_term(cycle.goals),
        "Intentions": intentions_term(cycle.incorporated),
        "New Intentions": intentions_term(cycle.planned),
        "Updated Intentions": intentions_term(cycle.updated),
    }
    try:
        goals = parse_goals(trace["Goals"])
        drop, pick = parse_intentions(trace["Updated Intentions"])
    except MalformedTerm:
        # An agent may play with terms of its own making, which only the trace can show.
        return {"beliefs": explain_beliefs(beliefs), "trace": trace}
    return {
        "beliefs": explain_beliefs(beliefs),
        "goals": goals,
        "intentions": {"drop": list(map(_explained, drop)), "pick": list(map(_explained, pick))},
        "trace": trace,
    }


def explain_beliefs(beliefs: Beliefs) -> Json:
    return {
        "at": beliefs.at,
        "holding": beliefs.holding,
        "stones": list(beliefs.stones),
        "dropped": beliefs.dropped,
    }


def _explained(intention: Intention) -> Json:
    return {"goal": intention.goal, "plan": [cell_term(*action) for action in intention.plan]}
