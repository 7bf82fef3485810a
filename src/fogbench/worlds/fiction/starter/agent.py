"""An interactive fiction agent to build on.

fogbench play fiction agent.py                          watch one episode
fogbench eval fiction agent.py heuristic                compare it with the baseline
fogbench eval fiction agent.py --set story=zork1        try it on Zork I
"""

from collections import Counter
from random import Random

from fogbench.worlds.fiction import Observation


class Agent:
    """A new one is made for each episode, so keep whatever you learn in `self`."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.tries: Counter[tuple[int, str]] = Counter()

    def act(self, observation: Observation) -> str:
        """Returns any command, or "check COMMAND" to try one without consequences.

        The observation has `text`, `description`, `room`, `room_id`, `objects`, `inventory`,
        `score`, `valid_actions`, `checks_left` and, after a check, `check`.
        """
        if observation.check and not observation.check.fatal:
            return observation.check.command
        room = observation.room_id
        actions = observation.valid_actions or ("look",)
        command = min(actions, key=lambda action: (self.tries[room, action], self.rng.random()))
        self.tries[room, command] += 1
        return f"check {command}" if observation.checks_left else command
