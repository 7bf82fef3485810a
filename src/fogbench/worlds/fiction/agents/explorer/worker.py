"""The search in a child process, since a story can crash the emulator."""

import json
import mmap
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

from fogbench.core.errors import WorkError
from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.search import Search
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter

_REPORT_SECONDS = 1.0
_LONGEST_START_SECONDS, _LONGEST_HANG_SECONDS = 120.0, 30.0
_LONGEST_COMMAND = 256


class Task(NamedTuple):
    story: bytes
    start: Snapshot
    text: str
    max_steps: int
    seed: int
    budget_steps: float
    budget_seconds: float
    enough: float
    crashing: frozenset[str] = frozenset()
    """Commands that have crashed an earlier search, and are not run."""


class Plan(NamedTuple):
    commands: list[str]
    score: int
    emulator_steps: int = 0
    seconds: float = 0.0
    crashed_on: str | None = None


def search_in_child(task: Task) -> Plan:
    """The best plan that the child reported before it ended, however it ended."""
    with tempfile.TemporaryFile(buffering=0) as last_command:
        last_command.truncate(_LONGEST_COMMAND)
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__, str(last_command.fileno())],
            input=pickle.dumps(task),
            capture_output=True,
            check=False,
            pass_fds=[last_command.fileno()],
        )
        command = last_command.read().decode().rstrip("\0")
    if child.returncode > 0:
        raise WorkError(f"The explorer's search failed: {child.stderr.decode(errors='replace')}")
    # The emulator may print too, and a kill may cut the last report short.
    reports = [line for line in child.stdout.splitlines() if line[:2] + line[-1:] == b'{"}']
    plan = Plan(**json.loads(reports[-1])) if reports else Plan([], 0)
    return plan._replace(crashed_on=command if child.returncode < 0 else None)


class _Finished(Exception):
    pass


def _search(task: Task, last_command: mmap.mmap) -> None:
    """`last_command` is shared with the parent, so it outlasts a crash."""
    game = Interpreter(task.story)
    reported = 0.0

    def avoid_crashes(command: str) -> None:
        if command in task.crashing:
            raise Refused("The story crashes on that command.")
        last_command[:] = command.encode()[:_LONGEST_COMMAND].ljust(_LONGEST_COMMAND, b"\0")

    def keep_to_the_budget(command: str) -> None:
        nonlocal reported
        steps, seconds, best = game.frotz.commands_run, time.process_time(), search.stepper.best
        highest = game.scoring.highest
        is_done = steps >= task.budget_steps or seconds >= task.budget_seconds
        is_done |= best.situation.score >= task.enough
        is_done |= best.situation.score == highest if highest else search.stepper.has_won
        if is_done or seconds > reported + _REPORT_SECONDS:
            signal.setitimer(signal.ITIMER_PROF, _LONGEST_HANG_SECONDS)
            # Writing also ends it, once nobody is left to read.
            plan = Plan(best.commands(), best.situation.score, steps, seconds)
            print(f"\n{json.dumps(plan._asdict())}", flush=True)
            reported = seconds
        if is_done:
            raise _Finished
        avoid_crashes(command)

    # The signal's default action ends this process if a command hangs in C code.
    signal.setitimer(signal.ITIMER_PROF, _LONGEST_START_SECONDS)
    game.frotz.before_command = avoid_crashes
    search = Search(game, task.start, task.text, task.max_steps, Rng(task.seed))
    game.frotz.before_command = keep_to_the_budget
    with suppress(_Finished):
        search.run()


if __name__ == "__main__":
    _search(Task(*pickle.load(sys.stdin.buffer)), mmap.mmap(int(sys.argv[1]), _LONGEST_COMMAND))
