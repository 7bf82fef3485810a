"""What runs on Gradescope: it checks a submission, plays it, and writes `results.json`."""

import json
import sys
from collections.abc import Mapping
from contextlib import chdir
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from fogbench.core.entrant import Entrant
from fogbench.core.errors import FogbenchError
from fogbench.core.options import Json
from fogbench.core.registry import world_spec
from fogbench.core.spec import WorldSpec
from fogbench.core.text import printable
from fogbench.core.world import Role
from fogbench.course.checks.completeness import completeness_of
from fogbench.course.checks.submission import check
from fogbench.course.grading.scores import Score, check_score, figure, rounded, worked
from fogbench.loading.resolve import resolve_entrant, submission_entrant
from fogbench.runs.evaluation import evaluate
from fogbench.runs.results.summary import AgentSummary, Evaluation

ASSIGNMENT_FILE = "assignment.json"
_STUDENT = "your agent"


@dataclass(frozen=True)
class Assignment:
    world: str
    options: Mapping[str, Json]
    seed: int
    """The same for every submission, and never shown."""
    staff: Mapping[str, str]
    """Each staff agent's source inside the zip, by its name."""
    episodes: int
    check_marks: float
    staff_marks: float
    memory_mb: int


def main(root: Path) -> int:
    """`root` is laid out like /autograder."""
    assignment = Assignment(**json.loads((root / "source" / ASSIGNMENT_FILE).read_bytes()))
    try:
        results, status = _results(assignment, root), 0
    except (FogbenchError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        output = "The autograder failed, through no fault of yours. Tell the course's staff."
        results, status = {"score": 0, "output": output}, 1
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results, indent=2))
    return status


def _results(assignment: Assignment, root: Path) -> dict[str, Json]:
    spec = world_spec(assignment.world)
    # Gradescope unpacks a zip and forgets its name.
    student = replace(submission_entrant(spec, root / "submission", _STUDENT), misnamed=())
    with chdir(root / "source"):
        staff = [replace(resolve_entrant(spec, s), name=n) for n, s in assignment.staff.items()]
    tests = [_check_test(assignment, student)]
    play = partial(
        evaluate,
        spec.name,
        n=assignment.episodes,
        options=assignment.options,
        seed=assignment.seed,
        jobs=1,
        memory_mb=assignment.memory_mb,
    )
    shares = _shares(Fraction(str(assignment.staff_marks)), len(staff) * len(spec.roles))
    metric = spec.headline[0]
    if len(spec.roles) == 1:
        evaluation = play([student, *staff])
        played = evaluation.agents[:1]
        tests += map(partial(_comparison_test, evaluation), evaluation.agents[1:], shares)
    else:
        pairs = [(role, rival) for role in spec.roles for rival in staff]
        played = [play(student, role=role, against=rival).agents[0] for role, rival in pairs]
        tests += map(_match_test, pairs, played, shares)
    mean = sum(own.metrics[metric].mean for own in played) / len(played)
    return {
        "score": round(sum(test["score"] for test in tests), 2),
        "tests": tests,
        "leaderboard": [_leaderboard_entry(spec, metric, mean)],
    }


def _check_test(assignment: Assignment, student: Entrant) -> dict[str, Json]:
    verdict = check(
        assignment.world, student, options=assignment.options, memory_mb=assignment.memory_mb
    )
    marks = Fraction(str(assignment.check_marks))
    lines = [problem.message for problem in verdict.problems] + list(verdict.notes)
    return _test("Check", check_score(marks, completeness_of(verdict)), marks, lines)


def _shares(marks: Fraction, count: int) -> list[Fraction]:
    """Splits `marks` into nearly equal parts, in hundredths, that add up exactly."""
    return [rounded(marks * (n + 1) / count) - rounded(marks * n / count) for n in range(count)]


def _match_test(pair: tuple[Role, Entrant], own: AgentSummary, marks: Fraction) -> dict[str, Json]:
    role, rival = pair
    # A game's return is +1 for a win and -1 for a loss.
    wins = round(own.episodes * (own.metrics["return"].mean + 1) / 2)
    sum_ = f"{figure(marks)} × {wins}/{own.episodes}"
    score = worked(sum_, marks * Fraction(wins, own.episodes), "games won")
    lines = [f"The games took {own.metrics['steps'].mean:.1f} steps on average."]
    return _test(f"As {role} against {rival.name}", score, marks, lines + _faults(own, role))


def _comparison_test(
    evaluation: Evaluation, rival: AgentSummary, marks: Fraction
) -> dict[str, Json]:
    """Full marks, unless the agent has a fault or is clearly worse on the same episodes."""
    spec, own = evaluation.settings.spec, evaluation.agents[0]
    metric = spec.headline[0]
    pair = next(
        pair
        for pair in evaluation.comparisons
        if (pair.a, pair.b, pair.metric) == (own.name, rival.name, metric)
    )
    low, high = (pair.difference if end is None else end for end in (pair.low, pair.high))
    is_worse = low > 0 if spec.metrics[metric].higher_is_better is False else high < 0
    reason = "it has faults" if own.faults else f"it is {'' if is_worse else 'not '}clearly worse"
    earned = Fraction(0) if own.faults or is_worse else marks
    lines = [
        f"Mean {metric} in {own.episodes:,} episodes: yours {own.metrics[metric].mean:.5g}, "
        f"{rival.name} {rival.metrics[metric].mean:.5g}. "
        f"The difference has the 95% interval {low:+.5g} to {high:+.5g}.",
        *_faults(own, evaluation.settings.scored_role),
    ]
    return _test(
        f"As good as {rival.name}", Score(earned, f"{figure(earned)} ({reason})"), marks, lines
    )


def _faults(own: AgentSummary, role: Role) -> list[str]:
    """Describes only the student's faults, since a staff agent's traceback would show its code."""
    groups = [group for group in own.fault_groups if group.example.role == role]
    return [f"{g.count} × {g.example.kind} fault: {g.example.message}" for g in groups[:3]]


def _test(name: str, score: Score, marks: Fraction, lines: list[str]) -> dict[str, Json]:
    return {
        "name": name,
        "score": float(score.marks),
        "max_score": float(rounded(marks)),
        "status": "passed" if score.marks == rounded(marks) else "failed",
        "output": printable("\n".join([score.arithmetic, *lines])),
        "output_format": "text",
        "visibility": "visible",
    }


def _leaderboard_entry(spec: WorldSpec, metric: str, mean: float) -> dict[str, Json]:
    order = {"order": "asc"} if spec.metrics[metric].higher_is_better is False else {}
    return {"name": metric, "value": round(mean, 4), **order}


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
