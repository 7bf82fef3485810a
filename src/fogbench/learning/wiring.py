"""Fitting a network's inputs and outputs to a role's spaces, or saying why they do not fit."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Discrete, MultiBinary, MultiDiscrete

from fogbench.core.capabilities.spaces import Spaces
from fogbench.learning.extras import ROLE, Extras, count_actions, parts_of, widest_actions
from fogbench.learning.runner import Categories, Network, Port, Wiring

MASK = "action_mask"


class Misfit(Exception):
    """The message says what the network has, and what the world has."""


def part_names(spaces: Spaces) -> list[str]:
    """Every name by which an input may ask for a part of the observation."""
    return [*parts_of(spaces.observation_space), *Extras._fields, ROLE, MASK]


def categories_of(space: Space[Any]) -> Categories:
    if isinstance(space, Discrete):
        return int(space.n)
    return tuple(space.nvec.tolist()) if isinstance(space, MultiDiscrete) else ()


def wire(
    network: Network,
    spaces: Spaces,
    every_role: Sequence[Spaces],
    extras: Extras,
    frames: int,
    sample: bool,
) -> Wiring:
    """Inputs that are named after parts get those. A single other one gets all, flattened.

    Raises `Misfit`, or `InputError` for a part that the world does not offer.
    """
    names = [port.name for port in network.inputs]
    if "full_state" in names and not extras.full_state:
        raise Misfit("it takes the full state. Add full_state=true, which every table will mark")
    extras = Extras(*(asked or name in names for name, asked in extras._asdict().items()))
    plays_all = ROLE in names
    actions = widest_actions(every_role) if plays_all else spaces.action_space
    outputs = count_actions(actions, "policy")
    whole = parts_of(extras.space(spaces, actions, len(every_role) if plays_all else 1))
    offered = whole | {MASK: MultiBinary(outputs)}
    sources = {}
    for port in network.inputs:
        parts = {port.name: offered[port.name]} if port.name in offered else whole
        sources[port.name] = _fit(port, parts, frames)
    _check_answer(network, outputs, sample)
    constants = {ROLE: [int(each is spaces) for each in every_role]} if plays_all else {}
    own_actions = count_actions(spaces.action_space, "policy")
    return Wiring(sources, constants, outputs, own_actions, frames, sample)


def _fit(port: Port, parts: Mapping[str, Space[Any]], frames: int) -> dict[str, Categories]:
    """Numbers that stand for categories go in as they are or as one-hot vectors, by the size."""
    as_they_are: dict[str, Categories] = dict.fromkeys(parts, ())
    one_hot = {key: categories_of(space) for key, space in parts.items()}
    wanted, sizes = _squeezed(port.shape), []
    for sources in (as_they_are, one_hot):
        shapes = [
            (int(np.sum(n)),) if n else parts[key].shape or (1,) for key, n in sources.items()
        ]
        *leading, last = shapes[0] if len(shapes) == 1 else [sum(map(math.prod, shapes))]
        stacked = (*leading, last * frames)
        sizes.append(math.prod(stacked))
        fits = wanted in (_squeezed(stacked), _squeezed([sizes[-1]]))
        if fits and (not port.categories or [port.categories] == list(one_hot.values())):
            return sources
    has = ", ".join(f"{key} {_described(s.shape, one_hot[key])}" for key, s in parts.items())
    if len(parts) > 1 or frames > 1 or sizes[0] != sizes[1]:
        has += f", which make ({sizes[1]},) when flattened" + " and stacked" * (frames > 1)
    times, rest = divmod(math.prod(port.shape) * frames, sizes[1])
    hint = f". If it takes stacked frames, add frames={times}" if times > 1 and not rest else ""
    raise Misfit(
        f"its input {port.name} has the shape {_described(port.shape, port.categories)}, "
        f"but the world gives {has}{hint}"
    )


def _check_answer(network: Network, actions: int, sample: bool) -> None:
    zeros = [np.zeros((1, *port.shape), port.dtype) for port in (*network.inputs, *network.memory)]
    try:
        answers, *memory = network.run(zeros)
    except Exception as error:
        raise Misfit(f"it fails on an observation of zeros: {error}") from None
    for port, carried in zip(network.memory, memory, strict=True):
        if carried.shape[1:] != port.shape:
            raise Misfit(
                f"its input {port.name} has the shape {port.shape} and is no part of the "
                f"observation, but the output that would be its memory has {carried.shape[1:]}"
            )
    if answers.dtype.kind in "iu" and answers.size == 1:
        if sample:
            raise Misfit("it gives an action and no scores, so leave out sample")
    elif answers.dtype.kind != "f" or answers.size != actions:
        shape = _squeezed(answers.shape) or (1,)
        raise Misfit(f"its scores have the shape {shape}, but the actions need ({actions},)")


def _squeezed(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(side for side in shape if side != 1)


def _described(shape: tuple[int, ...] | None, categories: Categories) -> str:
    return f"{shape} with {np.sum(categories)} categories" if categories else str(shape)
