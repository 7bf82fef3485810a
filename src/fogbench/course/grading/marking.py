"""Every team's marks through all rounds, and what the instructor should know of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

from fogbench.core.errors import InputError, unknown_name
from fogbench.core.options import Json
from fogbench.core.progress import Progress
from fogbench.course.checks.completeness import Completeness, read_completeness
from fogbench.course.grading.rounds import Round, TeamRecord, entry_named
from fogbench.course.grading.scheme import STATEMENT, Part, Scheme
from fogbench.course.grading.scores import (
    Lateness,
    Score,
    check_score,
    figure,
    metric_scores,
    rank_scores,
    rounded,
    staff_scores,
    total_score,
)
from fogbench.course.intake.teams import identical_notice, identical_teams, refused_teams
from fogbench.runs.results.csv_files import Cell

_SCORERS = {"rank": rank_scores, "staff": staff_scores, "metric": metric_scores}


@dataclass(frozen=True)
class TeamMarks:
    team: str
    parts: Mapping[str, Score]
    total: Score
    missing_from: Sequence[int]
    names: Mapping[int, str] = field(default_factory=dict)
    """What it is called in each round that it is in."""
    findings: Sequence[str] = ()
    """The problems that `check` found, where a part comes from it."""

    @property
    def lines(self) -> list[str]:
        scores = [*self.parts.items(), ("total", self.total)]
        return [f"{name}: {score.arithmetic}" for name, score in scores]

    def to_json(self) -> dict[str, Json]:
        return {
            "team": self.team,
            "total": float(self.total.marks),
            "parts": {name: float(score.marks) for name, score in self.parts.items()},
            "arithmetic": self.lines,
            "missing_from": list(self.missing_from),
        }


@dataclass(frozen=True)
class Marks:
    parts: Sequence[Part]
    teams: Sequence[TeamMarks]
    notices: Sequence[str]

    @property
    def out_of(self) -> Fraction:
        return sum((part.marks for part in self.parts), Fraction(0))

    def to_json(self) -> dict[str, Json]:
        return {
            "out_of": float(self.out_of),
            "parts": {part.name: float(part.marks) for part in self.parts},
            "teams": [team.to_json() for team in self.teams],
            "notices": list(self.notices),
        }

    def to_csv(self) -> tuple[list[str], list[list[Cell]]]:
        header = ["team", *(part.name for part in self.parts), "total", "arithmetic"]
        return header, [
            [t.team, *(float(s.marks) for s in [*t.parts.values(), t.total]), " | ".join(t.lines)]
            for t in self.teams
        ]


class Marker:
    """Works out the marks of these teams, and notes what needs the instructor's eye."""

    def __init__(
        self,
        rounds: Sequence[Round],
        entries: Sequence[TeamRecord],
        scheme: Scheme,
        progress: Progress | None = None,
    ) -> None:
        self._rounds = dict(enumerate(rounds, 1))
        self._entries = entries
        self._scheme = scheme
        self._progress = progress
        self._notices: list[str] = []
        self._problems: defaultdict[str, list[str]] = defaultdict(list)
        self._findings = cache(self._read_findings)

    def mark(self, late_in_sheet: Mapping[str, int]) -> Marks:
        parts = self._scheme.parts or self._default_parts()
        self._check_fit(parts)
        entered = {part.name: self._entered(part) for part in parts}
        late = self._lateness(late_in_sheet)
        scores = {part.name: self._scores(part, entered[part.name]) for part in parts}
        out_of = sum((part.marks for part in parts), Fraction(0))
        teams = []
        for entry in self._entries:
            own = {name: by_team[entry.name] for name, by_team in scores.items()}
            total = total_score(list(own.values()), out_of, late.get(entry.name), self._scheme)
            missing = [number for number in self._rounds if number not in entry.names]
            found = list(dict.fromkeys(self._problems[entry.name]))
            teams.append(TeamMarks(entry.name, own, total, missing, entry.names, found))
        for number, round_ in self._rounds.items():
            absent = [team.team for team in teams if number in team.missing_from]
            self._notice(f"Missing from round {number} ({round_.run.path})", absent)
            refused = refused_teams(round_.run)
            hashes = {n: a.content_hash for n, a in round_.teams.items() if n not in refused}
            self._notices += map(identical_notice, identical_teams(hashes))
        return Marks(parts, teams, list(dict.fromkeys(self._notices)))

    def _default_parts(self) -> Sequence[Part]:
        """Returns the statement's marking scheme, unless the world's own check gives marks."""
        last = len(self._rounds)
        found = () if self._rounds[last].ranks else self._findings(last, None).values()
        out_of = max((finding.out_of for finding in found if finding.has_marks), default=0)
        return [Part("check", "check", Fraction(str(out_of)))] if out_of else STATEMENT

    def _check_fit(self, parts: Sequence[Part]) -> None:
        for name in self._scheme.entered.keys() - {part.name for part in parts}:
            raise unknown_name(f"part in {self._scheme.path}:", name, [p.name for p in parts])
        known = [name for round_ in self._rounds.values() for name in round_.staff]
        for name in set(self._scheme.staff) - set(known):
            raise unknown_name(
                f"staff agent in {self._scheme.path}:", name, [e.name for e in self._entries]
            )
        used = {part.round or len(self._rounds) for part in parts if part.source != "check"}
        used |= {part.round or len(self._rounds) for part in parts if part.round or not used}
        for number in sorted(self._rounds.keys() - used):
            raise InputError(
                f"No part of the scheme marks round {number} ({self._rounds[number].run.path}). "
                f"Leave that run out, or give --scheme a part with round = {number}."
            )

    def _entered(self, part: Part) -> dict[str, Fraction]:
        entered = self._by_team(self._scheme.entered.get(part.name, {}))
        for team, marks in entered.items():
            if marks > part.marks:
                raise InputError(
                    f"{self._scheme.path}: team {team} cannot have {figure(marks)} for "
                    f"{part.name}, which is out of {figure(part.marks)}."
                )
        return entered

    def _by_team(self, values: Mapping[str, Fraction]) -> dict[str, Fraction]:
        by_team = {}
        for name, value in values.items():
            if (entry := entry_named(self._entries, name)) is None:
                teams = [entry.name for entry in self._entries]
                raise unknown_name(f"team in {self._scheme.path}:", name, teams)
            if entry.name in by_team:
                raise InputError(f"{self._scheme.path} names team {entry.name} twice. Keep one.")
            by_team[entry.name] = value
        return by_team

    def _scores(self, part: Part, entered: Mapping[str, Fraction]) -> dict[str, Score]:
        try:
            scores = dict(self._proposed(part))
        except InputError as error:
            raise InputError(f"The part {part.name} cannot be marked. {error}") from None
        for team, marks in entered.items():
            proposed = "" if part.source == "entered" else f", for {scores[team].arithmetic}"
            scores[team] = Score(rounded(marks), f"{figure(rounded(marks))} (entered{proposed})")
        if part.source == "entered":
            lacking = [entry.name for entry in self._entries if entry.name not in entered]
            self._notice(f"No mark for {part.name} is entered, so it counts as 0", lacking)
        return scores

    def _proposed(self, part: Part) -> Iterator[tuple[str, Score]]:
        number = part.round or len(self._rounds)
        if part.source == "entered":
            yield from ((entry.name, _nothing("not entered")) for entry in self._entries)
        elif number not in self._rounds:
            self._notices.append(
                f"There is no run for round {number}, so {part.name} counts as 0 of "
                f"{figure(part.marks)}. For one run to count for two rounds, name it twice."
            )
            yield from ((e.name, _nothing(f"no run for round {number}")) for e in self._entries)
        elif part.source == "check":
            yield from self._check_scores(part)
        else:
            scores = _SCORERS[part.source](part, self._rounds[number])
            for entry in self._entries:
                name = entry.names.get(number)
                yield entry.name, _missing(number) if name is None else scores[name]

    def _check_scores(self, part: Part) -> Iterator[tuple[str, Score]]:
        unchecked = []
        for entry in self._entries:
            number = part.round or max(entry.names)
            if number not in entry.names:
                yield entry.name, _missing(number)
                continue
            finding = self._findings(number, part.round)[entry.names[number]]
            unchecked += [] if finding.checked else [entry.name]
            self._problems[entry.name] += finding.findings
            yield entry.name, check_score(part.marks, finding)
        self._notice(
            f"For {part.name}, these could not be checked here as they were played, because "
            "they have moved or changed, were refused, or lack a library",
            unchecked,
        )

    def _read_findings(self, number: int, only: int | None) -> Mapping[str, Completeness]:
        round_ = self._rounds[number]
        wanted = [
            e for e in self._entries if number in e.names and (only or max(e.names)) == number
        ]
        agents = [round_.teams[entry.names[number]] for entry in wanted]
        return read_completeness(round_.run, agents, self._progress)

    def _lateness(self, in_sheet: Mapping[str, int]) -> dict[str, Lateness]:
        flagged = [e.name for e in self._entries if any(u.late for u in e.uploaders)]
        entered = self._by_team(self._scheme.late_days)
        late = {team: Lateness(Fraction(1), "at least, as Canvas says") for team in flagged}
        late |= {team: Lateness(Fraction(n), "as the sheet says") for team, n in in_sheet.items()}
        late |= {team: Lateness(days, "as entered") for team, days in entered.items()}
        if not self._scheme.percent_per_day:
            self._notice("Late, but the scheme has no penalty", list(late))
        else:
            self._notice(
                "Canvas does not say how late, so one day counts until [late.days] says otherwise",
                [team for team in flagged if team not in entered and team not in in_sheet],
            )
        return late

    def _notice(self, words: str, teams: Sequence[str]) -> None:
        if teams:
            self._notices.append(f"{words}: {', '.join(teams)}.")


def _nothing(reason: str) -> Score:
    return Score(Fraction(0), f"0 ({reason})")


def _missing(number: int) -> Score:
    return _nothing(f"missing from round {number}")
