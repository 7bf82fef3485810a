"""Games recorded from the course's own framework."""

import json
from random import Random

import numpy as np

from fogbench.core.options import read_options
from fogbench.worlds.hideseek.actions import read_action
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import GHOST, PACMAN, HideSeekWorld


def test_every_recorded_game_replays_with_its_views(reference_data):
    lines = (reference_data / "hideseek" / "games.jsonl").read_text().splitlines()
    assert len(lines) == 120
    for game in map(json.loads, lines):
        starts = {name: game[name] for name in ("pacman_start", "ghost_start")}
        world = HideSeekWorld(read_options(HideSeekOptions, game["options"] | starts))
        state = world.start(Random(0))
        for step in game["steps"]:
            assert state.winner is None
            actions = {role: read_action(step[f"{role}_move"]) for role in (PACMAN, GHOST)}
            for role, action in actions.items():
                check_view(world, world.observe(state, role), step[f"{role}_view"])
                world.check_action(state, role, action)
            state = world.step(state, actions, Random(0)).state
            assert (list(state.pacman), list(state.ghost)) == (step[PACMAN], step[GHOST])
        assert state.winner == game["winner"]


def check_view(world, observation, recorded):
    expected = world.maze.grid.copy()
    if recorded["seen"] is not None:
        expected[expected == 0] = -1
        expected.flat[recorded["seen"]] = 0
    assert np.array_equal(observation.grid, expected)
    assert (observation.enemy and list(observation.enemy)) == recorded["enemy"]
