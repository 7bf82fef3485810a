"""The champion as a submission for the course's own framework. It needs only NumPy."""

from pathlib import Path

_WORLD = Path(__file__).parent
_HERE = __name__.removesuffix(".export")
_PACKAGE = "fogbench_champion"
"""What this package is called in the submission, where no other team's module has that name."""
_PLAYING = ("board", "book", "capture", "hider", "player", "seeker", "uninformed")

_ENTRY = f'''\
"""Fogbench's champion, written by `fogbench export`."""

import agent_interface
from environment import Move

from {_PACKAGE}.agents.champion.hider import Hider
from {_PACKAGE}.agents.champion.seeker import Seeker
from {_PACKAGE}.agents.champion.uninformed import Uninformed


class PacmanAgent(agent_interface.PacmanAgent):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self._player = Uninformed(Seeker, speed=int(kwargs.get("pacman_speed", 1)))

    def step(self, map_state, my_position, enemy_position, step_number):
        move, cells = self._player.step(map_state, my_position, enemy_position)
        return Move[move.name], cells


class GhostAgent(agent_interface.GhostAgent):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self._player = Uninformed(Hider)

    def step(self, map_state, my_position, enemy_position, step_number):
        move, _ = self._player.step(map_state, my_position, enemy_position)
        return Move[move.name]
'''


def _champion_files() -> dict[str, bytes]:
    files = {"agent.py": _ENTRY.encode()}
    for folder in ("", "agents/", "agents/champion/"):
        files[f"{_PACKAGE}/{folder}__init__.py"] = b""
    for module in ("maze.py", *(f"agents/champion/{name}.py" for name in _PLAYING)):
        source = (_WORLD / module).read_text(encoding="utf-8")
        files[f"{_PACKAGE}/{module}"] = source.replace(_HERE, _PACKAGE).encode()
    for book in _WORLD.glob("agents/champion/books/*.npz"):
        files[f"{_PACKAGE}/{book.relative_to(_WORLD).as_posix()}"] = book.read_bytes()
    return files


AGENTS = {"champion": _champion_files}
