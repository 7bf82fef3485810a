"""Wumpus World: find the gold in a cave of pits, by breezes and a stench."""

from fogbench.core.agent import BuiltinAgent
from fogbench.core.spec import WorldSpec
from fogbench.worlds.wumpus.actions import ACTIONS
from fogbench.worlds.wumpus.metrics import METRICS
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
    actions=ACTIONS,
    metrics=METRICS,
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
    provided_modules=("Agent", "Action", "Orientation", "Percept"),
    episodes=10_000,
    demo_episodes=400,
)
