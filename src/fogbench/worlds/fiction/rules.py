"""The rules of interactive fiction. The story is the world; the referee counts steps and score."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from fogbench.core.actions import shown
from fogbench.core.faults import InvalidAction
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO, Role, Transition, World
from fogbench.worlds.fiction.emulator import Emulator
from fogbench.worlds.fiction.observation import Check, Observation
from fogbench.worlds.fiction.options import LARGEST_SEED, FictionOptions
from fogbench.worlds.fiction.text import check_report, scene_picture
from fogbench.worlds.fiction.zmachine.frotz import Refused
from fogbench.worlds.fiction.zmachine.game import DIED, WON, Scene

LONGEST_ACTION = 1_000
"""In characters. The rest is dropped; no story reads more than 200."""
_CHECK = re.compile(r"\s*check\s+(\S.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Rules:
    """What an agent may know before it starts. Its constructor gets this as `rules`.

    >>> Rules(max_score=350, max_steps=100, checks=3, move_seconds=600).max_score
    350
    """

    max_score: int | None
    """None if the story does not say."""
    max_steps: int
    checks: int
    move_seconds: float


class State(NamedTuple):
    scene: Scene
    steps: int = 0
    checks: int = 0
    """In the whole episode."""
    checks_this_step: int = 0
    check: Check | None = None
    outcome: str | None = None


class FictionWorld(World[State, Observation, str]):
    rules: Rules

    def __init__(self, options: FictionOptions) -> None:
        self.story = options.story.content()
        self._options = options
        self._emulator = Emulator(self.story)
        # An agent sees the same scene again after each check.
        self._valid_actions = lru_cache(maxsize=1)(self._find_valid_actions)
        self.rules = Rules(
            self._emulator.max_score(), options.max_steps, options.checks, options.move_seconds
        )

    def start(self, rng: Rng) -> State:
        seed = self._options.emulator_seed or rng.randint(1, LARGEST_SEED)
        return State(self._emulator.start(seed))

    def observe(self, state: State, role: Role = SOLO) -> Observation:
        scene = state.scene
        return Observation(
            check_report(state.check) if state.check else scene.text,
            scene.description,
            scene.room,
            scene.room_id,
            scene.objects,
            scene.inventory,
            scene.score,
            state.steps,
            self.rules.checks - state.checks_this_step,
            state.check,
            partial(self._valid_actions, scene),
        )

    def step(self, state: State, actions: Mapping[Role, str], rng: Rng) -> Transition[State]:
        checking = _CHECK.fullmatch(actions[SOLO])
        if checking and state.checks_this_step < self.rules.checks:
            return Transition(self._check(state, checking[1]), {SOLO: 0})
        if checking:
            scene = state.scene._replace(text="[No checks are left, so that one cost a step.]")
        else:
            scene = self._play(state.scene, actions[SOLO])

        steps = state.steps + 1
        terminated = scene.ending is not None
        truncated = not terminated and steps >= self.rules.max_steps
        outcome = "out_of_steps" if truncated else scene.ending
        after = State(scene, steps, state.checks, outcome=outcome)
        reward = scene.score - state.scene.score
        return Transition(after, {SOLO: reward}, outcome, terminated, truncated)

    def forfeit(self, state: State, roles: Collection[Role]) -> Transition[State]:
        state = state._replace(steps=state.steps + 1, outcome="fault")
        return Transition(state, {SOLO: 0}, "fault", terminated=True)

    def steps(self, state: State) -> int:
        return state.steps

    def metrics(self, state: State, role: Role) -> dict[str, float]:
        return {
            "score": state.scene.score,
            "won": int(state.outcome == WON),
            "died": int(state.outcome == DIED),
            "checks": state.checks,
        }

    def picture(self, state: State, role: Role | None = None) -> str:
        return scene_picture(self.observe(state))

    def describe_action(self, action: str) -> str:
        return action

    def close(self) -> None:
        self._emulator.close()

    def _play(self, scene: Scene, command: str) -> Scene:
        try:
            return self._emulator.play(scene.snapshot, command)
        except Refused as refusal:
            return scene._replace(text=f"[{refusal} Nothing has changed.]")

    def _check(self, state: State, command: str) -> State:
        tried = self._play(state.scene, command)
        reward, ending = tried.score - state.scene.score, tried.ending
        return state._replace(
            checks=state.checks + 1,
            checks_this_step=state.checks_this_step + 1,
            check=Check(command, tried.text, ending == DIED, bool(ending), reward, ending == WON),
        )

    def _find_valid_actions(self, scene: Scene) -> tuple[str, ...]:
        method = self._options.valid_actions
        if method == "none" or scene.ending:
            return ()
        return self._emulator.valid_actions(scene, exhaustive=method == "exhaustive")


def read_command(answer: object) -> str:
    if not isinstance(answer, str):
        raise InvalidAction(
            f"{shown(answer)} is not an action. Return a command as text, such as 'north'."
        )
    return str(answer[:LONGEST_ACTION])
