"""Joining several runs as the rounds of one assignment, and following each team through them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from fogbench.core.errors import InputError
from fogbench.core.progress import Progress
from fogbench.course.intake.platforms import CANVAS, Uploader
from fogbench.course.intake.teams import stored_uploaders, team_order
from fogbench.course.ladder.nights import stored_budget
from fogbench.course.tournament.games import Game
from fogbench.course.tournament.results import read_tournament
from fogbench.loading.group_ids import folded, group_id
from fogbench.reviews.result import Review
from fogbench.reviews.whole_run import review
from fogbench.runs.results.summary import summarise
from fogbench.runs.store.plan import TOURNAMENT
from fogbench.runs.store.reader import Run, StoredAgent


@dataclass(frozen=True)
class Round:
    run: Run
    teams: Mapping[str, StoredAgent]
    staff: Sequence[str]
    """The agents that took part but get no marks."""
    uploaders: Mapping[str, Sequence[Uploader]]
    metrics: Mapping[str, Mapping[str, float]]
    """Each agent's means, by its name and the metric's."""
    ranks: Mapping[str, int] = field(default_factory=dict)
    """A tournament's official ranks, staff included."""
    games: Sequence[Game] = ()
    progress: Progress | None = None

    @cached_property
    def review(self) -> Review:
        return review(self.run, progress=self.progress)


@dataclass
class TeamRecord:
    """One team's names and results in all the rounds."""

    name: str
    names: dict[int, str] = field(default_factory=dict)
    """What it is called in each round that it is in, by the round's number."""
    uploaders: list[Uploader] = field(default_factory=list)


def read_round(run: Run, staff: Collection[str], progress: Progress | None = None) -> Round:
    settings, lineups = run.settings, run.lineups()
    if stored_budget(run):
        raise InputError(
            f"{run.path} was played within a budget, so teams met different opponents and marks "
            "from it would be unfair. Run its command without --budget for the full round robin."
        )
    planned, played = sum(lineup.planned for lineup in lineups), sum(map(run.played, lineups))
    if played < planned or not planned:
        raise InputError(
            f"{run.path} holds {played:,} of its {planned:,} episodes, so marks from it would be "
            "unfair. Run its command again to finish it."
        )
    is_tournament = settings.kind == TOURNAMENT
    roles = settings.spec.roles if is_tournament else [settings.scored_role]
    agents = {lineup.agents[role].name: lineup.agents[role] for lineup in lineups for role in roles}
    uploaders = stored_uploaders(run)
    teams = {
        name: agent
        for name, agent in agents.items()
        if not agent.builtin and name not in staff and (name in uploaders or not uploaders)
    }
    if not teams:
        raise InputError(f"{run.path} holds only staff agents, so there is nobody to mark.")
    others = [name for name in agents if name not in teams]
    if is_tournament:
        result = read_tournament(run)
        metrics = {
            row.team: {
                "win_rate": row.wins / (row.seek_games + row.hide_games),
                "seek_win_rate": row.seek_wins / row.seek_games,
                "hide_win_rate": row.hide_wins / row.hide_games,
                "seek_steps": row.seek_steps or 0,
                "hide_steps": row.hide_steps or 0,
            }
            for row in result.standings
        }
        ranks = {row.team: row.rank for row in result.standings}
        return Round(run, teams, others, uploaders, metrics, ranks, result.games, progress)
    if len(lineups) > len(agents) or len({lineup.planned for lineup in lineups}) > 1:
        raise InputError(
            f"The agents in {run.path} did not all play the same episodes against the same "
            "opponent. Evaluate them together, into a new file."
        )
    # One at a time, since marks need none of the comparisons between pairs.
    summaries = [summarise(run, [lineup]).agents[0] for lineup in lineups]
    metrics = {s.name: {name: value.mean for name, value in s.metrics.items()} for s in summaries}
    return Round(run, teams, others, uploaders, metrics, progress=progress)


def join_rounds(rounds: Sequence[Round]) -> list[TeamRecord]:
    """Matches teams between rounds by their name, their number or who handed the work in."""
    entries: list[TeamRecord] = []
    for number, round_ in reversed(list(enumerate(rounds, 1))):
        unplaced = list(round_.teams)
        for keys_of in (_by_name, _by_number, _by_uploader):
            known = defaultdict(list)
            for entry in (entry for entry in entries if number not in entry.names):
                for key in keys_of(entry.name, entry.uploaders):
                    known[key].append(entry)
            keys = {name: keys_of(name, round_.uploaders.get(name, ())) for name in unplaced}
            claims = Counter(key for own in keys.values() for key in own)
            for name, own in keys.items():
                found = [entry for key in own if claims[key] == 1 for entry in known[key]]
                if found and all(entry is found[0] for entry in found) and _fits(found[0], name):
                    found[0].names.setdefault(number, name)
            placed = {entry.names.get(number) for entry in entries}
            unplaced = [name for name in unplaced if name not in placed]
        entries += (TeamRecord(name, {number: name}) for name in unplaced)
        for entry in entries:
            entry.uploaders += round_.uploaders.get(entry.names.get(number, ""), ())
    return sorted(entries, key=lambda entry: team_order(entry.name))


def entry_named(entries: Sequence[TeamRecord], name: str) -> TeamRecord | None:
    """The one team that a person means by this name."""
    for key in (str, folded, group_id):
        found = [e for e in entries if key(name) and key(name) in map(key, e.names.values())]
        if len(found) == 1:
            return found[0]
    return None


def _fits(entry: TeamRecord, name: str) -> bool:
    """A student who has changed groups does not make the two groups one."""
    return len({group_id(entry.name), group_id(name)} - {None}) <= 1


def _by_name(name: str, uploaders: Sequence[Uploader]) -> set[str]:
    return {name}


def _by_number(name: str, uploaders: Sequence[Uploader]) -> set[str]:
    return {group_id(name) or folded(name)}


def _by_uploader(name: str, uploaders: Sequence[Uploader]) -> set[str]:
    # Moodle gives a student another id in each assignment, and "Participant" is anybody.
    return {u.id if u.platform == CANVAS else u.name for u in uploaders if u.name != "Participant"}
