"""The commands that have been tried, what each asks of the world, and what each is good for."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from fogbench.worlds.fiction.agents.explorer.facts import HAMPERED, in_hand
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.zmachine.actions import Idea
from fogbench.worlds.fiction.zmachine.nouns import Noun

TAKE, DROP, WAIT = "take {}", "drop {}", "wait"
ANYWHERE = 0


@dataclass(slots=True, eq=False)
class Move:
    idea: Idea
    command: str
    verb: int
    """0 for a direction."""
    place: int
    """Where it is made, or `ANYWHERE` that its things are."""
    things: frozenset[int]
    """The objects that it names."""
    carried: frozenset[int]
    """Those of them that must be held."""
    marks: tuple[int, ...]
    """The values that stand for its nouns in the story's code."""
    asks: int
    """The facts that its code has tested."""
    results: dict[int, bool] = field(default_factory=dict)
    """Whether it did anything, for each way that those facts have been."""
    seen_true: int = 0
    seen_false: int = 0
    changes: int = 0
    """The facts that it has changed."""
    is_understood: bool = False
    has_own_code: bool = False
    travels: bool = False
    takes_time: bool = False
    """It counts something, or draws lots, so it may work only when it is repeated."""

    def record(self, facts: int, *, acts: bool) -> None:
        self.results[facts & self.asks] = acts
        self.seen_true |= facts & self.asks
        self.seen_false |= ~facts & self.asks

    def would_see_news(self, facts: int) -> bool:
        """Whether some fact that it asks is as it has never found it."""
        return bool(self.asks & (facts & ~self.seen_true | ~facts & ~self.seen_false))


class Recipe(NamedTuple):
    """A move, with where it was made, what it asked, and what was so at the time."""

    move: Move
    place: int
    asked: int
    facts: int
    deeds: tuple["Recipe", ...] = ()
    """What was done before it, in case it needed something that it was not seen to ask."""

    def holds(self, fact: int) -> bool:
        return bool(self.facts >> fact & 1)


class KnownMoves:
    def __init__(self, directions: list[str]) -> None:
        self._moves: dict[tuple[str, int, frozenset[int]], Move] = {}
        self._verbs = dict.fromkeys(directions, 0)
        self._kept: dict[int, list[Move]] = defaultdict(list)
        self.handling: dict[tuple[str, int], Move] = {}
        """How to `TAKE` and to `DROP` each thing."""
        self.exits: dict[int, dict[int, Recipe]] = {}
        """For each known place, the way to each of its neighbours."""
        self.setters: dict[tuple[int, bool], list[Recipe]] = defaultdict(list)
        """Ways to make each fact true, or false."""
        self.placings: dict[int, tuple[Recipe, int]] = {}
        """For each holder, a way to put a thing there, and that thing."""
        self.sources: dict[int, Recipe] = {}
        """For each thing that was nowhere, the move that brought it into the world."""
        self.gains: dict[int, dict[Move, Recipe]] = defaultdict(dict)
        """For each place, the moves that have earned points there."""
        self.endings: dict[Move, Recipe] = {}
        """The moves that have ended the story with a win or with points."""
        self.deposits: dict[int, dict[str, tuple[Recipe, int]]] = defaultdict(dict)
        """For each place and verb, a way to earn points by parting with a thing, and that thing."""

    def move(self, idea: Idea, place: int, things: frozenset[int] = frozenset()) -> Move:
        """The known one, or a new one that is not yet kept."""
        key = (command := idea.command), place, things
        if key not in self._moves:
            verb = self._verbs.setdefault(idea.pattern, len(self._verbs))
            marks = tuple(noun.objects[0] if noun.objects else 0 for noun in idea.nouns)
            held = {n for noun in idea.nouns if noun.held for n in noun.objects}
            carried = things & held if idea.pattern != TAKE else frozenset()
            # The parser, which is not watched, may insist that the thing is held.
            asks = HAMPERED + sum(1 << in_hand(n) for n in things if len(idea.nouns) == 1)
            self._moves[key] = Move(idea, command, verb, place, things, carried, marks, asks)
        return self._moves[key]

    def wait_at(self, place: int) -> Move:
        move = self.move(Idea(WAIT), place)
        move.takes_time = True
        return move

    def with_another(self, recipe: Recipe, old: int, new: Noun) -> Recipe:
        """The same, for another held thing."""
        move, new = recipe.move, new._replace(held=True)
        nouns = tuple(new if old in noun.objects else noun for noun in move.idea.nouns)
        things = (move.things - {old}).union(new.objects)
        other = self.move(move.idea._replace(nouns=nouns), move.place, things)
        return recipe._replace(move=other, facts=recipe.facts | 1 << in_hand(new.objects[0]))

    def keep(self, move: Move) -> None:
        """From now on, it is offered wherever it can be made."""
        # Filed under what stays put, it is looked at less often.
        owners = [*(move.things - move.carried), *move.carried, ANYWHERE]
        self._kept[move.place or owners[0]].append(move)
        if move.idea.pattern in (TAKE, DROP):
            self.handling.update(((move.idea.pattern, thing), move) for thing in move.things)

    def at(self, node: Node, at_hand: set[int]) -> list[Move]:
        held = at_hand.difference(node.situation.near)
        return [
            move
            for owner in (node.place, ANYWHERE, *sorted(at_hand))
            for move in self._kept[owner]
            if move.things <= at_hand and move.carried <= held
        ]
