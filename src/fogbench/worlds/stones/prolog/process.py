"""One `swipl` in a child process, with `server.pl` at the other end of its pipes."""

import shutil
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from fogbench.core.errors import InputError

REPLY_LIMIT = 2_000_000
STACK_LIMIT_MB = 256
_SERVER = Path(__file__).with_name("server.pl")
# No settings or packs of the machine's user, so that a file runs alike everywhere.
_FLAGS = ("-f", "none", "--no-packs", "--no-signals", "--no-tty", "--no-threads", "--quiet")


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
        # Windows cannot wait on a pipe with a time limit, so a thread does the reading.
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._reader = threading.Thread(target=self._read_replies, daemon=True)
        self._reader.start()

    def request(self, term: str, seconds: float) -> list[str]:
        """The server's status and values, or the status `timeout`, `exit` or `too_long`."""
        assert self._process.stdin is not None
        try:
            self._process.stdin.write(f"{term}.\n".encode())
            self._process.stdin.flush()
            reply = self._replies.get(timeout=seconds or None)
        except Empty:
            return ["timeout"]
        except OSError:
            return ["exit"]
        if not reply.endswith(b"\n"):
            return ["too_long" if len(reply) == REPLY_LIMIT else "exit"]
        return reply.decode(errors="replace").rstrip("\r\n").split("\t")

    def close(self) -> None:
        self._process.kill()
        # A process that the agent started may still hold the pipe open.
        self._reader.join(timeout=1)
        self._process.wait()
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()

    def _read_replies(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as replies:
            while (reply := replies.readline(REPLY_LIMIT)).endswith(b"\n"):
                self._replies.put(reply)
        self._replies.put(reply)


def quoted(text: str, quote: str = '"') -> str:
    """The text as a Prolog string or, between single quotes, as an atom."""
    escaped = (
        letter if " " <= letter <= "~" and letter not in "\\\"'" else f"\\x{ord(letter):x}\\"
        for letter in text
    )
    return quote + "".join(escaped) + quote
