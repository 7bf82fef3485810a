"""`policy_export.py`: a trained policy as a submission that plays without Fogbench."""

from collections.abc import Mapping
from typing import Any, Protocol

from fogbench.core.capability import Capability
from fogbench.core.world import Role

PACKAGE = "fogbench_policy"
"""What `fogbench` is called in such a submission."""


class PolicyExporter(Protocol):
    MODULES: tuple[str, ...]
    """The modules to copy, besides those that run a network. They import no others of Fogbench."""

    def entry(self, options: Any, wirings: Mapping[Role, object]) -> str:
        """The text of `agent.py`. Each of these roles has its network beside it, in `ROLE.onnx`."""


POLICY_EXPORT: Capability[PolicyExporter] = Capability(
    "policy_export", "course's form to export a policy in", PolicyExporter
)
