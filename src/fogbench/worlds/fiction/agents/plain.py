"""`llm,plain=true`: the model reads the story and types, with no list of actions or Guardian."""

from collections.abc import Sequence

from fogbench.llm.agent import LlmAgent
from fogbench.worlds.fiction.agents.guardian import as_examine
from fogbench.worlds.fiction.observation import Observation
from fogbench.worlds.fiction.words import describe_progress, describe_story


class PlainAgent(LlmAgent):
    def act(self, observation: Observation) -> str:
        return as_examine(super().act(observation))

    def _describe_rules(self) -> str:
        return describe_story(self._rules)

    def _describe(self, observation: Observation) -> str:
        return f"{observation.text.strip()}\n{describe_progress(self._rules, observation)}"

    def _actions(self, observation: Observation) -> Sequence[str]:
        return ()

    def _fallback(self, listed: Sequence[str]) -> str:
        return "look"
