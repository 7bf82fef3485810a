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
from fogbench.worlds.fiction.emulator import RULES_VERSION, Emulator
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
    deaths: str = "end"
    """With `continue`, a death ends the episode only if the story does not revive the player."""


class State(NamedTuple):
    scene: Scene
    steps: int = 0
    checks: int = 0
    """In the whole episode."""
    checks_this_step: int = 0
    check: Check | None = None
    outcome: str | None = None
    peak_score: int = 0
    deaths: int = 0


class FictionWorld(World[State, Observation, str]):
    rules: Rules

    def __init__(self, options: FictionOptions, version: int = RULES_VERSION) -> None:
        self.story = options.story.content()
        self._options = options
        self._emulator = Emulator(self.story, version)
        # An agent sees the same scene again after each check.
        self._valid_actions = lru_cache(maxsize=1)(self._find_valid_actions)
        highest = self._emulator.scoring().highest
        self.rules = Rules(
            highest, options.max_steps, options.checks, options.move_seconds, options.deaths
        )

    def start(self, rng: Rng) -> State:
        seed = self._options.emulator_seed
        scene = self._emulator.start(rng.randint(1, LARGEST_SEED) if seed is None else seed)
        return State(scene, peak_score=scene.score)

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
            scene = _unchanged(state.scene, "No checks are left, so that one cost a step.")
        else:
            scene = self._play(state.scene, actions[SOLO], self.rules.max_steps - state.steps)

        steps = state.steps + scene.commands
        terminated = self._ends(scene)
        truncated = not terminated and steps >= self.rules.max_steps
        outcome = scene.ending if terminated else "out_of_steps" if truncated else None
        after = State(
            scene,
            steps,
            state.checks,
            outcome=outcome,
            peak_score=max(state.peak_score, scene.score),
            deaths=state.deaths + (scene.ending == DIED),
        )
        reward = scene.score - state.scene.score
        return Transition(after, {SOLO: reward}, outcome, terminated, truncated)

    def forfeit(self, state: State, roles: Collection[Role]) -> Transition[State]:
        state = state._replace(steps=state.steps + 1, outcome="fault")
        return Transition(state, {SOLO: 0}, "fault", terminated=True)

    def steps(self, state: State) -> int:
        return state.steps

    def metrics(self, state: State, role: Role) -> dict[str, float]:
        score, highest, won = state.scene.score, self.rules.max_score, int(state.outcome == WON)
        return {
            "score": score,
            "peak_score": state.peak_score,
            "share": score / highest if highest else won,
            "won": won,
            "died": int(state.outcome == DIED),
            "checks": state.checks,
            "emulator_steps": state.steps + state.checks,
        } | ({"deaths": state.deaths} if self.rules.deaths == "continue" else {})

    def picture(self, state: State, role: Role | None = None) -> str:
        return scene_picture(self.observe(state))

    def describe_action(self, action: str) -> str:
        return action

    def close(self) -> None:
        self._emulator.close()

    def _play(self, scene: Scene, typed: str, most: int) -> Scene:
        try:
            after = self._emulator.play(scene.snapshot, typed, most)
        except Refused as refusal:
            return _unchanged(scene, f"{refusal} Nothing has changed.")
        if after.description or after.ending or after.room_id != scene.room_id:
            return after
        # The story cannot describe the room just now, so its last description stands.
        return after._replace(description=scene.description, room=scene.room)

    def _ends(self, scene: Scene) -> bool:
        return scene.ending is not None and not (scene.revived and self.rules.deaths == "continue")

    def _check(self, state: State, command: str) -> State:
        tried = self._play(state.scene, command, self.rules.checks - state.checks_this_step)
        reward, fatal = tried.score - state.scene.score, tried.ending == DIED
        return state._replace(
            checks=state.checks + tried.commands,
            checks_this_step=state.checks_this_step + tried.commands,
            check=Check(command, tried.text, fatal, self._ends(tried), reward, tried.ending == WON),
        )

    def _find_valid_actions(self, scene: Scene) -> tuple[str, ...]:
        method = self._options.valid_actions
        if method == "none" or self._ends(scene):
            return ()
        return self._emulator.valid_actions(scene, exhaustive=method == "exhaustive")


def _unchanged(scene: Scene, reason: str) -> Scene:
    """It costs one step, and a death that led to the scene does not happen again."""
    ending = None if scene.revived else scene.ending
    return scene._replace(text=f"[{reason}]", ending=ending, revived=False, commands=1)


def read_command(answer: object) -> str:
    if not isinstance(answer, str):
        raise InvalidAction(
            f"{shown(answer)} is not an action. Return a command as text, such as 'north'."
        )
    return str(answer[:LONGEST_ACTION])
