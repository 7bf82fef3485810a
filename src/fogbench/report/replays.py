"""The replays of a run's episodes, each as a script that a page from disk can load."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import islice
from typing import TypeAlias

from fogbench.core.capabilities.judge import JUDGE
from fogbench.core.episode import Episode
from fogbench.core.errors import FogbenchError
from fogbench.core.options import Json
from fogbench.core.stepper import replay
from fogbench.report.chapter import Chapter
from fogbench.report.mistakes import EpisodeReview
from fogbench.report.replay_data import MAX_STEPS, ReplayEncoder, as_script
from fogbench.reviews.episode import Reviewer
from fogbench.runs.execute.resume import EXPLAINED_EPISODES
from fogbench.runs.store.plan import Settings
from fogbench.runs.store.reader import StoredLineup

Holds: TypeAlias = Callable[[StoredLineup, int], bool]
"""Says whether an episode of a line-up has a replay to link to."""


class Replays:
    """Makes the replays of one run, and keeps the world open between them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._opened = ExitStack()
        self._encoders: dict[int, ReplayEncoder] = {}
        self._reviewer: Reviewer | None = None
        self.problem = ""
        """Why there are none. The figures do without the world, which may need an extra."""
        try:
            self._encoder(0)
        except FogbenchError as error:
            self.problem = f"Replays cannot be made here. {error}"

    def close(self) -> None:
        self._encoders.clear()
        self._reviewer = None
        self._opened.close()

    def warm_up(self, chapter: Chapter) -> None:
        """Makes one replay for nothing. The first is slow, as code and tables are loaded for it."""
        for lineup in chapter.lineups[:1]:
            with suppress(FogbenchError):
                self.script(chapter, lineup, 0, lambda lineup, number: False)

    def file_of(self, number: int) -> int:
        """Which of an option's files an episode has. Those with the same one share a world."""
        return number % (len(self._settings.files) or 1)

    def script(self, chapter: Chapter, lineup: StoredLineup, number: int, holds: Holds) -> str:
        episode = chapter.run.episode(lineup, number)
        if self.problem:
            return as_script({"error": self.problem})
        try:
            data = self._encode(chapter, lineup, number, episode)
        except FogbenchError as error:
            return as_script({"error": str(error)})
        notice = _why_unexplained(chapter, lineup, number, episode)
        return as_script(
            {**data, **_place_in_run(chapter, lineup, number, holds), "notice": notice}
        )

    def _encoder(self, number: int) -> ReplayEncoder:
        file = self.file_of(number)
        if file not in self._encoders:
            self.close()
            world = self._opened.enter_context(self._settings.open_world(number))
            self._encoders[file] = ReplayEncoder(self._settings.spec, world)
        return self._encoders[file]

    def _judge(self, number: int) -> Reviewer:
        """The judge of this episode's world. A page never waits for one to build its tables."""
        world, settings = self._encoder(number).world, self._settings
        if self._reviewer is None:
            judge = settings.spec.need(JUDGE).judge_for(world, settings.world_options(number))
            self._reviewer = Reviewer(world, judge)
        return self._reviewer._replace(judge=self._reviewer.judge.without_waiting())

    def _encode(
        self, chapter: Chapter, lineup: StoredLineup, number: int, episode: Episode
    ) -> dict[str, Json]:
        names = {role: agent.name for role, agent in lineup.agents.items()}
        own = [role for role in names if chapter.team in (None, names[role])]
        if chapter.team is not None:
            episode = _as_seen_by(episode, set(own))
        spec, encoder = self._settings.spec, self._encoder(number)
        frames = replay(spec, encoder.world, chapter.run.seeds(lineup, number), episode)
        if not chapter.reviewed:
            return encoder.encode(episode, list(islice(frames, MAX_STEPS + 2)), names)
        whole, roles = list(frames), own if chapter.is_tournament else [self._settings.scored_role]
        review = EpisodeReview(spec, self._judge(number), episode, whole, roles)
        return encoder.encode(episode, whole, names, review)


def _place_in_run(
    chapter: Chapter, lineup: StoredLineup, number: int, holds: Holds
) -> dict[str, Json]:
    """The episode's title, and the replays that it links to."""

    def link(other: StoredLineup, number: int) -> str | None:
        return chapter.replay_id(other, number) if holds(other, number) else None

    noun = "game" if chapter.is_tournament else "episode"
    title = f"{noun} {chapter.first_number(lineup) + number}"
    if files := chapter.settings.files:
        title += f", {files[number % len(files)]}"
    # In a tournament, each pair has worlds of its own.
    others = [] if chapter.is_tournament else chapter.lineups
    return {
        "title": title,
        "home": chapter.home,
        "version": 0 if chapter.lasting_id(lineup) == lineup.id else lineup.id,
        "previous": link(lineup, number - 1),
        "next": link(lineup, number + 1),
        "numbered": not chapter.is_tournament,
        "rivals": [
            (" against ".join(agent.name for agent in other.agents.values()), replay_id)
            for other in others
            if other.id != lineup.id and (replay_id := link(other, number))
        ],
    }


def _why_unexplained(chapter: Chapter, lineup: StoredLineup, number: int, episode: Episode) -> str:
    if number < EXPLAINED_EPISODES or episode.explanations:
        return ""
    early = next(chapter.run.results(lineup, range(1)), None)
    first = early and chapter.run.episode(lineup, early.number)
    if not first or not (first.explanations or _printed(first) > _printed(episode)):
        return ""
    return (
        f"A run keeps goals, intentions, explain() and output for its first {EXPLAINED_EPISODES:,} "
        "episodes only. To see them for this one, play it alone with the same seed and options: "
        f"fogbench play {chapter.settings.world} AGENT --episode {number} --out one.fog"
    )


def _printed(episode: Episode) -> bool:
    return any(used.output for used in episode.usage.values())


def _as_seen_by(episode: Episode, roles: set[str]) -> Episode:
    """Returns the episode without any text that another role's code wrote."""
    return replace(
        episode,
        faults=tuple(f if f.role in roles else replace(f, message="") for f in episode.faults),
        explanations={role: told for role, told in episode.explanations.items() if role in roles},
        usage={role: used for role, used in episode.usage.items() if role in roles},
    )
