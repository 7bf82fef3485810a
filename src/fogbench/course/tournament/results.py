"""A tournament's result, read from its run, whether that is finished or not."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from fogbench.core.errors import InputError
from fogbench.core.options import Json
from fogbench.core.player import Usage
from fogbench.course.ladder.nights import Night, read_nights, stored_budget
from fogbench.course.tournament.games import Game, read_games
from fogbench.course.tournament.rank_intervals import rank_intervals
from fogbench.course.tournament.standings import Standing, rank_teams
from fogbench.runs.notebook import ShownInNotebooks
from fogbench.runs.store.plan import TOURNAMENT, Settings
from fogbench.runs.store.reader import Run, StoredAgent


@dataclass(frozen=True)
class Tournament(ShownInNotebooks):
    """A tournament's standings, best first, and its games.

    >>> _ = fogbench.new_agent("hideseek", "class/1")
    >>> result = fogbench.tournament("class", add="random", options={"max_steps": 5})
    >>> result.standings[0].rank, result.missing
    (1, 0)
    """

    settings: Settings
    teams: Sequence[str]
    """In the order in which they were entered."""
    standings: Sequence[Standing]
    games: Sequence[Game]
    games_per_pair: int
    played: int = 0
    """How many of the games were played just now."""
    missing: int = 0
    """How many games are still to be played."""
    budget: int | None = None
    """With a budget only some pairs have met, and teams are ranked by rating."""
    night: Night | None = None
    """The last night that the run has kept, with each team's rating."""

    @property
    def reused(self) -> int:
        """How many of the games were already stored."""
        return len(self.games) - self.played

    @property
    def isolation(self) -> str:
        """The isolation tier in which the teams played, or `none`."""
        return self.settings.tier

    def to_json(self) -> dict[str, Json]:
        """Returns the object that `fogbench tournament --json` prints."""
        return {
            "seed": self.settings.seed,
            "isolation": self.isolation,
            "played": self.played,
            "reused": self.reused,
            "options": dict(self.settings.options),
            "standings": [asdict(standing) for standing in self.standings],
            "budget": self.budget,
            "night": self.night and self.night.number,
            "ratings": [
                {"team": place.team, "rating": place.rating, "low": place.low, "high": place.high}
                for place in (self.night.places if self.night else ())
            ],
            "games": [game.to_json() for game in self.games],
        }


def read_tournament(run: Run) -> Tournament:
    settings = run.settings
    if settings.kind != TOURNAMENT:
        raise InputError(f"{run.path} holds an evaluation, not a tournament.")
    agents: dict[str, StoredAgent] = {}
    games: list[Game] = []
    peaks = _Peaks()
    games_per_pair = planned = 0
    # In a large class, the line-ups all at once would outweigh the games.
    for place, lineup in enumerate(run.each_lineup()):
        agents |= {agent.name: agent for agent in lineup.agents.values()}
        games += read_games(run, lineup, place)
        games_per_pair = max(games_per_pair, lineup.planned)
        planned += lineup.planned
        for role, used in run.usage(lineup):
            peaks.note(lineup.agents[role].name, used)
    teams = list(agents)
    budget, night = stored_budget(run), next(iter(read_nights(run, only_last=True)), None)
    several = budget is None and games_per_pair > 1 and len(games) > len(teams) * (len(teams) - 1)
    intervals = rank_intervals(teams, games, settings.seed) if several else {}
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
                slowest_move=peaks.slowest_move.get(team),
                peak_memory=peaks.memory.get(team),
            )
        )
    if budget and night:
        ranks = {place.team: place.rank for place in night.places}
        rated = (replace(row, rank=ranks.get(row.team, len(teams))) for row in standings)
        standings = sorted(rated, key=lambda row: row.rank)
    missing = planned - len(games)
    return Tournament(settings, teams, standings, games, games_per_pair, 0, missing, budget, night)


class _Peaks:
    """The most that each team has used, where that was measured."""

    def __init__(self) -> None:
        self.slowest_move: dict[str, float] = {}
        self.memory: dict[str, int] = {}

    def note(self, team: str, used: Usage) -> None:
        if used.slowest_move is not None:
            self.slowest_move[team] = max(self.slowest_move.get(team, 0), used.slowest_move)
        if used.peak_memory is not None:
            self.memory[team] = max(self.memory.get(team, 0), used.peak_memory)
