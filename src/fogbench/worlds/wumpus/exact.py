"""Every history of percepts with its probability, for `eval --exact`."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from fogbench.core.capabilities.exact import Branch, ObservationTree
from fogbench.core.errors import InputError
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO, Transition
from fogbench.worlds.wumpus.actions import CLIMB, FORWARD, GRAB, LEFT, RIGHT, SHOOT
from fogbench.worlds.wumpus.board import EAST, START, Direction, Room, ahead, turned
from fogbench.worlds.wumpus.knowledge import Evidence
from fogbench.worlds.wumpus.options import STANDARD, WumpusOptions
from fogbench.worlds.wumpus.posterior import likelihood
from fogbench.worlds.wumpus.rules import (
    DEATH_PAYOFF,
    GOLD_PAYOFF,
    SHOT_PAYOFF,
    STEP_PAYOFF,
    Action,
    Percept,
    Rules,
    State,
    WumpusWorld,
    no_climbing,
    outcome_metrics,
    percept_of,
)

LARGEST_SIZE = 4
_ROUNDING = 1e-12
_ON_ENTERING = [
    Percept(breeze, stench, glitter, bump=False, scream=False)
    for breeze, stench, glitter in product((False, True), repeat=3)
]


def observation_tree(options: WumpusOptions) -> ObservationTree:
    if options.cave is not None:
        return _OneCave(WumpusWorld(options))
    if options.variant != STANDARD:
        raise InputError(
            f"With variant={options.variant}, exact evaluation needs one cave file. "
            "Leave out --exact to evaluate by sampling."
        )
    if int(options.size) > LARGEST_SIZE:
        raise InputError(
            f"Exact evaluation goes up to size {LARGEST_SIZE}: a board of {options.size} has too "
            "many histories of percepts. Leave out --exact to evaluate by sampling."
        )
    return _AllCaves(options)


class _Node(NamedTuple):
    evidence: Evidence
    room: Room
    facing: Direction
    probability: float
    steps: int


class _AllCaves:
    def __init__(self, options: WumpusOptions) -> None:
        self._rules = Rules.of(options)
        (board,) = options.boards
        self._beside = board.neighbours

    def starts(self) -> Iterator[Branch]:
        for percept in _ON_ENTERING:
            evidence = Evidence.at_start(self._rules, percept)
            if probability := likelihood(evidence):
                yield Branch(probability, 0, percept, _Node(evidence, START, EAST, probability, 0))

    def after(self, node: _Node, action: Action) -> list[Branch]:
        evidence, room, facing, probability, steps = node
        bump = False
        if action is FORWARD:
            entered = ahead(room, facing)
            if entered in evidence.visited:
                room = entered
            elif entered in evidence.board:
                return self._entering(node, entered)
            else:
                bump = True
        elif action is LEFT or action is RIGHT:
            facing = turned(facing, left=action is LEFT)
        elif action is GRAB and room == evidence.gold:
            return [_ending(probability, GOLD_PAYOFF, steps + 1, "gold")]
        elif action is CLIMB:
            raise no_climbing()
        # The wumpus's possible rooms all give the stench that was felt here before.
        stench = self._may_smell(evidence, room)
        percept = percept_of(room in evidence.breezy, stench, room == evidence.gold, bump, False)
        if action is SHOOT and evidence.wumpus_alive:
            hit = percept._replace(stench=False, scream=True)
            outcomes = {p: evidence.after_shooting(room, facing, p.scream) for p in (percept, hit)}
            return self._learning(node, SHOOT, room, outcomes)
        after = _Node(evidence, room, facing, probability, steps + 1)
        return [self._going_on(action, percept, after)]

    def forfeit(self, node: _Node) -> Branch:
        return _ending(node.probability, DEATH_PAYOFF, node.steps + 1, "fault")

    def _may_smell(self, evidence: Evidence, room: Room) -> bool:
        return evidence.wumpus_alive and not evidence.wumpus_rooms.isdisjoint(self._beside[room])

    def _entering(self, node: _Node, room: Room) -> list[Branch]:
        evidence = node.evidence
        may_smell = self._may_smell(evidence, room)
        outcomes = {
            percept: evidence.after_entering(room, percept)
            for percept in _ON_ENTERING
            if (may_smell or not percept.stench) and not (percept.glitter and evidence.gold)
        }
        survived = self._learning(node, FORWARD, room, outcomes)
        died = node.probability - sum(branch.probability for branch in survived)
        if died < _ROUNDING * node.probability:
            return survived
        return [_ending(died, DEATH_PAYOFF, node.steps + 1, "fell"), *survived]

    def _learning(
        self, node: _Node, action: Action, room: Room, outcomes: dict[Percept, Evidence]
    ) -> list[Branch]:
        """A branch for each of these percepts that some cave gives."""
        branches = []
        for percept, evidence in outcomes.items():
            if probability := likelihood(evidence):
                after = _Node(evidence, room, node.facing, probability, node.steps + 1)
                branches.append(self._going_on(action, percept, after))
        return branches

    def _going_on(self, action: Action, percept: Percept, after: _Node) -> Branch:
        payoff = SHOT_PAYOFF if action is SHOOT else STEP_PAYOFF
        if after.steps < self._rules.max_steps:
            return Branch(after.probability, payoff, percept, after)
        return _ending(after.probability, payoff, after.steps, "out_of_steps")


class _OneCave:
    """With a cave file nothing is left to chance."""

    def __init__(self, world: WumpusWorld) -> None:
        self._world = world
        self._unused_rng = Rng(0)

    def starts(self) -> Iterator[Branch]:
        state = self._world.start(self._unused_rng)
        yield Branch(1, 0, self._world.observe(state), state)

    def after(self, node: State, action: Action) -> list[Branch]:
        self._world.check_action(node, SOLO, action)
        return [self._branch(self._world.step(node, {SOLO: action}, self._unused_rng))]

    def forfeit(self, node: State) -> Branch:
        return self._branch(self._world.forfeit(node, [SOLO]))

    def _branch(self, transition: Transition[State]) -> Branch:
        state, payoff = transition.state, transition.rewards[SOLO]
        if transition.outcome is not None:
            return _ending(1, payoff, state.steps, transition.outcome)
        return Branch(1, payoff, self._world.observe(state), state)


def _ending(probability: float, payoff: float, steps: int, outcome: str) -> Branch:
    return Branch(probability, payoff, None, None, {"steps": steps, **outcome_metrics(outcome)})
