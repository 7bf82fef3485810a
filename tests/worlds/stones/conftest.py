from pathlib import Path

import pytest

from fogbench import play
from fogbench.worlds.stones.trace import trace_lines
from tests.support.programs import need_program

EXAMPLE = Path(__file__).parents[3] / "examples" / "stones" / "agent.pl"


@pytest.fixture
def traced():
    """Plays a trial, and returns its episode and its trace."""

    def trace(agent, seed=0, isolate=None, **options):
        played = play("stones", agent, options=options, seed=seed, isolate=isolate)
        with played.settings.open_world() as world:
            text = "".join(f"{line}\n" for line in trace_lines(world, played.frames))
        return played.episode, text

    return trace


@pytest.fixture
def prolog_agent(tmp_path):
    """Writes the example agent, with clauses put before it and passages replaced."""
    need_program("swipl", "swi-prolog-nox")

    def write_agent(first="", *replacements):
        source = EXAMPLE.read_text()
        for old, new in replacements:
            assert old in source
            source = source.replace(old, new)
        path = tmp_path / "agent.pl"
        path.write_text(f"{first}\n{source}", encoding="utf-8")
        return path

    return write_agent
