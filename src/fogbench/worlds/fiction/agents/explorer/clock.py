"""Stopping a command before everything that moves by itself."""

from contextlib import AbstractContextManager

from fogbench.worlds.fiction.zmachine.game import Interpreter


class Clock:
    def __init__(self, game: Interpreter) -> None:
        self._game = game
        self._stop = game.end_of_command if game.image.inform else None
        self.can_stop = self._stop is not None
        """If not, every turn runs to its end."""

    def stopped(self) -> AbstractContextManager[None]:
        return self._game.frotz.stopping_at(self._stop)
