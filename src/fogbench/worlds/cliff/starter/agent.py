"""A CliffCircular agent to build on.

fogbench play cliff agent.py                    watch one episode
fogbench eval cliff agent.py fastest safest     compare it with the built-in agents
"""

from random import Random

from fogbench.worlds.cliff import CliffOptions, Observation

WAYS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


class Agent:
    """A new one is made for each episode, so keep whatever you learn in `self`."""

    def __init__(self, rng: Random, rules: CliffOptions) -> None:
        self.rng = rng
        self.side = rules.obs_side_len
        self.heading = "right"

    def act(self, observation: Observation) -> str:
        """Returns "stay", "up", "right", "down" or "left".

        This goes straight on until a cliff is in the way, and then turns at random. A lap needs
        a sense of direction, and a low cost needs a cell of room from every cliff.
        """
        if self.is_cliff(observation, *WAYS[self.heading]):
            safe = [way for way in WAYS if not self.is_cliff(observation, *WAYS[way])]
            self.heading = self.rng.choice(safe or list(WAYS))
        return self.heading

    def is_cliff(self, observation: Observation, down: int, right: int) -> bool:
        """The observation ends with the square around you, row by row, with 1 for a cliff."""
        window, middle = observation[-self.side * self.side :], self.side // 2
        in_sight = abs(down) <= middle and abs(right) <= middle
        return in_sight and window[(middle + down) * self.side + middle + right] == 1
