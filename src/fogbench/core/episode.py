"""The record of a finished episode, and one frame of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fogbench.core.faults import Fault
from fogbench.core.options import Json
from fogbench.core.player import Usage
from fogbench.core.world import Role


@dataclass(frozen=True)
class Episode:
    """The record of a finished episode.

    >>> episode = fogbench.play("wumpus", "logical").episode
    >>> len(episode.actions["agent"]) == episode.steps == episode.metrics["steps"]
    True
    """

    outcome: str
    steps: int
    metrics: Mapping[str, float]
    faults: tuple[Fault, ...]
    actions: Mapping[Role, list[Json]]
    """With the seeds, enough to replay it."""
    explanations: Mapping[Role, list[Json]] = field(default_factory=dict)
    """One for each action, from the agents that gave any."""
    usage: Mapping[Role, Usage] = field(default_factory=dict)


@dataclass(frozen=True)
class Frame:
    """A state, and the step that led to it. The first frame has no actions, nor has a forfeit.

    >>> first, *_, last = fogbench.play("cliff", "fastest").frames
    >>> first.actions, last.outcome
    ({}, 'lap')
    """

    state: Any
    actions: Mapping[Role, Any] = field(default_factory=dict)
    rewards: Mapping[Role, float] = field(default_factory=dict)
    outcome: str | None = None
    explanations: Mapping[Role, Json] = field(default_factory=dict)
