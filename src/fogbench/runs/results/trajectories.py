"""Stored episodes as a learner would have met them, for imitation and offline learning."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogbench.core.capabilities.spaces import PLAIN, SPACES
from fogbench.core.episode import Episode
from fogbench.core.errors import InputError
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.stepper import Stepper, stored_moves
from fogbench.core.world import Role
from fogbench.learning.extras import Extras, Observer, parts_of
from fogbench.runs.results.csv_files import replacing
from fogbench.runs.store.plan import Settings


class Trajectory(NamedTuple):
    """One role's side of one episode, in the terms of its Gymnasium environment."""

    agent: str
    role: str
    episode: int
    observations: Any
    """An array, or a dict of arrays, with a row before each action and one after the last."""
    actions: NDArray[Any]
    rewards: NDArray[np.float64]
    terminated: bool
    """False if a step limit or a fault cut it short."""
    masks: NDArray[Any] | None
    """Which actions were legal at each step, where the world says so."""


def trajectory(
    settings: Settings,
    seeds: EpisodeSeeds,
    episode: Episode,
    agent: str,
    role: Role,
    extras: Extras,
) -> Trajectory:
    """Plays a stored episode again. A forfeit is no move, so it is left out with its reward."""
    spec = settings.spec
    with settings.open_world(seeds.number) as world:
        spaces = spec.need(SPACES).SPACES(world, role)
        stepper, observer = Stepper(spec, world, seeds.world_rng()), Observer(extras, spaces)
        seen = [observer.observe(spaces, stepper.state)]
        actions, rewards, masks, terminated = [], [], [], False
        for moves in stored_moves(spec, episode):
            actions.append(spaces.choice(stepper.state, moves[role]))
            if spaces.has_mask:
                masks.append(spaces.mask(world.observe(stepper.state, role)))
            step = stepper.step(moves)
            terminated = step.terminated
            rewards.append(step.rewards[role])
            seen.append(observer.observe(spaces, step.state, actions[-1], terminated))
    rows = [parts_of(each) for each in seen]
    parts = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    return Trajectory(
        agent,
        role,
        seeds.number,
        parts if isinstance(seen[0], Mapping) else parts[PLAIN],
        np.array(actions, None if actions else np.int64),
        np.array(rewards, np.float64),
        terminated,
        np.array(masks, np.bool_) if spaces.has_mask else None,
    )


def write_trajectories(path: Path, trajectories: Iterable[Trajectory]) -> tuple[int, int]:
    """Writes NumPy's `.npz` with a row for each step. Returns the counts of episodes and steps."""
    if path.suffix.lower() != ".npz":
        raise InputError(f"{path} is no name for NumPy's arrays. Let it end in .npz.")
    episodes = [_as_rows(each) for each in trajectories if len(each.actions)]
    if not episodes:
        raise InputError("The run holds no move of that agent in that role.")
    try:
        columns: Any = {key: np.concatenate([e[key] for e in episodes]) for key in episodes[0]}
    except ValueError:
        raise InputError("The run's observations differ in shape, so they fit no array.") from None
    with replacing(path) as file:
        np.savez_compressed(file, **columns)
    return len(episodes), len(columns["action"])


def _as_rows(played: Trajectory) -> dict[str, NDArray[Any]]:
    steps, parts = len(played.actions), parts_of(played.observations)
    is_last = np.arange(steps) == steps - 1
    return {
        **{key: rows[:-1] for key, rows in parts.items()},
        **{f"next_{key}": rows[1:] for key, rows in parts.items()},
        **({} if played.masks is None else {"action_mask": played.masks}),
        "action": played.actions,
        "reward": played.rewards,
        "terminated": is_last & played.terminated,
        "truncated": is_last & (not played.terminated),
        **{key: np.full(steps, getattr(played, key)) for key in ("agent", "role", "episode")},
    }
