"""Hide and seek: Pacman hunts the Ghost in a maze, and each sees only along its corridors."""

from fogbench.core.agent import BuiltinAgent
from fogbench.core.spec import Metric, WorldSpec
from fogbench.worlds.hideseek.actions import ACTIONS, Action
from fogbench.worlds.hideseek.framework import MODULES
from fogbench.worlds.hideseek.maze import Move
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import GHOST, PACMAN, HideSeekWorld, Observation, Rules

__all__ = ["SPEC", "Action", "Move", "Observation", "Rules"]

SPEC = WorldSpec(
    name="hideseek",
    about="Hide and seek: Pacman hunts the Ghost in a maze, and each sees only along corridors.",
    package=__name__,
    options=HideSeekOptions,
    rules={1: HideSeekWorld},
    actions=ACTIONS,
    roles=(PACMAN, GHOST),
    metrics={
        "return": Metric(
            "+1 for a win and -1 for a loss.", higher_is_better=True, bounds=lambda options: (-1, 1)
        ),
        "steps": Metric(
            "The game's length. Pacman wants it short, and the Ghost long.",
            bounds=lambda options: (1, options.max_steps),
        ),
        "won": Metric("Won the game.", higher_is_better=True, rate=True),
    },
    headline=("won", "steps"),
    agents={
        "random": BuiltinAgent(
            f"{__name__}.agents.random:RandomAgent", "Any action, by chance.", version=1
        ),
        "greedy": BuiltinAgent(
            f"{__name__}.agents.greedy:GreedyAgent",
            "Takes a shortest path to where it guesses the Ghost is, or flees from Pacman.",
            version=1,
        ),
        "minimax": BuiltinAgent(
            f"{__name__}.agents.minimax:MinimaxAgent",
            "Alpha-beta search over the cells where the enemy may be, to a budget of nodes.",
            version=1,
        ),
        "champion": BuiltinAgent(
            f"{__name__}.agents.champion.agent:Champion",
            "Trained mixes of search routes and hiding places, and the exact capture table.",
            version=2,
        ),
    },
    line_up=("random", "greedy", "minimax", "champion"),
    episodes=30,
    provided_modules=tuple(MODULES),
)
