"""The question put to the model at each step, and the reading of its answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fogbench.core.text import shortened
from fogbench.llm.answers import (
    LONGEST_NOTES,
    answer_in_prose,
    casts_doubt,
    only_mention,
    stated_answer,
)
from fogbench.worlds.fiction.agents.guardian import as_examine
from fogbench.worlds.fiction.agents.history import Step
from fogbench.worlds.fiction.agents.ranking import Option
from fogbench.worlds.fiction.observation import Check, Observation
from fogbench.worlds.fiction.rules import Rules
from fogbench.worlds.fiction.words import describe_progress, describe_story, shows_room
from fogbench.worlds.fiction.zmachine.commands import COMPASS

DETAILS = (1.0, 0.5, 0.25, 0.1, 0.03)
"""The share of its full size that each part of a prompt gets, until the prompt fits."""
_EXPLAINS_FROM = 0.25
"""With less detail than this, the instructions are a line each."""
_NUMBERED = re.compile(r"(?:(?:option|number) *#?)?(\d{1,9})(?!\d|\.\d)(?:\W(.*))?", re.DOTALL)
_DIRECTIONS = {spelling: way for way, short in COMPASS.items() for spelling in (way, short)}


class Answer(NamedTuple):
    command: str
    check: bool


@dataclass(frozen=True)
class Question:
    """What changes least comes first, so that a server can reuse its work on the last prompt."""

    rules: Rules
    seen: Observation
    opening: str
    """The story's first words."""
    history: Sequence[Step]
    memories: Mapping[str, Sequence[str]]
    notes: str | None
    """None for an agent that keeps no notes or goals."""
    checks: Sequence[Check]
    warning: str | None
    options: Sequence[Option]
    may_check: bool

    def answers(self) -> list[str]:
        numbers = [str(number) for number in range(1, len(self.options) + 1)]
        return numbers + [f"check {number}" for number in numbers if self.may_check]

    def prompt(self, detail: float) -> str:
        def brief(text: str, full: int) -> str:
            return shortened(" ".join(text.split()), int(full * detail) + 20)

        def some(lines: Sequence[str], full: int) -> Sequence[str]:
            return lines[: max(int(full * detail), 1)]

        seen, history = self.seen, self.history
        latest = history[-1].after.text if history else self.opening
        left_out = (history[0].before if history else seen).steps
        sections = {
            "The game so far": [
                f"({left_out} steps left out)" if left_out else brief(self.opening, 3000),
                *(f"> {brief(s.action, 1000)}\n{brief(s.after.text, 3000)}" for s in history),
            ],
            **{
                title: [brief(line, 300) for line in some(lines, 40)]
                for title, lines in self.memories.items()
            },
            "Your notes": [brief(self.notes, LONGEST_NOTES)] if self.notes else [],
            "Checked, not played": [
                f"> {check.command}{' (FATAL)' * check.fatal}: {brief(check.text, 600)}"
                for check in self.checks
            ],
            "Now": [
                f"You are in: {brief(seen.room, 100)}"
                if shows_room(latest, seen)
                else brief(seen.description, 3000),
                f"Carrying: {brief(', '.join(seen.inventory) or 'nothing', 1000)}",
                describe_progress(self.rules, seen),
                *filter(None, [self.warning]),
            ],
            "Options": [
                f"{number}. {option.action}" + (f" [{option.note}]" if option.note else "")
                for number, option in enumerate(self.options, start=1)
            ],
        }
        body = ["\n".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
        if detail < _EXPLAINS_FROM:
            task = 'End your reply with "Action: " and the number of an option, or a command.'
            return "\n\n".join(["You are playing a text adventure, for points.", *body, task])
        return "\n\n".join([describe_story(self.rules), *body, self._task()])

    def read(self, reply: str) -> Answer | None:
        """None for a reply that gives neither an option nor a command."""
        stated = stated_answer(reply)
        if stated is None:
            # As in "**2.** take lamp, for 5 points".
            starts = re.match(r"[\s*#(]*(\d{1,9})[*.):]+\s(?!.*\n\W*\d)", reply, re.DOTALL)
            stated = self._in_prose(reply) or (starts[1] if starts else "")
        checks, said = re.findall(r"(?is)^(check\W+)?(.*)", stated.strip())[0]
        command = self._command(said)
        if command is None:
            return None
        is_listed = any(option.action == command for option in self.options)
        if checks and not self.may_check and not is_listed:
            return Answer(as_examine(stated), False)
        return Answer(as_examine(command), bool(checks) and self.may_check)

    def _task(self) -> str:
        lines = [
            "The options are only suggestions. Think as much as you need. Then end your reply "
            "with a line of this form:\nAction: <an option's number, or a command of your own>"
        ]
        if self.may_check:
            lines.append(
                'To see the result first at no cost, put "check" before the number or command. '
                "Whatever you choose is checked for death before it is played."
            )
        if self.notes is not None:
            lines.append(
                'Your thinking is not kept. Before that line, "Notes: ..." replaces your notes, '
                'and "Goals: ...; ..." replaces your goals, as when one is finished.'
            )
        return "\n".join(lines)

    def _in_prose(self, reply: str) -> str | None:
        numbers = [str(number) for number in range(1, len(self.options) + 1)]
        options = [f"option {number}" for number in numbers]
        names = [*options, *numbers, *(option.action for option in self.options)]
        names += [f"check {name}" for name in names]
        return answer_in_prose(reply, names) or only_mention(reply, options)

    def _command(self, said: str) -> str | None:
        """The option that a number stands for, or else the model's own words."""
        if numbered := _NUMBERED.fullmatch(said.lower()):
            place, rest = int(numbered[1]) - 1, numbered[2] or ""
            if not 0 <= place < len(self.options):
                return None
            action = self.options[place].action
            is_unclear = re.match(r"\W*(and\b|\d)", rest) or casts_doubt(rest.replace(action, ""))
            return None if is_unclear else action
        own = re.sub(r" ?\[.*", "", said)  # The model may have copied the option's note.
        # The memories must know "n" and "go north" for the same exit.
        own = _DIRECTIONS.get(own.lower().removeprefix("go "), own)
        listed = (option.action for option in self.options if option.action == own.lower())
        return next(listed, own if re.match(r"[^\W\d]", own) else None)
