"""Every history of percepts with its probability, for `eval --exact`."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from fogbench.core.capabilities.exact import Branch, ObservationTree
from fogbench.core.errors import InputError
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO, Transition
from fogbench.worlds.wumpus.board import ahead
from fogbench.worlds.wumpus.knowledge import Evidence, Knowledge
from fogbench.worlds.wumpus.options import STANDARD, WumpusOptions
from fogbench.worlds.wumpus.posterior import likelihood, posterior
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
)

LARGEST_SIZE = 4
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
    return _AllCaves(Rules.of(options))


class _Node(NamedTuple):
    knowledge: Knowledge
    probability: float
    steps: int


class _AllCaves:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def starts(self) -> Iterator[Branch]:
        for percept in _ON_ENTERING:
            knowledge = Knowledge.at_start(self._rules, percept)
            if probability := _likelihood(knowledge):
                yield Branch(probability, 0, percept, _Node(knowledge, probability, 0))

    def after(self, node: _Node, action: Action) -> Iterator[Branch]:
        if action is Action.CLIMB:
            raise no_climbing()
        return self._after(node, action)

    def _after(self, node: _Node, action: Action) -> Iterator[Branch]:
        evidence, room, facing = node.knowledge
        entered = ahead(room, facing)
        bump = action is Action.FORWARD and entered not in evidence.board
        if action is Action.GRAB and room == evidence.gold:
            yield _ending(node.probability, GOLD_PAYOFF, node.steps + 1, "gold")
        elif action is Action.FORWARD and not bump and entered not in evidence.visited:
            if risk := posterior(node.knowledge).death[entered]:
                yield _ending(node.probability * risk, DEATH_PAYOFF, node.steps + 1, "fell")
            for percept in _ON_ENTERING:
                if (evidence.wumpus_alive or not percept.stench) and not (
                    percept.glitter and evidence.gold
                ):
                    yield from self._going_on(node, action, percept)
        else:
            room = entered if action is Action.FORWARD and not bump else room
            beside = evidence.board.neighbours[room]
            # Any one of the wumpus's possible rooms gives the stench that was felt here before.
            stench = evidence.wumpus_alive and min(evidence.wumpus_rooms) in beside
            percept = Percept(room in evidence.breezy, stench, room == evidence.gold, bump, False)
            yield from self._going_on(node, action, percept)
            if action is Action.SHOOT and evidence.wumpus_alive:
                yield from self._going_on(node, action, percept._replace(stench=False, scream=True))

    def forfeit(self, node: _Node) -> Branch:
        return _ending(node.probability, DEATH_PAYOFF, node.steps + 1, "fault")

    def _going_on(self, node: _Node, action: Action, percept: Percept) -> Iterator[Branch]:
        knowledge = node.knowledge.after(action, percept)
        unchanged = knowledge.evidence is node.knowledge.evidence
        probability = node.probability if unchanged else _likelihood(knowledge)
        payoff = SHOT_PAYOFF if action is Action.SHOOT else STEP_PAYOFF
        steps = node.steps + 1
        if probability and steps < self._rules.max_steps:
            yield Branch(probability, payoff, percept, _Node(knowledge, probability, steps))
        elif probability:
            yield _ending(probability, payoff, steps, "out_of_steps")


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


def _likelihood(knowledge: Knowledge) -> float:
    assert isinstance(knowledge.evidence, Evidence)
    return likelihood(knowledge.evidence)


def _ending(probability: float, payoff: float, steps: int, outcome: str) -> Branch:
    return Branch(probability, payoff, None, None, {"steps": steps, **outcome_metrics(outcome)})
