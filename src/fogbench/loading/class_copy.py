"""Sending an agent's class to another process as it is in this one."""

import sys
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from fogbench.core.agent import Agent, AgentClass


class PortableClass:
    """Stands for a class from Python.

    Pickle sends a class by its name, and a worker would import it from disk: with later edits, and
    without what was set in this process. So the user's own modules are sent whole.
    """

    def __init__(self, agent_class: AgentClass, world_package: str) -> None:
        self.__wrapped__ = agent_class
        self._world = world_package.partition(".")[0]

    def __call__(self, /, **arguments: Any) -> Agent[Any, Any]:
        return self.__wrapped__(**arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        return cloudpickle.loads, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        import cloudpickle

        from fogbench.loading.identity.fingerprint import Fingerprint

        fingerprint = Fingerprint([self.__wrapped__])
        # What cannot be pickled, such as an open session, is made again by importing its module.
        names = fingerprint.modules if None not in fingerprint.digests.values() else set()
        names -= cloudpickle.list_registry_pickle_by_value()
        with ExitStack() as registered:
            for name in names & sys.modules.keys():
                if name.partition(".")[0] != self._world:
                    cloudpickle.register_pickle_by_value(sys.modules[name])
                    registered.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
            pickled: bytes = cloudpickle.dumps(self.__wrapped__)
        return pickled
