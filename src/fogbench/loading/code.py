"""Loading an entrant's code, once per process, and making its agents."""

import inspect
from collections.abc import Collection
from functools import cached_property
from importlib import import_module
from types import FunctionType
from typing import Any, cast

from fogbench.core.agent import Agent, AgentClass, Briefing
from fogbench.core.capabilities.submission import SUBMISSION, SubmissionLoader
from fogbench.core.entrant import SUPPLIED, Entrant
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.registry import builtin_agents
from fogbench.core.seeds import Rng, derive_seed
from fogbench.core.spec import WorldSpec
from fogbench.llm.client import LanguageModel
from fogbench.loading.generators import seed_globals
from fogbench.loading.identity.watch import Watch
from fogbench.loading.module_scope import ModuleScope, Scope
from fogbench.loading.resolve import check_agent_options
from fogbench.loading.scripts import run_script


class AgentCode:
    """An entrant's code in this process."""

    def __init__(self, spec: WorldSpec, entrant: Entrant) -> None:
        self._spec = spec
        self._entrant = entrant
        self._class: AgentClass | None = None
        self._asks_for: list[str] = []
        self._takes_llm = False
        self._arguments: dict[str, Any] = {}
        self.scope: Scope | None = None
        self.watch: Watch | None = None
        if entrant.has_free_access:
            self.scope = ModuleScope(entrant, spec.package) if entrant.file else Scope()
            self.watch = Watch(entrant, self._definitions)
        self.failure: AgentFailure | None = None
        """Set when loading has failed, so that it is not tried for every episode."""
        if entrant.load_error is not None:
            self.failure = AgentFailure(FaultKind.LOAD, entrant.load_error)

    @property
    def loaded(self) -> bool:
        return self._class is not None

    @cached_property
    def course_loader(self) -> SubmissionLoader | None:
        """The world's loader, if it takes the entrant's file. Asking runs none of that file."""
        file, loader = self._entrant.file, self._spec.find(SUBMISSION)
        is_taken = file and loader and self._entrant.class_name is None and loader.claims(file)
        return loader if is_taken else None

    def load(self, seed: int) -> None:
        """Runs the agent's module, with the global generators seeded by `seed`."""
        if self._entrant.builtin is None and not self._entrant.isolated:
            # It must be there to be seeded. A sandbox has it if the agent may import it.
            import_module("numpy")
        if self._entrant.builtin is None and self._entrant.file is not None:
            seed_globals(seed)
        agent_class = self._find_class()
        if self._entrant.options:
            check_agent_options(self._entrant.name, agent_class, self._entrant.options)
        parameters = _parameter_names(agent_class)
        self._asks_for = [name for name in SUPPLIED if name in parameters]
        self._takes_llm = "llm" in parameters and "llm" not in self._entrant.options
        self._arguments = dict(self._entrant.options)
        if self._entrant.builtin is not None:
            if "spec" in parameters:
                self._arguments["spec"] = self._spec
            if file_option := builtin_agents(self._spec)[self._entrant.builtin].file_option:
                self._arguments[file_option] = str(self._entrant.file)
        self._class = agent_class

    def make_agent(self, briefing: Briefing) -> Agent[Any, Any]:
        assert self._class is not None
        if self._entrant.builtin is None:
            seed_globals(derive_seed(briefing.seed, "globals"))
        supplied = {
            name: Rng(briefing.seed) if name == "rng" else getattr(briefing, name)
            for name in self._asks_for
        }
        if self._takes_llm and briefing.llm is not None:
            supplied["llm"] = LanguageModel(briefing.llm)
        agent = self._class(**{**self._arguments, **supplied})
        if not callable(getattr(agent, "act", None)):
            message = f"{type(agent).__name__} has no method act(self, observation)."
            raise AgentFailure(FaultKind.LOAD, message)
        return agent

    def _definitions(self) -> list[object]:
        assert self.scope is not None
        self.scope.deactivate()
        return [self._class, *self.scope.modules.values()]

    def _find_class(self) -> AgentClass:
        entrant = self._entrant
        if entrant.agent_class is not None:
            return entrant.agent_class
        if entrant.builtin is not None:
            return builtin_agents(self._spec)[entrant.builtin].load()
        assert entrant.file is not None
        if self.course_loader is not None:
            return self.course_loader.load(entrant.file)
        found = getattr(run_script(entrant.file), entrant.class_name or "Agent", None)
        if not callable(found):
            message = f"{entrant.name} has no class {entrant.class_name or 'Agent'}."
            raise AgentFailure(FaultKind.LOAD, message)
        return cast(AgentClass, found)


def _parameter_names(agent_class: Any) -> Collection[str]:
    """A plain class is read directly: `inspect` would take a tenth of a short isolated episode."""
    if type(agent_class) is type and agent_class.__new__ is object.__new__:  # type: ignore[comparison-overlap]
        constructor = agent_class.__init__  # type: ignore[misc]
        if constructor is object.__init__:
            return ()
        is_plain = type(constructor) is FunctionType and not vars(constructor)
        if is_plain and not hasattr(agent_class, "__signature__"):
            code = constructor.__code__
            names: Collection[str] = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
            return names
    return inspect.signature(agent_class).parameters


def agent_code(spec: WorldSpec, entrant: Entrant) -> AgentCode:
    """The entrant's code. A user's is loaded once in each process, each time that it is named."""
    if entrant.file is None and entrant.agent_class is None:
        return AgentCode(spec, entrant)
    key = (spec.name, entrant.file, entrant.isolated, repr(entrant.options))
    code: AgentCode | None = entrant.loaded.get(key)
    if code is None or code.failure:
        code = entrant.loaded[key] = AgentCode(spec, entrant)
    return code
