"""Judges moves against the best policy in the standard cave, and by their plain cost elsewhere."""

from fogbench.core.capabilities.judge import Judge
from fogbench.worlds.wumpus.judge.exact import ExactJudge
from fogbench.worlds.wumpus.judge.rough import RoughJudge
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.policy import optima
from fogbench.worlds.wumpus.rules import WumpusWorld


def judge_for(world: WumpusWorld, options: WumpusOptions) -> Judge:
    return ExactJudge(world) if optima(options) else RoughJudge(world)
