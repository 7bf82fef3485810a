"""Running a network on the observations of many episodes at once."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from fogbench.learning.history import Array, History, Parts

Categories: TypeAlias = Sequence[int] | int
"""How many values a number has, or each of a row of numbers. It is empty for a quantity."""


class Port(NamedTuple):
    """One of a network's inputs."""

    name: str
    shape: tuple[int, ...]
    """Of one row."""
    dtype: str = "float32"
    categories: Categories = ()
    """If the network is known to turn numbers into one-hot vectors itself."""


class Network(Protocol):
    inputs: Sequence[Port]
    memory: Sequence[Port]
    """What a recurrent network carries from step to step. It starts as zeros."""

    def run(self, rows: Sequence[Array]) -> list[Array]:
        """Takes the inputs and then the memory. Gives actions or their scores, then the memory."""


class Wiring(NamedTuple):
    """How a role's observations reach a network. It holds plain values, so `repr` writes it."""

    sources: Mapping[str, Mapping[str, Categories]]
    """By input, the parts that are joined to make it. Categories become one-hot vectors."""
    constants: Mapping[str, Sequence[int]]
    outputs: int
    """The number of the network's actions."""
    actions: int
    """The number of the role's. With fewer, it takes the remainder of the network's."""
    frames: int
    sample: bool

    def uses(self, part: str) -> bool:
        return any(part in parts for parts in self.sources.values())


class Runner:
    """Plays `size` episodes side by side. `belief` is the world's, if the wiring uses it."""

    def __init__(self, network: Network, wiring: Wiring, size: int, belief: Any) -> None:
        self._network, self._wiring, self._size = network, wiring, size
        self._history = History(size, wiring.outputs * wiring.uses("last_action"), belief)
        self._constants = {key: np.tile(row, (size, 1)) for key, row in wiring.constants.items()}
        self._memory = [np.zeros((size, *port.shape), port.dtype) for port in network.memory]
        self._stacks: dict[str, Array] = {}
        self._chosen = np.zeros(size, np.intp)

    def act(self, seen: Parts, fresh: Array, dice: Array, over: Array | None = None) -> Array:
        """Chooses each episode's action, counted from 0.

        Args:
            seen: The observations that followed the last actions.
            fresh: Which episodes have just started.
            dice: For each episode, a number drawn evenly from 0 up to 1.
            over: Which episodes have ended. Their actions mean nothing.
        """
        over = np.zeros_like(fresh) if over is None else over
        self._history.start(np.flatnonzero(fresh), seen)
        self._history.update(np.flatnonzero(~fresh), self._chosen, seen, over)
        for carried in (*self._memory, *self._stacks.values()):
            carried[fresh] = 0
        parts = {**seen, **self._history.parts(), **self._constants}
        inputs = [self._input(port, parts) for port in self._network.inputs]
        answers, *self._memory = self._network.run([*inputs, *self._memory])
        self._chosen = self._choose(answers.reshape(self._size, -1), dice)
        return self._chosen % self._wiring.actions

    def _input(self, port: Port, parts: Parts) -> Array:
        sources = self._wiring.sources[port.name]
        rows = [one_hot(parts[key], n) if n else parts[key] for key, n in sources.items()]
        joined = rows[0] if len(rows) == 1 else np.hstack([r.reshape(len(r), -1) for r in rows])
        if self._wiring.frames > 1:
            # As in Stable-Baselines3: along the last axis, the oldest first, after zeros.
            joined = joined.reshape(len(joined), *joined.shape[1:] or (1,))
            if port.name not in self._stacks:
                self._stacks[port.name] = np.zeros_like(np.tile(joined, self._wiring.frames))
            older = self._stacks[port.name][..., joined.shape[-1] :]
            joined = self._stacks[port.name] = np.concatenate([older, joined], axis=-1)
        return joined.astype(port.dtype).reshape(self._size, *port.shape)

    def _choose(self, answers: Array, dice: Array) -> Array:
        if answers.dtype.kind in "iu":
            wrong = answers[(answers < 0) | (answers >= self._wiring.outputs)]
            if len(wrong):
                last = self._wiring.outputs - 1
                raise ValueError(f"The network chose action {wrong[0]}, not one from 0 to {last}.")
            return answers[:, 0].astype(np.intp)
        if np.isnan(answers).any():
            raise ValueError("The network gave a score that is not a number.")
        if not self._wiring.sample:
            return np.asarray(answers.argmax(axis=1))
        are_chances = (answers >= 0).all(axis=1) & (np.abs(answers.sum(axis=1) - 1) < 1e-5)
        from_logits = np.exp(answers - answers.max(axis=1, keepdims=True))
        totals = np.where(are_chances[:, None], answers, from_logits).cumsum(axis=1, dtype=float)
        return np.asarray((totals <= dice[:, None] * totals[:, -1:]).sum(axis=1))


def one_hot(numbers: Any, categories: Categories) -> Array:
    """Turns each number into a vector with a single 1, and joins the vectors of a row."""
    numbers, counts = np.asarray(numbers), np.atleast_1d(categories)
    places = (
        (numbers[..., None] if np.ndim(categories) == 0 else numbers) + counts.cumsum() - counts
    )
    vectors = np.zeros((*places.shape[:-1], counts.sum()), np.float32)
    np.put_along_axis(vectors, places, 1, axis=-1)
    return vectors
