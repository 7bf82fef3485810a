"""A policy's files for a submission, and its network as one ONNX file."""

import inspect
import warnings
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from fogbench.core.capabilities.policy_export import PACKAGE, POLICY_EXPORT
from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError, missing_extra
from fogbench.core.options import Options
from fogbench.core.spec import WorldSpec
from fogbench.core.world import Role
from fogbench.learning.policy import NoWeights, Policy, policy_of

_RUNNING = tuple(f"{__package__}.{name}" for name in ("history", "runner", "onnx_network"))


def submission_files(spec: WorldSpec, entrant: Entrant, options: Options) -> dict[str, bytes]:
    """The files by their paths. A role for which the policy has no weights is left out."""
    exporter = spec.need(POLICY_EXPORT)
    if entrant.sees_state:
        raise InputError("A policy that takes the full state cannot be a submission.")
    policies, refusals = _by_role(spec, entrant, options)
    for role, refusal in refusals.items():
        warnings.warn(f"The submission will forfeit as {role}. {refusal}", stacklevel=1)
    files = {f"{role}.onnx": _as_onnx(policy) for role, policy in policies.items()}
    wirings = {role: policy.wiring for role, policy in policies.items()}
    files["agent.py"] = exporter.entry(options, wirings).encode()
    for module in (*_RUNNING, *exporter.MODULES):
        path = Path(PACKAGE, *module.split(".")[1:]).with_suffix(".py")
        source = inspect.getsource(import_module(module))
        files[path.as_posix()] = source.replace("from fogbench.", f"from {PACKAGE}.").encode()
        files |= {(folder / "__init__.py").as_posix(): b"" for folder in path.parents[:-1]}
    return files


def onnx_file(spec: WorldSpec, entrant: Entrant, options: Options) -> bytes:
    policies = list(_by_role(spec, entrant, options)[0].values())
    if len({policy.file for policy in policies}) > 1:
        raise InputError("An ONNX file holds one network. Export each file of the folder.")
    return _as_onnx(policies[0])


def _by_role(
    spec: WorldSpec, entrant: Entrant, options: Options
) -> tuple[dict[Role, Policy], dict[Role, NoWeights]]:
    policies, refusals = {}, {}
    with spec.open(options, seed=0) as world:
        for role in spec.roles:
            try:
                policies[role] = policy_of(spec, entrant, world.rules, role)
            except NoWeights as refusal:
                refusals[role] = refusal
    if not policies:
        raise refusals[spec.roles[0]]
    return policies, refusals


def _as_onnx(policy: Policy) -> bytes:
    network: Any = policy.network
    is_zip = hasattr(network, "as_onnx")
    if not is_zip and not Path(f"{policy.file}.data").exists():
        return policy.file.read_bytes()
    if not find_spec("onnx"):
        raise missing_extra("rl", f"Exporting {policy.file.name}")
    try:
        whole = (
            network.as_onnx()
            if is_zip
            else import_module("onnx").load(policy.file).SerializeToString()
        )
    except Exception as error:
        raise InputError(f"{policy.file.name} cannot be written as ONNX: {error}") from None
    return bytes(whole)
