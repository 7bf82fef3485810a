"""Episodes of a stand-in agent, which the fork server plays before it forks.

Python fills caches and speeds up its code as that code is first run. In a fork, each such change
copies a page of memory, which is most of what a short episode costs. So they are made beforehand.
"""

import inspect
import io
import os
import pickle
import symtable
import sys
from contextlib import chdir, suppress
from dataclasses import replace
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fogbench.core.actions import enum_codec
from fogbench.core.agent import Briefing
from fogbench.core.entrant import Entrant
from fogbench.core.spec import WorldSpec
from fogbench.isolation.python.child import Host
from fogbench.isolation.python.packing import Packer
from fogbench.loading.scripts import COMPILED

_EPISODES = 12
_FILE = Path("/warm_up.py")
_SOURCE = """
import random
from random import Random

class Agent:
    def __init__(self, rng, rules):
        self.rng = rng

    def act(self, observation):
        return self.rng.choice(["go", "stay"])
"""


class _Observation(NamedTuple):
    seen: bool = False


def play_warm_up_episodes(spec: WorldSpec) -> None:
    # A course's form of agent needs these.
    symtable.symtable(_SOURCE, _FILE.name, "exec")
    inspect.signature(partial(Host, spec))
    spec = replace(spec, actions=enum_codec(IntEnum("Action", ["GO", "STAY"])))  # type: ignore[arg-type]
    packer, path = Packer(), sys.path.copy()
    requests = pickle.dumps(("start", Briefing(spec.roles[0], None, 0, 0)))
    requests += b"".join(pickle.dumps(("move", packer.pack(_Observation()))) for _ in range(5))
    COMPILED[str(_FILE)] = compile(_SOURCE, _FILE, "exec")
    with chdir("/"), Path(os.devnull).open("wb") as answers:
        for _ in range(_EPISODES):
            entrant = Entrant(
                name="", source="", content_hash="", file=_FILE, class_name="Agent", isolated=True
            )
            incoming = io.BufferedReader(io.BytesIO(requests))
            with suppress(EOFError):
                Host(spec, entrant).serve(partial(pickle.load, incoming), answers.fileno())
            sys.path[:] = path
            del sys.modules[_FILE.stem]
    COMPILED.clear()
    sys.path_importer_cache.clear()
