"""Which of a story's variables are flags of its plot, and which are scratch."""

from fogbench.worlds.fiction.zmachine.effects import whole_words

_MOST_REPLIES = 5
"""A flag goes with one event. A value that changes with more replies than this is scratch."""


class Flags:
    def __init__(self) -> None:
        self._heard: set[str] = set()
        self._changed_more_often_than = [0] * (_MOST_REPLIES + 1)
        self.watched = 0

    @property
    def scratch(self) -> int:
        return self._changed_more_often_than[-1]

    def watch(self, values: int) -> None:
        self.watched |= values & ~self.scratch

    def count(self, reply: str, values: int) -> None:
        """Counts a command that got this reply and changed these values."""
        if values and reply not in self._heard:
            self._heard.add(reply)
            # One counter for each bit, added up side by side.
            carry = whole_words(values)
            for count, bits in enumerate(self._changed_more_often_than):
                self._changed_more_often_than[count], carry = bits | carry, bits & carry
            self.watched &= ~self.scratch
