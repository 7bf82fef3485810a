"""Playing a list of commands, and making up an observation."""

import fogbench
from fogbench.worlds.fiction import Observation


def play_commands(commands, **options):
    """The playthrough, which ends with the commands, and what the agent saw before each."""
    seen = []

    class Scripted:
        def act(self, observation):
            seen.append(observation)
            return commands[len(seen) - 1] if len(seen) <= len(commands) else "look"

    steps = sum(not command.startswith("check ") for command in commands)
    played = fogbench.play("fiction", Scripted, options={"max_steps": steps, **options})
    assert not played.episode.faults
    return played, seen


def observation(room="Hall", actions=("north", "wait"), **parts):
    """A room's number is that of its first letter."""
    usual = {"text": "Done.", "description": room, "room": room, "room_id": ord(room[0])}
    usual |= {"objects": (), "inventory": (), "score": 0, "steps": 0, "checks_left": 3}
    return Observation(**{"check": None, **usual, **parts}, _find_actions=lambda: tuple(actions))
