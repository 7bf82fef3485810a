"""A trained policy as a submission for the course's own framework."""

from collections.abc import Mapping
from dataclasses import replace

from fogbench.core.capabilities.policy_export import PACKAGE
from fogbench.core.errors import InputError
from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import all_actions
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import ENEMY, PACMAN, Rules

MODULES = tuple(f"{__package__}.{name}" for name in ("maze", "encoding", "belief"))

_SHARED = f'''\
"""A trained policy, written by `fogbench export`. It needs NumPy and onnxruntime."""

import random
from pathlib import Path

import agent_interface
import numpy as np
from environment import Move

from {PACKAGE}.learning.onnx_network import OnnxNetwork
from {PACKAGE}.learning.runner import Runner, Wiring
from {PACKAGE}.worlds.hideseek.belief import EnemyMap
from {PACKAGE}.worlds.hideseek.encoding import encode


class Trained:
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.speed = int(kwargs.get("pacman_speed", 1))
        self.network = OnnxNetwork(str(Path(__file__).with_name(self.file)), self.wiring.sources)

    def choose(self, grid, position, enemy, step):
        if grid.shape != self.shape:
            raise ValueError(f"The policy takes a maze of {{self.shape}}, not {{grid.shape}}.")
        if step == 1:
            # The framework does not say where the enemy starts, so the agent's own cell must.
            starts = self.enemy_starts.get(tuple(position), self.enemy_starts[None])
            belief = EnemyMap(1, self.shape, starts, self.enemy_speed)
            uses_belief = self.wiring.uses("belief")
            self.runner = Runner(self.network, self.wiring, 1, belief if uses_belief else None)
        seen = {{key: part[None] for key, part in encode(grid, position, enemy, step).items()}}
        (action,) = self.runner.act(seen, np.array([step == 1]), np.array([random.random()]))
        name, cells = self.actions[action]
        return Move[name], min(cells, self.speed)
'''

_ROLE = """

class {name}(Trained, agent_interface.{name}):
    file = "{role}.onnx"
    shape = {shape}
    wiring = {wiring}
    actions = {actions}
    enemy_speed = {enemy_speed}
    enemy_starts = {enemy_starts}

    def step(self, map_state, my_position, enemy_position, step_number):
        move, cells = self.choose(map_state, my_position, enemy_position, step_number)
        return {answer}
"""


def entry(options: HideSeekOptions, wirings: Mapping[Role, object]) -> str:
    rules = Rules.of(options)
    try:
        anywhere = Rules.of(replace(options, starts="random")).starts
    except InputError:  # The maze has no random starts.
        anywhere = rules.starts
    text = _SHARED
    for role, wiring in wirings.items():
        own, enemy = (0, 1) if role == PACMAN else (1, 0)
        enemy_starts: dict[object, object] = {None: anywhere[enemy]}
        if options.starts == "fixed":
            enemy_starts[rules.starts[own][0]] = rules.starts[enemy]  # type: ignore[index]
        text += _ROLE.format(
            name=f"{role.title()}Agent",
            role=role,
            shape=rules.shape,
            wiring=wiring,
            actions=[(move.name, cells) for move, cells in all_actions(rules.speed[role])],
            enemy_speed=rules.speed[ENEMY[role]],
            enemy_starts=enemy_starts,
            answer="(move, cells)" if role == PACMAN else "move",
        )
    return text
