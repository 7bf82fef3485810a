import textwrap
from contextlib import ExitStack, closing
from itertools import count

import pytest

from fogbench.core.agent import Briefing
from fogbench.core.registry import world_spec
from fogbench.isolation import player, session
from fogbench.isolation.settings import PLAIN, TIERS, Isolation
from fogbench.loading.resolve import resolve_entrant
from tests.support.sandboxes import SPAWNED, need_tier

AGENT = """
import ctypes, os, signal, socket, subprocess, sys, threading, time
{top}
class Agent:
    def act(self, percept):
{act}
        return "left"
{methods}
"""


@pytest.fixture(params=[*TIERS, SPAWNED])
def tier(request, monkeypatch):
    """Each tier, and the plain one again as systems without a fork run it."""
    if request.param == SPAWNED:
        monkeypatch.setattr(session, "CAN_FORK", False)
        return PLAIN
    return need_tier(request.param)


@pytest.fixture
def team(write):
    """Writes a Wumpus submission whose every move runs `act`, and returns its folder."""
    numbers = count()

    def write_team(act="", top="", methods=""):
        source = AGENT.format(
            top=textwrap.dedent(top),
            act=textwrap.indent(textwrap.dedent(act), " " * 8),
            methods=textwrap.indent(textwrap.dedent(methods), " " * 4),
        )
        return write(f"class/team{next(numbers)}/agent.py", source).parent

    return write_team


@pytest.fixture
def seat(tier):
    """An isolated player that has begun an episode."""
    spec = world_spec("wumpus")
    with ExitStack() as stack:

        def begin(path, move_seconds=20, memory_mb=1024):
            entrant = resolve_entrant(spec, path)
            seated = player.IsolatedPlayer(spec, entrant, Isolation(tier, memory_mb))
            stack.enter_context(closing(seated))
            seated.begin(Briefing("agent", None, 1, move_seconds))
            return seated

        yield begin
