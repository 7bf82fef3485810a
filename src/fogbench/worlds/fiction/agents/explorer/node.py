"""A state of the story, with the way that led to it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

from fogbench.worlds.fiction.zmachine.frotz import Snapshot

THEN = " then "
"""Joins a command and the answer to the question that it brings."""
Trail: TypeAlias = "tuple[Trail, str] | None"
"""The commands so far, as a linked list that states share."""


class Situation(NamedTuple):
    place: int
    seat: int
    """What the player is in or on, which is mostly the place."""
    dark: bool
    score: int
    held: list[int]
    near: list[int]
    """What is in the room. Both lists go into containers."""
    packed: int
    """How many of the held things are inside others."""


class News(IntEnum):
    """How much a state shows that no attempt has seen."""

    NONE = 0
    FAINT = 1
    PLAIN = 2


@dataclass(slots=True, eq=False)
class Node:
    snapshot: Snapshot
    text: str
    situation: Situation
    trail: Trail = None
    length: int = 0
    worth: float = 0.0
    ever_held: frozenset[int] = frozenset()
    handed_in: frozenset[int] = frozenset()
    """The things that were parted with for points on the way."""
    earned: frozenset[Hashable] = frozenset()
    """The moves that earned points on the way."""
    deeds: tuple[Any, ...] = ()
    """The recipes of the last moves that changed a fact."""
    changed: int = 0
    """The facts that the last move changed, apart from where things lie."""
    facts: int = 0
    facts_known: int = 0
    """How many there were when `facts` was worked out."""
    cells: Sequence[Hashable] = ()
    """Those that it was the best of when it was found."""
    expanded: bool = False
    news: News = News.NONE

    @property
    def place(self) -> int:
        return self.situation.place

    def commands(self) -> list[str]:
        commands: list[str] = []
        trail = self.trail
        while trail:
            trail, move = trail
            commands += reversed(move.split(THEN))
        return commands[::-1]
