"""A tournament's games, read from its run."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

from fogbench.core.entrant import Entrant
from fogbench.core.faults import Fault, FaultKind
from fogbench.core.options import Json
from fogbench.core.world import Role
from fogbench.runs.store.plan import Lineup
from fogbench.runs.store.reader import Run, StoredLineup

WORLD = "hideseek"
PACMAN: Role = "pacman"
GHOST: Role = "ghost"

CSV_HEADER = ("pacman", "ghost", "winner_id", "winning_role", "total_steps", "error")


class Game(NamedTuple):
    """One game of a tournament: the two teams, the winning role and the game's length."""

    number: int
    """Counted from 0 straight through the line-ups, as `play --run RUN --episode N` takes it."""
    pacman: str
    ghost: str
    winner: Role
    steps: int
    faults: tuple[Fault, ...] = ()
    maze: str | None = None
    """Its name, where the tournament has several."""

    def team(self, role: Role) -> str:
        return self.pacman if role == PACMAN else self.ghost

    def to_json(self) -> dict[str, Json]:
        return self._asdict() | {"faults": [asdict(fault) for fault in self.faults]}

    def to_csv(self) -> tuple[str, str, str, str, int, str]:
        """A row of the course's own results file, under `CSV_HEADER`."""
        error = "; ".join(map(_error, self.faults))
        winner = self.team(self.winner)
        return self.pacman, self.ghost, winner, self.winner.title(), self.steps, error


def lineup_of(seeker: Entrant, hider: Entrant) -> Lineup:
    return Lineup({PACMAN: seeker, GHOST: hider}, pairing=(seeker.name, hider.name))


def read_games(run: Run, lineup: StoredLineup, place: int) -> Iterator[Game]:
    """The games of one pair. `place` is that of its line-up among the run's."""
    pacman, ghost = lineup.agents[PACMAN].name, lineup.agents[GHOST].name
    mazes = run.settings.files
    for result in run.results(lineup):
        number = place * lineup.planned + result.number
        winner = PACMAN if result.outcome == PACMAN else GHOST
        maze = mazes[result.number % len(mazes)] if mazes else None
        yield Game(number, pacman, ghost, winner, result.steps, result.faults, maze)


def _error(fault: Fault) -> str:
    # The course's results have AGENT_TIMEOUT. The other kinds follow its pattern.
    code = f"AGENT_{fault.kind.upper()}"
    return code if fault.kind is FaultKind.TIMEOUT else f"{code} ({fault.role}): {fault.cause}"
