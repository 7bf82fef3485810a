"""One `swipl` in a child process, with `server.pl` at the other end of its pipes."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from fogbench.core.errors import InputError

REPLY_LIMIT = 2_000_000
STACK_LIMIT_MB = 256
_SERVER = Path(__file__).with_name("server.pl")
# No settings or packs of the machine's user, so that a file runs alike everywhere.
_FLAGS = ("-f", "none", "--no-packs", "--no-signals", "--no-tty", "--quiet")


def find_swipl() -> str:
    path = shutil.which("swipl")
    if path is None:
        raise InputError(
            "A Prolog agent needs SWI-Prolog, but there is no swipl on the PATH. "
            "On Debian or Ubuntu, run: sudo apt-get install swi-prolog-nox"
        )
    return path


class PrologProcess:
    def __init__(self, folder: Path) -> None:
        command = [find_swipl(), *_FLAGS, f"--stack-limit={STACK_LIMIT_MB}m"]
        command += ["-g", "fogbench_server:serve", "-t", "halt", str(_SERVER)]
        self._process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def request(self, term: str, seconds: float) -> list[str]:
        """A status and its values. After `seconds` of CPU time, unless 0, that is `timeout`."""
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        try:
            self._process.stdin.write(f"within({seconds:f},{term}).\n".encode())
            self._process.stdin.flush()
        except OSError:
            return ["exit"]
        reply = self._process.stdout.readline(REPLY_LIMIT)
        if not reply.endswith(b"\n"):
            return ["too_long" if len(reply) == REPLY_LIMIT else "exit"]
        return reply.decode(errors="replace").rstrip("\r\n").split("\t")

    def close(self) -> None:
        # Leaving the block closes the pipes and waits, and a dead process refuses the last flush.
        with suppress(OSError), self._process:
            self._process.kill()


def quoted(text: str, quote: str = '"') -> str:
    """The text as a Prolog string or, between single quotes, as an atom."""
    escaped = (
        letter if " " <= letter <= "~" and letter not in "\\\"'" else f"\\x{ord(letter):x}\\"
        for letter in text
    )
    return quote + "".join(escaped) + quote
