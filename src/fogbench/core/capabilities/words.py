"""`words.py`: the rules, an observation and the legal actions as plain text.

Language models, MCP clients and programs read these. No function here is given the state, so no
text can tell what is hidden.
"""

from collections.abc import Sequence
from typing import Any, Protocol

from fogbench.core.capability import Capability
from fogbench.core.world import Role


class Words(Protocol):
    """A world in words. `rules` is `World.rules`, and `observation` is from `World.observe`.

    A world in which more is legal than `actions` lists, such as another spelling or free text,
    adds `objection(rules, role, observation, action)`. It takes what `ActionCodec.read` gave, and
    returns why that action is not legal now, or None if it is.
    """

    def describe_rules(self, rules: Any, role: Role) -> str:
        """All that a newcomer needs in order to play this role well, addressed to them."""

    def describe_observation(self, rules: Any, role: Role, observation: Any) -> str:
        """All that the observation holds."""

    def actions(self, rules: Any, role: Role, observation: Any) -> Sequence[str]:
        """The actions that are legal now, each as text that `ActionCodec.read` takes."""


WORDS: Capability[Words] = Capability("words", "description in words", Words)
