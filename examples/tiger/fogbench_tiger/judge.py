"""Judges each move against the best policy, which dynamic programming finds.

All that the agent knows is its lead: the growls heard from the left, less those from the right.
"""

from collections.abc import Iterator, Sequence

from fogbench import Frame, Judge, Mistake, Role
from fogbench_tiger.rules import LISTENING, TIGER, TREASURE, Action, TigerOptions, TigerWorld

_ROUNDING = 1e-9
_HORIZON = 200
"""Steps beyond these change no value: each costs 1, and the stake is only 110."""


class TigerJudge(Judge):
    basis = "the best policy there is"
    exact = True
    kinds = {  # noqa: RUF012
        "wrong door": "Opened the door that more likely hid the tiger.",
        "rash": "Opened a door when listening was worth its cost.",
        "slow": "Listened when that was no longer worth its cost.",
    }

    def __init__(self, world: TigerWorld) -> None:
        self._world, self._rules = world, world.rules
        self._best: dict[tuple[int, int], float] = {}

    def mistakes(self, frames: Sequence[Frame], role: Role) -> Iterator[Mistake]:
        lead = 0
        for index, frame in enumerate(frames[1:], start=1):
            values = self._action_values(lead, min(self._rules.max_steps - index + 1, _HORIZON))
            best, action = max(values, key=values.__getitem__), frame.actions.get(role)
            if action is None:
                yield Mistake(index, "fault", "Failed to move.", values[best] - TIGER, best)
            elif (loss := values[best] - values[action]) > _ROUNDING:
                yield Mistake(index, *self._describe(action, lead), loss, best)
            lead += {"left": 1, "right": -1, None: 0}[self._world.observe(frame.state, role)]

    def _describe(self, action: Action, lead: int) -> tuple[str, str]:
        left = self._tiger_on_left(lead)
        if action is Action.LISTEN:
            return "slow", f"Listened again when {max(left, 1 - left):.1%} sure of the tiger."
        risk = left if action is Action.LEFT else 1 - left
        words = f"Opened the {action.name.lower()} door, where the tiger's chance was {risk:.1%}."
        return "wrong door" if risk > 0.5 else "rash", words

    def _tiger_on_left(self, lead: int) -> float:
        odds_against = ((1 - self._rules.accuracy) / self._rules.accuracy) ** abs(lead)
        return (1 if lead >= 0 else odds_against) / (1 + odds_against)

    def _action_values(self, lead: int, steps: int) -> dict[Action, float]:
        """Each action's expected return with so many steps left, if the best play follows it."""
        left, accuracy = self._tiger_on_left(lead), self._rules.accuracy
        heard_left = left * accuracy + (1 - left) * (1 - accuracy)
        later = heard_left * self._value(lead + 1, steps - 1)
        later += (1 - heard_left) * self._value(lead - 1, steps - 1)
        return {
            Action.LEFT: left * TIGER + (1 - left) * TREASURE,
            Action.RIGHT: left * TREASURE + (1 - left) * TIGER,
            Action.LISTEN: LISTENING + later,
        }

    def _value(self, lead: int, steps: int) -> float:
        if steps and (lead, steps) not in self._best:
            self._best[lead, steps] = max(self._action_values(lead, steps).values())
        return self._best[lead, steps] if steps else 0.0


def judge_for(world: TigerWorld, options: TigerOptions) -> TigerJudge:
    return TigerJudge(world)
