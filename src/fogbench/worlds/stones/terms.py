"""Goals, actions and intentions as the Prolog terms of the statement, in both directions."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from fogbench.core.text import shortened
from fogbench.worlds.stones.actions import VERBS, Action
from fogbench.worlds.stones.intentions import Goal, Intention, Intentions
from fogbench.worlds.stones.land import Cell

T = TypeVar("T")
_TOKEN = re.compile(r"[a-z]\w*\(?|-?[0-9]{1,9}|\S")


def cell_term(name: str, cell: Cell) -> str:
    x, y = cell
    return f"{name}({x},{y})"


def list_term(items: Iterable[str]) -> str:
    return f"[{','.join(items)}]"


def cells_term(name: str, cells: Iterable[Cell]) -> str:
    return list_term(cell_term(name, cell) for cell in cells)


def goals_term(goals: Iterable[Goal] | str) -> str:
    """Here and below, text is a Prolog agent's own term, and stays as it is."""
    return goals if isinstance(goals, str) else cells_term("goal", goals)


def intentions_term(intentions: Intentions | str) -> str:
    if isinstance(intentions, str):
        return intentions
    drop, pick = (list_term(map(_intention_term, part)) for part in intentions)
    return f"intents({drop},{pick})"


def _intention_term(intention: Intention) -> str:
    goal, plan = intention
    return list_term([cell_term("goal", goal), list_term(cell_term(*action) for action in plan)])


class MalformedTerm(ValueError):
    """The text is not a term of the form that the statement gives."""


def parse_goals(text: str) -> list[Goal]:
    return _Reader(text).whole(_Reader.goals)


def parse_action(text: str) -> Action:
    return _Reader(text).whole(_Reader.action)


def parse_intentions(text: str) -> Intentions:
    return _Reader(text).whole(_Reader.intentions)


class _Reader:
    def __init__(self, text: str) -> None:
        self._unread: list[str] = ["", *reversed(_TOKEN.findall(text))]

    def whole(self, part: Callable[["_Reader"], T]) -> T:
        value = part(self)
        self._expect("")
        return value

    def goals(self) -> list[Goal]:
        return self._list(self._goal)

    def action(self) -> Action:
        verb = VERBS[self._expect(*(f"{verb}(" for verb in VERBS))]
        return Action(verb, self._cell())

    def intentions(self) -> Intentions:
        self._expect("intents(")
        drop = self._list(self._intention)
        self._expect(",")
        pick = self._list(self._intention)
        self._expect(")")
        return Intentions(tuple(drop), tuple(pick))

    def _intention(self) -> Intention:
        self._expect("[")
        goal = self._goal()
        self._expect(",")
        plan = self._list(self.action)
        self._expect("]")
        return Intention(goal, tuple(plan))

    def _goal(self) -> Goal:
        self._expect("goal(")
        return self._cell()

    def _cell(self) -> Cell:
        x = self._number()
        self._expect(",")
        y = self._number()
        self._expect(")")
        return x, y

    def _list(self, item: Callable[[], T]) -> list[T]:
        self._expect("[")
        items: list[T] = []
        while self._unread[-1] != "]":
            if items:
                self._expect(",")
            items.append(item())
        self._expect("]")
        return items

    def _number(self) -> int:
        if not re.fullmatch("-?[0-9]+", self._unread[-1]):
            raise self._unexpected("a whole number")
        return int(self._unread.pop())

    def _expect(self, *tokens: str) -> int:
        """Takes one of the tokens, and returns which."""
        if self._unread[-1] not in tokens:
            raise self._unexpected(" or ".join(map(_named, tokens)))
        return tokens.index(self._unread.pop())

    def _unexpected(self, wanted: str) -> MalformedTerm:
        return MalformedTerm(f"{_named(self._unread[-1])} stands where {wanted} should")


def _named(token: str) -> str:
    return repr(shortened(token)) if token else "the end"
