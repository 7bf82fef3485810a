"""The Bayes-optimal policy's table, which the solver writes and the agent `optimal` reads.

Its first line is the policy's value. Each other line is a history and the plan to follow then, a
letter for each action. A history has a digit for the news at the start and after each plan: for a
room, breeze + 2 × stench; for a shot, the scream. With no plan it is best to wait.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fogbench.core.errors import InputError
from fogbench.core.spec import Optimum
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.rules import GOLD_PAYOFF, Action, Rules

TABLE = Path(__file__).with_name("policy.txt")
_BY_LETTER = {action.name[0]: action for action in Action}


class Policy(NamedTuple):
    value: float
    plans: Mapping[str, tuple[Action, ...]]


def policy_text(policy: Policy) -> str:
    lines = [
        f"{history} {''.join(action.name[0] for action in plan)}\n"
        for history, plan in policy.plans.items()
    ]
    return f"{policy.value}\n{''.join(lines)}"


@cache
def optimal_policy() -> Policy:
    value, *lines = TABLE.read_text(encoding="ascii").splitlines()
    plans = {
        history: tuple(_BY_LETTER[letter] for letter in letters)
        for history, letters in map(str.split, lines)
    }
    return Policy(float(value), plans)


def check_solved(options: WumpusOptions) -> None:
    if unsolved := _unsolved(options):
        raise InputError(
            f"The agent optimal was solved for the standard cave, and not for {unsolved}. "
            "Use the agent logical, which plays under any options."
        )


def optima(options: WumpusOptions) -> tuple[Optimum, ...]:
    if _unsolved(options) or options.cave is not None:
        return ()
    value = optimal_policy().value
    if options.gold_at_start:
        # Once the start has no glitter, the caves that remain are the usual ones.
        value += (GOLD_PAYOFF - value) / (len(next(iter(options.boards)).rooms) - 1)
    return (Optimum("return", value, "the exact mean of the agent optimal, over every cave"),)


def _unsolved(options: WumpusOptions) -> str:
    rules, solved = Rules.of(options), Rules.of(WumpusOptions())
    if rules.board is None:
        return f"variant={rules.variant}"
    differences = {
        f"a size of {rules.board.width} by {rules.board.height}": rules.board != solved.board,
        f"pit_probability={rules.pit_probability}": rules.pit_probability != solved.pit_probability,
        f"max_steps={rules.max_steps}": rules.max_steps != solved.max_steps,
    }
    return " and ".join(words for words, differs in differences.items() if differs)
