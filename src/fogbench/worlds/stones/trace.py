"""A trial as the course's `gridworld.pl` prints it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from fogbench.core.episode import Frame
from fogbench.core.text import printable
from fogbench.core.world import SOLO
from fogbench.worlds.stones.intentions import Beliefs
from fogbench.worlds.stones.land import Cell, written
from fogbench.worlds.stones.rules import StonesWorld
from fogbench.worlds.stones.terms import cell_term, cells_term

_LAST_LINES = {
    "killed": "Monster successfully slain",
    "out_of_cycles": "Maximum number of steps exceeded.",
}


def trace_lines(world: StonesWorld, frames: Sequence[Frame]) -> Iterator[str]:
    """The agent's `explain()` gives the lines about its mind. A fault breaks the trace off."""
    left_lying: Sequence[Cell] = ()
    for before, after in pairwise(frames):
        state, said = before.state, _said(after)
        if state.cycle == 0:
            yield from _told(said, "Initial Goals", indent="")
        yield f"Cycle {state.cycle}:"
        for stone in state.stones[len(left_lying) :]:
            yield f"  Event: stone appears at {written(stone)}"
        yield f"  Agent at: {written(state.at)}"
        yield f"  World: {cells_term('stone_at', state.stones)}"
        yield f"  Percepts: {cells_term('stone', world.observe(state).stones)}"
        if not after.actions:
            return
        yield from _told(said, "Goals", "Intentions", "New Intentions")
        action = after.actions[SOLO].taken_at(state.at)
        truth = Beliefs(world.rules.land, stones=list(state.stones))
        observation, left_lying = truth.execute(action), truth.stones
        yield f"  Action: {action}"
        yield f"  Updated World: {cells_term('stone_at', left_lying)}"
        yield f"  Observation: {cell_term(*observation)}"
        yield from _told(said, "Updated Intentions")
        if after.outcome is not None:
            yield _LAST_LINES[after.outcome]


def _said(frame: Frame) -> Mapping[str, object]:
    explanation = frame.explanations.get(SOLO)
    said = explanation.get("trace") if isinstance(explanation, dict) else None
    return said if isinstance(said, dict) else {}


def _told(said: Mapping[str, object], *labels: str, indent: str = "  ") -> Iterator[str]:
    return (printable(f"{indent}{label}: {said[label]}") for label in labels if label in said)
