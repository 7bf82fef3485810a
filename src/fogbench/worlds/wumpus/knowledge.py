"""All that an agent can know from its actions and percepts so far."""

from typing import NamedTuple

from fogbench.worlds.wumpus.board import EAST, START, Board, Direction, Room, ahead, turned
from fogbench.worlds.wumpus.frontier import pit_free_rooms
from fogbench.worlds.wumpus.rules import Action, Percept, Rules
from fogbench.worlds.wumpus.textbook.evidence import TextbookEvidence


class Evidence(NamedTuple):
    """What is known of the cave, under the standard rules."""

    rules: Rules
    visited: frozenset[Room]
    breezy: frozenset[Room]
    wumpus_rooms: frozenset[Room]
    """Where the wumpus may be. This matters even once it is dead: the gold is elsewhere."""
    wumpus_alive: bool = True
    gold: Room | None = None

    @classmethod
    def at_start(cls, rules: Rules, percept: Percept) -> "Evidence":
        assert rules.board is not None
        nothing = cls(rules, frozenset(), frozenset(), frozenset(rules.board.rooms[1:]))
        return nothing.after_entering(START, percept)

    @property
    def board(self) -> Board:
        assert self.rules.board is not None
        return self.rules.board

    @property
    def has_arrow(self) -> bool:
        return True

    @property
    def has_gold(self) -> bool:
        return False

    def pit_free_rooms(self) -> frozenset[Room]:
        return pit_free_rooms(self.board, self.visited, self.breezy)

    def safe_rooms(self) -> frozenset[Room]:
        return self.pit_free_rooms() - (self.wumpus_rooms if self.wumpus_alive else frozenset())

    def after_entering(self, room: Room, percept: Percept) -> "Evidence":
        wumpus_rooms = self.wumpus_rooms
        if self.wumpus_alive:
            beside = frozenset(self.board.neighbours[room])
            wumpus_rooms = (
                wumpus_rooms & beside if percept.stench else wumpus_rooms - beside - {room}
            )
        return Evidence(
            self.rules,
            visited=self.visited | {room},
            breezy=self.breezy | {room} if percept.breeze else self.breezy,
            wumpus_rooms=wumpus_rooms,
            wumpus_alive=self.wumpus_alive,
            gold=room if percept.glitter else self.gold,
        )

    def after_shooting(self, room: Room, facing: Direction, scream: bool) -> "Evidence":
        if not self.wumpus_alive:
            return self
        line = frozenset(self.board.line(room, facing))
        if scream:
            return self._replace(wumpus_rooms=self.wumpus_rooms & line, wumpus_alive=False)
        return self._replace(wumpus_rooms=self.wumpus_rooms - line)


class Knowledge(NamedTuple):
    evidence: Evidence | TextbookEvidence
    room: Room = START
    facing: Direction = EAST

    @classmethod
    def at_start(cls, rules: Rules, percept: Percept) -> "Knowledge":
        if rules.board is None:
            return cls(TextbookEvidence(rules).after_entering(START, percept))
        return cls(Evidence.at_start(rules, percept))

    def after(self, action: Action, percept: Percept) -> "Knowledge":
        """What is known after an action that the agent survived, and the percept that followed."""
        evidence, room, facing = self
        if action is Action.FORWARD and not percept.bump:
            room = ahead(room, facing)
            if room not in evidence.visited:
                evidence = evidence.after_entering(room, percept)
        elif action in (Action.LEFT, Action.RIGHT):
            facing = turned(facing, left=action is Action.LEFT)
        elif action is Action.SHOOT:
            evidence = evidence.after_shooting(room, facing, percept.scream)
        elif isinstance(evidence, TextbookEvidence):
            if percept.bump:
                evidence = evidence.after_bumping(facing)
            elif action is Action.GRAB:
                evidence = evidence.after_grabbing(room)
        return Knowledge(evidence, room, facing)
