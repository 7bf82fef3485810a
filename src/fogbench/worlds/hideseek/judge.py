"""Judges a chase by the capture table, and a search by the map of where the Ghost may be.

The table supposes that Pacman never loses sight of the Ghost, so the losses are estimates.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from fogbench.core.capabilities.judge import FAULT, Judge, Mistake
from fogbench.core.episode import Frame
from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import Action
from fogbench.worlds.hideseek.agents.champion.board import Board, Terms, board_of
from fogbench.worlds.hideseek.agents.champion.capture import UNFORCED, steps_to_capture
from fogbench.worlds.hideseek.maze import Cell
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import ENEMY, PACMAN, HideSeekWorld
from fogbench.worlds.hideseek.whereabouts import Viewpoint, Whereabouts

MISSED_ESCAPE, WORSE_FLIGHT = "missed escape", "worse flight"
CAPTURE_LET_SLIP, EMPTY_SEARCH, LOOP = "capture let slip", "empty search", "loop"
_LONGEST_LOOP = 60
_SHORTEST_REPEAT = 8
"""A loop is a way taken for the third time, after at least this many repeated steps."""


class HideSeekJudge(Judge):
    basis = "the capture table and the map of where the enemy could be"
    kinds = {  # noqa: RUF012
        MISSED_ESCAPE: "The Ghost moved to where capture was certain, when it could have escaped.",
        CAPTURE_LET_SLIP: "Pacman saw the Ghost, and did not take the quickest sure way to it.",
        WORSE_FLIGHT: "The Ghost saw Pacman, and fled to where it could be caught sooner.",
        LOOP: "Pacman went round the same way again and again, or stayed in one place.",
        EMPTY_SEARCH: "Pacman searched where it could know that the Ghost was not.",
    }
    unit = "steps"

    def __init__(self, world: HideSeekWorld) -> None:
        self._rules = rules = world.rules
        self._viewpoint = cache(lambda role: Viewpoint(world, role))
        self._terms = Terms(rules.speed[PACMAN], rules.sight[PACMAN], rules.capture_distance)

    def mistakes(self, frames: Sequence[Frame], role: Role) -> Iterable[Mistake]:
        return _joined(self._each_step(frames, role))

    def _each_step(self, frames: Sequence[Frame], role: Role) -> Iterator[Mistake]:
        known, loops = Whereabouts(self._viewpoint(role)), _Loops()
        for index, frame in enumerate(frames[1:], start=1):
            before, left = frames[index - 1].state, self._rules.max_steps - index + 1
            if not frame.actions:
                words = "Failed to make a move, which loses the game."
                yield Mistake(index, FAULT, words, left)
                return
            here, there = before.position(role), frame.state.position(role)
            known.update(here, before.position(ENEMY[role]), moved=index > 1)
            is_looping = loops.goes_on(there)
            found = None
            if known.sees_enemy:
                judge = self._chase if role == PACMAN else self._flight
                found = judge(index, self._board(known), here, there, before.position(ENEMY[role]))
            elif role == PACMAN and is_looping:
                words = "Stayed in one place." if loops.is_still else "Went round in a loop."
                found = Mistake(index, LOOP, words, 1)
            elif role == PACMAN:
                found = self._search(index, known, here, there)
            if found:
                yield found

    def _board(self, known: Whereabouts) -> Board:
        """What has not been seen to be a wall is taken for floor."""
        height, width = self._rules.shape
        packed = np.frombuffer(known.walls.to_bytes(height * width // 8 + 1, "little"), np.uint8)
        walls = np.unpackbits(packed, count=height * width, bitorder="little")
        return board_of(walls.reshape(height, width) == 0, self._terms)

    def _chase(
        self, index: int, board: Board, here: Cell, there: Cell, ghost: Cell
    ) -> Mistake | None:
        start, prey = int(board.numbers[here]), int(board.numbers[ghost])
        ends = np.append(board.dashes[start], board.numbers[there])
        steps = steps_to_capture(board, start, ends[:, None], board.walks[prey]).max(axis=1) + 1
        left, best = self._rules.max_steps - index + 1, int(steps.argmin())
        needed, taken = int(steps[best]), min(int(steps[-1]), left + 1)
        if needed > min(left, UNFORCED) or taken <= needed:
            return None
        is_sure = taken <= min(left, UNFORCED)
        after = f"it could take {taken}" if is_sure else "capture was no longer sure"
        words = f"Could have caught the Ghost within {_steps(needed)}. After this move, {after}."
        better, target = Action(*board.move(start, ends[best])), board.place(ends[best])
        return Mistake(index, CAPTURE_LET_SLIP, words, taken - needed, better, target)

    def _flight(
        self, index: int, board: Board, here: Cell, there: Cell, pacman: Cell
    ) -> Mistake | None:
        start, hunter = int(board.numbers[here]), int(board.numbers[pacman])
        ends = np.append(board.walks[start], board.numbers[there])
        hunters = board.dashes[hunter][:, None]
        left = self._rules.max_steps - index + 1
        steps = np.minimum(steps_to_capture(board, start, hunters, ends).min(axis=0), left) + 1
        best = int(steps.argmax())
        longest, taken = int(steps[best]), int(steps[-1])
        # Out of sight, the Ghost may do better than the table says.
        if taken >= longest or (taken > 1 and not board.sees(hunters[:, 0], ends[-1:]).any()):
            return None
        if longest > min(left, UNFORCED):
            kind, could = MISSED_ESCAPE, "This was the last step at which it could escape for good."
        elif taken == 1:
            kind, could = (
                MISSED_ESCAPE,
                "This was the last step at which it could get out of reach.",
            )
        else:
            kind, could = WORSE_FLIGHT, f"It could have lasted {_steps(longest)}."
        when = "at once" if taken == 1 else f"within {_steps(taken)}"
        words = f"Went where Pacman could catch it {when}. {could}"
        better, target = Action(*board.move(start, ends[best])), board.place(ends[best])
        return Mistake(index, kind, words, longest - taken, better, target)

    def _search(self, index: int, known: Whereabouts, here: Cell, there: Cell) -> Mistake | None:
        """A step is of use if it nears some cell where the Ghost may be, or brings one in sight."""
        viewpoint = self._viewpoint(PACMAN)
        suspects = viewpoint.after_enemy_move(known.suspects, known.walls)
        if viewpoint.floor_seen(there) & suspects or not suspects:
            return None
        from_here, from_there = viewpoint.cell(here), viewpoint.cell(there)
        while suspects & ~from_here:
            if from_there & suspects & ~from_here:
                return None
            wider = viewpoint.after_enemy_move(from_here, known.walls)
            if wider == from_here:
                break
            from_here, from_there = wider, viewpoint.after_enemy_move(from_there, known.walls)
        return Mistake(index, EMPTY_SEARCH, "Searched where the Ghost could not be.", 1)


class _Loops:
    """Notices when the cells visited begin to repeat."""

    def __init__(self) -> None:
        self._cells: list[Cell] = []
        self._repeated = [0] * _LONGEST_LOOP
        """For each length of loop from 1, the steps in a row that have repeated it."""

    def goes_on(self, cell: Cell) -> bool:
        for back, earlier in enumerate(reversed(self._cells[-_LONGEST_LOOP:])):
            self._repeated[back] = self._repeated[back] + 1 if earlier == cell else 0
        self._cells.append(cell)
        return any(
            steps > max(length, _SHORTEST_REPEAT)
            for length, steps in enumerate(self._repeated, start=1)
        )

    @property
    def is_still(self) -> bool:
        return self._repeated[0] > _SHORTEST_REPEAT


def _joined(mistakes: Iterable[Mistake]) -> list[Mistake]:
    """Steps in a row of the same loop or empty search make one mistake."""
    joined: list[Mistake] = []
    for mistake in mistakes:
        last = joined[-1] if joined else mistake
        follows = last.frame + last.moves == mistake.frame and last.kind == mistake.kind
        if follows and mistake.kind in (LOOP, EMPTY_SEARCH):
            joined[-1] = last._replace(loss=last.moves + 1, moves=last.moves + 1)
        else:
            joined.append(mistake)
    return [
        mistake._replace(words=f"{mistake.words[:-1]}, for {mistake.moves} steps.")
        if mistake.moves > 1
        else mistake
        for mistake in joined
    ]


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count} steps"


def judge_for(world: HideSeekWorld, options: HideSeekOptions) -> HideSeekJudge:
    return HideSeekJudge(world)
