"""Episodes whose moves come from a client, one call at a time, and are stored as they go."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.capabilities.words import WORDS
from fogbench.core.entrant import MCP_CLIENT, Entrant
from fogbench.core.errors import InputError
from fogbench.core.faults import AgentFailure, FaultKind, InvalidAction
from fogbench.core.file_sets import file_names, written_options
from fogbench.core.options import Json
from fogbench.core.player import Player
from fogbench.core.referee import Referee
from fogbench.core.registry import world_spec
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.stepper import Stepper
from fogbench.core.world import Role
from fogbench.llm.answers import read_written
from fogbench.llm.service import ModelService
from fogbench.runs.evaluation import episode_count, opponents_of, scored_role
from fogbench.runs.execute.players import open_referee
from fogbench.runs.store.plan import EVALUATION, Lineup, Settings, make_settings
from fogbench.runs.store.rows import Row, to_row
from fogbench.runs.store.writer import RunWriter, start_run, stored_seed

TRIES_AGAIN = 3
"""How often in a row an illegal action may be replaced."""
_LONGEST_REASONING = 20_000
_ABANDONED = AgentFailure(FaultKind.EXIT, "The client abandoned the episode.")


@dataclass(frozen=True)
class Situation:
    """What the client is told after each call."""

    episode: int
    observation: str
    actions: list[str]
    reward: float
    """That of this call's step."""
    total_reward: float
    done: bool
    outcome: str | None
    episodes_left: int
    """Those that have not been started."""
    rules: str | None = None
    """Only at the start of an episode."""
    remark: str | None = None
    refused: bool = False
    """The action was illegal, for the reason in `remark`."""


class _Client(Player):
    """Hands the referee the move that the client has sent."""

    action: Any = None
    reasoning = ""

    def begin(self, briefing: Briefing) -> None:
        pass

    def act(self, observation: Any) -> Any:
        return self.action

    def explain(self) -> Json:
        return {"reasoning": self.reasoning[:_LONGEST_REASONING]} if self.reasoning else None


class ClientEpisodes:
    """From its start, an episode is stored as abandoned, and each move brings that up to date.

    So however the client or this process ends, an episode that has been seen stays in the run.
    Both methods raise `InputError` for a call that comes at the wrong time.
    """

    _number: int
    _refusals: int
    _referee: Referee
    _stepper: Stepper

    def __init__(
        self,
        run: RunWriter,
        settings: Settings,
        lineup: Lineup,
        episodes: int,
        models: ModelService,
    ) -> None:
        self.settings, self._run, self._models = settings, run, models
        self._role, self._words = settings.scored_role, settings.spec.need(WORDS)
        self._client = _Client()
        self._seats: dict[Role, Entrant | Player] = {**lineup.entrants, self._role: self._client}
        (self._lineup,) = run.plan(settings, [lineup], episodes, keep_others=True)
        self._open = ExitStack()
        self._is_playing = False

    def start(self) -> Situation:
        """Starts the first episode that the run lacks. One that is under way is lost."""
        remark = f"Episode {self._number} was abandoned: a loss." if self._is_playing else None
        self.close()
        # Another server may be playing in the same file, so a number is ours only once stored.
        for number in self._run.missing(self._lineup):
            self._begin(number)
            if self._run.put(self._lineup.id, self._row(), overwrite=False):
                rules = self._words.describe_rules(self._stepper.world.rules, self._role)
                return replace(self._after_step(0), rules=rules, remark=remark)
            self.close()
        raise InputError(
            f"{remark or ''} All {self._lineup.planned:,} episodes have been played.".strip()
        )

    def act(self, text: str, reasoning: str = "") -> Situation:
        if not self._is_playing:
            raise InputError("No episode is under way. Call start_episode.")
        stepper = self._stepper
        before, remark = stepper.total(self._role), None
        try:
            action = read_written(self.settings.spec.actions, text)
            stepper.world.check_action(stepper.state, self._role, action)
        except InvalidAction as refusal:
            self._refusals += 1
            if (left := TRIES_AGAIN + 1 - self._refusals) > 0:
                remark = f"{refusal} Nothing has happened. Tries left: {left}."
                return replace(self._situation(0), remark=remark, refused=True)
            remark = f"{refusal} That was the last try, so the episode is lost."
            stepper.resign(self._role, refusal)
        else:
            self._refusals, self._client.action, self._client.reasoning = 0, action, reasoning
            self._referee.advance(stepper, {}, explain=True)
        self._run.put(self._lineup.id, self._row(), overwrite=True)
        situation = self._after_step(stepper.total(self._role) - before)
        return replace(situation, remark=remark, refused=remark is not None)

    def close(self) -> None:
        self._is_playing = False
        self._open.close()

    def _begin(self, number: int) -> None:
        self._number, self._refusals = number, 0
        seeds = EpisodeSeeds(self.settings.seed, number)
        world = self._open.enter_context(self.settings.open_world(number))
        self._referee = self._open.enter_context(
            open_referee(self.settings, world, self._seats, self._models)
        )
        self._stepper = Stepper(self.settings.spec, world, seeds.world_rng())
        self._referee.begin(self._stepper, seeds)
        self._is_playing = True

    def _row(self) -> Row:
        """The episode as it has ended, or as it would stand if it were abandoned now."""
        stepper = self._stepper
        if stepper.outcome is not None:
            return to_row(self._number, stepper.episode(self._role, self._referee.end()))
        shared = {id(part): part for part in (stepper.spec, stepper.world, stepper.state)}
        abandoned = deepcopy(stepper, shared)
        abandoned.resign(self._role, _ABANDONED)
        return to_row(self._number, abandoned.episode(self._role, {}))

    def _after_step(self, reward: float) -> Situation:
        self._is_playing = self._stepper.outcome is None
        return self._situation(reward)

    def _situation(self, reward: float) -> Situation:
        stepper, role = self._stepper, self._role
        rules, seen = stepper.world.rules, stepper.world.observe(stepper.state, role)
        return Situation(
            self._number,
            self._words.describe_observation(rules, role, seen),
            [] if stepper.outcome else list(self._words.actions(rules, role, seen)),
            reward,
            stepper.total(role),
            stepper.outcome is not None,
            stepper.outcome,
            self._lineup.planned - self._run.played(self._lineup),
        )


@contextmanager
def open_episodes(
    world: str,
    *,
    name: str,
    n: int | None = None,
    options: Mapping[str, object] | None = None,
    seed: int | None = None,
    role: Role | None = None,
    against: str | None = None,
    out: str | PathLike[str] | None = None,
) -> Iterator[ClientEpisodes]:
    """Plans the episodes that `evaluate` would play with these arguments, for a client `name`."""
    spec = world_spec(world)
    spec.require()
    spec.need(WORDS)
    options = written_options(spec.options, options or {})
    role, opponents = scored_role(spec, role), opponents_of(spec, against, options)
    n = episode_count(spec, n, len(file_names(options)))
    seed = stored_seed(out) if seed is None else seed
    settings = make_settings(EVALUATION, spec, options, opponents, seed=seed, scored_role=role)
    client = Entrant(name=name, source=name, content_hash=MCP_CLIENT)
    lineup = Lineup({seat: client if seat == role else opponents[0] for seat in spec.roles})
    with (
        start_run(out) as run,
        closing(ModelService(run.path)) as models,
        closing(ClientEpisodes(run, settings, lineup, n, models)) as episodes,
    ):
        yield episodes
