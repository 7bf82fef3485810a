"""Stepping Stones: build a bridge to a sea monster, from stones that appear by chance."""

from fogbench.core.agent import BuiltinAgent
from fogbench.core.spec import Metric, WorldSpec
from fogbench.worlds.stones.actions import ACTIONS, Action
from fogbench.worlds.stones.agents.bdi import BdiAgent
from fogbench.worlds.stones.agents.planner import check_land
from fogbench.worlds.stones.intentions import Beliefs, Intention, Intentions, Observation
from fogbench.worlds.stones.land import Cell, Land
from fogbench.worlds.stones.options import StonesOptions
from fogbench.worlds.stones.rules import Rules, StonesWorld, View

__all__ = [
    "SPEC",
    "Action",
    "BdiAgent",
    "Beliefs",
    "Cell",
    "Intention",
    "Intentions",
    "Land",
    "Observation",
    "Rules",
    "View",
]

SPEC = WorldSpec(
    name="stones",
    about="Stepping Stones: build a bridge to a sea monster, from stones that appear by chance.",
    package=__name__,
    options=StonesOptions,
    rules={1: StonesWorld},
    actions=ACTIONS,
    metrics={
        "return": Metric(
            "Minus the cycles taken.",
            higher_is_better=True,
            bounds=lambda options: (-options.max_cycles, -1),
        ),
        "steps": Metric(
            "Cycles taken. A fault counts as all of them.",
            higher_is_better=False,
            bounds=lambda options: (1, options.max_cycles),
        ),
        "killed": Metric("Dropped a stone on the monster.", higher_is_better=True, rate=True),
        "dropped": Metric("Stones dropped.", bounds=lambda options: (0, options.max_cycles // 2)),
    },
    agents={
        "bdi": BuiltinAgent(
            f"{__name__}.agents.bdi:BdiAgent",
            "The statement's agent. Its option commitment is statement, bold or cautious.",
            version=1,
        ),
        "planner": BuiltinAgent(
            f"{__name__}.agents.planner:PlannerAgent",
            "Remembers stones, chooses its bridge as it goes, and waits where it pays.",
            check=check_land,
            version=1,
        ),
    },
    line_up=("bdi", "planner"),
    episodes=1_000,
    demo_episodes=30,
    headline=("return", "killed"),
    entry_files=("agent.py", "agent.pl"),
    programs={"swipl": "swi-prolog-nox"},
)
