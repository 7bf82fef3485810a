"""`submission.py`: agents in a course's own form, such as another interface or language."""

from pathlib import Path
from typing import Protocol

from fogbench.core.agent import AgentClass
from fogbench.core.capability import Capability


class SubmissionLoader(Protocol):
    def claims(self, file: Path) -> bool:
        """Whether this loader takes the file. The referee asks, so this must not run the file."""

    def load(self, file: Path) -> AgentClass:
        """Loads the file, once, in the agent's process, with its folder on `sys.path`."""


SUBMISSION: Capability[SubmissionLoader] = Capability(
    "submission", "submission loader", SubmissionLoader
)
