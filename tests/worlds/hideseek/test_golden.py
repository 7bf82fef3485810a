"""A game in full. If this changes, so have the rules or the seeds, and stored runs break."""

import fogbench

ACTIONS = {
    "pacman": [["down", 2], ["right", 2], "stay", "right", "down", ["up", 2], "up", ["left", 2]],
    "ghost": ["stay", "stay", "stay", "stay", "right", "up", "left", "left"],
}
POSITIONS = [
    ((19, 3), (3, 9)),
    ((19, 3), (3, 9)),
    ((19, 5), (3, 9)),
    ((19, 5), (3, 9)),
    ((19, 6), (3, 9)),
    ((19, 6), (3, 10)),
    ((19, 6), (3, 10)),
    ((19, 6), (3, 9)),
    ((19, 4), (3, 8)),
]


def test_golden_playthrough():
    options = {"starts": "random", "max_steps": 8}
    played = fogbench.play("hideseek", "random", "random", options=options, seed=3)
    assert played.episode.actions == ACTIONS
    assert [frame.state[:2] for frame in played.frames] == POSITIONS
    assert played.episode.metrics == {"return": -1, "steps": 8, "won": 0}
