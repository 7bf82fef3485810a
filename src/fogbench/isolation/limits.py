"""What an agent may use, besides time and its settable memory."""

from fogbench.isolation.meter import Reading

MB = 2**20
SUBMISSION_BYTES = 1024 * MB
SUBMISSION_FILES = 20_000
WRITTEN_BYTES = 128 * MB
WRITTEN_FILES = 10_000
PROCESSES = 64
THREADS = 512
OPEN_FILES = 256
OUTPUT_BYTES = 100_000


def excess(reading: Reading, memory_mb: int) -> str | None:
    """The limit that an agent's processes have passed, in words."""
    if reading.processes > PROCESSES:
        return f"The agent ran more than {PROCESSES} processes at once."
    if len(reading.threads) > THREADS:
        return f"The agent ran more than {THREADS} threads at once."
    if reading.memory > memory_mb * MB:
        return f"The agent used more than its {memory_mb:,} MB of memory."
    return None


class CappedOutput:
    """The start and the end of what an agent prints."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._dropped = 0

    def add(self, chunk: bytes) -> None:
        self._kept += chunk
        if (over := len(self._kept) - OUTPUT_BYTES) > 0:
            del self._kept[OUTPUT_BYTES // 2 : OUTPUT_BYTES // 2 + over]
            self._dropped += over

    def text(self) -> str:
        kept, middle = self._kept.copy(), OUTPUT_BYTES // 2
        if self._dropped:
            kept[middle:middle] = f"\n[{self._dropped:,} bytes of output left out]\n".encode()
        return kept.decode(errors="replace").replace("\r\n", "\n")
