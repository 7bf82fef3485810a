"""The fork server: a Python that has imported what agents need, and forks for each sandbox.

It is started afresh, never forked from the referee. It learns nothing of a run but the world's
name, and runs no agent's code, so there is nothing in its memory for a fork to find.
"""

import gc
import os
import pickle
import pkgutil
import socket
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from fogbench.isolation.linux import bubblewrap
from fogbench.isolation.linux.confinement import Allowance, Confinement
from fogbench.isolation.linux.supervisor import Supervisor
from fogbench.isolation.settings import BUBBLEWRAP

_ORDER_BYTES = 200_000


def main() -> None:
    """Takes orders on standard input until the referee hangs up or dies."""
    orders = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    confinement: Confinement = pickle.loads(orders.recv(_ORDER_BYTES))
    _warm_up(confinement)
    fork = bubblewrap.fork_in_new_namespace if confinement.tier == BUBBLEWRAP else os.fork
    while True:
        order, ends, _, _ = socket.recv_fds(orders, _ORDER_BYTES, 1)
        if not order:
            break
        if fork() == 0:
            orders.close()
            _supervise(confinement, pickle.loads(order), *ends)
        for end in ends:
            os.close(end)
        _reap(os.WNOHANG)
    _reap(0)
    os._exit(0)


def _warm_up(confinement: Confinement) -> None:
    with suppress(OSError):
        # If the machine runs out of memory, an agent should go before the referee.
        Path("/proc/self/oom_score_adj").write_text("1000")
    for name in ("fcntl", "resource"):
        import_module(name)
    if confinement.runtime.package is not None:
        from fogbench.core.capabilities.submission import SUBMISSION
        from fogbench.isolation.python.warm_up import play_warm_up_episodes

        spec = pkgutil.resolve_name(f"{confinement.runtime.package}:SPEC")
        spec.find(SUBMISSION)
        play_warm_up_episodes(spec)
    sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")  # type: ignore[union-attr]
    # A collection in a fork would touch every object, and so copy every page.
    gc.freeze()


def _supervise(confinement: Confinement, allowance: Allowance, control: int) -> None:
    try:
        Supervisor(confinement, allowance, control).run()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass
