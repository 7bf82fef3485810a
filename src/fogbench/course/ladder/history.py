"""The games of every version of every team in a run, as the ratings need them."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from fogbench.core.entrant import Entrant
from fogbench.course.ladder.ratings import Fit, Outcome, fit_strengths, seeker_score
from fogbench.course.tournament.games import GHOST, PACMAN
from fogbench.runs.store.reader import Run, StoredAgent, StoredLineup

_PINS = "anchors"
_OLD_VERSIONS = 500
"""Games against this many earlier versions, the latest, still count in the ratings."""


class Version(NamedTuple):
    team: str
    content_hash: str

    @classmethod
    def of(cls, agent: Entrant | StoredAgent) -> "Version":
        return cls(agent.name, agent.content_hash)


class Meeting(NamedTuple):
    """The means of one pair's games."""

    score: float
    caught: float
    steps: float


class History:
    def __init__(self, run: Run, current: Sequence[Version], games: int) -> None:
        self._run, self._games = run, games
        self._read: set[int] = set()
        self.numbers = {version: number for number, version in enumerate(current)}
        """The current versions come first."""
        self._most_versions = len(current) + _OLD_VERSIONS
        self.meetings: dict[tuple[Version, Version], Meeting] = {}
        """By the seeker and the hider."""
        self.read_new_games()

    def read_new_games(self) -> None:
        lineups = self._run.lineups(superseded=True)
        for lineup in sorted(lineups, key=lambda lineup: -lineup.id):
            pair = versions_in(lineup)
            new = [version for version in pair if version not in self.numbers]
            if lineup.id in self._read or len(self.numbers) + len(new) > self._most_versions:
                continue
            if meeting := self._meeting(lineup):
                self._read.add(lineup.id)
                self.meetings.setdefault(pair, meeting)
                for version in new:
                    self.numbers[version] = len(self.numbers)

    def fit(self) -> Fit:
        outcomes = sorted(
            Outcome(self.numbers[seeker], self.numbers[hider], meeting.score)
            for (seeker, hider), meeting in self.meetings.items()
        )
        pins = {self.numbers[v]: pin for v, pin in self._pins().items() if v in self.numbers}
        return fit_strengths(len(self.numbers), outcomes, pins)

    def anchor(self, built_in: Sequence[Version]) -> list[str]:
        """Fixes the strengths of these agents for good. Returns the names of all that are fixed."""
        pins = self._pins()
        if new := [version for version in built_in if version not in pins]:
            strengths = self.fit().strengths[:, [self.numbers[version] for version in new]]
            if not pins.keys() & self.numbers.keys():
                strengths -= strengths.mean()
            pins |= dict(zip(new, strengths.T.tolist(), strict=True))
            self._run.set_note(_PINS, [[*version, pin] for version, pin in pins.items()])
        return list(dict.fromkeys(version.team for version in pins if version in self.numbers))

    def _pins(self) -> dict[Version, list[float]]:
        return {Version(*version): pin for *version, pin in self._run.note(_PINS) or []}

    def _meeting(self, lineup: StoredLineup) -> Meeting | None:
        max_steps = self._run.settings.options["max_steps"]
        results = self._run.results(lineup, range(self._games))
        games = [(result.outcome == PACMAN, result.steps) for result in results]
        scores = [seeker_score(caught, steps, max_steps) for caught, steps in games]
        return Meeting(fmean(scores), *map(fmean, zip(*games, strict=True))) if games else None


def versions_in(lineup: StoredLineup) -> tuple[Version, Version]:
    return Version.of(lineup.agents[PACMAN]), Version.of(lineup.agents[GHOST])
