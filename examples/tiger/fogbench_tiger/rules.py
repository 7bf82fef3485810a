"""Listening costs 1 and is sometimes wrong. The treasure is worth 10, and the tiger −100."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from fogbench import SOLO, Options, Rng, Role, Transition, World, number, option, whole_number

OTHER_DOOR = {"left": "right", "right": "left"}
LISTENING, TREASURE, TIGER = -1, 10, -100


@dataclass(frozen=True, kw_only=True)
class TigerOptions(Options):
    accuracy: float = option(0.85, number(0.5, 1), "The chance that a growl is heard aright.")
    max_steps: int = option(20, whole_number(1, 1_000_000), "Actions before the episode ends.")


class Action(IntEnum):
    LISTEN = 0
    LEFT = 1
    RIGHT = 2


class State(NamedTuple):
    tiger: str
    growl: str | None = None
    steps: int = 0
    eaten: bool = False


class TigerWorld(World[State, str | None, Action]):
    rules: TigerOptions

    def __init__(self, options: TigerOptions) -> None:
        self.rules = options  # No option is secret, so agents may see them all.

    def start(self, rng: Rng) -> State:
        return State(tiger=rng.choice(list(OTHER_DOOR)))

    def observe(self, state: State, role: Role) -> str | None:
        return state.growl

    def step(self, state: State, actions: Mapping[Role, Action], rng: Rng) -> Transition[State]:
        action, steps = actions[SOLO], state.steps + 1
        if action is Action.LISTEN:
            growl = state.tiger if rng.random() < self.rules.accuracy else OTHER_DOOR[state.tiger]
            late = steps == self.rules.max_steps
            outcome = "out_of_steps" if late else None
            after = State(state.tiger, growl, steps)
            return Transition(after, {SOLO: LISTENING}, outcome, truncated=late)
        eaten = action.name.lower() == state.tiger
        reward, outcome = (TIGER, "eaten") if eaten else (TREASURE, "treasure")
        after = State(state.tiger, None, steps, eaten)
        return Transition(after, {SOLO: reward}, outcome, terminated=True)

    def forfeit(self, state: State, roles: Collection[Role]) -> Transition[State]:
        after = State(state.tiger, None, state.steps + 1, eaten=True)
        return Transition(after, {SOLO: TIGER}, "fault", terminated=True)

    def steps(self, state: State) -> int:
        return state.steps

    def metrics(self, state: State, role: Role) -> dict[str, float]:
        return {"eaten": int(state.eaten)}

    def picture(self, state: State, role: Role | None = None) -> str:
        heard = f"A growl comes from the {state.growl}." if state.growl else "All is quiet."
        return heard if role else f"The tiger is on the {state.tiger}. {heard}"
