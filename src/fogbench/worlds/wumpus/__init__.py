"""Wumpus World: find the gold in a cave of pits, by breezes and a stench."""

from fogbench.core.actions import enum_codec
from fogbench.core.agent import BuiltinAgent
from fogbench.core.spec import Metric, WorldSpec
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.policy import check_solved, optima
from fogbench.worlds.wumpus.rules import Action, Percept, Rules, WumpusWorld

__all__ = ["SPEC", "Action", "Percept", "Rules"]

SPEC = WorldSpec(
    name="wumpus",
    about="Wumpus World: find the gold in a cave of pits, by breezes and a stench.",
    package=__name__,
    options=WumpusOptions,
    rules={1: WumpusWorld},
    actions=enum_codec(Action),
    metrics={
        "return": Metric("The sum of the payoffs.", higher_is_better=True),
        "steps": Metric("Actions taken."),
        "gold": Metric("Grabbed the gold.", higher_is_better=True, rate=True),
        "died": Metric("Fell, was eaten or had a fault.", higher_is_better=False, rate=True),
    },
    agents={
        "simple": BuiltinAgent(
            f"{__name__}.agents.simple:SimpleAgent",
            "The statement's agent: grabs, shoots at a stench, and otherwise wanders.",
            version=1,
        ),
        "logical": BuiltinAgent(
            f"{__name__}.agents.logical:LogicalAgent",
            "Five ranked rules over the exact probabilities of pits and the wumpus.",
            version=1,
        ),
        "optimal": BuiltinAgent(
            f"{__name__}.agents.optimal:OptimalAgent",
            "The Bayes-optimal policy for the standard cave.",
            check=check_solved,
            version=1,
        ),
    },
    line_up=("simple", "logical", "optimal"),
    optima=optima,
    episodes=10_000,
)
