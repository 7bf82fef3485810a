import io
import re
import sys
import time

import pytest

from fogbench.cli import progress
from fogbench.cli.progress import StatusLine, progress_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_TICK_SECONDS", 0.002)


def wait_for_text(stream):
    deadline = time.monotonic() + 30
    while not stream.getvalue() and time.monotonic() < deadline:
        time.sleep(0.002)


@pytest.mark.parametrize(
    ("total", "line"), [(4, r"Playing: 25% after \d+ s\n"), (0, r"Playing: \d+ s\n")]
)
def test_a_log_gets_a_line_while_no_work_is_finished(monkeypatch, total, line):
    monkeypatch.setattr(sys, "stderr", log := io.StringIO())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.2)
    with progress_bar("Playing") as report:
        report(1, total)
        wait_for_text(log)
    assert re.fullmatch(line, log.getvalue())


def test_a_short_wait_shows_nothing(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 60)
    with StatusLine("Playing"):
        time.sleep(0.02)
    assert screen.getvalue() == ""


def test_a_terminals_line_is_erased_for_other_text_and_is_not_the_agents_output(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    with StatusLine("Playing") as status:
        monkeypatch.setattr(sys, "stderr", agents := Terminal())
        wait_for_text(screen)
        with status.paused():
            time.sleep(0.02)
            assert re.fullmatch(r"(Playing: \d+ s\r)+ {12,}\r", screen.getvalue())
    assert screen.getvalue().endswith(" \r")
    assert agents.getvalue() == ""


def test_a_debuggers_prompt_is_left_alone(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    debugger = {"__name__": "bdb", "time": time, "status": StatusLine("Playing")}
    exec("with status: time.sleep(0.05)", debugger)
    assert screen.getvalue() == ""
