"""The tiger problem in words, so that language models and programs can play it."""

from fogbench import Role
from fogbench_tiger.rules import LISTENING, TIGER, TREASURE, Action, TigerOptions


def describe_rules(rules: TigerOptions, role: Role) -> str:
    return f"""\
A tiger is behind the left or the right door, with equal chance, and treasure is behind the \
other. Neither moves. Make the sum of your rewards as high as you can.
- listen: earns {LISTENING}. You hear a growl, which comes from the tiger's side with probability \
{rules.accuracy:g}, each time independently.
- left, right: open that door, which ends the episode. The treasure earns {TREASURE:+}, and the \
tiger {TIGER}.
The episode also ends after {rules.max_steps} actions."""


def describe_observation(rules: TigerOptions, role: Role, observation: str | None) -> str:
    return f"A growl comes from the {observation}." if observation else "All is quiet."


def actions(rules: TigerOptions, role: Role, observation: str | None) -> list[str]:
    return [action.name.lower() for action in Action]
