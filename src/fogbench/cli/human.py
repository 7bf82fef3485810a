"""A person at the keyboard, under the same fog as any agent."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import typer
from rich.console import Console

from fogbench.core.agent import Briefing
from fogbench.core.capabilities.keyboard import DOWN, KEYBOARD, LEFT, RIGHT, UP, Controls
from fogbench.core.episode import Frame
from fogbench.core.faults import AgentFailure, FaultKind, InvalidAction
from fogbench.core.player import Player
from fogbench.core.spec import WorldSpec
from fogbench.core.text import printable
from fogbench.core.world import AnyWorld, Role
from fogbench.report.narration import step_in_words

HUMAN = "human"
_RESIGN = "q"
_LONGEST_LINE = 1_000
# Terminals have two ways to send an arrow key, and Windows has two more.
_ARROWS = {
    lead + last: key
    for leads, lasts in ((("\x1b[", "\x1bO"), "ADBC"), (("\xe0", "\x00"), "HKPM"))
    for lead in leads
    for last, key in zip(lasts, (UP, LEFT, DOWN, RIGHT), strict=True)
}
_SHIFTED_ARROWS = {
    f"\x1b[1;2{last}": key.upper()
    for last, key in zip("ADBC", (UP, LEFT, DOWN, RIGHT), strict=True)
}


class Humans:
    """The episode's watcher when people play. It holds back the truth until the end."""

    world: AnyWorld
    frame: Frame

    def __init__(self, spec: WorldSpec, screen: Console) -> None:
        self.spec = spec
        self.screen = screen
        self.resigned: set[Role] = set()

    def join(self) -> Player:
        return _Human(self)

    def __call__(self, world: AnyWorld, frame: Frame) -> None:
        self.world, self.frame = world, frame
        if frame.outcome is not None:
            heading = "You resigned." if self.resigned else step_in_words(world, frame)
            self.screen.print(printable(f"\n{heading}"), style="bold")
            self.screen.print(printable(world.picture(frame.state)) + "\n", soft_wrap=True)


class _Human(Player):
    """A slip of the hand is asked again, and is never a fault."""

    name = HUMAN
    _controls: Controls

    def __init__(self, table: Humans) -> None:
        self._table = table
        self._spec = table.spec
        self._screen = table.screen

    def begin(self, briefing: Briefing) -> None:
        keyboard = self._spec.find(KEYBOARD)
        self._world, self._role = self._table.world, briefing.role
        self._controls = (keyboard.controls if keyboard else Controls)(self._world, self._role)

    def act(self, observation: Any) -> Any:
        state = self._table.frame.state
        keys = self._controls.keys(state)
        self._show(state, keys)
        while True:
            typed = _read_key() if keys and sys.stdin.isatty() else _read_line(self._screen)
            if typed == _RESIGN:
                self._table.resigned.add(self._role)
                raise AgentFailure(FaultKind.EXIT, "The player resigned.")
            try:
                action = self._understand(typed, keys)
                self._world.check_action(state, self._role, action)
            except InvalidAction as refusal:
                self._screen.print(printable(refusal.message), style="yellow", soft_wrap=True)
            else:
                return action

    def _show(self, state: Any, keys: Mapping[str, Any]) -> None:
        world, frame, role = self._world, self._table.frame, self._role
        heading = "Start"
        if frame.actions:
            # The other side's move is hidden.
            move = world.describe_action(frame.actions[role])
            heading = f"Step {world.steps(state)}: {move} ({frame.rewards[role]:+g})"
        heading += f". You are {role}." if len(self._spec.roles) > 1 else ""
        self._screen.print(printable(f"\n{heading}"), style="bold", soft_wrap=True)
        self._screen.print(printable(self._controls.screen(state)), soft_wrap=True)
        hint = self._keys_in_words(keys) if keys else f"Type an action, or {_RESIGN} to resign."
        self._screen.print(hint, style="dim")

    def _keys_in_words(self, keys: Mapping[str, Any]) -> str:
        named = [f"[{key}] {self._world.describe_action(action)}" for key, action in keys.items()]
        return "  ".join([*named, f"[{_RESIGN}] resign"])

    def _understand(self, typed: str, keys: Mapping[str, Any]) -> Any:
        """A key, an action as the screen words it, or anything that an agent could answer."""
        if typed in keys:
            return keys[typed]
        for action in keys.values():
            if self._world.describe_action(action) == typed.lower():
                return action
        if keys and len(typed) <= 1:
            raise InvalidAction(f"{typed!r} does nothing here. {self._keys_in_words(keys)}")
        return self._spec.actions.read(typed)


def _read_key() -> str:
    with suppress(EOFError):
        if key := typer.getchar():
            return _ARROWS.get(key) or _SHIFTED_ARROWS.get(key) or key.strip()
    raise AgentFailure(FaultKind.EXIT, "The input ended.")


def _read_line(screen: Console) -> str:
    if sys.stdin.isatty():
        screen.print("> ", end="")
    while line := sys.stdin.buffer.readline(_LONGEST_LINE):
        # PowerShell begins what it pipes with a byte-order mark.
        if typed := line.decode(sys.stdin.encoding, "replace").strip().lstrip("\ufeff"):
            return typed
    raise AgentFailure(FaultKind.EXIT, "The input ended.")
