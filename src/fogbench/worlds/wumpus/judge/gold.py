"""Judging the moves after the gold is found, when the best play is the shortest safe way to win."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from fogbench.core.capabilities.judge import FAULT, Mistake
from fogbench.core.episode import Frame
from fogbench.core.world import SOLO
from fogbench.worlds.wumpus.actions import CLIMB, FORWARD, GRAB, SHOOT, Action
from fogbench.worlds.wumpus.board import START, Direction, Room, ahead
from fogbench.worlds.wumpus.judge import kinds
from fogbench.worlds.wumpus.knowledge import Knowledge
from fogbench.worlds.wumpus.posterior import posterior
from fogbench.worlds.wumpus.risks import written
from fogbench.worlds.wumpus.routes import Route, routes
from fogbench.worlds.wumpus.rules import STEP_PAYOFF, WumpusWorld
from fogbench.worlds.wumpus.textbook.evidence import TextbookEvidence


def after_finding_gold(
    world: WumpusWorld, knowledge: Knowledge, frames: Sequence[Frame], start: int
) -> Iterator[Mistake]:
    """`knowledge` is what the agent knew in the frame `start`."""
    rules, gold = world.rules, knowledge.evidence.gold
    assert gold is not None
    later = frames[start + 1 :]
    if not later or (not rules.textbook and later[0].outcome == "gold"):
        return
    # Slips that cost only steps are added up: those before the gold is taken, and those after.
    slips: dict[bool, Mistake] = {}

    def slip(index: int, loss: float, better: Action) -> None:
        has_gold = knowledge.evidence.has_gold
        first = slips.get(has_gold, Mistake(index, "", "", 0.0, better, moves=0))
        slips[has_gold] = first._replace(loss=(first.loss or 0) + loss, moves=first.moves + 1)

    for index in range(start + 1, len(frames)):
        frame, better = frames[index], _way_to_win(knowledge)[0]
        action, best = frame.actions.get(SOLO), _worth(knowledge)
        if action is None:
            words = "Failed to make a move after finding the gold."
            yield Mistake(index, FAULT, words, best - rules.death_payoff, better)
        elif frame.outcome == "climbed":
            slip(index, best - STEP_PAYOFF, better)
        elif frame.outcome != "gold":
            percept = world.observe(frame.state)
            after = knowledge.after(action, percept)
            risk = _risk(knowledge) if action is FORWARD and not percept.bump else 0.0
            fired = action is SHOOT and knowledge.evidence.has_arrow
            # What the move happens to reveal is luck, so it is left out of the move's worth.
            survived = _worth(
                after if action is GRAB else after._replace(evidence=knowledge.evidence)
            )
            survived += rules.shot_payoff if fired else STEP_PAYOFF
            loss = best - risk * rules.death_payoff - (1 - risk) * survived
            if risk and loss > 0:
                words = f"{kinds.entered(knowledge)}, after finding the gold at {written(gold)}."
                yield Mistake(index, kinds.NEEDLESS_RISK, words, loss, better)
            elif loss > 0:
                slip(index, loss, better)
            knowledge = knowledge if frame.outcome in ("fell", "eaten") else after
    outcome = frames[-1].outcome
    if outcome == "out_of_steps" and (slips or not rules.textbook):
        slip(len(frames) - 1, _worth(knowledge), _way_to_win(knowledge)[0])
    for has_gold, mistake in slips.items():
        yield _named(mistake, gold, has_gold, knowledge.evidence.has_gold, outcome)


def _named(slips: Mistake, gold: Room, has_gold: bool, took: bool, outcome: str | None) -> Mistake:
    if has_gold and outcome == "out_of_steps":
        kind, words = kinds.GAVE_UP, "Had the gold, but never climbed out with it."
    elif has_gold:
        kind, words = kinds.DETOUR, f"Went {kinds.steps(slips.moves)} astray on the way out."
    else:
        ever = "did not grab it at once" if took or outcome == "gold" else "never grabbed it"
        kind, words = kinds.GOLD_LEFT, f"Found the gold at {written(gold)}, but {ever}."
    return slips._replace(kind=kind, words=words, target=START if has_gold else gold)


def _risk(knowledge: Knowledge) -> float:
    room = ahead(knowledge.room, knowledge.facing)
    return 0.0 if room in knowledge.evidence.visited else posterior(knowledge).death[room]


def _worth(knowledge: Knowledge) -> float:
    rules = knowledge.evidence.rules
    return rules.gold_payoff + STEP_PAYOFF * (len(_way_to_win(knowledge)) - 1)


@lru_cache(maxsize=4096)
def _way_to_win(knowledge: Knowledge) -> tuple[Action, ...]:
    evidence = knowledge.evidence
    known = evidence.seen if isinstance(evidence, TextbookEvidence) else evidence.board
    safe = {room for room in evidence.safe_rooms() if room in known} | {knowledge.room}

    def way(room: Room, facing: Direction, goal: Room | None) -> Route:
        return next(route for route in routes(room, facing, safe) if route.room == goal)

    if evidence.has_gold:
        return (*way(knowledge.room, knowledge.facing, START).actions, CLIMB)
    actions, room, facing = way(knowledge.room, knowledge.facing, evidence.gold)
    out = (*way(room, facing, START).actions, CLIMB) if evidence.rules.textbook else ()
    return (*actions, GRAB, *out)
