"""Small hide-and-seek submissions in the course's form."""

import textwrap
import zipfile

_SOURCE = """\
import os, sys, time
from pathlib import Path
sys.path.insert(0, str(Path(__file__).parent.parent.parent / "src"))
from agent_interface import GhostAgent as BaseGhost, PacmanAgent as BasePacman
from environment import Move
{top}

class PacmanAgent(BasePacman):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.kwargs = kwargs

    def step(self, grid, me, enemy, number):
{pacman}

class GhostAgent(BaseGhost):
    def __init__(self, **kwargs):
        self.kwargs = kwargs

    def step(self, grid, me, enemy, number):
{ghost}
"""
STAY = "return Move.STAY"
CORRIDOR = ["#########", "#P.....G#", "#########"]
"""A Pacman that runs right catches a Ghost that stays at step 3, and one that walks at step 5."""
RUN, WALK = "return Move.RIGHT, 2", "return Move.RIGHT"


def team_source(pacman=STAY, ghost=STAY, top=""):
    """`pacman` and `ghost` are the bodies of the two `step` methods."""

    def body(code):
        return textwrap.indent(textwrap.dedent(code), " " * 8)

    return _SOURCE.format(top=textwrap.dedent(top), pacman=body(pacman), ghost=body(ghost))


def write_team(folder, pacman=STAY, ghost=STAY, top=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "agent.py").write_text(team_source(pacman, ghost, top), encoding="utf-8")
    return folder


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path
