"""Telling a win from a death and from any other ending."""

import math
import re

from fogbench.worlds.fiction.zmachine.frotz import Frotz, Snapshot
from fogbench.worlds.fiction.zmachine.image import GLOBALS, Image, Memory, word_at

DIED, WON, ENDED = "died", "won", "ended"


def _banner(words: str) -> re.Pattern[str]:
    return re.compile(rf"\*{{3}}[^*\n]*\b({words})\b[^*\n]*\*{{3}}", re.IGNORECASE)


DEATH = _banner("died|dead|killed")
ESCAPE = _banner("you have (escaped|left|survived|succeeded|triumphed)")
"""A win, in a story that has no points to judge by."""
LAST_QUESTION = re.compile(r"restart.{0,150}(restore|quit).{0,200}$", re.IGNORECASE | re.DOTALL)
_VICTORY = _banner("won|win|victory")
_WINNING_SHARE = 0.8
_INFORM_ENDINGS = {1: DIED, 2: WON}


def ending_by_points(text: str, before: int, score: int, highest: int | None) -> str:
    """An ending in the story's own words is a win if it earned points, or few are left to earn."""
    earned = score > before or score >= _WINNING_SHARE * (highest or math.inf)
    return WON if earned or _VICTORY.search(text) else ENDED


class EndingFlag:
    """Inform's stories end when one global is set: to 1 for a death, and to 2 for a win."""

    def __init__(self, image: Image, frotz: Frotz, prompt: Snapshot) -> None:
        self._frotz, self._prompt = frotz, prompt
        addresses = map(image.global_address, range(GLOBALS if image.inform else 0))
        self._candidates = [a for a in addresses if word_at(prompt.memory, a) == 0]
        self._verdicts: dict[int, bool] = {}

    def read(self, memory: Memory) -> str | None:
        """The ending in the memory of a story that is over. This may use the machine."""
        for address in self._candidates:
            if (ending := _INFORM_ENDINGS.get(word_at(memory, address))) and self._is_it(address):
                return ending
        return None

    def _is_it(self, address: int) -> bool:
        if address not in self._verdicts:
            marked = (self._prompt.with_word(address, value) for value in _INFORM_ENDINGS)
            death, win = (self._frotz.ask(snapshot, "wait") for snapshot in marked)
            self._verdicts[address] = death != win and "***" in death and "***" in win
        return self._verdicts[address]
