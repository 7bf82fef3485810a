"""Adding tonight's standings to a run, with each team's rating and what its new version changed."""

from collections.abc import Mapping, Sequence
from datetime import date
from statistics import fmean

from fogbench.core.entrant import Entrant
from fogbench.core.world import Role
from fogbench.course.ladder.history import History, Meeting, Version, versions_in
from fogbench.course.ladder.nights import (
    Change,
    Night,
    Place,
    RoleChange,
    add_night,
    read_nights,
)
from fogbench.course.tournament.games import GHOST, PACMAN
from fogbench.course.tournament.results import Tournament
from fogbench.loading.content_hash import hash_files
from fogbench.runs.store.reader import Run

_FILES = "files of teams"


def record_night(run: Run, result: Tournament, entrants: Sequence[Entrant]) -> None:
    """Does nothing if the run is frozen, or is as it was on its last night."""
    current = {v.team: v for lineup in run.lineups() for v in versions_in(lineup)}
    nights = read_nights(run)
    if run.frozen or (nights and _is_same(nights[-1], result, current)):
        return
    history = History(run, list(current.values()), result.games_per_pair)
    anchors = history.anchor([current[row.team] for row in result.standings if row.builtin])
    ratings = dict(zip(current, history.fit().ratings(range(len(current))), strict=True))
    latest = {place.team: place for night in nights for place in night.places}
    old_files = run.note(_FILES) or {}
    files = {entrant.name: _file_hashes(entrant) for entrant in entrants}
    places = []
    for row in result.standings:
        team, last = row.team, latest.get(row.team)
        version, change = last.version if last else 1, None
        if last and last.content_hash != current[team].content_hash:
            roles = _role_changes(history, Version(team, last.content_hash), current)
            version += 1
            change = Change(*_file_changes(old_files.get(team, {}), files[team]), roles)
        # Within a budget, teams meet different opponents, so their wins cannot be compared.
        ahead = sum(other.rating > ratings[team].rating for other in ratings.values())
        rank = row.rank if result.budget is None else 1 + ahead
        record = (rank, row.wins, row.seek_games + row.hide_games, *ratings[team])
        places.append(Place(*current[team], version, row.builtin, *record, change))
    places.sort(key=lambda place: place.rank)
    played_under = (result.budget, result.games_per_pair)
    add_night(run, Night(len(nights) + 1, str(date.today()), *played_under, anchors, places))
    run.set_note(_FILES, old_files | files)


def _is_same(night: Night, result: Tournament, current: Mapping[str, Version]) -> bool:
    then = {(place.team, place.content_hash, place.games) for place in night.places}
    now = {(*current[row.team], row.seek_games + row.hide_games) for row in result.standings}
    return (then, night.budget) == (now, result.budget)


def _file_hashes(entrant: Entrant) -> dict[str, str]:
    named = zip(entrant.file_names, entrant.files(), strict=False)
    return {name: hash_files([file], file.parent)[:12] for name, file in named}


def _file_changes(
    old: Mapping[str, str], new: Mapping[str, str]
) -> tuple[list[str], list[str], list[str]]:
    edited = [name for name in new if name in old and old[name] != new[name]]
    return sorted(new.keys() - old.keys()), edited, sorted(old.keys() - new.keys())


def _role_changes(
    history: History, old: Version, current: Mapping[str, Version]
) -> dict[Role, RoleChange]:
    changes = {}
    for role, order in ((PACMAN, 1), (GHOST, -1)):
        both_met = {}
        for other in current.values():
            pairs = ((own, other)[::order] for own in (old, current[old.team]))
            before, now = (history.meetings.get((seeker, hider)) for seeker, hider in pairs)
            if before and now:
                both_met[other.team] = before, now
        if both_met:
            changes[role] = _role_change(role, both_met)
    return changes


def _role_change(role: Role, both_met: Mapping[str, tuple[Meeting, Meeting]]) -> RoleChange:
    def won(meeting: Meeting) -> bool:
        return (meeting.caught if role == PACMAN else 1 - meeting.caught) > 0.5

    return RoleChange(
        len(both_met),
        [team for team, (before, now) in both_met.items() if won(now) and not won(before)],
        [team for team, (before, now) in both_met.items() if won(before) and not won(now)],
        fmean(before.steps for before, _ in both_met.values()),
        fmean(now.steps for _, now in both_met.values()),
    )
