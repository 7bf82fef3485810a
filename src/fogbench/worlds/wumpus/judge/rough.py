"""Judging by the exact chances alone, under options for which the best policy is not known.

Each loss is only what the mistake plainly costs: the added chance of death times death's payoff,
the steps and arrows wasted, and the gold in the rooms next to those visited.
"""

from collections.abc import Iterator, Mapping

from fogbench.core.capabilities.judge import FAULT, Mistake
from fogbench.worlds.wumpus.actions import CLIMB, LEFT, SHOOT, Action
from fogbench.worlds.wumpus.board import START, Room, ahead
from fogbench.worlds.wumpus.judge import kinds
from fogbench.worlds.wumpus.judge.stretches import Ending, Stretch, StretchJudge
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.posterior import posterior
from fogbench.worlds.wumpus.risks import RISK_TOLERANCE, open_rooms, percent, written
from fogbench.worlds.wumpus.routes import routes
from fogbench.worlds.wumpus.rules import STEP_PAYOFF
from fogbench.worlds.wumpus.textbook.evidence import TextbookEvidence
from fogbench.worlds.wumpus.textbook.posterior import chances


class RoughJudge(StretchJudge):
    basis = "the exact chances of a pit, the wumpus and the gold in each room"

    def in_stretch(self, stretch: Stretch) -> Iterator[Mistake]:
        before, frame = stretch.after(-1), stretch.last_frame
        if stretch.ending is Ending.OUT_OF_STEPS:
            yield from self._gave_up(stretch.knowledge, stretch.start + 1, "Explored no further")
            if self.world.rules.textbook:
                yield from _lingered(stretch)
            return
        yield from _detour(stretch)
        if stretch.ending is Ending.FAULT:
            loss = self._worth_of_stopping(before, frame) - self.world.rules.death_payoff
            yield Mistake(frame, FAULT, "Failed to make a move.", max(0, loss))
        elif stretch.ending is Ending.CLIMB:
            yield from self._gave_up(before, frame, "Climbed out")
        elif stretch.ending is Ending.SHOT and not _may_hit(before):
            yield Mistake(
                frame, kinds.WASTED_SHOT, f"{kinds.shot(before)}.", -self.world.rules.shot_payoff
            )
        elif stretch.ending is Ending.ENTRY:
            yield from self._entry(before, frame)

    def _entry(self, before: Knowledge, frame: int) -> Iterator[Mistake]:
        room = ahead(before.room, before.facing)
        # The first test saves working out the chances, which is slow in a large cave.
        if room in before.evidence.safe_rooms() or not posterior(before).death[room]:
            return
        rules, odds, exists = self.world.rules, posterior(before), _exists(before)
        risk = odds.death[room]
        entered, stake = kinds.entered(before), -rules.death_payoff * exists[room]
        safest = next(other for other in open_rooms(before) if other == room or exists[other] > 0.5)
        way = kinds.way_into(before, safest)[0]
        if not odds.death[safest]:
            words = f"{entered}, while {written(safest)} was safe."
            yield Mistake(frame, kinds.NEEDLESS_RISK, words, risk * stake, way, safest)
            return
        found = []
        if risk - odds.death[safest] > RISK_TOLERANCE:
            words = f"{entered}, while {written(safest)} risked only {percent(odds.death[safest])}."
            loss = (risk - odds.death[safest]) * stake
            found.append(Mistake(frame, kinds.WORSE_GAMBLE, words, loss, way, safest))
        if before.evidence.has_arrow:
            words = f"{entered}, when a shot would have cleared it of the wumpus."
            loss = (risk - odds.pit[room]) * stake + rules.shot_payoff
            found.append(Mistake(frame, kinds.MISSED_SHOT, words, loss, SHOOT, room))
        # The gamble is hopeless if stopping is better even when surviving it is sure to win.
        hope = risk * rules.death_payoff + (1 - risk) * rules.gold_payoff
        loss = (self._worth_of_stopping(before, frame) - hope) * exists[room]
        stop = "climb out" if rules.textbook else "wait out the episode"
        words = f"{entered}, when it was better to {stop}."
        found.append(Mistake(frame, kinds.HOPELESS_GAMBLE, words, loss, _way_to_stop(before)[0]))
        worst = max(found, key=lambda mistake: mistake.loss or 0)
        if (worst.loss or 0) > 0:
            yield worst

    def _gave_up(self, before: Knowledge, frame: int, did: str) -> Iterator[Mistake]:
        gains = {room: self._gain(before, frame, room) for room in open_rooms(before)}
        room = max(gains, key=gains.__getitem__, default=None)
        if room is None or gains[room] <= 0:
            return
        way = kinds.way_into(before, room)
        words = f"{did}, though {kinds.with_dangers(before, room)}, could hold the gold."
        if _needs_a_shot(before, room):
            words, way = f"{words} A shot would have cleared it of the wumpus.", (*way[:-1], SHOOT)
        loss = sum(gain for gain in gains.values() if gain > 0)
        yield Mistake(frame, kinds.GAVE_UP, words, loss, way[0], room)

    def _gain(self, before: Knowledge, frame: int, room: Room) -> float:
        """What it is worth to try one more room and then stop, over stopping now."""
        rules, odds, shoots = self.world.rules, posterior(before), _needs_a_shot(before, room)
        steps = len(kinds.way_into(before, room)) * (2 if rules.textbook else 1) + shoots + 1
        if frame + steps - 1 > rules.step_limit(before.evidence.has_arrow):
            return 0
        stop = self._worth_of_stopping(before, frame)
        death = odds.pit[room] if shoots else odds.death[room]
        # Only under the textbook's rules can the gold lie in a deadly room.
        gold = odds.gold[room] * (1 - death if rules.textbook else 1)
        gain = gold * (rules.gold_payoff - stop) + death * (rules.death_payoff - stop)
        return gain * _exists(before)[room] + STEP_PAYOFF * steps + shoots * rules.shot_payoff

    def _worth_of_stopping(self, before: Knowledge, frame: int) -> float:
        rules = self.world.rules
        steps = len(_way_to_stop(before)) if rules.textbook else rules.max_steps - frame + 1
        return STEP_PAYOFF * steps


def _detour(stretch: Stretch) -> Iterator[Mistake]:
    evidence, room, facing = stretch.knowledge
    goal = stretch.poses[-1]
    shortest = next(
        route.actions
        for route in routes(room, facing, evidence.visited)
        if route.room == goal[0] and (route.facing == goal[1] or stretch.ending is Ending.CLIMB)
    )
    if extra := len(stretch.walk) - len(shortest):
        words = kinds.detour(len(stretch.walk), len(shortest))
        pairs = enumerate(zip(stretch.walk, shortest, strict=False))
        first = next((n for n, (taken, needed) in pairs if taken != needed), len(shortest))
        better = shortest[first] if first < len(shortest) else None
        frame = stretch.start + first + 1
        yield Mistake(frame, kinds.DETOUR, words, -STEP_PAYOFF * extra, better, goal[0], extra)


def _lingered(stretch: Stretch) -> Iterator[Mistake]:
    way = _way_to_stop(stretch.knowledge)
    if (extra := len(stretch.walk) - len(way)) > 0:
        words = f"Stayed in the cave for {kinds.steps(len(stretch.walk))}, and never climbed out."
        yield Mistake(
            stretch.start + 1, kinds.DETOUR, words, -STEP_PAYOFF * extra, None, START, extra
        )


def _way_to_stop(knowledge: Knowledge) -> tuple[Action, ...]:
    evidence, room, facing = knowledge
    if not evidence.rules.textbook:
        return (LEFT,)
    home = next(route for route in routes(room, facing, evidence.visited) if route.room == START)
    return (*home.actions, CLIMB)


def _needs_a_shot(knowledge: Knowledge, room: Room) -> bool:
    odds = posterior(knowledge)
    return knowledge.evidence.has_arrow and round(odds.death[room] - odds.pit[room], 9) > 0


def _may_hit(knowledge: Knowledge) -> bool:
    evidence, room, facing = knowledge
    line = evidence.board.line(room, facing)
    # Before any stench, the wumpus may be beyond the part of the cave that is known.
    if (
        isinstance(evidence, TextbookEvidence)
        and not evidence.smelly
        and line
        and line[-1] not in evidence.seen
    ):
        return True
    return evidence.wumpus_alive and not evidence.wumpus_rooms.isdisjoint(line)


def _exists(knowledge: Knowledge) -> Mapping[Room, float]:
    """The chance that each room is there, and is not beyond a wall."""
    evidence = knowledge.evidence
    if isinstance(evidence, TextbookEvidence):
        return chances(evidence).exists
    return dict.fromkeys(evidence.board.rooms, 1.0)
