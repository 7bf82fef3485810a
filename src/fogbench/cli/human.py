"""A person at the keyboard, who sees only what an agent would."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import typer
from rich.console import Console

from fogbench.cli.progress import StatusLine
from fogbench.core.capabilities.keyboard import DOWN, KEYBOARD, LEFT, RIGHT, UP, Controls
from fogbench.core.faults import AgentFailure, FaultKind, InvalidAction
from fogbench.core.spec import WorldSpec
from fogbench.core.stepper import Stepper
from fogbench.core.text import printable
from fogbench.core.world import AnyWorld, Role
from fogbench.report.narration import step_in_words
from fogbench.runs.playthrough import Person, Playthrough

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


class Human(Person):
    """Takes one or more roles. A mistyped move is asked for again, and is never a fault."""

    name = HUMAN

    def __init__(self, spec: WorldSpec, screen: Console, status: StatusLine) -> None:
        self._spec = spec
        self._screen = screen
        self._status = status
        self._controls: dict[Role, Controls] = {}
        self.resigned: set[Role] = set()

    def choose(self, stepper: Stepper, role: Role) -> Any:
        with self._status.paused():
            return self._ask(stepper, role)

    def show_ending(self, playthrough: Playthrough) -> None:
        """Shows the true state, which is hidden during play."""
        last = playthrough.frames[-1]
        with playthrough.settings.open_world(playthrough.seeds.number) as world:
            heading = "You resigned." if self.resigned else step_in_words(world, last)
            self._screen.print(printable(f"\n{heading}"), style="bold")
            self._screen.print(printable(world.picture(last.state)) + "\n", soft_wrap=True)

    def _ask(self, stepper: Stepper, role: Role) -> Any:
        world, state = stepper.world, stepper.state
        if role not in self._controls:
            keyboard = self._spec.find(KEYBOARD)
            self._controls[role] = (keyboard.controls if keyboard else Controls)(world, role)
        keys = self._controls[role].keys(state)
        self._show(stepper, role, keys)
        while True:
            typed = _read_key() if keys and sys.stdin.isatty() else _read_line(self._screen)
            if typed == _RESIGN:
                self.resigned.add(role)
                raise AgentFailure(FaultKind.EXIT, "The player resigned.")
            try:
                action = self._understand(world, typed, keys)
                world.check_action(state, role, action)
            except InvalidAction as refusal:
                self._screen.print(printable(refusal.message), style="yellow", soft_wrap=True)
            else:
                return action

    def _show(self, stepper: Stepper, role: Role, keys: Mapping[str, Any]) -> None:
        world, frame = stepper.world, stepper.frame()
        heading = "Start"
        if frame.actions:
            # The other side's move is hidden.
            move = world.describe_action(frame.actions[role])
            heading = f"Step {world.steps(frame.state)}: {move} ({frame.rewards[role]:+g})"
        heading += f". You are {role}." if len(self._spec.roles) > 1 else ""
        self._screen.print(printable(f"\n{heading}"), style="bold", soft_wrap=True)
        self._screen.print(printable(self._controls[role].screen(frame.state)), soft_wrap=True)
        hint = _keys_in_words(world, keys) if keys else f"Type an action, or {_RESIGN} to resign."
        self._screen.print(hint, style="dim")

    def _understand(self, world: AnyWorld, typed: str, keys: Mapping[str, Any]) -> Any:
        """A key, an action as the screen words it, or anything that an agent could answer."""
        if typed in keys:
            return keys[typed]
        for action in keys.values():
            if world.describe_action(action) == typed.lower():
                return action
        if keys and len(typed) <= 1:
            raise InvalidAction(f"{typed!r} does nothing here. {_keys_in_words(world, keys)}")
        return self._spec.actions.read(typed)


def _keys_in_words(world: AnyWorld, keys: Mapping[str, Any]) -> str:
    named = [f"[{key}] {world.describe_action(action)}" for key, action in keys.items()]
    return "  ".join([*named, f"[{_RESIGN}] resign"])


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
