"""Writes the books of the built-in mazes again: all, or those named as arguments."""

import sys

from fogbench.core.options import read_options
from fogbench.worlds.hideseek.agents.champion.book import BOOKS
from fogbench.worlds.hideseek.agents.champion.training.fictitious_play import train
from fogbench.worlds.hideseek.agents.champion.training.safety import SafetyPlan, make_safe
from fogbench.worlds.hideseek.agents.champion.training.stages import StagedGame, TrainingPlan
from fogbench.worlds.hideseek.options import HideSeekOptions

MAZES = ("course", "figure")


def main(names: list[str]) -> None:
    if not set(names) <= set(MAZES):
        sys.exit(f"{__doc__} Choose from: {', '.join(MAZES)}.")
    for name in names or MAZES:
        game = StagedGame(read_options(HideSeekOptions, {"maze": name}))
        bold = train(game, TrainingPlan())
        for kind, book in (("bold", bold), ("safe", make_safe(game, bold, SafetyPlan()))):
            book.save(path := BOOKS / f"{name}-{kind}.npz")
            print(f"Wrote {path}.")


if __name__ == "__main__":
    main(sys.argv[1:])
