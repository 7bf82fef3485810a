"""The rules of Wumpus World: the standard ones, and the textbook's as two courses play them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from fogbench.core.faults import InvalidAction
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO, Role, Transition, World
from fogbench.worlds.wumpus.actions import CLIMB, FORWARD, GRAB, LEFT, RIGHT, SHOOT
from fogbench.worlds.wumpus.actions import Action as Action
from fogbench.worlds.wumpus.board import EAST, START, Board, Cave, Direction, Room, ahead, turned
from fogbench.worlds.wumpus.options import STANDARD, UCI, WumpusOptions
from fogbench.worlds.wumpus.text import cave_picture, percept_words

GOLD_PAYOFF = 1000
DEATH_PAYOFF = -1000
SHOT_PAYOFF = -10
STEP_PAYOFF = -1
UCI_LOWEST_SCORE = -1000
"""Under `uci`, an episode ends once the score is below this."""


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
percept_of = cache(Percept)


@dataclass(frozen=True)
class Rules:
    """What an agent may know: the class of caves, but not the cave.

    >>> Rules.of(WumpusOptions()).pit_probability
    0.2
    """

    board: Board | None
    """None under the textbook's rules, where the agent is not told the size."""
    pit_probability: float
    gold_at_start: bool
    max_steps: int
    variant: str = STANDARD

    @classmethod
    def of(cls, options: WumpusOptions) -> "Rules":
        board = next(iter(options.boards)) if options.variant == STANDARD else None
        return cls(
            board,
            options.pit_probability,
            options.gold_at_start,
            options.max_steps,
            options.variant,
        )

    @property
    def textbook(self) -> bool:
        """Whether there is one arrow and the gold must be carried out: `uci` and `holder`."""
        return self.variant != STANDARD

    @property
    def actions(self) -> tuple[Action, ...]:
        """The actions that may be played, in the order of their numbers."""
        return (*Action, CLIMB) if self.textbook else tuple(Action)

    @property
    def shot_payoff(self) -> int:
        """The whole payoff of an action that fires an arrow."""
        return SHOT_PAYOFF + STEP_PAYOFF if self.variant == UCI else SHOT_PAYOFF

    @property
    def death_payoff(self) -> int:
        """The whole payoff of a fatal action, or of a fault."""
        return DEATH_PAYOFF + STEP_PAYOFF if self.textbook else DEATH_PAYOFF

    @property
    def gold_payoff(self) -> int:
        """The whole payoff of the action that wins."""
        return GOLD_PAYOFF + STEP_PAYOFF if self.textbook else GOLD_PAYOFF

    def step_limit(self, has_arrow: bool) -> int:
        """The number of actions after which the episode ends. Under `uci` a shot uses some up."""
        if self.variant != UCI:
            return self.max_steps
        return min(self.max_steps, 1 - UCI_LOWEST_SCORE + (0 if has_arrow else SHOT_PAYOFF))


class State(NamedTuple):
    cave: Cave
    room: Room = START
    facing: Direction = EAST
    wumpus_alive: bool = True
    bump: bool = False
    scream: bool = False
    steps: int = 0
    outcome: str | None = None
    has_arrow: bool = True
    has_gold: bool = False
    """The standard rules change neither of these two."""


class WumpusWorld(World[State, Percept, Action]):
    rules: Rules

    def __init__(self, options: WumpusOptions) -> None:
        self.rules = rules = Rules.of(options)
        self._cave = options.cave
        self._boards = options.boards
        self._textbook = rules.textbook
        self._step_limits = {has_arrow: rules.step_limit(has_arrow) for has_arrow in (False, True)}

    def start(self, rng: Rng) -> State:
        if self._cave:
            return State(self._cave)
        boards = list(self._boards)
        if len(boards) > 1:
            boards = rng.choices(boards, list(self._boards.values()))
        return State(random_cave(self.rules, boards[0], rng))

    def observe(self, state: State, role: Role = SOLO) -> Percept:
        (board, wumpus, gold, pits), room, _, wumpus_alive, bump, scream, _, _, _, has_gold = state
        neighbours = board.neighbours[room]
        breeze = not pits.isdisjoint(neighbours)
        if self._textbook:
            stench = wumpus in neighbours or wumpus == room
        else:
            stench = wumpus_alive and wumpus in neighbours
        return percept_of(breeze, stench, room == gold and not has_gold, bump, scream)

    def check_action(self, state: State, role: Role, action: Action) -> None:
        if action is CLIMB and not self._textbook:
            raise no_climbing()

    def step(self, state: State, actions: Mapping[Role, Action], rng: Rng) -> Transition[State]:
        cave, room, facing, wumpus_alive, _, _, steps, _, has_arrow, has_gold = state
        bump = scream = False
        payoff, outcome = STEP_PAYOFF, None

        action = actions[SOLO]
        if action is FORWARD:
            entered = ahead(room, facing)
            bump = entered not in cave.board.neighbours[room]
            room = room if bump else entered
            if room in cave.pits:
                payoff, outcome = self.rules.death_payoff, "fell"
            elif room == cave.wumpus and wumpus_alive:
                payoff, outcome = self.rules.death_payoff, "eaten"
        elif action is LEFT or action is RIGHT:
            facing = turned(facing, left=action is LEFT)
        elif action is SHOOT and has_arrow:
            payoff, has_arrow = self.rules.shot_payoff, not self._textbook
            scream = wumpus_alive and cave.wumpus in cave.board.line(room, facing)
            wumpus_alive = wumpus_alive and not scream
        elif action is GRAB and room == cave.gold:
            if self._textbook:
                has_gold = True
            else:
                payoff, outcome = self.rules.gold_payoff, "gold"
        elif action is CLIMB and room == START:
            payoff, outcome = (self.rules.gold_payoff, "gold") if has_gold else (payoff, "climbed")

        steps += 1
        terminated = outcome is not None
        truncated = not terminated and steps >= self._step_limits[has_arrow]
        if truncated:
            outcome = "out_of_steps"
        state = State(
            cave, room, facing, wumpus_alive, bump, scream, steps, outcome, has_arrow, has_gold
        )
        return Transition(state, {SOLO: payoff}, outcome, terminated, truncated)

    def forfeit(self, state: State, roles: Collection[Role]) -> Transition[State]:
        state = state._replace(steps=state.steps + 1, outcome="fault")
        return Transition(state, {SOLO: self.rules.death_payoff}, "fault", terminated=True)

    def steps(self, state: State) -> int:
        return state.steps

    def metrics(self, state: State, role: Role) -> dict[str, float]:
        return outcome_metrics(state.outcome)

    def picture(self, state: State, role: Role | None = None) -> str:
        senses = percept_words(self.observe(state)._asdict())
        if role is not None:
            return senses
        cave = cave_picture(
            state.cave, state.room, state.facing, state.wumpus_alive, state.has_gold
        )
        return f"{cave}\n{senses}"


def no_climbing() -> InvalidAction:
    return InvalidAction(
        "The standard rules have no climb: grabbing the gold ends the episode. "
        "For the textbook's rules, set variant=uci or variant=holder."
    )


def outcome_metrics(outcome: str | None) -> dict[str, float]:
    return {"gold": int(outcome == "gold"), "died": int(outcome in ("fell", "eaten", "fault"))}


def random_cave(rules: Rules, board: Board, rng: Rng) -> Cave:
    beyond_start = board.rooms[1:]
    wumpus = rng.choice(beyond_start)
    gold_rooms = board.rooms if rules.gold_at_start else beyond_start
    # Under the textbook's rules, the gold may share a room with the wumpus or a pit.
    gold = rng.choice([r for r in gold_rooms if r != wumpus or rules.textbook])
    pit_rooms = [r for r in beyond_start if r != gold or rules.textbook]
    pits = [r for r in pit_rooms if rng.random() < rules.pit_probability]
    return Cave(board, wumpus, gold, frozenset(pits))
