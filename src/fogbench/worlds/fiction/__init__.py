"""Interactive fiction: play any Z-machine story, one typed command at a time."""

import math
import sys
from functools import partial
from importlib.util import find_spec

from fogbench.core.actions import ActionCodec
from fogbench.core.agent import BuiltinAgent
from fogbench.core.errors import InputError, missing_extra
from fogbench.core.spec import Metric, WorldSpec
from fogbench.worlds.fiction.observation import Check, Observation
from fogbench.worlds.fiction.options import FictionOptions
from fogbench.worlds.fiction.rules import FictionWorld, Rules, read_command

__all__ = ["SPEC", "Check", "Observation", "Rules"]


def _require() -> None:
    if find_spec("jericho") is None:
        if sys.platform == "win32":
            raise InputError(
                "The world fiction needs Jericho, which does not run on Windows itself. Install "
                "Fogbench in WSL, Windows' Subsystem for Linux. The other worlds work here."
            )
        raise missing_extra("fiction", "The world fiction")


def _need_actions(options: FictionOptions) -> None:
    if options.valid_actions == "none":
        raise InputError("This agent chooses among the valid actions. Drop valid_actions=none.")


def _aids(options: FictionOptions, planner: bool) -> tuple[str, ...]:
    offered = {
        "valid actions": options.valid_actions != "none",
        "the Guardian": options.checks > 0,
        "snapshots": planner,
        "the object tree": True,
    }
    return tuple(aid for aid, is_offered in offered.items() if is_offered)


SPEC = WorldSpec(
    name="fiction",
    about="Interactive fiction: play any Z-machine story, one typed command at a time.",
    package=__name__,
    options=FictionOptions,
    rules={1: partial(FictionWorld, version=1), 2: FictionWorld},
    actions=ActionCodec(read_command, str),
    metrics={
        "score": Metric("The story's score at the end.", higher_is_better=True),
        "peak_score": Metric("The highest score reached on the way.", higher_is_better=True),
        "share": Metric(
            "The score over the story's highest. If it tells none, 1 for a win.",
            higher_is_better=True,
            # A penalty can take a score below zero, and a bonus above the highest.
            bounds=lambda options: (-math.inf, math.inf),
            usual=lambda options: (0, 1),
        ),
        "return": Metric("The score gained since the start.", higher_is_better=True),
        "steps": Metric(
            "Commands, not counting checks.", bounds=lambda options: (1, options.max_steps)
        ),
        "won": Metric("Won the story.", higher_is_better=True, rate=True),
        "died": Metric("Died in the story.", higher_is_better=False, rate=True),
        "deaths": Metric(
            "Deaths in all, under deaths=continue.",
            higher_is_better=False,
            bounds=lambda options: (0, options.max_steps),
        ),
        "checks": Metric(
            "Commands tried with the Guardian.",
            bounds=lambda options: (0, options.checks * options.max_steps),
        ),
        "emulator_steps": Metric(
            "Steps, checks and the commands of a planner's search.",
            bounds=lambda options: (1, math.inf),
            adds_counter=True,
        ),
    },
    agents={
        "random": BuiltinAgent(
            f"{__name__}.agents.random:RandomAgent",
            "Picks any valid action.",
            check=_need_actions,
            version=1,
        ),
        "heuristic": BuiltinAgent(
            f"{__name__}.agents.heuristic:HeuristicAgent",
            "The memories and ranking of llm, with no model.",
            check=_need_actions,
            version=1,
        ),
        "llm": BuiltinAgent(
            f"{__name__}.agents.llm:make_agent",
            "A language model, with memories and a Guardian that can each be switched off.",
            version=2,
            uses_model=True,
            unaided_option="plain",
        ),
        "explorer": BuiltinAgent(
            f"{__name__}.agents.explorer.agent:ExplorerAgent",
            "Searches over snapshots, guided by the story's code, and plays the best it found.",
            planner=True,
            version=3,
        ),
    },
    demo_options={"max_steps": 10},
    line_up=("random", "heuristic"),
    episodes=10,
    headline=("score", "share"),
    aids=_aids,
    extras=("fiction",),
    programs={"gcc": "build-essential"},  # Jericho is compiled as it is installed.
    require=_require,
)
