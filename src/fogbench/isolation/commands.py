"""Running a program in a sandbox, and making sure that the machine has it."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fogbench.core.errors import InputError
from fogbench.core.faults import AgentFailure
from fogbench.isolation import tools
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.process import FOR_COMMANDS, Command, Ending
from fogbench.isolation.session import Phase, Session
from fogbench.isolation.settings import DEFAULT_MEMORY_MB, PLAIN, Isolation

_HEAP_SHARE = 0.75
_TRIAL_SECONDS = 60
_NOT_STARTED = 127
_JAVA_NOTICE = re.compile("Picked up JAVA_TOOL_OPTIONS: .*\n")


class CommandSession(Session):
    """A command that runs in a copy of a folder. See `Command` for `talks`."""

    def __init__(
        self, isolation: Isolation, copy: PrivateCopy, words: Sequence[str], *, talks: bool
    ) -> None:
        self._words, self._talks = list(words), talks
        super().__init__(isolation, copy, FOR_COMMANDS, (self._words, talks))

    def wait_for_exit(self, seconds: float, phase: Phase) -> Ending:
        """Lets it run to its end, within its limits. Its folder stays until `stop`."""
        self.clock.start()
        while self._process.receive() != b"":
            self.clock.look(False)
            self._check(phase, seconds, answered=False)
        return self._process.finish()

    @property
    def home_from_outside(self) -> Path:
        return self._process.home_from_outside

    def tidy(self, text: str) -> str:
        return super().tidy(_JAVA_NOTICE.sub("", text))

    def _task(self) -> Command:
        folder = str(self._copy.folder(self.home))
        return Command(self._words, folder, _environment(self.home, self._memory_mb), self._talks)


def require_tool(name: str, agent: str, package: str | None = None) -> str:
    """Returns a program's path. Its lack is no agent's fault, so that raises `InputError`."""
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    if found := shutil.which(name, path=path):
        return found
    package = package or tools.LANGUAGES.get(name)
    remedy = "Install it, or correct or leave out that submission."
    if package:
        remedy = f"On Debian or Ubuntu, run: sudo apt-get install {package}"
    raise InputError(
        f"The agent {agent} needs {name}, but there is no {name} on the PATH. {remedy}"
    )


def require_working_tool(
    name: str, agent: str, isolation: Isolation, package: str | None = None
) -> None:
    """The same, and also tries whether the program runs in a sandbox."""
    found = require_tool(name, agent, package)
    if error := _why_unusable(name, isolation.tier, tools.search_settings()):
        remedy = f" If it needs other folders, name them in {tools.FOLDERS_VARIABLE}."
        raise InputError(
            f"The agent {agent} needs {name}, but {found} does not run for an isolated agent: "
            + (error if isolation.tier == PLAIN else error + remedy)
        )


@cache
def _why_unusable(name: str, tier: str, search_settings: object) -> str | None:
    """Asks the tool for its version, in a sandbox that holds nothing of a submission."""
    # Only SWI-Prolog's real start needs its libraries, and Java 8 knows only one hyphen.
    flags = {"swipl": ["-g", "halt"], "java": ["-version"], "javac": ["-version"]}
    words = [name, *flags.get(name, ["--version"])]
    isolation = Isolation(tier, DEFAULT_MEMORY_MB)
    session = CommandSession(isolation, PrivateCopy(Path(), []), words, talks=False)
    try:
        ending = session.wait_for_exit(_TRIAL_SECONDS, Phase.LOAD)
    except AgentFailure as failure:
        return failure.message
    finally:
        session.stop()
    # An unknown tool may not know the flag.
    works = ending.status == 0 if name in tools.LANGUAGES else ending.status != _NOT_STARTED
    return None if works else session.tidy(ending.output).strip()[-500:] or "it fails."


def _environment(home: Path, memory_mb: int) -> dict[str, str]:
    """Java and Node would size their heaps by the machine, and so pass the limit with garbage."""
    heap_mb = int(memory_mb * _HEAP_SHARE)
    java = (
        f"-XX:+IgnoreUnrecognizedVMOptions -Xmx{heap_mb}m -XX:InitialRAMPercentage=0 "
        "-XX:ActiveProcessorCount=1 -XX:-UsePerfData -XX:+DisplayVMOutputToStderr "
        f'-Xlog:disable -Xlog:all=warning:stderr -Djava.io.tmpdir="{home}" -Duser.home="{home}"'
    )
    return {
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)),
        # Node will not start if it finds this file and may not read it.
        "OPENSSL_CONF": os.devnull,
        "JAVA_TOOL_OPTIONS": java,
        "NODE_OPTIONS": f"--max-old-space-size={heap_mb}",
    }
