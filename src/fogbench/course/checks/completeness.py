"""How complete a submission is, as `check` finds it. Findings are kept in the run."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path

from fogbench.core.capabilities.check import CHECK
from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError
from fogbench.core.text import shortened
from fogbench.core.world import Role
from fogbench.course.checks.submission import TRIALS, Verdict, check
from fogbench.course.intake.teams import Intake, find_again
from fogbench.runs.execute.resume import Progress
from fogbench.runs.store.plan import TOURNAMENT
from fogbench.runs.store.reader import Run, StoredAgent

_NOTE = "checks"


@dataclass(frozen=True)
class Completeness:
    """`earned` of `out_of`: the world's own marks, or else the roles played without a fault."""

    earned: float
    out_of: float
    reason: str
    has_marks: bool = False
    checked: bool = True
    """False where no check could be run, and at best the run's episodes stand in."""

    @property
    def share(self) -> Fraction:
        return Fraction(str(self.earned)) / Fraction(str(self.out_of))


def completeness_of(verdict: Verdict) -> Completeness:
    first = verdict.problems[0].message.partition("\n")[0] if verdict.problems else ""
    found = f"; check says: {shortened(first, 160)}" if first else ""
    if out_of := sum(mark.out_of for mark in verdict.marks):
        earned = round(sum(mark.earned for mark in verdict.marks), 6)
        parts = ", ".join(f"{m.part} {m.earned:g}/{m.out_of:g}" for m in verdict.marks)
        return Completeness(earned, out_of, parts + found, has_marks=True)
    roles = verdict.settings.spec.roles
    sound = {t.role for t in verdict.trials} - {t.role for t in verdict.trials if t.fault}
    return Completeness(len(sound), len(roles), _roles_in_words(roles, sound) + found)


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
    causes: dict[str, dict[Role, list[str]]] = {name: {} for name in names}
    for lineup in run.lineups() if names else ():
        for role, agent in lineup.agents.items():
            if agent.name not in causes:
                continue
            seen = causes[agent.name].setdefault(role, [])
            if len(seen) >= TRIALS:
                continue
            for result in run.results(lineup, range(min(TRIALS, lineup.planned))):
                own = next((fault.cause for fault in result.faults if fault.role == role), "")
                # An episode that only the opponent's fault ended shows nothing about this agent.
                if own or not result.faults:
                    seen.append(own)
    return {name: _from_causes(by_role) for name, by_role in causes.items()}


def _from_causes(by_role: Mapping[Role, list[str]]) -> Completeness:
    failed = {
        role: next(filter(None, c[:TRIALS])) for role, c in by_role.items() if any(c[:TRIALS])
    }
    sound = by_role.keys() - failed.keys()
    reason = f"in the run, it {_roles_in_words(list(by_role), sound)}"
    reason += f": {shortened(next(iter(failed.values())), 160)}" if failed else ""
    return Completeness(len(sound), len(by_role), reason, checked=False)


def _roles_in_words(roles: Sequence[Role], sound: Collection[Role]) -> str:
    failed = [role for role in roles if role not in sound]
    if not failed:
        return "plays without a fault"
    return f"fails as {' and as '.join(failed)}" if len(roles) > 1 else "fails"
