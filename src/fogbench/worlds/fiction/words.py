"""Interactive fiction in words."""

from fogbench.core.world import Role
from fogbench.worlds.fiction.observation import Observation
from fogbench.worlds.fiction.rules import Rules


def describe_rules(rules: Rules, role: Role) -> str:
    guardian = (
        f' Before each step you may ask the Guardian {rules.checks} times, for free: "check '
        'COMMAND" tries the command, says whether it would kill you, and takes it back.'
    )
    return describe_story(rules) + (guardian if rules.checks else "")


def describe_story(rules: Rules) -> str:
    """The rules without the Guardian."""
    highest = f" The highest score is {rules.max_score}." if rules.max_score else ""
    death = "" if rules.deaths == "continue" else "at your first death, "
    return f"""\
You are playing a text adventure. Score as many points as you can, by exploring, collecting \
things and solving puzzles.{highest} An action is a short command, such as "north", "take lamp", \
"open door", "read note" or "put coin in slot". You may type any command. Each is \
one step, even if the story does not understand it. The episode ends {death}when the story ends, \
or after {rules.max_steps} steps."""


def describe_observation(rules: Rules, role: Role, observation: Observation) -> str:
    seen = observation
    lines = [seen.text.strip()]
    if not seen.check and not shows_room(seen.text, seen):
        lines.append(f"Around you:\n{seen.description.strip()}")
    lines.append(f"You carry: {', '.join(seen.inventory) or 'nothing'}.")
    checks = f" Checks left before this step: {seen.checks_left}." if rules.checks else ""
    return "\n".join([*lines, describe_progress(rules, seen) + checks])


def describe_progress(rules: Rules, seen: Observation) -> str:
    highest = f" of {rules.max_score}" if rules.max_score else ""
    return f"Score: {seen.score}{highest}. Steps left: {rules.max_steps - seen.steps}."


def shows_room(reply: str, seen: Observation) -> bool:
    """Whether the story's reply already holds the room's description."""
    return " ".join(seen.description.split()) in " ".join(reply.split())


def actions(rules: Rules, role: Role, observation: Observation) -> tuple[str, ...]:
    return observation.valid_actions


def objection(rules: Rules, role: Role, observation: Observation, action: str) -> None:
    """Any command may be typed."""
