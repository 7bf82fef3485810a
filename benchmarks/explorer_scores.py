"""`python -m benchmarks.explorer_scores FOLDER published|held-out` measures the explorer.

The folder holds the stories of Jericho's suite, which are not part of Fogbench. `published` plays
for ten CPU minutes, or until it has the score to beat. `held-out` plays each story that the
explorer was not tuned on for one. With another release's `src` folder as a third argument, it
measures that release's explorer, against the same highest scores.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean, median

from benchmarks.measure import cpu_seconds
from fogbench.worlds.fiction.zmachine.game import Interpreter

TO_BEAT = {
    "zork1": 200,
    "ludicorp": 79,
    "detective": 347,
    "enchanter": 62,
    "ztuu": 30,
    "deephome": 78,
    "pentari": 70,
    "balances": 24,
    "library": 21,
    "temple": 13,
}
TUNED_ON = {
    *TO_BEAT,
    *("905", "advent", "dragon", "hhgg", "infidel", "inhumane", "jewel", "lostpig", "murdac"),
    *("night", "omniquest", "reverb", "spellbrkr", "tryst205", "wishbringer", "zork2", "zork3"),
}


def play(story: Path, agent: str, seed: int, source: str = "") -> dict[str, float]:
    """The metrics of the referee's replay, and the CPU seconds of the whole command."""
    command = [sys.executable, "-m", "fogbench", "eval", "fiction", agent, "--json"]
    command += ["-n", "1", "--seed", str(seed), "--jobs", "1", "--set", f"story={story}"]
    command += ["--set", "max_steps=1000", "--set", "move_seconds=0"]
    settings, started = os.environ | ({"PYTHONPATH": source} if source else {}), cpu_seconds()
    printed = subprocess.run(command, env=settings, capture_output=True, check=True).stdout
    metrics = json.loads(printed)["agents"][0]["metrics"]
    return {name: metrics[name]["mean"] for name in metrics} | {"cpu": cpu_seconds() - started}


def share(story: Path, metrics: dict[str, float]) -> float:
    highest = Interpreter(story.read_bytes()).scoring.highest
    return metrics["score"] / highest if highest else metrics["won"]


def by_seed(story: Path, agent: str, source: str = "") -> list[dict[str, float]]:
    """Enough runs for the median of three, which the third cannot move if two agree."""
    runs = [play(story, agent, seed, source) for seed in (0, 1)]
    agree = share(story, runs[0]) == share(story, runs[1])
    return runs if agree else [*runs, play(story, agent, 2, source)]


def published(stories: list[Path]) -> None:
    for story in stories:
        if enough := TO_BEAT.get(story.stem):
            agent = f"explorer,budget_seconds=600,enough={enough}"
            runs = [play(story, agent, seed) for seed in range(3)]
            print(story.stem, *(f"{r['score']:.0f} in {r['cpu']:.0f} s," for r in runs), flush=True)


def held_out(stories: list[Path], source: str) -> None:
    medians = []
    for story in stories:
        if story.stem not in TUNED_ON:
            runs = by_seed(story, "explorer,budget_seconds=60", source)
            medians.append(median(share(story, run) for run in runs))
            print(story.stem, *(run["score"] for run in runs), f"{medians[-1]:.1%}", flush=True)
    print(f"The mean share of {len(medians)} stories is {mean(medians):.1%}.")


def main(folder: str, which: str, source: str = "") -> None:
    stories = sorted(Path(folder).glob("*.z[3-8]"))
    if which == "published":
        published(stories)
    else:
        held_out(stories, source)


if __name__ == "__main__":
    main(*sys.argv[1:])
