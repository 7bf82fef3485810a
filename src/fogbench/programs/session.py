"""A running program, under the clock and limits of any isolated agent."""

import time
from collections.abc import Sequence

from fogbench.core.faults import AgentFailure, InvalidAction
from fogbench.core.text import shortened
from fogbench.isolation.answers import ANSWER_BYTES
from fogbench.isolation.commands import CommandSession
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.process import Ending
from fogbench.isolation.session import Phase, how_it_ended
from fogbench.isolation.settings import Isolation
from fogbench.programs.failures import crash

_FIRST_BYTE = b"{"
_EXIT_SECONDS = 0.25


class ProgramSession(CommandSession):
    def __init__(self, isolation: Isolation, copy: PrivateCopy, words: Sequence[str]) -> None:
        super().__init__(isolation, copy, words, talks=True)
        self._sent_ahead = b""

    def tell(self, message: bytes, seconds: float) -> bool:
        """Sends a line that gets no answer, and waits until the program has dealt with it.

        It has once it reads on, so the first byte of the next line is sent too. That tells the
        time for loading from the time for the first move. Returns False if the system cannot tell.
        """
        if self.fatal is not None:
            raise self.fatal
        process = self._process
        self.clock.start()
        for part in (message.removeprefix(self._sent_ahead), _FIRST_BYTE):
            self._sent_ahead = part if part is _FIRST_BYTE else b""
            process.send(part)
            while not (has_read := process.has_read_all()):
                if has_read is None:
                    return False
                self.clock.look(False)
                self._check(Phase.LOAD, seconds, answered=False)
        return True

    def ask(self, message: bytes, seconds: float) -> bytes:
        message, self._sent_ahead = message.removeprefix(self._sent_ahead), b""
        return self.exchange(message, seconds, Phase.MOVE)

    def has_ended(self) -> bool:
        return self._process.has_ended()

    def say_last(self, message: bytes) -> None:
        """Sends a last line and the end of input, and gives the program a moment to exit."""
        self._process.send(message.removeprefix(self._sent_ahead))
        self._process.close_input()
        deadline = time.monotonic() + _EXIT_SECONDS
        while self._process.receive() != b"" and time.monotonic() < deadline:
            pass

    def take_output(self) -> str:
        """What it has printed on standard error since this was last asked."""
        self.peak_memory = self.peak_memory or self._process.measure().memory
        return self.tidy(self._process.take_output())

    def _explain_timeout(self, cause: str, line: bytes) -> str:
        if line:
            unfinished = shortened(line.decode(errors="replace"))
            return f"{cause} It printed {unfinished!r}, but no end of line."
        if cause.startswith(Phase.LOAD.value):
            return f"{cause} The program did not go on to read its next line."
        if self.clock.cpu < self.clock.charged / 2:
            return f"{cause} The program was idle. Did it flush standard output after its answer?"
        return cause

    def _too_long(self) -> AgentFailure:
        return InvalidAction(f"The program's line is too long: over {ANSWER_BYTES:,} bytes.")

    def _death(self, ending: Ending) -> AgentFailure:
        if ending.excess:
            return super()._death(ending)
        return crash(f"The program {how_it_ended(ending)}", self.tidy(ending.output))
