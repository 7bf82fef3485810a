"""System programs that some tests need."""

import os
import shutil

import pytest


def need_program(name, debian_package):
    """The program's path. Without it the test is skipped, but under CI it fails."""
    path = shutil.which(name)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{name} is not installed; get it with: sudo apt-get install {debian_package}")
    return path
