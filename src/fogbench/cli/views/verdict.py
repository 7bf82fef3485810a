"""What `check` found, for the student who asked."""

import textwrap

from rich.console import Console

from fogbench.cli.output import table, used_in_words
from fogbench.core.text import printable
from fogbench.course.checks.submission import Verdict


def show_verdict(screen: Console, verdict: Verdict) -> None:
    _show_trials(screen, verdict)
    _show_marks(screen, verdict)
    for note in verdict.notes:
        screen.print(printable(f"Note: {note}"), style="yellow", soft_wrap=True)
    for problem in verdict.problems:
        cause, _, details = printable(problem.message).partition("\n")
        screen.print(f"Problem ({problem.kind}): {cause}", style="red", soft_wrap=True)
        if details:
            screen.print(textwrap.indent(details, "  "), soft_wrap=True)
    count = len(verdict.problems)
    summary = f"{verdict.name}: {count or 'no'} problem{'s' * (count != 1)} found."
    screen.print(printable(summary), style="bold" if count else "bold green", soft_wrap=True)


def _show_trials(screen: Console, verdict: Verdict) -> None:
    if not verdict.trials:
        return
    settings = verdict.settings
    limits = [f"{seconds:g} s a move"] if (seconds := settings.options["move_seconds"]) else []
    if settings.isolation:
        limits += [f"{settings.isolation.memory_mb:,} MB", f"isolation {settings.isolation.tier}"]
    screen.print(", ".join([f"Trial episodes of {settings.world}", *limits]), style="bold")
    trials = table("trial", "outcome", "steps", "slowest move", "peak memory", left=2)
    for number, trial in enumerate(verdict.trials, start=1):
        trials.add_row(
            f"as {trial.role} against {trial.against}" if trial.against else str(number),
            f"{trial.fault.kind} fault" if trial.fault else printable(trial.outcome),
            f"{trial.steps:,}",
            *used_in_words(trial.slowest_move, trial.peak_memory),
        )
    screen.print(trials)
    screen.print()


def _show_marks(screen: Console, verdict: Verdict) -> None:
    if not verdict.marks:
        return
    marks = table("part", "marks", "out of")
    for mark in verdict.marks:
        marks.add_row(
            mark.part + " (built in)" * mark.built_in, f"{mark.earned:.3g}", f"{mark.out_of:g}"
        )
    earned, out_of = zip(*((mark.earned, mark.out_of) for mark in verdict.marks), strict=True)
    marks.add_row("total", f"{sum(earned):.3g}", f"{sum(out_of):g}", style="bold")
    screen.print(marks)
    screen.print()
