"""`policy,path=FILE`: a trained network as an agent of any world that has spaces."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from zipfile import is_zipfile

import numpy as np

from fogbench.core.capabilities.spaces import SPACES
from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError, missing_extra
from fogbench.core.options import SWITCH, read_value, whole_number
from fogbench.core.seeds import Rng
from fogbench.core.spec import WorldSpec
from fogbench.core.world import Role
from fogbench.learning.extras import Extras, as_row, count_actions, parts_of
from fogbench.learning.onnx_network import OnnxNetwork
from fogbench.learning.runner import Network, Runner, Wiring
from fogbench.learning.wiring import MASK, Misfit, part_names, wire


class Policy:
    """Plays the action with the highest score, or with `sample` draws one by the scores.

    Args:
        path: An ONNX file or a Stable-Baselines3 zip, or a folder with one named for each role.
        frames: How many observations it takes at once, as `VecFrameStack` gives them.
        last_action, belief: Join the observation, for a network with one flat input.
        full_state: The same. The agent is then given each observation with its state.
    """

    def __init__(
        self,
        spec: WorldSpec,
        rules: object,
        role: Role,
        rng: Rng,
        path: str,
        sample: bool = False,
        frames: int = 1,
        last_action: bool = False,
        belief: bool = False,
        full_state: bool = False,
    ) -> None:
        switches = zip(Extras._fields, (last_action, belief, full_state), strict=True)
        self._extras = Extras(*(read_value(name, SWITCH, value) for name, value in switches))
        # A world that has nothing but its public rules cannot give anything away.
        every_role = [spec.need(SPACES).SPACES(SimpleNamespace(rules=rules), r) for r in spec.roles]
        self.spaces = every_role[spec.roles.index(role)]
        count_actions(self.spaces.action_space, "policy")
        self.file = _file_for(Path(path), role)
        self.network = _load(self.file, tuple(part_names(self.spaces)), self.spaces.has_mask)
        frames = read_value("frames", whole_number(1, 10_000), frames)
        sample = read_value("sample", SWITCH, sample)
        try:
            self.wiring: Wiring = wire(
                self.network, self.spaces, every_role, self._extras, frames, sample
            )
        except Misfit as misfit:
            raise _refusal(self.file, spec, role, misfit) from None
        self._rng = rng
        self._runner = self.runner(1)
        self._fresh = np.ones(1, np.bool_)

    def runner(self, size: int) -> Runner:
        """Makes what plays this policy in `size` episodes at once."""
        belief = self.spaces.belief(size) if self.wiring.uses("belief") else None
        return Runner(self.network, self.wiring, size, belief)

    def act(self, given: Any) -> Any:
        spaces = self.spaces
        observation, state = given if self._extras.full_state else (given, None)
        parts = parts_of(spaces.encode(observation))
        if self._extras.full_state:
            parts["full_state"] = spaces.full_state(state)
        if self.wiring.uses(MASK):
            parts[MASK] = spaces.mask(observation)
        (index,) = self._runner.act(as_row(parts), self._fresh, np.array([self._rng.random()]))
        self._fresh[0] = False
        return spaces.decode(observation, int(index + getattr(spaces.action_space, "start", 0)))


def policy_of(spec: WorldSpec, entrant: Entrant, rules: object, role: Role) -> Policy:
    """Loads an entrant's policy, for whoever needs its network more than its play."""
    options: Any = {**entrant.options, "path": str(entrant.file)}
    return Policy(spec, rules, role, Rng(), **options)


class NoWeights(InputError):
    """The policy has no network that fits a role."""


def _file_for(path: Path, role: Role) -> Path:
    if not path.is_dir():
        return path
    found = [file for file in (path / f"{role}.onnx", path / f"{role}.zip") if file.is_file()]
    if not found:
        raise NoWeights(f"The folder {path.name} has neither {role}.onnx nor {role}.zip.")
    if len(found) > 1:
        raise InputError(f"The folder {path.name} has {role}.onnx and {role}.zip. Keep one.")
    return found[0]


@lru_cache(maxsize=8)
def _load(file: Path, parts: tuple[str, ...], has_mask: bool) -> Network:
    """`file` is an entrant's own copy, which never changes."""
    is_zip = is_zipfile(file)
    if not find_spec("stable_baselines3" if is_zip else "onnxruntime"):
        raise missing_extra("rl", f"The policy {file.name}")
    try:
        if not is_zip:
            return OnnxNetwork(str(file), parts)
        from fogbench.learning.sb3_network import Sb3Network

        return Sb3Network(file.read_bytes(), has_mask)
    except Exception as error:
        cause = str(error).replace(str(file), file.name).strip().rstrip(".")
        raise InputError(
            f"{file.name} cannot be loaded: {cause}. "
            "A policy is an ONNX file, or a zip from the save method of Stable-Baselines3."
        ) from None


def _refusal(file: Path, spec: WorldSpec, role: Role, misfit: Misfit) -> NoWeights:
    if len(spec.roles) == 1:
        return NoWeights(f"{file.name} does not fit {spec.name}: {misfit}.")
    names = " and ".join(f"{each}{file.suffix}" for each in spec.roles)
    return NoWeights(
        f"{file.name} does not fit the role {role} in {spec.name}: {misfit}. "
        f"For a network in each role, give a folder with {names}."
    )
