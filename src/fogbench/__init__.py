"""Worlds, agents and trustworthy evaluation for agents that act on what they cannot fully see."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fogbench.adapters.ids import register_environments as _register_environments
from fogbench.core.errors import FogbenchError, InputError, WorkError
from fogbench.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from fogbench.course.tournament import tournament
    from fogbench.report.tour import demo
    from fogbench.runs.catalogue import list_worlds, new_agent
    from fogbench.runs.evaluation import evaluate
    from fogbench.runs.playthrough import play
    from fogbench.runs.run import open_run

__all__ = [
    "FogbenchError",
    "InputError",
    "WorkError",
    "__version__",
    "demo",
    "evaluate",
    "list_worlds",
    "new_agent",
    "open_run",
    "play",
    "tournament",
]

# Imported on first use, so that `import fogbench` stays quick.
_HOMES = {
    "demo": "fogbench.report.tour",
    "evaluate": "fogbench.runs.evaluation",
    "list_worlds": "fogbench.runs.catalogue",
    "new_agent": "fogbench.runs.catalogue",
    "open_run": "fogbench.runs.run",
    "play": "fogbench.runs.playthrough",
    "tournament": "fogbench.course.tournament",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fogbench' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


_register_environments()
