"""Counts the plain mistakes in a story. What they cost cannot be known, so none has a loss."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from fogbench.core.capabilities.judge import Judge, Mistake
from fogbench.core.episode import Frame
from fogbench.core.text import shortened
from fogbench.core.world import Role
from fogbench.worlds.fiction.observation import Observation
from fogbench.worlds.fiction.options import FictionOptions
from fogbench.worlds.fiction.rules import FictionWorld
from fogbench.worlds.fiction.zmachine.game import DIED

IGNORED_WARNING, UNCHECKED_DEATH = "ignored warning", "unchecked death"
LOOP, NO_EFFECT = "loop", "no effect"
_ONLY_ASKS = re.compile(r"\s*(examine|x|look|l|read|search|inventory|i|ask|listen|smell)\b", re.I)
_TIMES_IN_A_LOOP = 3


class FictionJudge(Judge):
    basis = "what the story showed, and what a check would have shown"
    kinds = {  # noqa: RUF012
        IGNORED_WARNING: "Played a command that a check had just shown to be fatal.",
        UNCHECKED_DEATH: "Died by a command that it could have checked for free.",
        LOOP: "Went round the same steps a third time, with nothing new since the first.",
        NO_EFFECT: "Gave a command that changed nothing that could be seen.",
    }
    unit = None

    def __init__(self, world: FictionWorld) -> None:
        self._world = world

    def mistakes(self, frames: Sequence[Frame], role: Role) -> Iterator[Mistake]:
        seen = self._world.observe(frames[0].state)
        situations, replies = {_situation(seen)}, set()
        since_news: Counter[Hashable] = Counter()
        fatal: set[str] = set()
        is_looping = False
        for index, frame in enumerate(frames[1:], start=1):
            if role not in frame.actions:
                return
            command, before, seen = frame.actions[role], seen, self._world.observe(frame.state)
            if seen.check:
                fatal |= {_plain(seen.check.command)} if seen.check.fatal else set()
                continue
            did = f"“{shortened(_plain(command))}” in {before.room or 'this place'}"
            if frame.state.scene.ending == DIED:
                yield from _death(index, command, did, before, fatal)
            elif _situation(seen) not in situations or frame.state.scene.ending:
                situations.add(_situation(seen))
                since_news.clear()
                is_looping = False
            elif _situation(seen) != _situation(before):
                move = _situation(before), _plain(command)
                since_news[move] += 1
                if not is_looping and since_news[move] >= _TIMES_IN_A_LOOP:
                    is_looping = True
                    yield Mistake(index, LOOP, f"Went round in a loop, with {did} yet again.")
            elif seen.text in replies or not _ONLY_ASKS.match(command):
                yield Mistake(index, NO_EFFECT, f"Tried {did}, which changed nothing.")
            replies.add(seen.text)
            fatal.clear()


def _death(
    index: int, command: str, did: str, before: Observation, fatal: set[str]
) -> Iterator[Mistake]:
    if _plain(command) in fatal:
        yield Mistake(index, IGNORED_WARNING, f"Died by {did}, though a check had warned of it.")
    elif before.checks_left:
        words = f"Died by {did}, which a free check would have shown to be fatal."
        yield Mistake(index, UNCHECKED_DEATH, words, better=f"check {_plain(command)}")


def _situation(seen: Observation) -> Hashable:
    return seen.room_id, seen.description, seen.objects, seen.inventory, seen.score


def _plain(command: str) -> str:
    return " ".join(command.lower().split())


def judge_for(world: FictionWorld, options: FictionOptions) -> FictionJudge:
    return FictionJudge(world)
