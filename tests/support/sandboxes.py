"""Isolation tiers, and finding the processes that a test has caused."""

import os
import time
from contextlib import suppress

import psutil
import pytest

from fogbench.isolation.choose import obstacle
from fogbench.isolation.settings import BUBBLEWRAP

SPAWNED = "spawned"


def need_tier(tier):
    """Skips where the machine lacks the tier. CI installs bubblewrap, so there that one fails."""
    if reason := obstacle(tier):
        give_up = pytest.fail if os.environ.get("CI") and tier == BUBBLEWRAP else pytest.skip
        give_up(f"the tier {tier} is not on offer: {reason}")
    return tier


def still_running(processes):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result
