"""Observations as arrays. An exported policy has a copy of this file."""

from typing import Any

import numpy as np

from fogbench.worlds.hideseek.maze import Cell

OUT_OF_SIGHT = (-1, -1)


def encode(grid: Any, position: Cell, enemy: Cell | None, step: int) -> dict[str, Any]:
    return {
        "grid": np.asarray(grid, np.int8),
        "position": np.array(position, np.int64),
        "enemy": np.array(enemy or OUT_OF_SIGHT, np.int64),
        "step": np.array([step], np.int64),
    }
