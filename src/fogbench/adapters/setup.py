"""From an environment's arguments to a world's options."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fogbench.core.capabilities.spaces import SPACES, Spaces
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.file_sets import file_names, written_options
from fogbench.core.options import SWITCH, Kind, Options, read_options, read_value, whole_number
from fogbench.core.registry import world_spec
from fogbench.core.spec import WorldSpec
from fogbench.core.world import AnyWorld, Role
from fogbench.learning.extras import Extras

NO_LIMIT = -1
"""Gymnasium's own value of `max_episode_steps` for that."""
_MOST_STEPS = 1_000_000
_STEP_LIMIT = Kind(
    f"a whole number from 1 to {_MOST_STEPS:,}, or {NO_LIMIT} for the most",
    lambda value: _MOST_STEPS if value == NO_LIMIT else whole_number(1, _MOST_STEPS).read(value),
)


@dataclass(frozen=True)
class Setup:
    """Which world an environment has, and under which options. It pickles."""

    world: str
    options: Options
    step_limit: int | None
    extras: Extras = field(default_factory=Extras)

    @classmethod
    def read(cls, world: str, max_episode_steps: object, options: Mapping[str, Any]) -> "Setup":
        spec = world_spec(world)
        spec.require()
        # A world's own option of the same name comes first.
        switches = set(Extras._fields) - set(spec.options.__dataclass_fields__)
        asked = {key: read_value(key, SWITCH, options[key]) for key in switches & set(options)}
        options = {key: value for key, value in options.items() if key not in asked}
        own_limit, limit = spec.need(SPACES).SPACES.step_limit, None
        if max_episode_steps is not None:
            limit = read_value("max_episode_steps", _STEP_LIMIT, max_episode_steps)
            if own_limit:
                options = {own_limit: limit, **options}
        checked = _read_options(spec, options)
        if own_limit and limit and limit < getattr(checked, own_limit):
            checked = read_options(spec.options, {**options, own_limit: limit})
        return cls(world, checked, limit, Extras(**asked))

    @property
    def spec(self) -> WorldSpec:
        return world_spec(self.world)

    @property
    def spaces_type(self) -> type[Spaces]:
        return self.spec.need(SPACES).SPACES

    def read_role(self, role: Role | None) -> Role:
        """The role that was asked for, or else the first."""
        if role is not None and role not in self.spec.roles:
            raise unknown_name(f"role in {self.world}:", str(role), self.spec.roles)
        return role or self.spec.roles[0]

    def check_opponent(self, against: object) -> None:
        if against is not None and len(self.spec.roles) == 1:
            raise InputError(f"{self.world} has only one role, so leave out against.")

    def new_world(self) -> AnyWorld:
        return self.spec.rules[self.spec.rules_version](self.options)


def _read_options(spec: WorldSpec, given: Mapping[str, Any]) -> Options:
    try:
        return read_options(spec.options, given)
    except InputError:
        if files := file_names(written_options(spec.options, given)):
            raise InputError(
                "An environment takes one file and not a folder, since its spaces may depend on "
                f"the file. Make one for each file, such as {files[0]}."
            ) from None
        raise


def as_reset_options(given: object) -> dict[str, Any]:
    """A copy of the `options` of `reset`."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise InputError(f"options cannot be {reprlib.repr(given)}. It must be a dict or None.")
    return dict(given)


def check_reset_options(options: Mapping[str, Any], allowed: tuple[str, ...]) -> None:
    for key in options:
        if key not in allowed:
            raise unknown_name("option of reset:", str(key), allowed)
