"""A trial cycle by cycle: the bridge, and the agent's goals, intentions and plans."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fogbench.core.capabilities.commentary import Moment, Panel, Remark, Table, View
from fogbench.core.episode import Frame
from fogbench.core.options import Json
from fogbench.core.scene import Ink, Shape
from fogbench.core.world import SOLO
from fogbench.worlds.stones.actions import Action, read_action
from fogbench.worlds.stones.drawing import TO_DROP, TO_PICK, Chart, chart_of, draw, draw_view
from fogbench.worlds.stones.land import Cell, written
from fogbench.worlds.stones.rules import State, StonesWorld

OUTCOMES = {"killed": "killed the monster"}


class _Aim(NamedTuple):
    goal: Cell
    plan: list[Action]


class _Mind(NamedTuple):
    goals: list[Cell] | None
    """None for an agent that forms no goals from its percepts."""
    drop: list[_Aim]
    pick: list[_Aim]
    expected_cycles: float | None


def moments(world: StonesWorld, frames: Sequence[Frame]) -> Iterator[Moment]:
    chart = chart_of(world.rules.land)
    remembered: set[Cell] = set()
    dropped = 0
    for frame in frames:
        state: State = frame.state
        # Only the agent removes stones, so it knows of every one that is gone.
        remembered = remembered.intersection(state.stones).union(world.observe(state).stones)
        mind = _read_mind(frame.explanations.get(SOLO))
        mind = mind and _still_open(mind, state)
        aims = _aims(chart, state, mind) if mind else []
        bridge = Table("Bridge", ((written(*state.dropped),),) if state.dropped else ())
        panels = (*(_panels(state, mind) if mind else ()), bridge)
        views = {
            None: View(draw(world, state, aims), panels),
            SOLO: View(draw_view(world, state, remembered, aims), panels),
        }
        remark = None
        if len(state.dropped) > dropped:
            dropped += 1
            remark = Remark(f"Dropped stone {dropped} at {written(state.dropped[-1])}.")
        yield Moment(views, remark, explained=mind is not None)


def _read_mind(explanation: Json) -> _Mind | None:
    """None unless it has the form that `explanation.py` gives. A user's agent may say anything."""
    try:
        drop, pick = (
            [_Aim(_cell(aim["goal"]), [_action(step) for step in aim["plan"]]) for aim in aims]
            for aims in (explanation["intentions"]["drop"], explanation["intentions"]["pick"])
        )
        goals = [_cell(goal) for goal in explanation["goals"]] if "goals" in explanation else None
        expected = explanation.get("expected_cycles")
        return _Mind(goals, drop, pick, None if expected is None else float(expected))
    except (TypeError, KeyError, ValueError, OverflowError):
        return None


def _still_open(mind: _Mind, state: State) -> _Mind:
    """Leaves out what the move has just achieved, which an agent may still have as its aim."""
    drop = [aim for aim in mind.drop if aim.goal not in state.dropped]
    return mind._replace(drop=drop, pick=[aim for aim in mind.pick if aim.goal in state.stones])


def _action(given: Json) -> Action:
    action = read_action(given)
    if not isinstance(action, Action):
        raise ValueError(given)
    return Action(action.verb, _cell(action.cell))


def _cell(given: Json) -> Cell:
    x, y = given
    if not all(isinstance(part, int) and abs(part) < 10**10 for part in (x, y)):
        raise ValueError(given)
    return x, y


def _current(state: State, mind: _Mind) -> _Aim | None:
    return next(iter(mind.drop if state.holding else mind.pick), None)


def _aims(chart: Chart, state: State, mind: _Mind) -> list[Shape]:
    current = _current(state, mind)
    return [
        *chart.plan([state.at, *(step.cell for step in (current.plan if current else []))]),
        *chart.goals(TO_DROP, [aim.goal for aim in mind.drop], Ink.RED),
        *chart.goals(TO_PICK, [aim.goal for aim in mind.pick], Ink.GREEN),
    ]


def _panels(state: State, mind: _Mind) -> Iterator[Panel]:
    """Only those that the agent fills: one with no goals may have no plans either."""
    plans = mind.goals is not None or any(aim.plan for aim in (*mind.pick, *mind.drop))

    def intentions(title: str, aims: list[_Aim], active: bool) -> Table:
        rows = [(written(aim.goal), " ".join(map(str, aim.plan)) or "–") for aim in aims]
        if not plans:
            return Table(title, tuple(row[:1] for row in rows), (), 0 if active else None)
        return Table(title, tuple(rows), ("goal", "plan"), 0 if active else None)

    if mind.goals is not None:
        goals = ((written(*mind.goals),),) if mind.goals else ()
        yield Table("Goals from this cycle’s percepts", goals)
    yield intentions("Intentions to pick", mind.pick, not state.holding)
    yield intentions("Intentions to drop", mind.drop, state.holding)
    if mind.expected_cycles is not None:
        yield Table(
            "Cycles that it expects its next drops to take", ((f"{mind.expected_cycles:g}",),)
        )
