"""Worlds, agents and trustworthy evaluation for agents that act on what they cannot fully see.

Everything that a researcher or a world's author needs is here. Start with `evaluate` and `play`,
or with `World` and `WorldSpec`.
"""

from fogbench import start_up as _start_up  # noqa: F401

# isort: split
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook as _after_import

from fogbench.adapters import parallel_env, sb3_env
from fogbench.adapters.ids import register_environments as _register_environments
from fogbench.core import scene
from fogbench.core.actions import ActionCodec, enum_codec
from fogbench.core.agent import BuiltinAgent
from fogbench.core.capabilities import commentary
from fogbench.core.capabilities.check import Findings, Mark, Problem
from fogbench.core.capabilities.exact import Branch
from fogbench.core.capabilities.judge import Judge, Mistake
from fogbench.core.capabilities.keyboard import Controls
from fogbench.core.episode import Episode, Frame
from fogbench.core.errors import FogbenchError, InputError, WorkError
from fogbench.core.faults import Fault, FaultKind, InvalidAction
from fogbench.core.options import SWITCH, Kind, Options, number, one_of, option, whole_number
from fogbench.core.seeds import Rng
from fogbench.core.spec import Metric, Optimum, WorldSpec
from fogbench.core.world import SOLO, Role, Transition, World
from fogbench.llm.client import LanguageModel, ModelError
from fogbench.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from fogbench.adapters.cost import CostInStep, VectorCostInStep
    from fogbench.core.capabilities.spaces import Spaces
    from fogbench.core.capabilities.vector import Batch, TwoSidedBatch
    from fogbench.course.tournament.results import Tournament
    from fogbench.course.tournament.round_robin import tournament
    from fogbench.report.demo import demo
    from fogbench.reviews.result import Review
    from fogbench.reviews.whole_run import review
    from fogbench.runs.catalogue import list_worlds, new_agent
    from fogbench.runs.evaluation import evaluate
    from fogbench.runs.playthrough import Playthrough, play
    from fogbench.runs.results.statistics import Estimate
    from fogbench.runs.results.summary import Evaluation
    from fogbench.runs.store.reader import Run, open_run
    from fogbench.testing import WorldConformance

__all__ = [
    "SOLO",
    "SWITCH",
    "ActionCodec",
    "Batch",
    "Branch",
    "BuiltinAgent",
    "Controls",
    "CostInStep",
    "Episode",
    "Estimate",
    "Evaluation",
    "Fault",
    "FaultKind",
    "Findings",
    "FogbenchError",
    "Frame",
    "InputError",
    "InvalidAction",
    "Judge",
    "Kind",
    "LanguageModel",
    "Mark",
    "Metric",
    "Mistake",
    "ModelError",
    "Optimum",
    "Options",
    "Playthrough",
    "Problem",
    "Review",
    "Rng",
    "Role",
    "Run",
    "Spaces",
    "Tournament",
    "Transition",
    "TwoSidedBatch",
    "VectorCostInStep",
    "WorkError",
    "World",
    "WorldConformance",
    "WorldSpec",
    "__version__",
    "commentary",
    "demo",
    "enum_codec",
    "evaluate",
    "list_worlds",
    "new_agent",
    "number",
    "one_of",
    "open_run",
    "option",
    "parallel_env",
    "play",
    "review",
    "sb3_env",
    "scene",
    "tournament",
    "whole_number",
]

# These are imported on first use, so that `import fogbench` stays quick.
_LAZY = {
    "CostInStep": "fogbench.adapters.cost",
    "VectorCostInStep": "fogbench.adapters.cost",
    "Spaces": "fogbench.core.capabilities.spaces",
    "Batch": "fogbench.core.capabilities.vector",
    "TwoSidedBatch": "fogbench.core.capabilities.vector",
    "Tournament": "fogbench.course.tournament.results",
    "tournament": "fogbench.course.tournament.round_robin",
    "demo": "fogbench.report.demo",
    "Review": "fogbench.reviews.result",
    "review": "fogbench.reviews.whole_run",
    "list_worlds": "fogbench.runs.catalogue",
    "new_agent": "fogbench.runs.catalogue",
    "evaluate": "fogbench.runs.evaluation",
    "Playthrough": "fogbench.runs.playthrough",
    "play": "fogbench.runs.playthrough",
    "Estimate": "fogbench.runs.results.statistics",
    "Evaluation": "fogbench.runs.results.summary",
    "Run": "fogbench.runs.store.reader",
    "open_run": "fogbench.runs.store.reader",
    "WorldConformance": "fogbench.testing",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'fogbench' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# Most commands need neither Gymnasium nor NumPy, which take longer to import than all of this.
_after_import(_register_environments, "gymnasium")
