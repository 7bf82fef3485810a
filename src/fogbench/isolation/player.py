"""The referee's side of an agent in a child process."""

import json
import pickle
import subprocess
import sys
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.entrants import Entrant
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.options import Json
from fogbench.core.player import Player, Usage
from fogbench.core.spec import WorldSpec
from fogbench.isolation.settings import Isolation


class IsolatedPlayer(Player):
    def __init__(self, spec: WorldSpec, entrant: Entrant, isolation: Isolation) -> None:
        self._spec = spec
        self._entrant = entrant

    def begin(self, briefing: Briefing) -> None:
        command = [sys.executable, "-m", "fogbench.isolation.child"]
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._ask("begin", (self._spec.name, self._entrant, briefing))

    def act(self, observation: Any) -> Any:
        return self._spec.actions.read(self._ask("act", observation))

    def explain(self) -> Json:
        return self._ask("explain", None)

    def end(self) -> Usage:
        if child := self.__dict__.pop("_child", None):
            with child:
                child.kill()
        return Usage()

    def _ask(self, request: str, argument: object) -> Json:
        assert self._child.stdin is not None
        assert self._child.stdout is not None
        self._child.stdin.write(pickle.dumps((request, argument)))
        self._child.stdin.flush()
        line = self._child.stdout.readline()
        if not line:
            raise AgentFailure(FaultKind.EXIT, "The agent's process ended.")
        kind, answer = json.loads(line)
        if kind is not None:
            raise AgentFailure(FaultKind(kind), answer)
        return answer
