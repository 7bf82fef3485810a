import pytest

import fogbench
from fogbench.worlds.hideseek.agents.knowledge import Knowledge
from fogbench.worlds.hideseek.rules import ENEMY
from fogbench.worlds.hideseek.whereabouts import Viewpoint, Whereabouts

# It has no border, so a careless shift would wrap from one row to the next.
OPEN_MAZE = "P..#....\n.#...##.\n...#....\n.#...#..\n...#...G\n"


@pytest.mark.parametrize("role", ENEMY)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"starts": "random", "pacman_speed": 3},
        {"walls": "hidden", "ghost_sight": 2},
        {"walls": "hidden", "pacman_sight": 0},
        {"maze": OPEN_MAZE, "pacman_sight": 1, "ghost_sight": 1},
    ],
)
def test_it_equals_the_plain_knowledge_and_holds_the_enemy(role, options, write):
    if "maze" in options:
        options = {**options, "maze": write("maze.txt", options["maze"])}
    game = fogbench.play("hideseek", "random", "random", options={**options, "max_steps": 40})
    with game.settings.open_world() as world:
        side = Viewpoint(world, role)
        quick, plain = Whereabouts(side), Knowledge(world.rules, role)
        for frame in game.frames:
            enemy = frame.state.position(ENEMY[role])
            quick.update(frame.state.position(role), enemy, moved=bool(frame.actions))
            plain.update(world.observe(frame.state, role))
            assert quick.suspects == side.cells(plain.enemy)
            assert quick.suspects & side.cell(enemy)
