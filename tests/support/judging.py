"""Playing given actions, and judging them."""

import fogbench
from fogbench.reviews.episode import open_reviewer


def scripted(*actions, then=None):
    """An agent that plays these actions, and then `then` for ever. None is a fault."""

    class Scripted:
        def __init__(self):
            self._actions = iter(actions)

        def act(self, observation):
            return next(self._actions, then)

    return Scripted


def mistakes_in(played, role=fogbench.SOLO):
    with open_reviewer(played.settings, played.seeds.number) as reviewer:
        return reviewer.mistakes(played.frames, role, played.episode.faults)


def judged(world, *agents, role=fogbench.SOLO, episode=0, **options):
    return mistakes_in(fogbench.play(world, *agents, options=options, episode=episode), role)


def kinds_of(mistakes):
    return [mistake.kind for mistake in mistakes]
