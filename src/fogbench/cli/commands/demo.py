"""`fogbench demo`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from fogbench.cli import flags


def command(
    out: Annotated[Path, Option(metavar="DIR", help="The report's folder.")] = Path(
        "fogbench-demo"
    ),
    open_it: Annotated[bool, Option("--open", help="Open the report in a browser.")] = False,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    as_json: flags.AsJson = False,
) -> None:
    """Take a tour of every installed world, ending in a report."""
    from fogbench.cli.browser import open_page
    from fogbench.cli.output import console, print_json, reserve_stdout
    from fogbench.cli.progress import progress_bar
    from fogbench.cli.views.evaluation import show_evaluation
    from fogbench.cli.views.review import show_review
    from fogbench.report.demo import demo
    from fogbench.reviews.result import Review
    from fogbench.runs.catalogue import list_worlds
    from fogbench.runs.results.summary import Evaluation

    stdout = reserve_stdout()
    screen = console(stdout)
    evaluations, reviews = [], []

    def show(evaluation: Evaluation) -> None:
        evaluations.append(evaluation.to_json())
        if not as_json:
            screen.print(evaluation.settings.spec.about, style="bold cyan")
            show_evaluation(screen, evaluation)
            screen.print("\n")

    def show_why(review: Review) -> None:
        reviews.append(review.to_json())
        if not as_json:
            screen.print("Why do they lose? `fogbench review` says:", style="bold cyan")
            show_review(screen, review, run=None)
            screen.print("\n")

    page = demo(
        out, seed=seed, jobs=jobs, show=show, show_review=show_why, progress_bar=progress_bar
    )
    left_out = {w["name"]: w["unavailable"] for w in list_worlds() if w["unavailable"]}
    if as_json:
        found = {"evaluations": evaluations, "reviews": reviews, "left_out": left_out}
        print_json({"report": str(page), **found}, stdout)
    else:
        for name, reason in left_out.items():
            screen.print(f"{name} was left out. {reason}\n", soft_wrap=True)
        screen.print(f"Figures and replays: {page.resolve().as_uri()}", soft_wrap=True)
        screen.print("Next, start an agent of your own: fogbench new wumpus mine")
    if open_it:
        open_page(page)
