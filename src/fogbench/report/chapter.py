"""One run's part of a report, whether that is written to a folder or served."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from fogbench.core.capabilities.judge import JUDGE
from fogbench.core.file_sets import file_names
from fogbench.core.options import write_options
from fogbench.core.text import shortened
from fogbench.report.rendering import render_page
from fogbench.reviews.result import WorstMove
from fogbench.reviews.store import store_file
from fogbench.runs.store.plan import TOURNAMENT, Settings
from fogbench.runs.store.reader import Run, StoredLineup

_SECRET_SEEDS_FROM = 2**64
"""A seed this large was drawn for a run of submissions, and not typed."""

Page: TypeAlias = Callable[[], str]
"""Gives a page's HTML. The server makes only the pages that are asked for."""
Held: TypeAlias = Mapping[int, Collection[int]]
"""The numbers of the episodes that have a replay, by the id of their line-up."""


class Card(NamedTuple):
    """A run on the front page."""

    page: str
    title: str
    about: str
    measures: Sequence[str] = ()
    figures: Sequence[tuple[str, Sequence[tuple[str, str]]]] = ()
    """For each agent or team: its name, and for each measure a figure with a note on it."""
    preview: str | None = None
    """The replay from which its picture is taken."""
    file: str = ""
    """The run's file, which tells apart the runs of one world."""
    episodes_page: str | None = None


class Contents(NamedTuple):
    card: Card
    pages: Mapping[str, Page]
    held: Held


@dataclass(frozen=True)
class Chapter:
    run: Run
    home: str
    prefix: str = ""
    """Begins the names of its files."""
    team: str | None = None
    """The only team whose code, output and games it may show."""
    asked: Sequence[int] = ()
    """Episodes that the user wants a replay of."""
    served: bool = False
    """`fogbench view` serves it, so every episode has a replay."""

    @cached_property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def is_tournament(self) -> bool:
        return self.settings.kind == TOURNAMENT

    @cached_property
    def has_judge(self) -> bool:
        return self.settings.spec.find(JUDGE) is not None

    @cached_property
    def reviewed(self) -> bool:
        """Whether `review` has been run on any part of it. If so, its replays are judged."""
        return self.run.path is not None and store_file(self.run.path).exists() and self.has_judge

    @property
    def file_name(self) -> str:
        return self.run.path.name if self.run.path else "An unsaved run"

    @property
    def episodes_page(self) -> str | None:
        """The table of all episodes, which only the server has."""
        return f"pages/{self.prefix}episodes.html" if self.served else None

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
        for name, value in settings.options.items():
            if file_names({name: value}):
                facts.append(f"{name}: {len(settings.files):,} files in turn")
            elif value != defaults.get(name):
                facts.append(shortened(f"{name} = {value}", 40))
        return facts

    @cached_property
    def lineups(self) -> list[StoredLineup]:
        """The current ones, of every team."""
        return self.run.lineups()

    @cached_property
    def all_lineups(self) -> list[StoredLineup]:
        """With the superseded ones, oldest first."""
        return sorted(self.run.lineups(superseded=True), key=lambda lineup: lineup.id)

    def page(self, path: str, template: str, **values: object) -> Page:
        values |= {"chapter": self, "served": self.served, "live": self.served}
        return lambda: render_page(path, template, values)

    def lasting_id(self, lineup: StoredLineup) -> int:
        """The id of the first line-up with these names, so that links outlive a resubmission."""
        return self._first_ids.get(_names(lineup), lineup.id)

    @cached_property
    def by_lasting_id(self) -> dict[int, StoredLineup]:
        return {self.lasting_id(lineup): lineup for lineup in self.lineups}

    def replay_id(self, lineup: StoredLineup, number: int) -> str:
        return f"{self.prefix}{self.lasting_id(lineup)}-{number}"

    def move_address(self, move: WorstMove) -> str:
        """The part of the replay page's address that leads to a move."""
        lineup = next(each for each in self.all_lineups if each.id == move.lineup)
        return f"episode={self.replay_id(lineup, move.episode)}&frame={move.frame}"

    def first_number(self, lineup: StoredLineup) -> int:
        """What users call the line-up's episode 0. A tournament counts on from pair to pair."""
        return self._places[lineup.id] * lineup.planned if self.is_tournament else 0

    @cached_property
    def _first_ids(self) -> dict[tuple[str, ...], int]:
        return {_names(lineup): lineup.id for lineup in reversed(self.all_lineups)}

    @cached_property
    def _places(self) -> dict[int, int]:
        return {lineup.id: place for place, lineup in enumerate(self.lineups)}


def _names(lineup: StoredLineup) -> tuple[str, ...]:
    return tuple(agent.name for agent in lineup.agents.values())
