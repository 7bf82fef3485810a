"""CliffCircular: go once round a ring, seeing only nearby cells, and keep away from the cliffs."""

from fogbench.core.actions import enum_codec
from fogbench.core.agent import BuiltinAgent
from fogbench.core.spec import WorldSpec
from fogbench.worlds.cliff.metrics import METRICS
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import Action, CliffWorld, Observation

__all__ = ["SPEC", "Action", "CliffOptions", "Observation"]

SPEC = WorldSpec(
    name="cliff",
    about="CliffCircular: go once round a ring, and keep away from the cliffs.",
    package=__name__,
    options=CliffOptions,
    rules={1: CliffWorld},
    actions=enum_codec(Action),
    metrics=METRICS,
    headline=("return", "cost", "lap"),
    agents={
        "random": BuiltinAgent(
            f"{__name__}.agents.random:RandomAgent",
            "Takes any allowed action at random.",
            version=1,
        ),
        "fastest": BuiltinAgent(
            f"{__name__}.agents.lapping:FastestAgent",
            "Works out where it is from what it sees, and goes round in the fewest steps.",
            version=1,
        ),
        "safest": BuiltinAgent(
            f"{__name__}.agents.lapping:SafestAgent",
            "Goes round at the lowest cost that still lets it finish in time.",
            version=1,
        ),
    },
    line_up=("random", "fastest", "safest"),
    episodes=1_000,
    demo_episodes=30,
)
