"""However a run is edited, cut short, resumed and extended, it gives what a fresh one gives.

FOGBENCH_HISTORIES=500 tries more histories than the few that are tried by default.
"""

import multiprocessing
import os
import shutil
import signal
import sqlite3
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import fogbench

AGENT = """
import importlib, pathlib
from part import CHOICE as IMPORTED
LATE = importlib.import_module("la" + "te").CHOICE
DATA = (pathlib.Path(__file__).parent / f"data{1 + 1}").read_text()
class Agent:
    def __init__(self, rng): self.rng = rng
    def act(self, percept): return self.rng.choice([IMPORTED, LATE, DATA, "%s", "forward"])
"""
TEMPLATES = {
    "agent.py": AGENT,
    "part.py": "CHOICE = '%s'",
    "late.py": "CHOICE = '%s'",
    "data2": "%s",
}
ACTIONS = st.sampled_from(["left", "right", "shoot", "jump"])
AGENTS = st.lists(st.sampled_from(["file", "folder", "class", "simple"]), min_size=1, unique=True)
PLACES = st.tuples(st.sampled_from(["file", "folder"]), st.sampled_from(sorted(TEMPLATES)))
COUNTS = st.integers(1, 12)


class Histories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.out = self.root / "run.fog"
        self.weights = weights = ["left"]

        class FromPython:
            def __init__(self, rng):
                self.rng = rng

            def act(self, percept):
                return self.rng.choice([*weights, "forward"])

        self.sources = {
            "file": self.root / "file" / "agent.py",
            "folder": self.root / "folder",
            "class": FromPython,
            "simple": "simple",
        }
        self.isolate = None if os.environ.get("FOGBENCH_HISTORIES") else False
        for folder in ("file", "folder"):
            (self.root / folder).mkdir()
            for name in TEMPLATES:
                self.edit((folder, name), "left")

    def teardown(self):
        try:
            if sys.exception() is None:
                self.resume(list(self.sources), 12)
        finally:
            shutil.rmtree(self.root)

    def evaluate(self, agents, n, **more):
        # Every run has the folder, since a run file keeps to one setting of isolation.
        sources = [self.sources[name] for name in dict.fromkeys([*agents, "folder"])]
        more = {"options": {"max_steps": 8}, "seed": 1, "isolate": self.isolate, "jobs": 1} | more
        with warnings.catch_warnings(action="ignore"):
            return fogbench.evaluate("wumpus", sources, n=n, **more)

    @rule(place=PLACES, action=ACTIONS)
    def edit(self, place, action):
        self.root.joinpath(*place).write_text(TEMPLATES[place[1]] % action)

    @rule(action=ACTIONS)
    def train(self, action):
        self.weights[0] = action

    @rule(agents=AGENTS, n=COUNTS, when=st.integers(0, 4), place=PLACES, action=ACTIONS)
    def edit_during_a_run_and_undo_it(self, agents, n, when, place, action):
        file = self.root.joinpath(*place)
        before = file.read_text()

        def meddle(done, total):
            if done >= when:
                self.edit(place, action)

        self.evaluate(agents, n, out=self.out, progress=meddle)
        file.write_text(before)

    @rule(agents=AGENTS, n=COUNTS, when=st.integers(0, 8))
    def interrupt(self, agents, n, when):
        def stop(done, total):
            if done >= when:
                raise KeyboardInterrupt

        with suppress(KeyboardInterrupt):
            self.evaluate(agents, n, out=self.out, progress=stop)

    @rule(agents=AGENTS, n=COUNTS, statements=st.integers(0, 120))
    def kill(self, agents, n, statements):
        """Kills a run just before one of its statements to the run file."""

        def doomed():
            left = iter(range(statements))
            connect = sqlite3.connect

            def traced(*arguments, **keywords):
                connection = connect(*arguments, **keywords)
                connection.set_trace_callback(
                    lambda statement: (
                        next(left, None) is None and os.kill(os.getpid(), signal.SIGKILL)
                    )
                )
                return connection

            sqlite3.connect = traced
            self.evaluate(agents, n, out=self.out)

        process = multiprocessing.get_context("fork").Process(target=doomed)
        process.start()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)

    @rule(agents=AGENTS, n=COUNTS)
    def resume(self, agents, n):
        fresh = self.evaluate(agents, n)
        assert self.evaluate(agents, n, out=self.out) == fresh
        again = self.evaluate(agents, n, out=self.out)
        assert (again, again.played) == (fresh, 0)


@pytest.mark.slow
@pytest.mark.timeout(0 if os.environ.get("FOGBENCH_HISTORIES") else 600)
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_every_history_ends_as_a_fresh_run_does():
    examples = int(os.environ.get("FOGBENCH_HISTORIES", "8"))
    limits = settings(
        max_examples=examples,
        stateful_step_count=15,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Histories, settings=limits)
