"""`check`: tries one submission as a tournament or an evaluation would."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import cycle, islice
from os import PathLike
from typing import TypeAlias

from fogbench.core.capabilities.check import CHECK, Findings, Mark, Problem
from fogbench.core.capabilities.program import is_program
from fogbench.core.entrant import AgentSource, Entrant
from fogbench.core.episode import Episode
from fogbench.core.errors import InputError
from fogbench.core.faults import Fault, FaultKind
from fogbench.core.options import Json
from fogbench.core.player import NOTHING_MEASURED
from fogbench.core.progress import Progress
from fogbench.core.referee import Referee
from fogbench.core.registry import world_spec
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.spec import WorldSpec
from fogbench.core.stepper import Stepper
from fogbench.core.text import at_home
from fogbench.core.world import Role
from fogbench.course.checks.idleness import idle_cycle, idleness_in_words
from fogbench.isolation.settings import DEFAULT_MEMORY_MB
from fogbench.llm.entrants import ModelSource, with_run_model
from fogbench.loading.identity.source import unseeded_chance
from fogbench.loading.missing_imports import missing_imports
from fogbench.loading.resolve import refused_entrant, resolve_entrant
from fogbench.loading.submissions import listed
from fogbench.runs.execute.players import open_player, open_referee
from fogbench.runs.store.plan import EVALUATION, Settings, default_agents, make_settings

TRIALS = 3
"""Episodes in each role."""
_SHORT_TRIAL_STEPS = 40
"""Where the world's own tests give the marks, the start of one episode is enough."""
_NEAR_THE_LIMIT = 0.5
_ONLY_THE_FILE = (
    "Only this file and the modules that it imports were tried. "
    "If it reads other files, such as weights, check its folder."
)

_Played: TypeAlias = tuple[str | None, Episode]
"""An episode, after the name of its opponent."""


@dataclass(frozen=True)
class CheckedEpisode:
    role: Role
    against: str | None
    outcome: str
    steps: int
    fault: Fault | None
    slowest_move: float | None
    """In seconds. It and the peak memory, in bytes, are measured only in isolation."""
    peak_memory: int | None


@dataclass(frozen=True)
class Verdict:
    name: str
    settings: Settings
    problems: Sequence[Problem]
    marks: Sequence[Mark]
    notes: Sequence[str]
    trials: Sequence[CheckedEpisode]
    idle: Mapping[Role, int] = field(default_factory=dict)
    """The roles in which it only repeats a cycle of actions, each with the cycle's length."""

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_json(self) -> dict[str, Json]:
        return {
            "ok": self.ok,
            "problems": [asdict(problem) for problem in self.problems],
            "marks": [asdict(mark) for mark in self.marks],
            "notes": list(self.notes),
            "trials": [asdict(trial) for trial in self.trials],
            "submission": self.name,
            "world": self.settings.world,
            "isolation": self.settings.tier,
        }


def check(
    world: str,
    submission: AgentSource,
    *,
    options: Mapping[str, object] | None = None,
    seed: int = 0,
    isolate: bool | None = None,
    tier: str | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    llm: ModelSource | None = None,
    short: bool = False,
    progress: Progress | None = None,
) -> Verdict:
    """Loads a submission, tries it in every role, and adds the world's own tests of it.

    With `short`, it plays only the start of one episode in each role.
    """
    spec = world_spec(world)
    entrant = with_run_model(_entrant(spec, submission).with_isolation(isolate), llm)
    settings = make_settings(
        EVALUATION, spec, options or {}, [entrant], seed=seed, tier=tier, memory_mb=memory_mb
    )
    problems = [Problem("import", str(missing)) for missing in missing_imports(spec, entrant)]
    findings = _world_findings(settings, entrant, progress)
    if entrant.load_error is not None:
        problems.append(Problem(FaultKind.LOAD.value, entrant.load_error))
    short = short or bool(findings.marks)
    played = {role: list(_play(settings, entrant, role, short=short)) for role in spec.roles}
    trials = [_trial(role, *each) for role in played for each in played[role]]
    problems += dict.fromkeys(_problem(spec, t.fault) for t in trials if t.fault)
    problems += findings.problems
    notes = [*entrant.notes, *entrant.misnamed, *findings.notes, *_near_limits(settings, trials)]
    notes += _missing_files(played)
    if unseeded := unseeded_chance(entrant):
        notes.append(unseeded)
    faulty = {trial.role for trial in trials if trial.fault}
    cycles = {r: idle_cycle([e.actions.get(r, []) for _, e in played[r]]) for r in spec.roles}
    idle = {role: cycle for role, cycle in cycles.items() if cycle and role not in faulty}
    for role, length in idle.items():
        words = f"{idleness_in_words(length)}. That does not count as playing, in marks."
        if len(spec.roles) > 1:
            problems.append(Problem("idle", f"As {role} it {words}"))
        elif not findings.marks:
            # With no opponent to react to, a few episodes may just have called for nothing else.
            notes.append(f"In these episodes it {words}")
    said = {problem.message for problem in problems}
    if entrant.isolated and entrant.folder is None and any(trial.fault for trial in trials):
        notes.append(_ONLY_THE_FILE)
    notes = [note for note in notes if note not in said]
    return Verdict(entrant.name, settings, problems, findings.marks, notes, trials, idle)


def _entrant(spec: WorldSpec, submission: AgentSource) -> Entrant:
    if not isinstance(submission, str | PathLike):
        return resolve_entrant(spec, submission)
    try:
        return resolve_entrant(spec, submission).with_isolation(True)
    except InputError as error:
        # What is wrong inside a file is a finding, where a mistyped path is bad usage.
        if not at_home(submission).is_file():
            raise
        return refused_entrant(str(submission), str(submission), str(error))


def _play(settings: Settings, entrant: Entrant, role: Role, *, short: bool) -> Iterator[_Played]:
    """Episodes against the world's built-in agents in turn, as far as the first fault."""
    spec = settings.spec
    opponents = default_agents(spec, settings.options) if len(spec.roles) > 1 else [None]
    count = 0 if entrant.load_error else 1 if short else TRIALS
    # One player goes through all the episodes, as a program does in a real run.
    with open_player(settings, entrant) if count else nullcontext(entrant) as player:
        for number, against in enumerate(islice(cycle(opponents), count)):
            opponent = resolve_entrant(spec, against) if against else entrant
            seats = {seat: player if seat == role else opponent for seat in spec.roles}
            seeds = EpisodeSeeds(settings.seed, number)
            with (
                settings.open_world(number) as world,
                open_referee(settings, world, seats) as referee,
            ):
                episode = _play_the_start(referee, seeds) if short else referee.play(seeds)
            yield against, episode
            if any(fault.role == role for fault in episode.faults):
                return


def _play_the_start(referee: Referee, seeds: EpisodeSeeds) -> Episode:
    stepper = Stepper(referee.spec, referee.world, seeds.world_rng())
    try:
        referee.begin(stepper, seeds)
        while stepper.outcome is None and referee.world.steps(stepper.state) < _SHORT_TRIAL_STEPS:
            referee.advance(stepper, {}, explain=False)
    finally:
        usage = referee.end()
    stepper.outcome = stepper.outcome or "stopped"
    return stepper.episode(referee.scored_role, usage)


def _trial(role: Role, against: str | None, episode: Episode) -> CheckedEpisode:
    fault = next((fault for fault in episode.faults if fault.role == role), None)
    used = episode.usage.get(role, NOTHING_MEASURED)
    return CheckedEpisode(
        role, against, episode.outcome, episode.steps, fault, used.slowest_move, used.peak_memory
    )


def _missing_files(played: Mapping[Role, Sequence[_Played]]) -> Iterator[str]:
    usages = (e.usage.get(role, NOTHING_MEASURED) for role in played for _, e in played[role])
    if missing := dict.fromkeys(file for used in usages for file in used.missing_files):
        yield (
            f"It tried to open {listed(missing)}, and found no such file. Put what it needs in "
            "the submission's folder, and open it as Path(__file__).with_name(NAME)."
        )


def _problem(spec: WorldSpec, fault: Fault) -> Problem:
    if fault.kind is FaultKind.LOAD:
        # It names no role, so that a module that fails for both is reported once.
        return Problem(fault.kind.value, fault.message)
    role = f"as {fault.role} " if len(spec.roles) > 1 else ""
    return Problem(fault.kind.value, f"It failed {role}at step {fault.step}. {fault.message}")


def _world_findings(settings: Settings, entrant: Entrant, progress: Progress | None) -> Findings:
    checker = settings.spec.find(CHECK)
    # A world's own checks look into Python or Prolog code.
    if checker is None or (entrant.file and is_program(settings.spec, entrant.file)):
        return Findings()
    takes_progress = "progress" in inspect.signature(checker.check).parameters
    more = {"progress": progress} if progress and takes_progress else {}
    return checker.check(entrant, settings.world_options(), partial(open_player, settings), **more)


def _near_limits(settings: Settings, trials: Sequence[CheckedEpisode]) -> Iterator[str]:
    allowed = settings.options["move_seconds"]
    slowest = max((trial.slowest_move or 0 for trial in trials if not trial.fault), default=0)
    if 0 < allowed * _NEAR_THE_LIMIT < slowest:
        yield (
            f"Its slowest move took {slowest:.2f} s of the {allowed:g} s allowed. "
            "On a slower machine it may run out of time."
        )
    peak = max((trial.peak_memory or 0 for trial in trials if not trial.fault), default=0) / 2**20
    if settings.isolation and peak > settings.isolation.memory_mb * _NEAR_THE_LIMIT:
        yield f"It used {peak:,.0f} MB of the {settings.isolation.memory_mb:,} MB allowed."
