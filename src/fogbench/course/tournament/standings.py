"""The course's ranking: by wins, then by mean seeking steps less mean hiding steps."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from fogbench.course.tournament.games import GHOST, PACMAN, Game


@dataclass(frozen=True)
class Standing:
    """One team's row in the standings."""

    team: str
    rank: int
    """Exact ties share a rank, as in 7, 7, 9."""
    wins: int
    seek_wins: int
    seek_games: int
    seek_steps: float | None
    """A mean, forfeits included. None before the team's first game in that role."""
    seek_forfeits: int
    hide_wins: int
    hide_games: int
    hide_steps: float | None
    hide_forfeits: int
    step_difference: float
    """The tie-break. The lower ranks first."""
    rank_low: int | None = None
    """The rank's 95% bootstrap interval, where pairs played several games."""
    rank_high: int | None = None
    builtin: bool = False
    slowest_move: float | None = None
    """In seconds. It and the peak memory, in bytes, are measured only in isolation."""
    peak_memory: int | None = None


@dataclass
class _Record:
    """A team's games in one role."""

    games: int = 0
    wins: int = 0
    steps: int = 0
    forfeits: int = 0

    @property
    def mean_steps(self) -> Fraction:
        # Floats would split a real tie.
        return Fraction(self.steps, self.games or 1)


def rank_teams(teams: Iterable[str], games: Iterable[Game]) -> list[Standing]:
    """Best first. Teams that tie stay in the order given."""
    records = {team: {PACMAN: _Record(), GHOST: _Record()} for team in teams}
    for game in games:
        for role in (PACMAN, GHOST):
            record = records[game.team(role)][role]
            record.games += 1
            record.wins += game.winner == role
            record.steps += game.steps
            record.forfeits += any(fault.role == role for fault in game.faults)
    keys = {team: _key(roles[PACMAN], roles[GHOST]) for team, roles in records.items()}
    ordered = sorted(keys.values())
    return [
        _standing(team, 1 + bisect_left(ordered, keys[team]), *records[team].values())
        for team in sorted(records, key=keys.__getitem__)
    ]


def _key(seek: _Record, hide: _Record) -> tuple[int, Fraction]:
    return -(seek.wins + hide.wins), seek.mean_steps - hide.mean_steps


def _standing(team: str, rank: int, seek: _Record, hide: _Record) -> Standing:
    return Standing(
        team=team,
        rank=rank,
        wins=seek.wins + hide.wins,
        seek_wins=seek.wins,
        seek_games=seek.games,
        seek_steps=float(seek.mean_steps) if seek.games else None,
        seek_forfeits=seek.forfeits,
        hide_wins=hide.wins,
        hide_games=hide.games,
        hide_steps=float(hide.mean_steps) if hide.games else None,
        hide_forfeits=hide.forfeits,
        step_difference=float(seek.mean_steps - hide.mean_steps),
    )
