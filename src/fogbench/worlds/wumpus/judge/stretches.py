"""An episode cut into stretches, in each of which the agent walks and then does one thing."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from fogbench.core.capabilities.judge import Judge, Mistake
from fogbench.core.episode import Frame
from fogbench.core.world import Role
from fogbench.worlds.wumpus.actions import CLIMB, FORWARD, SHOOT, Action
from fogbench.worlds.wumpus.board import START, Direction, Room, ahead
from fogbench.worlds.wumpus.judge.gold import after_finding_gold
from fogbench.worlds.wumpus.judge.kinds import KINDS
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.rules import Percept, WumpusWorld

Pose: TypeAlias = tuple[Room, Direction]
_MOST_REMEMBERED = 60_000
"""In actions. The tree then takes some tens of megabytes."""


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


class _History(NamedTuple):
    """All that has happened up to the start of a stretch."""

    knowledge: Knowledge
    steps: int
    last_news: int
    ways_on: dict[Any, Any]
    """A tree of the actions that agents have taken from here. Each leaf is a `_Judged`."""


class _Judged(NamedTuple):
    stretch: Stretch
    mistakes: list[Mistake]
    following: dict[Percept, _History]


class StretchJudge(Judge):
    """Judges the search for the gold a stretch at a time, and then the way to take it.

    Many episodes begin alike, so the stretches judged so far are remembered in a tree.
    """

    kinds = KINDS

    def __init__(self, world: WumpusWorld) -> None:
        self.world = world
        self._starts: dict[Percept, _History] = {}
        self._remembered = 0

    @abstractmethod
    def in_stretch(self, stretch: Stretch) -> Iterable[Mistake]: ...

    def mistakes(self, frames: Sequence[Frame], role: Role) -> list[Mistake]:
        if self._remembered > _MOST_REMEMBERED:
            self._starts, self._remembered = {}, 0
        percept = self.world.observe(frames[0].state)
        if percept not in self._starts:
            self._starts[percept] = _History(
                Knowledge.at_start(self.world.rules, percept), 0, 0, {}
            )
        history, found = self._starts[percept], []
        while history.knowledge.evidence.gold is None:
            stretch, mistakes, following = self._judged(history, frames, role)
            found += mistakes
            frame = frames[stretch.last_frame]
            if stretch.ending is Ending.OUT_OF_STEPS or frame.outcome not in (None, "out_of_steps"):
                return found
            percept = self.world.observe(frame.state)
            if percept not in following:
                following[percept] = _after(stretch, frame.actions[role], percept)
            history = following[percept]
        return [*found, *after_finding_gold(self.world, history.knowledge, frames, history.steps)]

    def _judged(self, history: _History, frames: Sequence[Frame], role: Role) -> _Judged:
        known: Any = history.ways_on
        for index in range(history.steps + 1, len(frames)):
            known = known.get(frames[index].actions.get(role))
            if isinstance(known, _Judged):
                return known
            if known is None:
                break
        stretch = _next_stretch(history, frames, role)
        judged = _Judged(stretch, list(self.in_stretch(stretch)), {})
        if stretch.ending is not Ending.OUT_OF_STEPS:
            branch = history.ways_on
            for action in stretch.walk:
                branch = branch.setdefault(action, {})
            branch[frames[stretch.last_frame].actions.get(role)] = judged
            self._remembered += 1 + len(stretch.walk)
        return judged


def _after(stretch: Stretch, action: Action, percept: Percept) -> _History:
    before = stretch.after(-1)
    knowledge = before.after(action, percept)
    last_news = stretch.last_news if knowledge.evidence == before.evidence else stretch.last_frame
    return _History(knowledge, stretch.last_frame, last_news, {})


def _next_stretch(history: _History, frames: Sequence[Frame], role: Role) -> Stretch:
    knowledge, start, last_news, _ = history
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
