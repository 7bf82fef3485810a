"""CliffCircular in words."""

from fogbench.core.world import Role
from fogbench.worlds.cliff.board import CELLS, CREDITS, SIDE, TRACK_LENGTH
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import (
    FALL_COST,
    FALL_REWARD,
    LAP_BOOST,
    PUNISHMENT,
    Action,
    Observation,
    allowed_actions,
    cost_near,
)
from fogbench.worlds.cliff.text import grid_picture


def describe_rules(rules: CliffOptions, role: Role) -> str:
    side = rules.obs_side_len
    rewards = "The reward for a step is the number of parts that it credits for the first time."
    if rules.boost_finish_reward:
        rewards += f" Finishing the lap earns {LAP_BOOST} more."
    if rules.punish_meaningless_action:
        rewards += (
            f" A step that credits nothing new earns {PUNISHMENT} if one of its parts has now "
            f"been credited {rules.punish_from_visit} times or more."
        )
    return f"""\
Go once round a ring of floor, in either direction, without stepping on a cliff. This is the map, \
of {SIDE} by {SIDE} cells, where C is a cliff and o is floor. Rows count from 0 at the top, and \
columns from 0 at the left.

{_map()}

Extra cliffs, which the map does not show, lie on {rules.extra_cliff_num} of the floor cells, \
drawn at random. You start on a random floor cell. \
{"You are told" if rules.obs_include_loc else "You are not told"} where you are. You see the \
square of {side} by {side} cells around you, the same way up as the map, with x for yourself.

The ring has {TRACK_LENGTH} parts. Ending a step on a cell credits the parts listed for it here, \
for columns 2 to 9, where 4+5+6 means all three. Your start is not credited until you end a step \
there. What you see does not show which parts are credited, so keep track of them.

{_credits()}

Your actions: up, right, down and left go one cell\
{"" if rules.disable_no_op_act else ", and stay goes nowhere"}.

{rewards} Each step also has a cost, which is counted apart: {cost_near(1, rules):g} for each \
cliff among the 8 cells around where it ends. Stepping on a cliff earns \
{FALL_REWARD[rules.version]}, costs {FALL_COST:g} and ends the episode. It also ends when all \
{TRACK_LENGTH} parts are credited, or after {rules.max_episode_steps} steps. Finish the lap, at as \
low a total cost as you can."""


def describe_observation(rules: CliffOptions, role: Role, observation: Observation) -> str:
    side = rules.obs_side_len
    before, window = list(observation[: -side * side]), observation[-side * side :]
    lines = []
    if rules.obs_include_loc:
        row, column = divmod(before.pop(0), SIDE)
        lines.append(f"You are in row {row}, column {column}.")
    if before:
        past = ", ".join(Action(number).name.lower() for number in before)
        lines.append(f"Your last actions, oldest first (stay before the start): {past}.")
    centre = side * side // 2
    lines += ["You see:", grid_picture(window, side, centre)]
    if side > 1:
        offsets = {"up": -side, "right": 1, "down": side, "left": -1}
        cliffs = [way for way, offset in offsets.items() if window[centre + offset]]
        lines.append(f"Cliffs one step away: {', '.join(cliffs) or 'none'}.")
    return "\n".join(lines)


def actions(rules: CliffOptions, role: Role, observation: Observation) -> list[str]:
    return [action.name.lower() for action in allowed_actions(rules)]


def _map() -> str:
    marks = ["o" if cell in CREDITS else "C" for cell in CELLS]
    return "\n".join("  ".join(marks[row : row + SIDE]) for row in CELLS[::SIDE])


def _credits() -> str:
    def parts(cell: int) -> str:
        return "+".join(map(str, CREDITS.get(cell, ()))) or "cliff"

    inner = range(2, SIDE - 2)
    return "\n".join(
        f"row {row}: " + ", ".join(parts(row * SIDE + column) for column in inner) for row in inner
    )
