"""The Guardian's part: trying a choice out before it is played."""

import re

from fogbench.worlds.fiction.agents.ranking import Option, is_direction
from fogbench.worlds.fiction.observation import Check, Observation


def as_examine(command: str) -> str:
    """For an agent that has no Guardian, "check the lamp" must not call it."""
    return re.sub(r"(?i)^\s*check\s+", "examine ", command)


class Guardian:
    """Remembers this step's checks."""

    def __init__(self) -> None:
        self.checks: dict[str, Check] = {}
        self._intended: str | None = None

    def read_check(self, check: Check | None) -> str | None:
        """Reads the latest check, and returns the intended command if that found it safe."""
        intended, self._intended = self._intended, None
        if check is None:
            self.checks.clear()
            return None
        self.checks[check.command] = check
        return None if self.forbids(check.command) else intended

    def forbids(self, action: str) -> bool:
        """Death, or any other ending but a win."""
        check = self.checks.get(action)
        return check is not None and (check.fatal or (check.ends and not check.wins))

    def allowed(self, options: list[Option]) -> list[Option]:
        """Drops forbidden actions. If staying has twice proved deadly, exits come first."""
        allowed = [option for option in options if not self.forbids(option.action)]
        deaths = sum(self.forbids(action) and not is_direction(action) for action in self.checks)
        if deaths >= 2:
            allowed.sort(key=lambda option: not is_direction(option.action))
        return allowed

    def checked(self, action: str, seen: Observation) -> str:
        """Returns the action, or a check of it if it has not been checked yet."""
        if action in self.checks or not seen.checks_left:
            return action
        self._intended = action
        return f"check {action}"
