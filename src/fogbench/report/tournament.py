"""The report of a tournament."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fogbench.core.episode import Episode
from fogbench.core.world import Role
from fogbench.course.tournament.games import GHOST, PACMAN, Game
from fogbench.course.tournament.results import Tournament, read_tournament
from fogbench.report.chapter import Card, Chapter, Replays
from fogbench.report.folder import slug
from fogbench.runs.results.summary import FaultGroups
from fogbench.runs.store.reader import StoredLineup

MAX_REPLAYS = 50_000
"""Past this, each pair has replays of only its first games."""
_OUTPUTS_KEPT = 3
_OUTPUT_LIMIT = 20_000
_ON_THE_CARD = 3


class Pair(NamedTuple):
    """The games of one team as Pacman against another as the Ghost."""

    games: Sequence[Game]
    replays: Sequence[str]
    """The ids of its first games."""

    def wins(self, role: Role) -> int:
        return sum(game.winner == role for game in self.games)

    @property
    def forfeits(self) -> int:
        return sum(bool(game.faults) for game in self.games)


@dataclass
class TeamActivity:
    """What one team's own code did."""

    faults: FaultGroups = field(default_factory=FaultGroups)
    outputs: dict[str, tuple[Game, Role]] = field(default_factory=dict)
    """The first few different ones, each with its game."""
    games_with_output: int = 0

    def add(self, game: Game, role: Role, episode: Episode) -> None:
        for fault in episode.faults:
            if fault.role == role:
                self.faults.add(fault, game.number)
        if role in episode.usage and (output := episode.usage[role].output):
            self.games_with_output += 1
            if sum(seat == role for _, seat in self.outputs.values()) < _OUTPUTS_KEPT:
                self.outputs.setdefault(_both_ends(output), (game, role))


def write_tournament(chapter: Chapter, replays: Replays) -> Card:
    tournament = read_tournament(chapter.run)
    pairs, dossiers = _write_games(chapter, replays, tournament)
    standings = tournament.standings
    pages = {
        standing.team: f"pages/{chapter.prefix}{place}-{slug(standing.team)}.html"
        for place, standing in enumerate(standings, start=1)
    }
    replay_ids = {
        game.number: replay_id
        for pair in pairs.values()
        for game, replay_id in zip(pair.games, pair.replays, strict=False)
    }
    shared = {"tournament": tournament, "pairs": pairs, "pages": pages, "problem": replays.problem}
    for standing in standings:
        if chapter.team in (None, standing.team):
            path = pages[standing.team] if chapter.team is None else chapter.home
            own = {"standing": standing, "dossier": dossiers[standing.team]}
            chapter.page(path, "team", replay_ids=replay_ids, **own, **shared)
    if chapter.team is None:
        chapter.page(chapter.home, "tournament", **shared)

    shown = (game for game in tournament.games if game.number in replay_ids)
    by_length = sorted(shown, key=lambda game: game.steps)
    return Card(
        chapter.home,
        f"{chapter.settings.world} tournament",
        f"{len(standings):,} teams, {len(tournament.games):,} games.",
        [(each.team, f"{each.wins:,}", f"rank {each.rank}") for each in standings[:_ON_THE_CARD]],
        "wins",
        replay_ids[by_length[len(by_length) // 2].number] if by_length else None,
    )


def _write_games(
    chapter: Chapter, replays: Replays, tournament: Tournament
) -> tuple[dict[tuple[str, str], Pair], Mapping[str, TeamActivity]]:
    games: defaultdict[tuple[str, str], list[Game]] = defaultdict(list)
    for game in tournament.games:
        if chapter.team in (None, game.pacman, game.ghost):
            games[game.pacman, game.ghost].append(game)
    lineups = {_teams(lineup): lineup for lineup in chapter.run.lineups()}
    replayed = max(1, MAX_REPLAYS // max(1, len(games)))
    pairs = {}
    dossiers: defaultdict[str, TeamActivity] = defaultdict(TeamActivity)
    for teams, played in games.items():
        lineup = lineups[teams]
        numbers = [game.number % lineup.planned for game in played]
        ids = [chapter.replay_id(lineup, number) for number in numbers[:replayed]]
        pairs[teams] = Pair(played, ids)
        for place, (game, number) in enumerate(zip(played, numbers, strict=True)):
            episode = chapter.run.episode(lineup, number)
            for role in (PACMAN, GHOST):
                dossiers[game.team(role)].add(game, role, episode)
            if place < replayed:
                following = [("next game of this pair", id_) for id_ in ids[place + 1 : place + 2]]
                replays.write(lineup, number, episode, f"game {game.number}", following)
        if chapter.progress:
            chapter.progress(len(pairs), len(games))
    return pairs, dossiers


def _teams(lineup: StoredLineup) -> tuple[str, str]:
    return lineup.agents[PACMAN].name, lineup.agents[GHOST].name


def _both_ends(output: str) -> str:
    if len(output) <= _OUTPUT_LIMIT:
        return output
    half, left_out = _OUTPUT_LIMIT // 2, len(output) - _OUTPUT_LIMIT
    return f"{output[:half]}\n[{left_out:,} characters left out]\n{output[-half:]}"
