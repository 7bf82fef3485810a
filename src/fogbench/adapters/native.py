"""Putting together the native batch that an environment's arguments ask for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gymnasium import Space
from gymnasium.spaces import Discrete

from fogbench.adapters.extras_batch import ExtrasBatch
from fogbench.adapters.setup import Setup
from fogbench.core.capabilities.vector import VECTOR, Batch, TwoSidedBatch
from fogbench.core.entrant import AgentSource, Entrant
from fogbench.core.errors import InputError
from fogbench.core.world import Role
from fogbench.learning.extras import widest_actions

BOTH = "both"
"""In place of a role, it gives the learner every role."""
_BATCHED_OPPONENTS = ("random", "policy")
_MOST_ACTIONS = 256


class Native(NamedTuple):
    batch: Batch
    observation_space: Space[Any]
    action_space: "Discrete[Any]"
    info_types: Mapping[str, type]
    shares_threads: bool


def make_native(
    setup: Setup, size: int, role: Role | None, against: AgentSource | None
) -> Native | None:
    """Returns None if the world has no kernel, or the opponent cannot be batched."""
    kernel = setup.spec.find(VECTOR)
    roles = _roles(setup, size, role, against)
    opponent = _opponent(setup, against)
    if opponent and opponent.builtin not in _BATCHED_OPPONENTS:
        return None
    if kernel is None or not kernel.BATCH.supports(setup.options):
        if len(roles) > 1:
            raise InputError(f"role={BOTH} needs a vector kernel, and {setup.world} has none.")
        return None
    world = setup.new_world()
    every_role = [setup.spaces_type(world, each) for each in roles]
    actions = widest_actions(every_role)
    widest = widest_actions([setup.spaces_type(world, each) for each in setup.spec.roles])
    if widest.start + widest.n > _MOST_ACTIONS:
        if len(roles) > 1:
            raise InputError(f"role={BOTH} allows {_MOST_ACTIONS} actions, not {widest.n}.")
        return None

    kind, is_policy = kernel.BATCH, opponent is not None and opponent.builtin == "policy"
    batch: Batch
    if not issubclass(kind, TwoSidedBatch):
        batch = kind(setup.options, size)
    elif opponent and is_policy:
        from fogbench.adapters.policy_batch import PolicyBatch

        both = kind(setup.options, 2 * size, setup.spec.roles, setup.step_limit)
        batch = PolicyBatch(setup, both, roles[0], opponent)
    else:
        batch = kind(setup.options, size, roles, setup.step_limit)
    space = setup.extras.space(every_role[0], actions, len(roles))
    if space is not every_role[0].observation_space:
        batch = ExtrasBatch(batch, setup.extras, every_role)
    return Native(batch, space, actions, kind.info_types, not is_policy)


def _roles(
    setup: Setup, size: int, role: Role | None, against: AgentSource | None
) -> tuple[Role, ...]:
    every = setup.spec.roles
    if role != BOTH or len(every) == 1:
        return (setup.read_role(role),)
    if against is not None:
        raise InputError(f"With role={BOTH} there is no opponent, so leave out against.")
    if size % len(every):
        raise InputError(f"With role={BOTH} a game takes two rows, so num_envs must be even.")
    return every


def _opponent(setup: Setup, against: AgentSource | None) -> Entrant | None:
    setup.check_opponent(against)
    if against is None:
        return None
    from fogbench.loading.resolve import resolve_entrant

    return resolve_entrant(setup.spec, against)
