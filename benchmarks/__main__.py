"""`python -m benchmarks [NAME...]` prints the `figures()` of each `bench_NAME.py`."""

import sys
from importlib import import_module
from pathlib import Path


def main(wanted: list[str]) -> None:
    found = sorted(Path(__file__).parent.glob("bench_*.py"))
    names = [file.stem.removeprefix("bench_") for file in found]
    if unknown := set(wanted) - set(names):
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(names)}.")
    for name in wanted or names:
        print(f"== {name}", flush=True)
        for figure in import_module(f"benchmarks.bench_{name}").figures():
            print(figure, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
