"""What runs on Gradescope: it checks a submission, plays it, and writes `results.json`."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TypeAlias

from fogbench.core.entrant import Entrant
from fogbench.core.errors import FogbenchError
from fogbench.core.options import Json
from fogbench.core.registry import world_spec
from fogbench.core.spec import WorldSpec
from fogbench.core.text import printable
from fogbench.core.world import Role
from fogbench.course.checks.completeness import completeness_of
from fogbench.course.checks.submission import check
from fogbench.course.gradescope.deadline import stopped_after
from fogbench.course.grading.scores import Score, check_score, figure, rounded, worked
from fogbench.loading.resolve import resolve_entrant, submission_entrant
from fogbench.loading.scratch import scratch_folder
from fogbench.runs.evaluation import evaluate
from fogbench.runs.results.csv_files import replacing
from fogbench.runs.results.summary import AgentSummary, Evaluation

ASSIGNMENT_FILE = "assignment.json"
_STUDENT = "your agent"
_SHARE_OF_THE_LIMIT = 0.9
_SHARE_FOR_THE_CHECK = 0.25
_ENOUGH_FOR_AN_INTERVAL = 30
_OUT_OF_TIME = "The autograder ran out of time{}. A quicker agent gets through more."

_Standing: TypeAlias = tuple[list[Json], Sequence[AgentSummary | None]]
"""The tests so far, and the student's episodes in each match, or None before its first."""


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
    minutes: float
    """The assignment's time limit on Gradescope."""


def main(root: Path) -> int:
    """`root` is laid out like /autograder."""
    assignment = Assignment(**json.loads((root / "source" / ASSIGNMENT_FILE).read_bytes()))
    seconds = 60 * assignment.minutes * _SHARE_OF_THE_LIMIT

    def write(results: dict[str, Json]) -> None:
        with replacing(root / "results" / "results.json") as file:
            file.write(json.dumps(results, indent=2).encode())

    write({"score": 0, "output": _OUT_OF_TIME.format(" while it checked your agent")})
    try:
        _grade(assignment, root, time.monotonic() + seconds, write)
    except (FogbenchError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        output = "The autograder failed, through no fault of yours. Tell the course's staff."
        write({"score": 0, "output": output})
        return 1
    return 0


def _grade(assignment: Assignment, root: Path, end: float, write: Callable[[Json], None]) -> None:
    spec = world_spec(assignment.world)
    # Gradescope unpacks a zip and forgets its name.
    student = replace(submission_entrant(spec, root / "submission", _STUDENT), misnamed=())
    with chdir(root / "source"):
        staff = [replace(resolve_entrant(spec, s), name=n) for n, s in assignment.staff.items()]
    checked = None
    with stopped_after(_SHARE_FOR_THE_CHECK * (end - time.monotonic())):
        checked = _check_test(assignment, student, short=False)
    with stopped_after(end - time.monotonic()):
        checked = checked or _check_test(assignment, student, short=True)
        play = _matches if len(spec.roles) > 1 else _comparisons
        for tests, played in play(assignment, student, staff):
            write(_results(assignment, [checked, *tests], played))


def _results(
    assignment: Assignment, tests: Sequence[Json], played: Sequence[AgentSummary | None]
) -> dict[str, Json]:
    spec, summaries = world_spec(assignment.world), [own for own in played if own]
    results = {"score": round(sum(test["score"] for test in tests), 2), "tests": tests}
    done, planned = sum(own.episodes for own in summaries), assignment.episodes * len(played)
    if done < planned:
        results["output"] = _OUT_OF_TIME.format(
            f" after {done:,} of {planned:,} episodes, so each test is marked on those it has"
        )
    if len(summaries) == len(played):
        mean = fmean(own.metrics[spec.headline[0]].mean for own in summaries)
        results["leaderboard"] = [_leaderboard_entry(spec, spec.headline[0], mean)]
    return results


def _matches(
    assignment: Assignment, student: Entrant, staff: Sequence[Entrant]
) -> Iterator[_Standing]:
    """The matches take turns, so that all are equally far on when the time is up."""
    pairs = [(role, rival) for role in world_spec(assignment.world).roles for rival in staff]
    shares = _shares(Fraction(str(assignment.staff_marks)), len(pairs))
    plays = [_player(assignment) for _ in pairs]
    played: list[AgentSummary | None] = [None] * len(pairs)
    yield list(map(_match_test, pairs, played, shares)), played
    for count in _growing_counts(assignment.episodes):
        for place, (role, rival) in enumerate(pairs):
            played[place] = plays[place](student, n=count, role=role, against=rival).agents[0]
            yield list(map(_match_test, pairs, played, shares)), played


def _comparisons(
    assignment: Assignment, student: Entrant, staff: Sequence[Entrant]
) -> Iterator[_Standing]:
    shares = _shares(Fraction(str(assignment.staff_marks)), len(staff))
    names = [f"As good as {rival.name}" for rival in staff]
    yield list(map(_unplayed_test, names, shares)), [None]
    play = _player(assignment)
    for count in _growing_counts(assignment.episodes):
        evaluation = play([student, *staff], n=count)
        own, *rivals = evaluation.agents
        yield list(map(partial(_comparison_test, evaluation), rivals, shares)), [own]


def _player(assignment: Assignment) -> Callable[..., Evaluation]:
    """Returns `evaluate` with a run file of its own, so that each call plays only what is new."""
    return partial(
        evaluate,
        assignment.world,
        options=assignment.options,
        seed=assignment.seed,
        out=scratch_folder() / "run.fog",
        jobs=1,
        memory_mb=assignment.memory_mb,
    )


def _growing_counts(episodes: int) -> Iterator[int]:
    count = 0
    while count < episodes:
        yield (count := min(episodes, count + 1 + count // 4))


def _check_test(assignment: Assignment, student: Entrant, *, short: bool) -> dict[str, Json]:
    options, memory_mb = assignment.options, assignment.memory_mb
    verdict = check(assignment.world, student, options=options, memory_mb=memory_mb, short=short)
    marks = Fraction(str(assignment.check_marks))
    lines = [problem.message for problem in verdict.problems] + list(verdict.notes)
    return _test("Check", check_score(marks, completeness_of(verdict)), marks, lines)


def _unplayed_test(name: str, marks: Fraction) -> dict[str, Json]:
    return _test(name, Score(Fraction(0), "0 (there was no time for an episode)"), marks, [])


def _shares(marks: Fraction, count: int) -> list[Fraction]:
    """Splits `marks` into nearly equal parts, in hundredths, that add up exactly."""
    return [rounded(marks * (n + 1) / count) - rounded(marks * n / count) for n in range(count)]


def _match_test(
    pair: tuple[Role, Entrant], own: AgentSummary | None, marks: Fraction
) -> dict[str, Json]:
    role, rival = pair
    name = f"As {role} against {rival.name}"
    if own is None:
        return _unplayed_test(name, marks)
    # A game's return is +1 for a win and -1 for a loss.
    wins = round(own.episodes * (own.metrics["return"].mean + 1) / 2)
    sum_ = f"{figure(marks)} × {wins}/{own.episodes}"
    score = worked(sum_, marks * Fraction(wins, own.episodes), "games won")
    lines = [f"The games took {own.metrics['steps'].mean:.1f} steps on average."]
    return _test(name, score, marks, lines + _faults(own, role))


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
    # The interval of a few episodes is so wide that any agent would pass, so the means decide.
    few = own.episodes < _ENOUGH_FOR_AN_INTERVAL
    low, high = (pair.difference if few or end is None else end for end in (pair.low, pair.high))
    is_worse = low > 0 if spec.metrics[metric].higher_is_better is False else high < 0
    verdict = "not " * (not is_worse) + ("worse on average" if few else "clearly worse")
    reason = "it has faults" if own.faults else f"it is {verdict}"
    earned = Fraction(0) if own.faults or is_worse else marks
    lines = [
        f"Mean {metric} in {own.episodes:,} episodes: yours {own.metrics[metric].mean:.5g}, "
        f"{rival.name} {rival.metrics[metric].mean:.5g}."
        + f" The difference has the 95% interval {low:+.5g} to {high:+.5g}."
        * (not few),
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
