"""`fogbench --help` beside a bare `import gymnasium`, each in a new process."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.measure import Figure, rate


def figures() -> Iterator[Figure]:
    ours, peer = _milliseconds("-m", "fogbench", "--help"), _milliseconds("-c", "import gymnasium")
    yield Figure("fogbench --help", ours, peer, "CPU ms", "import gymnasium", at_most=2)


def _milliseconds(*arguments: str, count: int = 5) -> float:
    def start() -> int:
        for _ in range(count):
            subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
        return count

    return 1000 / rate(start)
