import os
import signal
from contextlib import closing

import pytest

from fogbench import InputError
from fogbench.worlds.fiction import emulator as emulator_module
from fogbench.worlds.fiction.emulator import Emulator
from fogbench.worlds.fiction.stories import OWN_FILE
from fogbench.worlds.fiction.zmachine.frotz import Refused
from tests.support.fiction import play_commands


@pytest.fixture
def emulator(trouble, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(Emulator(trouble.read_bytes())) as running:
        yield running


@pytest.mark.slow
def test_each_failure_is_refused_and_play_goes_on(emulator, tmp_path, monkeypatch):
    monkeypatch.setattr(emulator_module, "COMMAND_SECONDS", 3)
    start = emulator.start(5)
    usual = emulator.play(start.snapshot, "take lever")
    failures = {
        "loop 1": "endless loop",
        "recurse": "error|crashed",
        "divide": "error|crashed",
        "trap": "waits for a key",
        "keep": "not available",
        "anew": "not available",
        "x" * 150: "too long",
        **dict.fromkeys(["save", "SCRIPT", "script on", "restart", "q", "quit", "undo"], "not av"),
    }
    for command, reason in failures.items():
        with pytest.raises(Refused, match=reason):
            emulator.play(start.snapshot, command)
        assert emulator.play(start.snapshot, "take lever") == usual
    for command in ("log", "flag", "\\help", "\0", "é" * 100, ""):
        assert emulator.play(start.snapshot, command).room == "Cell"
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_hang_in_the_c_code_ends_the_child(emulator, monkeypatch):
    start = emulator.start(5)
    monkeypatch.setattr(emulator_module, "COMMAND_SECONDS", 0.5)
    with pytest.raises(Refused, match="crashed or hung"):
        emulator.play(start.snapshot, "knot 1")
    monkeypatch.undo()
    assert emulator.play(start.snapshot, "take lever").inventory == ("lever",)


@pytest.mark.slow
def test_a_killed_child_costs_nothing(emulator):
    start = emulator.start(5)
    usual = emulator.play(start.snapshot, "roll")
    os.kill(emulator._child[0].pid, signal.SIGSEGV)
    assert emulator.play(start.snapshot, "roll") == usual
    child = emulator._child[0]
    emulator.close()
    assert child.returncode is not None
    assert emulator.play(start.snapshot, "roll") == usual


def test_menus_help_pages_losses_and_quitting(trouble):
    played, seen = play_commands(["menu", "manual", "lose", "depart", "look"], story=trouble)
    assert seen[1].text == "Menu closed."
    assert (played.episode.outcome, played.episode.steps) == ("ended", 4)
    assert played.episode.metrics["score"] == played.episode.metrics["return"] == -3


@pytest.mark.slow
def test_valid_actions_survive_the_story_and_notice_a_counter(emulator):
    actions = emulator.valid_actions(emulator.start(5), exhaustive=False)
    assert {"take lever", "pull lever", "lose", "depart"} <= set(actions)
    assert not {"recurse", "divide", "keep", "trap", "push lever"} & set(actions)


def test_a_story_with_its_code_wiped_does_not_start():
    story = OWN_FILE.read_bytes()
    code = int.from_bytes(story[4:6])
    broken = Emulator(story[:code].ljust(len(story), b"\0"))
    with closing(broken), pytest.raises(InputError, match="does not start"):
        broken.scoring()
