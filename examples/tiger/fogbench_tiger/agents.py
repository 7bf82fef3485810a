"""The built-in agents of the tiger problem."""

from fogbench import Rng
from fogbench_tiger.rules import Action


class Rash:
    def __init__(self, rng: Rng) -> None:
        self._rng = rng

    def act(self, growl: str | None) -> Action:
        return self._rng.choice((Action.LEFT, Action.RIGHT))


class Patient:
    def __init__(self, margin: int = 3) -> None:
        self._margin = margin
        self._growls = {"left": 0, "right": 0}

    def act(self, growl: str | None) -> Action:
        if growl is not None:
            self._growls[growl] += 1
        lead = self._growls["left"] - self._growls["right"]
        if abs(lead) < self._margin:
            return Action.LISTEN
        return Action.RIGHT if lead > 0 else Action.LEFT

    def explain(self) -> dict[str, int]:
        return self._growls
