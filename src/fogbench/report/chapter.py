"""One run's part of a report: where its pages and its replays go."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fogbench.core.episode import Episode
from fogbench.core.errors import FogbenchError, WorkError
from fogbench.core.options import write_options
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.stepper import replay
from fogbench.core.text import shortened
from fogbench.core.world import AnyWorld
from fogbench.report.rendering import write_page
from fogbench.report.replay_data import MAX_STEPS, ReplayEncoder, pack
from fogbench.runs.execute.resume import Progress
from fogbench.runs.store.plan import Settings
from fogbench.runs.store.reader import Run, StoredLineup

_SECRET_SEEDS_FROM = 2**64
"""A seed this large was drawn for a run of submissions, and not typed."""


class Card(NamedTuple):
    """A run on the front page."""

    page: str
    title: str
    about: str
    figures: Sequence[tuple[str, str, str]] = ()
    """For each agent or team: its name, its figure, and a note on that figure."""
    measure: str = ""
    """What the figures are."""
    preview: str | None = None
    """The replay from which its picture is taken."""
    file: str = ""
    """The run's file, which tells apart the runs of one world."""


@dataclass(frozen=True)
class Chapter:
    run: Run
    folder: Path
    home: str
    prefix: str = ""
    """Begins the names of its files."""
    team: str | None = None
    """The only team whose code, output and games it may show."""
    progress: Progress | None = None

    @cached_property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def file_name(self) -> str:
        return self.run.path.name if self.run.path else "An unsaved run"

    @cached_property
    def facts(self) -> list[str]:
        """How the run was made."""
        settings = self.settings
        facts = [self.file_name] if self.team is None else []
        # A class sees these pages, and with the seed could work out the worlds still to be played.
        if settings.isolation:
            facts.append(f"isolation: {settings.isolation.tier}")
        elif self.team is None and settings.seed < _SECRET_SEEDS_FROM:
            facts.append(f"seed {settings.seed}")
        if self.run.frozen:
            facts.append("frozen")
        defaults = json.loads(json.dumps(write_options(settings.spec.options())))
        changed = (item for item in settings.options.items() if item[1] != defaults.get(item[0]))
        return facts + [shortened(f"{name} = {value}", 40) for name, value in changed]

    def page(self, path: str, template: str, **values: object) -> None:
        write_page(self.folder, path, template, chapter=self, **values)

    def replay_id(self, lineup: StoredLineup, number: int) -> str:
        return f"{self.prefix}{lineup.id}-{number}"

    @contextmanager
    def open_replays(self) -> Iterator["Replays"]:
        with ExitStack() as stack:
            try:
                replays = Replays(self, stack.enter_context(self.settings.open_world()))
            except FogbenchError as error:
                # The figures do without the world, which may need an extra or a story.
                replays = Replays(self, None, f"Replays cannot be made here. {error}")
            yield replays


class Replays:
    def __init__(self, chapter: Chapter, world: AnyWorld | None, problem: str = "") -> None:
        self.problem = problem
        """Why there are none."""
        self._chapter = chapter
        self._world = world
        self._encoder = ReplayEncoder(chapter.settings.spec, world) if world else None

    def write(
        self,
        lineup: StoredLineup,
        number: int,
        episode: Episode,
        title: str,
        siblings: Sequence[tuple[str, str]] = (),
    ) -> None:
        """`siblings` are the label and the id of each replay that this one links to."""
        chapter = self._chapter
        try:
            data = self._encode(lineup, number, episode)
        except WorkError as error:
            data = {"error": str(error)}
        packed = pack({**data, "title": title, "home": chapter.home, "siblings": siblings})
        file = chapter.folder / f"replays/{chapter.replay_id(lineup, number)}.js"
        file.write_bytes(f'Replay.arrived("{packed}");\n'.encode())

    def _encode(self, lineup: StoredLineup, number: int, episode: Episode) -> dict[str, object]:
        if self._world is None or self._encoder is None:
            raise WorkError(self.problem)
        settings, team = self._chapter.settings, self._chapter.team
        names = {role: agent.name for role, agent in lineup.agents.items()}
        if team is not None:
            episode = _as_seen_by(episode, {role for role in names if names[role] == team})
        seeds = EpisodeSeeds(settings.seed, number, lineup.pairing)
        frames = list(islice(replay(settings.spec, self._world, seeds, episode), MAX_STEPS + 2))
        return self._encoder.encode(episode, frames, names)


def _as_seen_by(episode: Episode, roles: set[str]) -> Episode:
    """Returns the episode without any text that another role's code wrote."""
    return replace(
        episode,
        faults=tuple(f if f.role in roles else replace(f, message="") for f in episode.faults),
        explanations={role: told for role, told in episode.explanations.items() if role in roles},
        usage={role: used for role, used in episode.usage.items() if role in roles},
    )
