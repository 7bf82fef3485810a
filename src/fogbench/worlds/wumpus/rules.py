"""The rules of Wumpus World."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO, Role, Transition, World
from fogbench.worlds.wumpus.board import EAST, START, Board, Cave, Direction, Room, ahead, turned
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.text import cave_picture, percept_words

GOLD_PAYOFF = 1000
DEATH_PAYOFF = -1000
SHOT_PAYOFF = -10
STEP_PAYOFF = -1


class Action(IntEnum):
    """The five actions. `LEFT` and `RIGHT` turn on the spot.

    >>> int(Action.GRAB)
    3
    """

    FORWARD = 0
    LEFT = 1
    RIGHT = 2
    GRAB = 3
    SHOOT = 4


FORWARD, LEFT, RIGHT, GRAB, SHOOT = Action


class Percept(NamedTuple):
    """What the agent senses in its room after its last action.

    >>> Percept(breeze=True, stench=False, glitter=False, bump=False, scream=False).breeze
    True
    """

    breeze: bool
    stench: bool
    glitter: bool
    bump: bool
    scream: bool


# There are only 32 percepts, and finding one again is quicker than making it.
_percept = cache(Percept)


@dataclass(frozen=True)
class Rules:
    """What an agent may know: the class of caves, but not the cave.

    >>> Rules.of(WumpusOptions()).pit_probability
    0.2
    """

    board: Board
    pit_probability: float
    gold_at_start: bool
    max_steps: int

    @classmethod
    def of(cls, options: WumpusOptions) -> "Rules":
        board = options.cave.board if options.cave else Board(options.size, options.size)
        return cls(board, options.pit_probability, options.gold_at_start, options.max_steps)


class State(NamedTuple):
    cave: Cave
    room: Room = START
    facing: Direction = EAST
    wumpus_alive: bool = True
    bump: bool = False
    scream: bool = False
    steps: int = 0
    outcome: str | None = None


class WumpusWorld(World[State, Percept, Action]):
    rules: Rules

    def __init__(self, options: WumpusOptions) -> None:
        self.rules = Rules.of(options)
        self._cave = options.cave
        self._neighbours = self.rules.board.neighbours

    def start(self, rng: Rng) -> State:
        return State(self._cave or random_cave(self.rules, rng))

    def observe(self, state: State, role: Role = SOLO) -> Percept:
        (_, wumpus, gold, pits), room, _, wumpus_alive, bump, scream, _, _ = state
        neighbours = self._neighbours[room]
        breeze = not pits.isdisjoint(neighbours)
        stench = wumpus_alive and wumpus in neighbours
        return _percept(breeze, stench, room == gold, bump, scream)

    def step(self, state: State, actions: Mapping[Role, Action], rng: Rng) -> Transition[State]:
        cave, room, facing, wumpus_alive, _, _, steps, _ = state
        bump = scream = False
        payoff, outcome = STEP_PAYOFF, None

        action = actions[SOLO]
        if action is FORWARD:
            entered = ahead(room, facing)
            bump = entered not in self._neighbours[room]
            room = room if bump else entered
            if room in cave.pits:
                payoff, outcome = DEATH_PAYOFF, "fell"
            elif room == cave.wumpus and wumpus_alive:
                payoff, outcome = DEATH_PAYOFF, "eaten"
        elif action is LEFT or action is RIGHT:
            facing = turned(facing, left=action is LEFT)
        elif action is SHOOT:
            payoff = SHOT_PAYOFF
            scream = wumpus_alive and cave.wumpus in cave.board.line(room, facing)
            wumpus_alive = wumpus_alive and not scream
        elif action is GRAB and room == cave.gold:
            payoff, outcome = GOLD_PAYOFF, "gold"

        steps += 1
        terminated = outcome is not None
        truncated = not terminated and steps >= self.rules.max_steps
        if truncated:
            outcome = "out_of_steps"
        state = State(cave, room, facing, wumpus_alive, bump, scream, steps, outcome)
        return Transition(state, {SOLO: payoff}, outcome, terminated, truncated)

    def forfeit(self, state: State, roles: Collection[Role]) -> Transition[State]:
        state = state._replace(steps=state.steps + 1, outcome="fault")
        return Transition(state, {SOLO: DEATH_PAYOFF}, "fault", terminated=True)

    def steps(self, state: State) -> int:
        return state.steps

    def metrics(self, state: State, role: Role) -> dict[str, float]:
        return outcome_metrics(state.outcome)

    def picture(self, state: State, role: Role | None = None) -> str:
        senses = percept_words(self.observe(state)._asdict())
        if role is not None:
            return senses
        return f"{cave_picture(state.cave, state.room, state.facing, state.wumpus_alive)}\n{senses}"


def outcome_metrics(outcome: str | None) -> dict[str, float]:
    return {"gold": int(outcome == "gold"), "died": int(outcome in ("fell", "eaten", "fault"))}


def random_cave(rules: Rules, rng: Rng) -> Cave:
    rooms = rules.board.rooms
    beyond_start = rooms[1:]
    wumpus = rng.choice(beyond_start)
    gold = rng.choice([r for r in (rooms if rules.gold_at_start else beyond_start) if r != wumpus])
    pits = [r for r in beyond_start if r != gold and rng.random() < rules.pit_probability]
    return Cave(rules.board, wumpus, gold, frozenset(pits))
