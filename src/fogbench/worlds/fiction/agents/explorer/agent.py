"""`explorer`: searches first, then types the best list of commands that it found."""

import math
from typing import cast

from fogbench.core.agent import Simulator
from fogbench.core.options import Json, number, read_value, whole_number
from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.worker import Plan, Task, search_in_child
from fogbench.worlds.fiction.observation import Observation
from fogbench.worlds.fiction.rules import FictionWorld

DEFAULT_STEPS = 100_000
_MOST_CRASHES = 20
_REST = "quit"
"""The referee refuses it, so no time passes in the story and no point can be lost."""


class ExplorerAgent:
    def __init__(
        self,
        simulator: Simulator,
        rng: Rng,
        budget_steps: int | None = None,
        budget_seconds: float | None = None,
        enough: int | None = None,
    ) -> None:
        steps = seconds = math.inf
        if budget_seconds is not None:
            seconds = read_value("budget_seconds", number(0.1, 1_000_000), budget_seconds)
        if budget_steps is not None:
            steps = read_value("budget_steps", whole_number(1, 10**10), budget_steps)
        elif budget_seconds is None:
            steps = DEFAULT_STEPS
        world, scene = cast(FictionWorld, simulator.world), simulator.start.scene
        seed, max_steps = rng.getrandbits(64), world.rules.max_steps
        goal = math.inf if enough is None else read_value("enough", whole_number(1, 2**15), enough)
        start = world.story, scene.snapshot, scene.text
        self._task = Task(*start, max_steps, seed, steps, seconds, goal)
        self._plan: Plan | None = None
        self._step = 0

    def act(self, seen: Observation) -> str:
        self._plan = self._plan or _best_plan(self._task)
        self._step = seen.steps
        return next(iter(self._plan.commands[self._step :]), _REST)

    def explain(self) -> Json:
        ahead = self._plan.commands[self._step :] if self._plan else []
        return {
            "by": "explorer",
            "choice": ahead[0] if ahead else _REST,
            "memories": {"Plan": list(ahead[:8])},
        }

    def counters(self) -> dict[str, float]:
        plan = self._plan or Plan([], 0)
        return {"emulator_steps": plan.emulator_steps, "plan_length": len(plan.commands)}


def _best_plan(task: Task) -> Plan:
    """After a crash, what is left of the budget goes to a search without that command."""
    plans = [search_in_child(task)]
    while plans[-1].crashed_on is not None and len(plans) < _MOST_CRASHES:
        task = task._replace(
            seed=task.seed + 1,
            crashing=task.crashing | {plans[-1].crashed_on},
            budget_steps=task.budget_steps - plans[-1].emulator_steps,
            budget_seconds=task.budget_seconds - plans[-1].seconds,
        )
        plans.append(search_in_child(task))
    best = max(plans, key=lambda plan: (plan.score, -len(plan.commands)))
    return best._replace(emulator_steps=sum(plan.emulator_steps for plan in plans))
