"""`fogbench autograder`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from fogbench.cli import flags

_MEMORY_MB = 600
"""It leaves room for the referee in the 768 MB that Gradescope gives by default."""


def command(
    world: flags.WorldName,
    against: Annotated[
        list[str] | None,
        Option(
            metavar="AGENT",
            help="A staff agent, built in or yours. May be repeated. By default the line-up.",
        ),
    ] = None,
    n: Annotated[
        int | None,
        Option("-n", "--episodes", help="Episodes for each staff agent and role."),
    ] = None,
    check_marks: Annotated[float, Option(min=0, max=1000, help="Marks for the check.")] = 3,
    staff_marks: Annotated[
        float, Option(min=0, max=1000, help="Marks for play against the staff agents.")
    ] = 7,
    extra: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="An extra of Fogbench's to install there, such as class."),
    ] = None,
    language: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Install java, cpp or javascript there. May be repeated."),
    ] = None,
    minutes: Annotated[
        float, Option(min=0.05, max=1440, help="The time limit that Gradescope is set to.")
    ] = 10,
    assignments: flags.Assignments = None,
    seed: flags.Seed = None,
    out: Annotated[Path, Option(metavar="ZIP", help="Where to write it.")] = Path("autograder.zip"),
    memory_mb: flags.MemoryMb = _MEMORY_MB,
    as_json: flags.AsJson = False,
) -> None:
    """Build a Gradescope autograder that checks a submission and plays it against staff agents."""
    from fogbench.cli.output import print_json
    from fogbench.core.options import split_assignments
    from fogbench.core.text import at_home, printable
    from fogbench.course.gradescope.autograder import build_autograder

    assignment = build_autograder(
        world,
        at_home(out),
        against=against or (),
        episodes=n,
        options=split_assignments(assignments or []),
        seed=seed,
        check_marks=check_marks,
        staff_marks=staff_marks,
        memory_mb=memory_mb,
        extras=extra or (),
        languages=language or (),
        minutes=minutes,
    )
    points = check_marks + staff_marks
    if as_json:
        print_json({"file": str(out), "staff": list(assignment.staff), "out_of": points})
    else:
        print(printable(f"Wrote {out}, with the staff agents {', '.join(assignment.staff)}."))
        print(f"Upload it to a programming assignment whose autograder has {points:g} points.")
