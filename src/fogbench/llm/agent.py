"""`llm`: a language model plays any world that has words, in one long conversation."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fogbench.core.capabilities.words import WORDS
from fogbench.core.errors import InputError
from fogbench.core.faults import InvalidAction
from fogbench.core.options import Json
from fogbench.core.seeds import Rng
from fogbench.core.spec import WorldSpec
from fogbench.core.world import Role
from fogbench.llm.answers import (
    ASKED_AGAIN,
    LONGEST_NOTES,
    answer_in_prose,
    only_mention,
    read_written,
    stated_answer,
    take_field,
)
from fogbench.llm.client import LanguageModel, ModelError
from fogbench.llm.settings import ModelSettings, with_options_of

HOW_TO_ANSWER = f"""\
At each turn, think as much as you need. Then end your reply with a line of this form:
Action: <one action>
Your actions are kept, but not your thinking. To keep something, write "Notes: ..." before that \
line, in at most {LONGEST_NOTES:,} characters."""


class Turn(NamedTuple):
    question: str
    answer: str


@with_options_of(ModelSettings)
class LlmAgent:
    """A world can adapt it through the methods `_describe...`, `_actions` and `_fallback`."""

    def __init__(
        self, rng: Rng, rules: Any, role: Role, spec: WorldSpec, llm: LanguageModel
    ) -> None:
        self._rng, self._rules, self._role, self._llm = rng, rules, role, llm
        self._words, self._codec = spec.need(WORDS), spec.actions
        self._history: list[Turn] = []
        self._forgotten = 0
        """The turns at the start that no longer fit."""
        self._notes = self._notes_before_cut = ""
        self._counts = {"choices": 0, "fallbacks": 0}
        self._account: Json = None

    def act(self, observation: Any) -> Any:
        listed = self._actions(observation)
        question = f"Turn {len(self._history) + 1}.\n{self._describe(observation)}"
        question += f"\nLegal actions: {', '.join(listed)}" if listed else ""
        notes_before = self._notes
        answer = self._choose(question, observation, listed)
        self._counts["fallbacks" if answer is None else "choices"] += 1
        by, answer = ("fallback", self._fallback(listed)) if answer is None else ("model", answer)
        self._account = {"by": by, "choice": answer, "notes": self._notes}
        notes = f"Notes: {self._notes}\n" if self._notes != notes_before else ""
        self._history.append(Turn(question, f"{notes}Action: {answer}"))
        return read_written(self._codec, answer)

    def explain(self) -> Json:
        return self._account

    def counters(self) -> dict[str, int]:
        return self._counts

    def _describe_rules(self) -> str:
        return self._words.describe_rules(self._rules, self._role)

    def _describe(self, observation: Any) -> str:
        return self._words.describe_observation(self._rules, self._role, observation)

    def _actions(self, observation: Any) -> Sequence[str]:
        return self._words.actions(self._rules, self._role, observation)

    def _fallback(self, listed: Sequence[str]) -> str:
        """A random action, so that no skill of ours is counted as the model's."""
        if not listed:
            raise InvalidAction("The model gave no action that could be read.")
        return self._rng.choice(listed)

    def _choose(self, question: str, observation: Any, listed: Sequence[str]) -> str | None:
        """Returns a legal action as text, or None if the model gives none."""
        attempts: list[Turn] = []
        for _ in range(1 + ASKED_AGAIN):
            reply = self._ask(attempts, question, listed)
            notes, rest = take_field(reply, "notes")
            self._notes = self._notes if notes is None else notes[:LONGEST_NOTES]
            try:
                return self._legal_answer(rest, observation, listed)
            except InvalidAction as refusal:
                attempts.append(Turn(question, shortened_reply(reply)))
                question = f'{refusal} Answer again, and end with the line "Action: <one action>".'
        return None

    def _ask(self, attempts: list[Turn], question: str, listed: Sequence[str]) -> str:
        while True:
            turns = [*self._history[self._forgotten :], *attempts]
            try:
                return self._llm.ask(conversation(self._opening(), turns, question), choices=listed)
            except ModelError as error:
                if not error.too_long:
                    return ""
                if self._forgotten == len(self._history):
                    raise no_room() from None
            # Forgetting much at once lets the server's cache serve the turns that follow.
            self._forgotten += (len(self._history) - self._forgotten + 2) // 3
            self._notes_before_cut = self._notes

    def _opening(self) -> str:
        parts = [self._describe_rules(), HOW_TO_ANSWER]
        if self._forgotten:
            parts.append(f"Turns 1 to {self._forgotten} are left out here, for lack of room.")
        if self._notes_before_cut:
            parts.append(f"Your notes: {self._notes_before_cut}")
        return "\n\n".join(parts)

    def _legal_answer(self, reply: str, observation: Any, listed: Sequence[str]) -> str:
        """Raises `InvalidAction` with what the model should be told."""
        answer = stated_answer(reply) or answer_in_prose(reply, listed)
        if not answer:
            raise InvalidAction("Your reply names no action.")
        try:
            action = read_written(self._codec, answer)
        except InvalidAction:
            # As in "turn left", or "so I choose left".
            answer = only_mention(answer, listed) or answer_in_prose(reply, listed)
            if answer is None:
                raise
            return answer
        if objection := getattr(self._words, "objection", None):
            if reason := objection(self._rules, self._role, observation, action):
                raise InvalidAction(reason)
        elif action not in map(self._codec.read, listed):
            raise InvalidAction(f"That is not legal now. Choose from: {', '.join(listed)}.")
        return answer


def conversation(opening: str, turns: Sequence[Turn], question: str) -> list[dict[str, str]]:
    """The messages of a request. There is no system message, since some models take none."""
    first, *rest = [*(text for turn in turns for text in turn), question]
    texts = [f"{opening}\n\n{first}" if opening else first, *rest]
    roles = ("user", "assistant")
    return [{"role": roles[place % 2], "content": text} for place, text in enumerate(texts)]


def shortened_reply(reply: str) -> str:
    """A reply as it is shown to the model again. Servers refuse an empty message."""
    return reply[-300:].strip() or "(no answer)"


def no_room() -> InputError:
    return InputError(
        "Even the shortest prompt does not fit the model's context. "
        "Raise context, lower max_tokens, or use a model with a longer context."
    )
