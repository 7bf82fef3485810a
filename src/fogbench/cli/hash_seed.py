"""Python salts the hash of strings anew in each process, which changes the order of sets."""

import os
import sys
from collections.abc import Iterable


def pin_hash_seed(agents: Iterable[str | None], *, always: bool = False) -> None:
    """Starts the command again with the salt fixed, if a user's code is among the agents.

    Otherwise an agent that picks from a set of strings would play differently on each run, and
    in each worker. Windows cannot replace a process, and a debugger would lose hold of it.
    """
    paths = [agent.partition(",")[0] for agent in agents if agent]
    has_code = any("." in path or os.path.isdir(path) for path in paths)  # noqa: PTH112
    if not (has_code or always) or "PYTHONHASHSEED" in os.environ:
        return
    os.environ["PYTHONHASHSEED"] = "0"
    if os.name == "posix" and sys.gettrace() is None and not {"bdb", "pydevd"} & set(sys.modules):
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
