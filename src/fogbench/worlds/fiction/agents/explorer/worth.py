"""How promising a state is: its score, the useful things in hand, and what has been set up."""

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.archive import Node
from fogbench.worlds.fiction.agents.explorer.situation import Situation
from fogbench.worlds.fiction.zmachine.effects import Layout
from fogbench.worlds.fiction.zmachine.game import Game

# In points of score.
_USEFUL_THING = (0.3, 1.0)
_OTHER_THING = (-0.1, 0.15)
_ALTERATION = (0.15, 0.4)
_COMMAND = (0.01, 0.06)
_MOST_FLAGS = 6


class Appraiser:
    """Its weights are drawn afresh for each attempt, so that attempts fail in different ways."""

    def __init__(self, game: Game, layout: Layout, rng: Rng) -> None:
        self._game, self._layout, self._rng = game, layout, rng
        self.useful: set[int] = set()
        self._carried: dict[int, float] = {}
        self._counted = -1
        """The bits of the object tree whose alteration counts: those of fixed or useful things."""
        self.redraw()

    def redraw(self) -> None:
        self._alteration = self._rng.uniform(*_ALTERATION)
        self._command = self._rng.uniform(*_COMMAND)
        for number in self._carried:
            self._weigh(number)

    def worth(self, situation: Situation, length: int) -> float:
        worth = situation.score - self._command * length
        for thing in situation.held:
            if thing.number not in self._carried:
                self._weigh(thing.number)
            worth += self._carried[thing.number]
        altered = (situation.altered & self._counted).bit_count()
        return worth + self._alteration * (altered + min(situation.flags.bit_count(), _MOST_FLAGS))

    def credit(self, before: Node, command: str, after: Node) -> None:
        """After a discovery: a thing is useful if it scored, or if without it the reply differs."""
        held = [thing.number for thing in before.situation.held]
        found = []
        if after.situation.score > before.situation.score:
            found += [thing.number for thing in after.situation.held if thing.number not in held]
        reply = self._game.ask(before.snapshot, command)
        for number in held:
            if number not in self.useful:
                memory = bytearray(before.snapshot.memory)
                self._game.objects.move(memory, number, 0)
                if self._game.ask(before.snapshot._replace(memory=bytes(memory)), command) != reply:
                    found.append(number)
        for number in found:
            if number not in self.useful:
                self.useful.add(number)
                self._weigh(number)

    def _weigh(self, number: int) -> None:
        bits, is_useful = self._layout.entries([number]), number in self.useful
        self._carried[number] = self._rng.uniform(*(_USEFUL_THING if is_useful else _OTHER_THING))
        self._counted = self._counted | bits if is_useful else self._counted & ~bits
