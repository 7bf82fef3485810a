"""`llm`: a language model takes one of the heuristic's options, or types a command of its own."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from fogbench.core.errors import InputError
from fogbench.core.options import read_value, whole_number
from fogbench.core.seeds import Rng
from fogbench.core.spec import WorldSpec
from fogbench.core.text import shortened
from fogbench.core.world import SOLO
from fogbench.llm.agent import Turn, conversation, no_room, shortened_reply
from fogbench.llm.answers import ASKED_AGAIN, LONGEST_NOTES, take_field
from fogbench.llm.client import LanguageModel, ModelError
from fogbench.llm.settings import ModelSettings, with_options_of
from fogbench.worlds.fiction.agents.goal_manager import GoalManager, read_goals
from fogbench.worlds.fiction.agents.heuristic import HeuristicAgent, is_on
from fogbench.worlds.fiction.agents.history import Step
from fogbench.worlds.fiction.agents.plain import PlainAgent
from fogbench.worlds.fiction.agents.prompt import DETAILS, Answer, Question
from fogbench.worlds.fiction.agents.ranking import Option, undoes
from fogbench.worlds.fiction.agents.repetition import repetition_note
from fogbench.worlds.fiction.agents.stagnation import StagnationWatch, stagnation_warning
from fogbench.worlds.fiction.agents.working_memory import WorkingMemory
from fogbench.worlds.fiction.observation import Observation
from fogbench.worlds.fiction.rules import Rules

_COUNTERS = ("fallbacks", "choices", "first_choices", "own_commands")
_MOST_THAT_UNDO = 4
_MOST_NEW_GOALS = 2
_ANSWER_AGAIN = 'Answer again, and end with "Action: " and the number of an option, or a command.'


class LlmAgent(HeuristicAgent):
    """Each part has a switch."""

    lines_of_memory = 40

    def __init__(
        self,
        rng: Rng,
        rules: Rules,
        llm: LanguageModel,
        *,
        action_memory: bool = True,
        working_memory: bool = True,
        map_memory: bool = True,
        ranking: bool = True,
        guardian: bool = True,
        warning: bool = True,
        repetition: bool = True,
        goal_manager: bool = True,
        patience: int = 8,
        max_options: int = 20,
    ) -> None:
        super().__init__(rng, action_memory, map_memory, guardian)
        self._rules, self._llm = rules, llm
        self._patience = _number("patience", patience, 1)
        self._max_options = _number("max_options", max_options, 2)
        self._working = WorkingMemory() if is_on("working_memory", working_memory) else None
        self._manager = (
            GoalManager(self._patience, rules.max_score)
            if is_on("goal_manager", goal_manager)
            else None
        )
        self._ranks = is_on("ranking", ranking)
        self._warns = is_on("warning", warning)
        self._notes_repetition = is_on("repetition", repetition)
        self._progress = StagnationWatch()
        self._opening = ""
        self._history: list[Step] = []
        self._forgotten = 0
        """The steps at the start that no longer fit the prompt."""
        self._points: list[str] = []
        self._new_goals: list[str] = []
        self._counts = Counter(dict.fromkeys(_COUNTERS, 0))

    def counters(self) -> dict[str, int]:
        return dict(self._counts)

    def _learn(self, step: Step) -> None:
        super()._learn(step)
        self._history.append(step)
        self._progress.record(step)
        self._new_goals = []
        if points := step.after.score - step.before.score:
            self._points.insert(0, f'{points:+} for "{step.action}" in {step.before.room}')

    def _choose(self, seen: Observation, options: list[Option]) -> str:
        self._opening = self._opening or seen.text
        self._renew_goals(seen)
        question, answer = self._consult(self._question(seen, options))
        shown = [option.action for option in question.options]
        self._account |= {
            "by": "model" if answer else "fallback",
            "warning": question.warning,
            "options": [option._asdict() for option in question.options],
            "notes": self._working.notes if self._working else "",
        }
        if answer is None:
            self._counts["fallbacks"] += 1
            return options[0].action
        command = answer.command
        self._counts.update(
            choices=1,
            first_choices=int(command == shown[0]),
            own_commands=int(command not in shown),
        )
        # A second check would say nothing new.
        is_news = self._guardian is not None and command not in self._guardian.checks
        return f"check {command}" if answer.check and is_news else command

    def _question(self, seen: Observation, options: list[Option]) -> Question:
        if self._ranks:
            crowding = [option for option in options if undoes(option.action)][_MOST_THAT_UNDO:]
            options = [option for option in options if option not in crowding]
        else:
            options = self._rng.sample(options, len(options))
        return Question(
            self._rules,
            seen,
            self._opening,
            self._history[self._forgotten :],
            self._memories(seen),
            self._working.notes if self._working else None,
            list(self._guardian.checks.values()) if self._guardian else [],
            stagnation_warning(self._progress, self._patience) if self._warns else None,
            [option._replace(note=self._note(seen, option.action)) for option in options],
            # The last check is kept for the action that is then chosen.
            may_check=self._guardian is not None and seen.checks_left > 1,
        )

    def _consult(self, question: Question) -> tuple[Question, Answer | None]:
        """Returns the question as it was put, and the answer, which is asked for a few times."""
        attempts: list[tuple[str, str]] = []
        for _ in range(1 + ASKED_AGAIN):
            question, reply = self._put(question, attempts)
            answer = question.read(self._keep_notes(reply))
            if answer is None:
                complaint = "Your reply names no action."
            elif self._guardian and self._guardian.forbids(answer.command):
                complaint = "That was checked, and it ends the game."
            else:
                return question, answer
            attempts.append((shortened_reply(reply), f"{complaint} {_ANSWER_AGAIN}"))
        return question, None

    def _put(self, question: Question, attempts: list[tuple[str, str]]) -> tuple[Question, str]:
        """Asks the fullest question that fits. Old steps are given up first, and then detail."""
        details = iter(DETAILS)
        detail: float | None = next(details)
        while detail is not None:
            most = max(2, int(self._max_options * math.sqrt(detail)))
            history = self._history[self._forgotten :]
            question = replace(question, history=history, options=question.options[:most])
            asked, turns = question.prompt(detail), []
            for reply, complaint in attempts:
                turns.append(Turn(asked, reply))
                asked = complaint
            messages = conversation("", turns, asked)
            answer = self._ask(messages, choices=question.answers(), purpose="choice")
            if answer is not None:
                return question, answer
            if len(history) > max(1, 4 * detail):
                self._forgotten += (len(history) + 2) // 3
            else:
                detail = next(details, None)
        raise no_room()

    def _keep_notes(self, reply: str) -> str:
        """Takes the notes and goals out of a reply, and returns the rest."""
        notes, reply = take_field(reply, "notes")
        goals, reply = take_field(reply, "goals")
        if self._working and notes is not None:
            self._working.notes = notes[:LONGEST_NOTES]
        if self._working and goals is not None:
            self._working.replace(read_goals(goals))
        return reply

    def _note(self, seen: Observation, action: str) -> str:
        place = self._places and self._places.destination(seen.room_id, action)
        repeated = self._notes_repetition and repetition_note(self._history, seen.room_id, action)
        return "; ".join(
            note for note in (place and f"to {shortened(place, 40)}", repeated) if note
        )

    def _renew_goals(self, seen: Observation) -> None:
        """Without the working memory, the manager's goals are shown for just this step."""
        if self._manager and self._manager.is_due(seen, self._progress):
            goals = self._ask_for_goals(partial(self._manager.prompt, seen, self._progress))
            self._new_goals = goals[:_MOST_NEW_GOALS]
            if self._working:
                self._working.replace([*self._new_goals, *self._working.goals()])
        elif self._working and self._working.is_due(seen):
            self._working.replace(self._ask_for_goals(partial(self._working.prompt, seen)))

    def _ask_for_goals(self, prompt_at: Callable[[float], str]) -> list[str]:
        for detail in DETAILS:
            if (reply := self._ask(prompt_at(detail), brief=True, purpose="goals")) is not None:
                return read_goals(reply)
        raise no_room()

    def _ask(self, prompt: str | list[dict[str, str]], **how: Any) -> str | None:
        """None if the prompt is too long. A refusal counts as an empty reply."""
        try:
            return self._llm.ask(prompt, **how)
        except ModelError as error:
            return None if error.too_long else ""

    def _memories(self, seen: Observation) -> dict[str, list[str]]:
        goals = self._working.goals() if self._working else self._new_goals
        memories = {"Points earned": self._points[:], **super()._memories(seen), "Goals": goals}
        return {title: lines for title, lines in memories.items() if lines}


@with_options_of(LlmAgent, ModelSettings)
def make_agent(
    rng: Rng, rules: Rules, spec: WorldSpec, llm: LanguageModel, plain: bool = False, **parts: Any
) -> LlmAgent | PlainAgent:
    if not is_on("plain", plain):
        return LlmAgent(rng, rules, llm, **parts)
    if parts:
        raise InputError(f"The plain agent has no parts to set: drop {', '.join(parts)}.")
    return PlainAgent(rng, rules, SOLO, spec, llm)


def _number(name: str, value: object, lowest: int) -> int:
    return read_value(name, whole_number(lowest, 10_000_000), value)
