"""The optimal policy: a search with elapsed time in the state, pruned by the bounds."""

from typing import NamedTuple

from fogbench.worlds.wumpus.policy import Policy
from fogbench.worlds.wumpus.routes import routes
from fogbench.worlds.wumpus.rules import STEP_PAYOFF, Action
from fogbench.worlds.wumpus.solver import bounds
from fogbench.worlds.wumpus.solver.bits import pack
from fogbench.worlds.wumpus.solver.masks import BESIDE, BOARD, EVERY_ROOM, POSE_LIST
from fogbench.worlds.wumpus.solver.moves import IMPOSSIBLE, Move, mass, moves

_TOLERANCE = 1e-7
"""Values closer than this, in points, are ties, which go to the first move."""


class _Situation(NamedTuple):
    belief: int
    pose: int
    step: int


class _Decision(NamedTuple):
    value: float
    move: Move | None
    """None is to wait out the episode."""
    walk: int = 0


def solve() -> Policy:
    search = _Search()
    plans: dict[str, tuple[Action, ...]] = {}
    value = 0.0
    for news in range(4):
        stench, breeze = divmod(news, 2)
        wumpus = BESIDE[0] if stench else EVERY_ROOM & ~1 & ~BESIDE[0]
        start = _Situation(pack(1, breeze, int(wumpus), 1), pose=0, step=0)
        bounds.fill_bounds(search.tables, start.belief)
        value += search.decide(start).value
        search.write_plans(start, str(news), plans)
    return Policy(round(value, 6), plans)


class _Search:
    def __init__(self) -> None:
        self.tables = bounds.new_tables()
        self._decided: dict[_Situation, _Decision] = {}

    def decide(self, situation: _Situation) -> _Decision:
        if situation in self._decided:
            return self._decided[situation]
        belief, pose, step = situation
        assert step < bounds.HORIZON, "the bounds hold only within the horizon"
        share = mass(self.tables[0], belief)
        distances = bounds.distances_within(self.tables, belief)[pose].tolist()
        hopes = []
        for move in moves(self.tables[0], belief):
            height, slope = bounds.move_bound(self.tables, move)
            walk = distances[move.origin]
            hopes.append((height + slope * (step + walk) + STEP_PAYOFF * share * walk, move, walk))
        best = _Decision(STEP_PAYOFF * share * (bounds.MAX_STEPS - step), None)
        for hope, move, walk in sorted(hopes, key=lambda hope: -round(hope[0] / share, 6)):
            if hope > best.value + _TOLERANCE * share:
                value = STEP_PAYOFF * share * walk + move.payoff
                value += sum(self.decide(after).value for _, after in _next(move, step + walk))
                if value > best.value + _TOLERANCE * share:
                    best = _Decision(value, move, walk)
        self._decided[situation] = best
        return best

    def write_plans(
        self, situation: _Situation, history: str, plans: dict[str, tuple[Action, ...]]
    ) -> None:
        _, move, walk = self.decide(situation)
        if move is None:
            return
        visited = [room for bit, room in enumerate(BOARD.rooms) if situation.belief >> bit & 1]
        route = next(
            route
            for route in routes(*POSE_LIST[situation.pose], visited)
            if (route.room, route.facing) == POSE_LIST[move.origin]
        )
        shot = move.destination == move.origin
        plans[history] = (*route.actions, Action.SHOOT if shot else Action.FORWARD)
        for news, after in _next(move, situation.step + walk):
            self.write_plans(after, history + str(news), plans)


def _next(move: Move, step: int) -> list[tuple[int, _Situation]]:
    return [
        (news, _Situation(belief, move.destination, step + 1))
        for news, belief in enumerate(move.beliefs)
        if belief != IMPOSSIBLE
    ]
