"""What happened at each step. Every memory learns from these."""

from typing import NamedTuple

from fogbench.worlds.fiction.observation import Observation


class Step(NamedTuple):
    before: Observation
    action: str
    after: Observation

    @property
    def moved(self) -> bool:
        return self.after.room_id != self.before.room_id

    @property
    def had_effect(self) -> bool:
        return _visible(self.after) != _visible(self.before)


def _visible(seen: Observation) -> tuple[object, ...]:
    return seen.room_id, seen.description, set(seen.inventory), seen.score, seen.valid_actions
