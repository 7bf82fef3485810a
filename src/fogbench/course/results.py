"""A tournament's result, read from its run, whether that is finished or not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from fogbench.core.errors import InputError
from fogbench.core.options import Json
from fogbench.course.games import Game, read_games
from fogbench.course.rank_intervals import rank_intervals
from fogbench.course.standings import Standing, rank_teams
from fogbench.runs.notebook import ShownInNotebooks
from fogbench.runs.plan import TOURNAMENT, Settings
from fogbench.runs.run import Run, StoredLineup


@dataclass(frozen=True)
class Tournament(ShownInNotebooks):
    settings: Settings
    teams: Sequence[str]
    """In the order in which they were entered."""
    standings: Sequence[Standing]
    games: Sequence[Game]
    games_per_pair: int
    played: int = 0
    """How many of the games were played just now."""

    @property
    def reused(self) -> int:
        return len(self.games) - self.played

    @property
    def missing(self) -> int:
        """How many games are still to be played."""
        return len(self.teams) * (len(self.teams) - 1) * self.games_per_pair - len(self.games)

    @property
    def isolation(self) -> str:
        return self.settings.tier

    def to_json(self) -> dict[str, Json]:
        return {
            "seed": self.settings.seed,
            "isolation": self.isolation,
            "played": self.played,
            "reused": self.reused,
            "options": dict(self.settings.options),
            "standings": [asdict(standing) for standing in self.standings],
            "games": [game.to_json() for game in self.games],
        }


def read_tournament(run: Run) -> Tournament:
    settings = run.settings
    if settings.kind != TOURNAMENT:
        raise InputError(f"{run.path} holds an evaluation, not a tournament.")
    lineups = run.lineups()
    agents = {agent.name: agent for lineup in lineups for agent in lineup.agents.values()}
    teams = list(agents)
    games = list(read_games(run, lineups))
    games_per_pair = max((lineup.planned for lineup in lineups), default=0)
    several = games_per_pair > 1 and len(games) > len(lineups)
    intervals = rank_intervals(teams, games, settings.seed) if several else {}
    slowest, largest = _most_used(run, lineups)
    standings = []
    for standing in rank_teams(teams, games):
        team = standing.team
        low, high = intervals.get(team, (None, None))
        standings.append(
            replace(
                standing,
                rank_low=low and min(low, standing.rank),
                rank_high=high and max(high, standing.rank),
                builtin=agents[team].builtin,
                slowest_move=slowest.get(team),
                peak_memory=largest.get(team),
            )
        )
    return Tournament(settings, teams, standings, games, games_per_pair)


def _most_used(run: Run, lineups: list[StoredLineup]) -> tuple[dict[str, float], dict[str, int]]:
    """Each team's slowest move and its peak memory."""
    slowest: dict[str, float] = defaultdict(float)
    largest: dict[str, int] = defaultdict(int)
    for lineup in lineups:
        for role, used in run.usage(lineup):
            team = lineup.agents[role].name
            if used.slowest_move is not None:
                slowest[team] = max(slowest[team], used.slowest_move)
            if used.peak_memory is not None:
                largest[team] = max(largest[team], used.peak_memory)
    return slowest, largest
