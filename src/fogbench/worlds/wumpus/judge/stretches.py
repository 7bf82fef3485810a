"""An episode cut into stretches, in each of which the agent walks and then does one thing."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from fogbench.core.capabilities.judge import Judge, Mistake
from fogbench.core.episode import Frame
from fogbench.core.world import Role
from fogbench.worlds.wumpus.actions import CLIMB, FORWARD, SHOOT, Action
from fogbench.worlds.wumpus.board import START, Direction, Room, ahead
from fogbench.worlds.wumpus.judge.gold import after_finding_gold
from fogbench.worlds.wumpus.judge.kinds import KINDS
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.rules import WumpusWorld

Pose: TypeAlias = tuple[Room, Direction]
_LONG_WALK = 20


class Ending(Enum):
    ENTRY = auto()
    SHOT = auto()
    CLIMB = auto()
    FAULT = auto()
    OUT_OF_STEPS = auto()


class Stretch(NamedTuple):
    """It holds nothing of how its last action turned out, so that no hindsight is possible."""

    knowledge: Knowledge
    start: int
    """The steps taken before it."""
    walk: tuple[Action, ...]
    """The actions before the last, from which nothing could be learnt."""
    poses: tuple[Pose, ...]
    """At the start, and after each action of the walk."""
    ending: Ending
    last_news: int
    """The step at which the agent last learnt anything."""

    @property
    def last_frame(self) -> int:
        return self.start + len(self.walk) + (self.ending is not Ending.OUT_OF_STEPS)

    def after(self, actions: int) -> Knowledge:
        return Knowledge(self.knowledge.evidence, *self.poses[actions])


class StretchJudge(Judge):
    """Judges the search for the gold a stretch at a time, and then the way to take it."""

    kinds = KINDS

    def __init__(self, world: WumpusWorld) -> None:
        self.world = world
        # Many episodes begin alike.
        self._remembered = lru_cache(maxsize=20_000)(self._listed)

    @abstractmethod
    def in_stretch(self, stretch: Stretch) -> Iterable[Mistake]: ...

    def mistakes(self, frames: Sequence[Frame], role: Role) -> Iterator[Mistake]:
        world = self.world
        knowledge = Knowledge.at_start(world.rules, world.observe(frames[0].state))
        start = last_news = 0
        while knowledge.evidence.gold is None:
            stretch = _next_stretch(knowledge, frames, role, start, last_news)
            is_short = len(stretch.walk) < _LONG_WALK
            yield from self._remembered(stretch) if is_short else self.in_stretch(stretch)
            start = stretch.last_frame
            if stretch.ending not in (Ending.ENTRY, Ending.SHOT):
                return
            frame, before = frames[start], stretch.after(-1)
            if frame.outcome not in (None, "out_of_steps"):
                return
            knowledge = before.after(frame.actions[role], world.observe(frame.state))
            if knowledge.evidence != before.evidence:
                last_news = start
        yield from after_finding_gold(world, knowledge, frames, start)

    def _listed(self, stretch: Stretch) -> list[Mistake]:
        return list(self.in_stretch(stretch))


def _next_stretch(
    knowledge: Knowledge, frames: Sequence[Frame], role: Role, start: int, last_news: int
) -> Stretch:
    evidence, room, facing = knowledge
    walk, poses = [], [(room, facing)]
    for index in range(start + 1, len(frames)):
        frame = frames[index]
        action = frame.actions.get(role)
        if action is None:
            ending = Ending.FAULT
        elif action is SHOOT and evidence.has_arrow:
            ending = Ending.SHOT
        elif action is CLIMB and room == START:
            ending = Ending.CLIMB
        elif (
            action is FORWARD
            and (entered := ahead(room, facing)) not in evidence.visited
            and entered in evidence.board
        ):
            ending = Ending.ENTRY
        else:
            # The agent can tell where it is from its own actions and bumps.
            room, facing = frame.state.room, frame.state.facing
            walk.append(action)
            poses.append((room, facing))
            continue
        break
    else:
        ending = Ending.OUT_OF_STEPS
    return Stretch(knowledge, start, tuple(walk), tuple(poses), ending, last_news)
