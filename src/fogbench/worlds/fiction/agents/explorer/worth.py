"""How promising a state is: its score, the useful things in hand, and what has been set up."""

import math
from collections import Counter
from collections.abc import Iterable

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.situation import Situation, Thing
from fogbench.worlds.fiction.zmachine.effects import Layout

# In points of score.
_USEFUL_THING = (0.3, 1.0)
_OTHER_THING = (0.2, 0.35)
_BURDEN = (0.0, 0.4)
_ALTERATION = (0.2, 0.6)
_ALL_COMMANDS = (3.0, 12.0)
"""The cost of using every step that the episode allows."""
_MOST_USES = 6


class Appraiser:
    """Its weights are drawn afresh for each attempt, so that attempts fail in different ways."""

    def __init__(self, layout: Layout, max_steps: int, rng: Rng) -> None:
        self._layout, self._max_steps, self._rng = layout, max_steps, rng
        self.uses: Counter[int] = Counter()
        """How many discoveries each thing was needed for."""
        self._carried: dict[int, float] = {}
        self._counted = -1
        """The bits of the object tree whose alteration counts: those of fixed or useful things."""
        self.redraw()
        self._burden = 0.0

    def redraw(self) -> None:
        self._alteration = self._rng.uniform(*_ALTERATION)
        self._command = self._rng.uniform(*_ALL_COMMANDS) / self._max_steps
        self._burden = self._rng.uniform(*_BURDEN)
        for number in self._carried:
            self._weigh(number)

    def worth(self, situation: Situation, length: int) -> float:
        worth = situation.score - self._command * length
        for thing in situation.held:
            if thing.number not in self._carried:
                self._weigh(thing.number)
            worth += self._carried[thing.number]
        # Stories also mark what has merely been mentioned, so each counts for less than the last.
        altered = (situation.altered & self._counted).bit_count() + situation.flags.bit_count()
        return worth + self._alteration * math.log1p(altered)

    def in_doubt(self) -> list[int]:
        """The things that have been held, and may be more useful than is known."""
        return [number for number in self._carried if self.uses[number] < _MOST_USES]

    def credit(self, things: Iterable[int]) -> None:
        for number in things:
            self.uses[number] += 1
            self._weigh(number)

    def least_first(self, things: Iterable[Thing]) -> list[int]:
        return sorted((thing.number for thing in things), key=self._carried.__getitem__)

    def _weigh(self, number: int) -> None:
        bits, uses = self._layout.entries([number]), self.uses[number]
        if uses:
            self._carried[number] = self._rng.uniform(*_USEFUL_THING) * math.sqrt(uses)
            self._counted |= bits
        else:
            self._carried[number] = self._rng.uniform(*_OTHER_THING) - self._burden
            self._counted &= ~bits
