"""Running the `fogbench` command, in this process or in one of its own."""

import io
import math
import os
import subprocess
import sys
import tempfile
import warnings
from contextlib import ExitStack, contextmanager

import pytest

from fogbench.cli import progress
from fogbench.cli.main import main


def run_in_subprocess(arguments, folder, typed, env):
    return subprocess.run(
        [sys.executable, "-m", "fogbench", *arguments],
        cwd=folder,
        env={**os.environ, **env},
        input=typed,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def run_here(arguments, folder, typed):
    """Saves Python's start and the imports, which take longer than most commands."""
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.chdir(folder)
        patch.setattr(sys, "argv", ["fogbench", *arguments])
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8"))
        # Without it, the command would replace this process to fix the order of sets.
        patch.setenv("PYTHONHASHSEED", "0")
        patch.setenv("FOGBENCH_TRACEBACK", "")
        # What a command prints must not depend on how busy the machine is.
        patch.setattr(progress, "QUIET_SECONDS", math.inf)
        patch.setattr(warnings, "formatwarning", warnings.formatwarning)
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda *told: sys.stderr.write(warnings.formatwarning(*told[:4]))
        outputs = [
            stack.enter_context(_captured(*s, patch)) for s in ((1, "stdout"), (2, "stderr"))
        ]
        with pytest.raises(SystemExit) as ending:
            main()
        return subprocess.CompletedProcess(arguments, ending.value.code, *(o() for o in outputs))


@contextmanager
def _captured(descriptor, name, patch):
    """Commands write to the file descriptors, so replacing `sys.stdout` is not enough."""
    saved = os.dup(descriptor)
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as file,
        open(descriptor, "w", 1, "utf-8", closefd=False) as stream,
    ):
        os.dup2(file.fileno(), descriptor)
        patch.setattr(sys, name, stream)

        def read():
            stream.flush()
            file.seek(0)
            return file.read()

        try:
            yield read
        finally:
            os.dup2(saved, descriptor)
            os.close(saved)
