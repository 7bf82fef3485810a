"""Interactive fiction: play any Z-machine story, one typed command at a time."""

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
        raise missing_extra("fiction", "The world fiction")


def _need_actions(options: FictionOptions) -> None:
    if options.valid_actions == "none":
        raise InputError("This agent chooses among the valid actions. Drop valid_actions=none.")


SPEC = WorldSpec(
    name="fiction",
    about="Interactive fiction: play any Z-machine story, one typed command at a time.",
    package=__name__,
    options=FictionOptions,
    rules={1: FictionWorld},
    actions=ActionCodec(read_command, str),
    metrics={
        "score": Metric("The story's score at the end.", higher_is_better=True),
        "return": Metric("The score gained since the start.", higher_is_better=True),
        "steps": Metric("Commands, not counting checks."),
        "won": Metric("Won the story.", higher_is_better=True, rate=True),
        "died": Metric("Died in the story.", higher_is_better=False, rate=True),
        "checks": Metric("Commands tried with the Guardian."),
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
            f"{__name__}.agents.llm:LlmAgent",
            "A language model, with memories and a Guardian that can each be switched off.",
            check=_need_actions,
            version=1,
        ),
        "explorer": BuiltinAgent(
            f"{__name__}.agents.explorer.agent:ExplorerAgent",
            "Searches over snapshots, in the manner of Go-Explore, and plays the best it found.",
            planner=True,
            version=1,
        ),
    },
    line_up=("random", "heuristic"),
    episodes=10,
    headline=("score",),
    extras=("fiction",),
    programs={"gcc": "build-essential"},  # Jericho is compiled as it is installed.
    require=_require,
)
