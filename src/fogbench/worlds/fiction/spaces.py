"""Interactive fiction for Gymnasium: a scene in, and a command out."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from fogbench.core.capabilities.spaces import Spaces
from fogbench.core.world import Role
from fogbench.worlds.fiction.observation import Observation
from fogbench.worlds.fiction.rules import LONGEST_ACTION, FictionWorld, State
from fogbench.worlds.fiction.text_space import StoryText

_LONGEST_TEXT = 10_000
_SCORES = 2**16


class _LazyActions(Sequence[str]):
    """The valid actions in `info`, worked out when first read, copied or pickled."""

    def __init__(self, seen: Observation) -> None:
        self._seen = seen

    def __getitem__(self, index: Any) -> Any:
        return self._seen.valid_actions[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._seen.valid_actions)

    def __len__(self) -> int:
        return len(self._seen.valid_actions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return repr(tuple(self))


class FictionSpaces(Spaces):
    step_limit = "max_steps"

    def __init__(self, world: FictionWorld, role: Role) -> None:
        super().__init__(world, role)
        texts = {
            name: StoryText(_LONGEST_TEXT)
            for name in ("text", "description", "room", "objects", "inventory")
        }
        score = spaces.Discrete(_SCORES, start=-_SCORES // 2)
        self.observation_space = spaces.Dict({**texts, "score": score})
        self.action_space = StoryText(LONGEST_ACTION)

    def observation(self, state: State) -> dict[str, Any]:
        seen = self.world.observe(state)
        texts = {
            "text": seen.text,
            "description": seen.description,
            "room": seen.room,
            "objects": "\n".join(seen.objects),
            "inventory": "\n".join(seen.inventory),
        }
        cut = {name: text[:_LONGEST_TEXT] for name, text in texts.items()}
        return {**cut, "score": np.int64(seen.score)}

    def action(self, state: State, chosen: str) -> str:
        return chosen

    def info(self, state: State) -> dict[str, Any]:
        seen = self.world.observe(state)
        return {
            "valid_actions": _LazyActions(seen),
            "room_id": seen.room_id,
            "steps": seen.steps,
            "checks_left": seen.checks_left,
            "fatal": bool(seen.check and seen.check.fatal),
        }


SPACES = FictionSpaces
