"""A Wumpus World agent to build on.

fogbench play wumpus agent.py              watch one episode
fogbench eval wumpus agent.py optimal      compare it with the best possible agent
fogbench eval wumpus agent.py --exact      its exact mean, once it no longer uses chance
"""

from random import Random

from fogbench.worlds.wumpus import Percept


class Agent:
    """A new one is made for each cave, so keep whatever you learn in `self`."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.just_shot = False

    def act(self, percept: Percept) -> str:
        """Returns "forward", "left", "right", "grab" or "shoot".

        With --set variant=uci or holder, you must also carry the gold back and "climb" out.

        The percept has `breeze`, `stench`, `glitter`, `bump` and `scream`. You start in room
        (1, 1), facing right, and are never told where you are: a good first step is to keep track.
        """
        shoot = percept.stench and not self.just_shot
        self.just_shot = shoot
        if percept.glitter:
            return "grab"
        if shoot:
            return "shoot"
        return self.rng.choice(["forward", "forward", "left", "right"])
