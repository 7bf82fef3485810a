"""The report of a tournament."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from fogbench.core.episode import Episode
from fogbench.core.errors import InputError
from fogbench.core.world import Role
from fogbench.course.ladder.nights import read_nights
from fogbench.course.tournament.games import GHOST, PACMAN, Game
from fogbench.course.tournament.results import Tournament, read_tournament
from fogbench.course.tournament.standings import Standing
from fogbench.report.agent_text import both_ends
from fogbench.report.chapter import Card, Chapter, Contents
from fogbench.report.folder import slug
from fogbench.report.ladder import ladder_values
from fogbench.report.review_charts import kind_bars, review_of
from fogbench.runs.results.summary import FaultGroups
from fogbench.runs.store.reader import StoredLineup

MAX_REPLAYS = 50_000
"""Past this, each pair has replays of only its first games."""
_OUTPUTS_KEPT = 3
_ON_THE_CARD = 3


class Pair(NamedTuple):
    """The games of one team as Pacman against another as the Ghost."""

    lineup: StoredLineup
    games: Sequence[Game]
    replays: Mapping[Game, str]
    """The games that have a replay, each with its id."""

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
                self.outputs.setdefault(both_ends(output), (game, role))


def tournament_contents(chapter: Chapter, problem: str) -> Contents:
    tournament = read_tournament(chapter.run)
    pairs, paths = _pairs(chapter, tournament), _team_pages(chapter)
    replay_ids = {game.number: id_ for pair in pairs.values() for game, id_ in pair.replays.items()}
    for number in chapter.asked:
        if number not in replay_ids:
            whose = "" if chapter.team is None else f" of team {chapter.team}"
            raise InputError(
                f"{chapter.file_name} has no game {number}{whose}. "
                f"It holds {len(tournament.games):,} games in all, numbered from 0."
            )
    held = {
        pair.lineup.id: {game.number % pair.lineup.planned for game in pair.replays}
        for pair in pairs.values()
    }
    shared: dict[str, object] = {
        "tournament": tournament,
        "pairs": pairs,
        "pages": paths,
        "problem": problem,
    }
    shared |= {"review": review_of(chapter, [chapter.team]), "kind_bars": kind_bars, "held": held}

    by_rating = tournament.night.places if tournament.budget and tournament.night else ()
    shared["ratings"] = {place.team: place for place in by_rating}

    def team_page(path: str, standing: Standing) -> str:
        own = {"standing": standing, "activity": _activity(chapter, standing.team, pairs)}
        return chapter.page(path, "team", own_path=path, replay_ids=replay_ids, **own, **shared)()

    nights = read_nights(chapter.run) if chapter.team is None else []
    ladder = f"pages/{chapter.prefix}0-ladder.html" if nights else None
    front = chapter.page(chapter.home, "tournament", ladder=ladder, **shared)
    pages = {chapter.home: front}
    if ladder:
        pages[ladder] = chapter.page(ladder, "ladder", home=chapter.home, **ladder_values(nights))
    for standing in tournament.standings:
        if chapter.team in (None, standing.team):
            path = paths[standing.team] if chapter.team is None else chapter.home
            pages[path] = partial(team_page, path, standing)
    return Contents(_card(chapter, tournament, replay_ids), pages, held)


def _pairs(chapter: Chapter, tournament: Tournament) -> dict[tuple[str, str], Pair]:
    games: defaultdict[tuple[str, str], list[Game]] = defaultdict(list)
    for game in tournament.games:
        if chapter.team in (None, game.pacman, game.ghost):
            games[game.pacman, game.ghost].append(game)
    each_pair = max(1, MAX_REPLAYS // max(1, len(games)))
    pairs = {}
    for lineup in chapter.lineups:
        teams = lineup.agents[PACMAN].name, lineup.agents[GHOST].name
        if played := games.get(teams):
            replays = {
                game: chapter.replay_id(lineup, game.number % lineup.planned)
                for place, game in enumerate(played)
                if chapter.served or place < each_pair or game.number in chapter.asked
            }
            pairs[teams] = Pair(lineup, played, replays)
    return pairs


def _team_pages(chapter: Chapter) -> dict[str, str]:
    """Teams are numbered as they first entered, so that an address does not change with a rank."""
    teams = dict.fromkeys(
        agent.name for lineup in chapter.all_lineups for agent in lineup.agents.values()
    )
    return {
        team: f"pages/{chapter.prefix}{number}-{slug(team)}.html"
        for number, team in enumerate(teams, start=1)
    }


def _activity(chapter: Chapter, team: str, pairs: Mapping[tuple[str, str], Pair]) -> TeamActivity:
    activity = TeamActivity()
    for teams, (lineup, games, _) in pairs.items():
        for game in games if team in teams else ():
            episode = chapter.run.episode(lineup, game.number % lineup.planned)
            activity.add(game, PACMAN if game.pacman == team else GHOST, episode)
    return activity


def _card(chapter: Chapter, tournament: Tournament, replay_ids: Mapping[int, str]) -> Card:
    standings = tournament.standings
    shown = (game for game in tournament.games if game.number in replay_ids)
    by_length = sorted(shown, key=lambda game: game.steps)
    return Card(
        chapter.home,
        f"{chapter.settings.world} tournament",
        f"{len(standings):,} teams, {len(tournament.games):,} games.",
        ("rank", "wins"),
        [(s.team, [(str(s.rank), ""), (f"{s.wins:,}", "")]) for s in standings[:_ON_THE_CARD]],
        replay_ids[by_length[len(by_length) // 2].number] if by_length else None,
        episodes_page=chapter.episodes_page,
    )
