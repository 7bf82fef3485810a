"""Wumpus World in words."""

from fogbench.core.world import Role
from fogbench.worlds.wumpus.options import UCI
from fogbench.worlds.wumpus.rules import (
    DEATH_PAYOFF,
    GOLD_PAYOFF,
    SHOT_PAYOFF,
    STEP_PAYOFF,
    UCI_LOWEST_SCORE,
    Percept,
    Rules,
)


def describe_rules(rules: Rules, role: Role) -> str:
    gold = "any room" if rules.gold_at_start else "any room but the start"
    if rules.board is None:
        return _textbook_rules(rules, gold)
    return f"""\
You are in a dark cave of {rules.board.width} by {rules.board.height} rooms, looking for gold. \
A room is (x,y), where x grows to the east and y to the north. You start in (1,1), the south-west \
corner, facing east. You are never told where you are or which way you face, so keep track of both.

One wumpus is in a random room other than the start. The gold is in {gold}, never with the \
wumpus or a pit. Every other room but the start has a pit with probability \
{rules.pit_probability:g}, even the wumpus's. Nothing moves. The gold may be out of safe reach.

You sense:
- breeze: a pit is in a room next to yours (not diagonally).
- stench: the living wumpus is in a room next to yours (not diagonally).
- glitter: the gold is in your room.
- bump: your last action walked into the outer wall, and you did not move.
- scream: your last action killed the wumpus.

Your actions:
- forward: go one room ahead. Entering a pit or the living wumpus's room kills you.
- left, right: turn a quarter on the spot. You do not move.
- grab: take the gold if it is in your room. That wins, and ends the episode.
- shoot: an arrow flies straight ahead to the wall, and kills the wumpus if it is in that line. \
You never run out of arrows.

Make the sum of your payoffs as high as you can. Grabbing the gold pays {GOLD_PAYOFF:+}, dying \
{DEATH_PAYOFF}, a shot {SHOT_PAYOFF} and any other action {STEP_PAYOFF}. You cannot leave the \
cave. The episode ends with the gold, with your death, or after {rules.max_steps} actions."""


def _textbook_rules(rules: Rules, gold: str) -> str:
    low_score = f"when your score is below {UCI_LOWEST_SCORE}, " * (rules.variant == UCI)
    return f"""\
You are in a dark cave, looking for gold to carry out. The cave is a rectangle of rooms, and you \
are not told its size. A room is (x,y), where x grows to the east and y to the north. You start \
in (1,1), the south-west corner, facing east. You are never told where you are or which way you \
face, so keep track of both.

One wumpus is in a random room other than the start. The gold is in {gold}. Every room but the \
start has a pit with probability {rules.pit_probability:g}. The three are placed independently, \
so they may share a room. Nothing moves. The gold may be out of reach.

You sense:
- breeze: a pit is in a room next to yours (not diagonally).
- stench: the wumpus, alive or dead, is in your room or one next to it (not diagonally).
- glitter: the gold lies in your room.
- bump: your last action walked into the outer wall, and you did not move.
- scream: your last action killed the wumpus.

Your actions:
- forward: go one room ahead. Entering a pit or the living wumpus's room kills you.
- left, right: turn a quarter on the spot. You do not move.
- grab: pick up the gold if it is in your room.
- shoot: your only arrow flies straight ahead to the wall, and kills the wumpus if it is in that \
line. Once it is used, this does nothing.
- climb: in (1,1), leave the cave, with or without the gold. Elsewhere this does nothing.

Make your score, the sum of your payoffs, as high as you can. Climbing out with the gold pays \
{rules.gold_payoff:+}, dying {rules.death_payoff}, firing the arrow {rules.shot_payoff} and any \
other action {STEP_PAYOFF}. The episode ends when you climb out, with your death, {low_score}or \
after {rules.max_steps} actions."""


def describe_observation(rules: Rules, role: Role, observation: Percept) -> str:
    senses = observation._asdict()
    felt = ", ".join(name for name in senses if senses[name]) or "nothing"
    return f"You sense: {felt}."


def actions(rules: Rules, role: Role, observation: Percept) -> list[str]:
    return [action.name.lower() for action in rules.actions]
