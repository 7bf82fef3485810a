"""`llm`: a language model chooses among the heuristic's options. Each part has a switch."""

import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from fogbench.core.errors import InputError
from fogbench.core.options import read_value, whole_number
from fogbench.core.seeds import Rng
from fogbench.core.text import shortened
from fogbench.worlds.fiction.agents.goal_manager import GoalManager, read_goals
from fogbench.worlds.fiction.agents.heuristic import HeuristicAgent, is_on
from fogbench.worlds.fiction.agents.history import Step
from fogbench.worlds.fiction.agents.models import Model, PromptTooLong
from fogbench.worlds.fiction.agents.models.local import DEFAULT_MODEL, LocalModel
from fogbench.worlds.fiction.agents.models.server import ServerModel
from fogbench.worlds.fiction.agents.prompt import DETAILS, Question
from fogbench.worlds.fiction.agents.ranking import Option
from fogbench.worlds.fiction.agents.repetition import repetition_note
from fogbench.worlds.fiction.agents.stagnation import StagnationWatch, stagnation_warning
from fogbench.worlds.fiction.agents.working_memory import WorkingMemory
from fogbench.worlds.fiction.observation import Observation
from fogbench.worlds.fiction.rules import Rules

_COUNTERS = (
    "model_calls",
    "prompt_tokens",
    "reply_tokens",
    "fallbacks",
    "choices",
    "first_choices",
)
_SHARE_OF_MOVE = 0.8
"""Of a move's time, how much a server may use before it counts as dead."""


class LlmAgent(HeuristicAgent):
    def __init__(
        self,
        rng: Rng,
        rules: Rules,
        model: str | None = None,
        base_url: str | None = None,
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
        context: int = 4096,
        max_tokens: int = 256,
        retries: int = 5,
    ) -> None:
        super().__init__(rng, action_memory, map_memory, guardian)
        self._patience = _number("patience", patience, 1)
        self._max_options = _number("max_options", max_options, 2)
        self._goals = WorkingMemory() if is_on("working_memory", working_memory) else None
        self._manager = (
            GoalManager(self._patience, rules.max_score)
            if is_on("goal_manager", goal_manager)
            else None
        )
        self._ranks = is_on("ranking", ranking)
        self._warns = is_on("warning", warning)
        self._notes_repetition = is_on("repetition", repetition)
        self._progress = StagnationWatch()
        self._new_goals: list[str] = []
        self._counts = Counter(dict.fromkeys(_COUNTERS, 0))
        self._move_seconds = rules.move_seconds or math.inf
        self._deadline = math.inf
        name, context = None if model is None else str(model), _number("context", context, 1)
        self._model: Model
        if base_url is None:
            self._model = LocalModel(name or DEFAULT_MODEL, context)
        else:
            limits = _number("max_tokens", max_tokens, 1), _number("retries", retries, 0)
            self._model = ServerModel(str(base_url), name, context, *limits)

    def act(self, seen: Observation) -> str:
        self._deadline = time.monotonic() + _SHARE_OF_MOVE * self._move_seconds
        return super().act(seen)

    def counters(self) -> dict[str, int]:
        return dict(self._counts)

    def _learn(self, step: Step) -> None:
        super()._learn(step)
        self._progress.record(step)
        self._new_goals = []

    def _choose(self, seen: Observation, options: list[Option]) -> str:
        if len(options) == 1:
            return super()._choose(seen, options)
        self._renew_goals(seen)
        question = self._question(seen, options)

        def shortened(detail: float) -> Question:
            most = max(2, int(self._max_options * math.sqrt(detail)))
            return replace(question, options=question.options[:most])

        reply, detail = self._ask(
            "choice", lambda d: shortened(d).prompt(d), lambda d: shortened(d).answers()
        )
        shown = shortened(detail).options
        self._account |= {"warning": question.warning, "options": [o._asdict() for o in shown]}
        answer = shortened(detail).read(reply)
        if answer is None:
            self._account["by"] = "fallback"
            self._counts["fallbacks"] += 1
            return options[0].action
        self._account["by"] = "model"
        self._counts.update(choices=1, first_choices=int(answer.position == 0))
        action = shown[answer.position].action
        # A second check would say nothing new.
        is_news = self._guardian is not None and action not in self._guardian.checks
        return f"check {action}" if answer.check and is_news else action

    def _question(self, seen: Observation, options: list[Option]) -> Question:
        if not self._ranks:
            options = self._rng.sample(options, len(options))
        return Question(
            seen,
            self._recent,
            self._memories(seen),
            list(self._guardian.checks.values()) if self._guardian else [],
            stagnation_warning(self._progress, self._patience) if self._warns else None,
            [option._replace(note=self._note(seen, option.action)) for option in options],
            # The last check is kept for the action that is then chosen.
            may_check=self._guardian is not None and seen.checks_left > 1,
        )

    def _note(self, seen: Observation, action: str) -> str:
        place = self._places and self._places.destination(seen.room_id, action)
        repeated = self._notes_repetition and repetition_note(self._recent, action)
        return "; ".join(
            note for note in (place and f"to {shortened(place, 40)}", repeated) if note
        )

    def _renew_goals(self, seen: Observation) -> None:
        """Without the working memory, the manager's goals are shown for just this step."""
        if self._manager and self._manager.is_due(seen, self._progress):
            prompt_at = partial(self._manager.prompt, seen, self._progress)
        elif self._goals and self._goals.is_due(seen):
            prompt_at = partial(self._goals.prompt, seen)
        else:
            return
        reply, _ = self._ask("goals", prompt_at, lambda detail: ())
        self._new_goals = read_goals(reply)
        if self._goals:
            for goal in reversed(self._new_goals):
                self._goals.write(goal)

    def _memories(self, seen: Observation) -> dict[str, list[str]]:
        goals = self._goals.goals() if self._goals else self._new_goals
        return ({"Goals": goals} if goals else {}) | super()._memories(seen)

    def _ask(
        self,
        purpose: str,
        prompt_at: Callable[[float], str],
        answers_at: Callable[[float], Sequence[str]],
    ) -> tuple[str, float]:
        """The reply to the fullest prompt that fits, and the detail of that prompt."""
        for detail in DETAILS:
            if not self._model.fits(prompt := prompt_at(detail)):
                continue
            try:
                reply, used, said = self._model.complete(prompt, answers_at(detail), self._deadline)
            except PromptTooLong:
                continue
            tokens = {"prompt_tokens": used, "reply_tokens": said}
            self._counts.update(tokens, model_calls=1)
            self._account["calls"].append(
                {"purpose": purpose, "prompt": prompt, "reply": reply, **tokens}
            )
            return reply, detail
        raise InputError(
            "Even the shortest prompt does not fit the model's context. "
            "Raise context, lower max_tokens, or use a model with a longer context."
        )


def _number(name: str, value: object, lowest: int) -> int:
    return read_value(name, whole_number(lowest, 10_000_000), value)
