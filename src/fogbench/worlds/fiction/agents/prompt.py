"""The question put to the model at each step, and the reading of its answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fogbench.core.text import shortened
from fogbench.worlds.fiction.agents.history import Step
from fogbench.worlds.fiction.agents.ranking import Option
from fogbench.worlds.fiction.observation import Check, Observation

DETAILS = (1.0, 0.6, 0.35, 0.2, 0.1)
"""The share of its full size that each part of a prompt gets, until the prompt fits."""


class Answer(NamedTuple):
    position: int
    """Counted from 0."""
    check: bool


@dataclass(frozen=True)
class Question:
    """Every part has a limit, so a long game gives no longer a prompt than a short one."""

    seen: Observation
    recent: Sequence[Step]
    memories: Mapping[str, Sequence[str]]
    checks: Sequence[Check]
    warning: str | None
    options: Sequence[Option]
    may_check: bool

    def answers(self) -> list[str]:
        numbers = [str(number) for number in range(1, len(self.options) + 1)]
        return numbers + [f"check {number}" for number in numbers if self.may_check]

    def prompt(self, detail: float) -> str:
        def share(full: int) -> int:
            return max(int(full * detail), 1)

        def brief(text: str, full: int) -> str:
            return shortened(" ".join(text.split()), share(full) + 20)

        seen = self.seen
        steps = list(self.recent)[-share(4) :]
        sections = {
            **{
                title: [brief(line, 160) for line in lines[: share(6)]]
                for title, lines in self.memories.items()
            },
            "Last steps": [
                f"> {step.action}: {brief(step.after.text, 600 if step is steps[-1] else 120)}"
                for step in steps
            ],
            "Checked, not played": [
                f"> {check.command}{' (FATAL)' * check.fatal}: {brief(check.text, 160)}"
                for check in self.checks[-share(3) :]
            ],
            "Now": [
                brief(seen.description if steps else seen.text, 900),
                f"Carrying: {brief(', '.join(seen.inventory) or 'nothing', 300)}",
                f"Score: {seen.score}",
                *filter(None, [self.warning]),
            ],
            "Options": [
                f"{number}. {option.action}" + (f" [{option.note}]" if option.note else "")
                for number, option in enumerate(self.options, start=1)
            ],
        }
        parts = ["You are playing a text adventure. Explore, solve its puzzles and gain points."]
        parts += ["\n".join([f"{title}:", *lines]) for title, lines in sections.items() if lines]
        parts.append("Which option is best? Answer with its number only.")
        if self.may_check:
            parts[-1] += ' To see its result first at no cost, put "check" before the number.'
        return "\n\n".join(parts)

    def read(self, reply: str) -> Answer | None:
        """None for a reply that names no option, or several with none marked as the answer."""
        reply = without_thoughts(reply).lower()
        named = r"(check\W*(?:option\W*)?)?(?<![\d.-])(\d{1,4})(?!\d|\.\d)"
        found = (
            re.findall(rf"(?:answer|choice|choose|best option)(?: is)?\W*{named}", reply)[-1:]
            or re.findall(rf"^\W*{named}", reply)
            or re.findall(named, reply)
        )
        numbers = {int(number) for _, number in found}
        if len(numbers) == 1 and 1 <= min(numbers) <= len(self.options):
            return Answer(min(numbers) - 1, self.may_check and bool(found[0][0]))
        actions = [option.action for option in self.options]
        typed = reply.strip(" \n.>\"'`*")
        return Answer(actions.index(typed), False) if typed in actions else None


def without_thoughts(reply: str) -> str:
    """Reasoning models think aloud first, and may be cut off while they do."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()
