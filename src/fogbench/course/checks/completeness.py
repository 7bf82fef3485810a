"""How complete a submission is, as `check` finds it. Findings are kept in the run."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path

from fogbench.core.capabilities.check import CHECK
from fogbench.core.entrant import Entrant
from fogbench.core.episode import Episode
from fogbench.core.errors import InputError
from fogbench.core.progress import Progress
from fogbench.core.text import shortened
from fogbench.core.world import Role
from fogbench.course.checks.idleness import idle_cycle, idleness_in_words
from fogbench.course.checks.submission import TRIALS, Verdict, check
from fogbench.course.intake.teams import Intake, find_again
from fogbench.runs.store.plan import TOURNAMENT
from fogbench.runs.store.reader import Run, StoredAgent

_NOTE = "checks"
_LONGEST_FINDING = 5_000


@dataclass(frozen=True)
class Completeness:
    """`earned` of `out_of`: the world's own marks, or else the roles that are really played."""

    earned: float
    out_of: float
    reason: str
    has_marks: bool = False
    checked: bool = True
    """False where no check could be run, and at best the run's episodes stand in."""
    findings: Sequence[str] = ()
    """The check's problems in full, for the team's feedback."""

    @property
    def share(self) -> Fraction:
        return Fraction(str(self.earned)) / Fraction(str(self.out_of))


def completeness_of(verdict: Verdict) -> Completeness:
    first = next((p.message.partition("\n")[0] for p in verdict.problems if p.kind != "idle"), "")
    found = f"; check says: {shortened(first, 160)}" if first else ""
    findings = [shortened(problem.message, _LONGEST_FINDING) for problem in verdict.problems]
    if out_of := sum(mark.out_of for mark in verdict.marks):
        earned = round(sum(mark.earned for mark in verdict.marks), 6)
        parts = ", ".join(
            f"{mark.part} {mark.earned:g}/{mark.out_of:g}" + " (built in)" * mark.built_in
            for mark in verdict.marks
        )
        return Completeness(earned, out_of, parts + found, has_marks=True, findings=findings)
    roles = verdict.settings.spec.roles
    sound = {t.role for t in verdict.trials} - {t.role for t in verdict.trials if t.fault}
    reason = _roles_in_words(roles, sound, verdict.idle)
    playing = sound - verdict.idle.keys()
    return Completeness(len(playing), len(roles), reason + found, findings=findings)


def read_completeness(
    run: Run, agents: Sequence[StoredAgent], progress: Progress | None = None
) -> dict[str, Completeness]:
    """Returns each agent's stored check, or checks it now, or uses its episodes if it is gone."""
    stored = _stored(run)
    opened: dict[Path, Intake] = {}
    entrants = []
    for agent in (agent for agent in agents if agent.content_hash not in stored):
        with suppress(InputError):
            entrant = find_again(run.settings.spec, agent.source, opened)
            if entrant.content_hash == agent.content_hash:
                entrants.append(entrant)
    found = record_checks(run, entrants, progress)
    unchecked = _from_episodes(run, [a.name for a in agents if a.content_hash not in found])
    return {a.name: found.get(a.content_hash) or unchecked[a.name] for a in agents}


def _stored(run: Run) -> dict[str, Completeness]:
    return {key: Completeness(**found) for key, found in (run.note(_NOTE) or {}).items()}


def record_checks(
    run: Run, entrants: Sequence[Entrant], progress: Progress | None = None
) -> Mapping[str, Completeness]:
    """Checks each entrant that has no finding in the run. Returns all findings, by content hash."""
    settings, found = run.settings, _stored(run)
    for done, entrant in enumerate(entrants):
        if progress:
            progress(done, len(entrants))
        if entrant.content_hash in found:
            continue
        verdict = check(
            settings.world,
            entrant,
            options=settings.options,
            isolate=True,
            memory_mb=settings.memory_mb,
        )
        finding = completeness_of(verdict)
        # A library that only this machine lacks must cost no marks, so the run's episodes decide.
        if finding.share < 1 and not finding.has_marks and _lacks_imports(verdict):
            continue
        found[entrant.content_hash] = finding
        with suppress(InputError):  # A run file that is read-only can still be marked.
            run.set_note(_NOTE, {key: asdict(kept) for key, kept in found.items()})
    return found


def _lacks_imports(verdict: Verdict) -> bool:
    return any(problem.kind == "import" for problem in verdict.problems)


def _from_episodes(run: Run, names: Sequence[str]) -> dict[str, Completeness]:
    """Judges completeness by an agent's first episodes in each role, as many as a check plays."""
    if run.settings.kind != TOURNAMENT and run.settings.spec.find(CHECK) is not None:
        # Episodes say nothing of the marks that the world's own tests give.
        return dict.fromkeys(names, Completeness(0, 1, "not checked", checked=False))
    first: dict[str, dict[Role, list[Episode]]] = {name: {} for name in names}
    for lineup in run.lineups() if names else ():
        for role, agent in lineup.agents.items():
            if agent.name not in first:
                continue
            seen = first[agent.name].setdefault(role, [])
            if len(seen) >= TRIALS:
                continue
            for result in run.results(lineup, range(min(TRIALS, lineup.planned))):
                # An episode that only the opponent's fault ended shows nothing about this agent.
                if not result.faults or any(fault.role == role for fault in result.faults):
                    seen.append(run.episode(lineup, result.number))
            del seen[TRIALS:]
    return {name: _from_first_episodes(by_role) for name, by_role in first.items()}


def _from_first_episodes(by_role: Mapping[Role, list[Episode]]) -> Completeness:
    causes, idle = {}, {}
    for role, episodes in by_role.items():
        if faults := [fault for each in episodes for fault in each.faults if fault.role == role]:
            causes[role] = faults[0].cause
        elif cycle := idle_cycle([episode.actions.get(role, []) for episode in episodes]):
            idle[role] = cycle
    sound = by_role.keys() - causes.keys()
    reason = f"in the run, it {_roles_in_words(list(by_role), sound, idle)}"
    reason += f": {shortened(next(iter(causes.values())), 160)}" if causes else ""
    return Completeness(len(sound) - len(idle), len(by_role), reason, checked=False)


def _roles_in_words(
    roles: Sequence[Role], sound: Collection[Role], idle: Mapping[Role, int]
) -> str:
    several = len(roles) > 1
    failed = [role for role in roles if role not in sound]
    words = [f"as {role} " * several + idleness_in_words(cycle) for role, cycle in idle.items()]
    if failed:
        words.append(f"fails as {' and as '.join(failed)}" if several else "fails")
    return "; ".join(words) or "plays without a fault"
