"""`demo`: a short evaluation in every installed world, ending in a report."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from fogbench.core.capabilities.judge import JUDGE
from fogbench.core.progress import Progress
from fogbench.core.registry import world_spec
from fogbench.core.spec import WorldSpec
from fogbench.core.text import at_home
from fogbench.report.folder import check_folder
from fogbench.report.site import write_tour
from fogbench.reviews.result import Review
from fogbench.reviews.store import forget_findings
from fogbench.reviews.whole_run import review
from fogbench.runs.catalogue import list_worlds
from fogbench.runs.evaluation import evaluate
from fogbench.runs.results.summary import Evaluation
from fogbench.runs.store.reader import open_run

_SHARE_OF_EPISODES = 1 / 10
_FEWEST_EPISODES = 2


def demo(
    out: str | PathLike[str] = "fogbench-demo",
    *,
    seed: int | None = None,
    jobs: int | None = None,
    show: Callable[[Evaluation], None] | None = None,
    show_review: Callable[[Review], None] | None = None,
    progress_bar: Callable[[str], AbstractContextManager[Progress]] | None = None,
) -> Path:
    """Evaluates the built-in agents of every installed world briefly, and writes a report.

    A world whose optimum is known is also reviewed, to show why agents fall short of it.

    Args:
        out: The report's folder.
        seed: Fixes every episode. By default it is 0.
        jobs: The number of processes. By default there is one, as more take longer to start.
        show: Called with each world's evaluation as soon as it is done.
        show_review: Called with each review.
        progress_bar: Called with the name of each stage. It gives a context manager, whose value
            is called with the work done and the work in all.

    Returns:
        The path of the report's front page.

    Raises:
        InputError: `out` cannot be used as a report's folder.

    >>> fogbench.demo("tour").name
    'index.html'
    """
    folder = at_home(out)
    check_folder(folder)

    def stage(name: str) -> AbstractContextManager[Progress | None]:
        return progress_bar(name) if progress_bar else nullcontext()

    with TemporaryDirectory() as scratch, ExitStack() as stack:
        runs = []
        for name in (world["name"] for world in list_worlds() if not world["unavailable"]):
            spec, file = world_spec(name), Path(scratch, f"{name}.fog")
            with stage(f"Playing {name}") as progress:
                evaluation = evaluate(
                    name,
                    n=_episodes(spec),
                    options=spec.demo_options,
                    seed=seed,
                    jobs=1 if jobs is None else jobs,
                    out=file,
                    progress=progress,
                )
            if show:
                show(evaluation)
            if evaluation.optima and spec.find(JUDGE) is not None:
                stack.callback(forget_findings, file)
                reviewed = review(file, wait=False)
                if show_review:
                    show_review(reviewed)
            runs.append(stack.enter_context(open_run(file)))
        with stage("Writing the report") as progress:
            return write_tour(runs, folder, progress=progress)


def _episodes(spec: WorldSpec) -> int:
    return spec.demo_episodes or max(_FEWEST_EPISODES, int(spec.episodes * _SHARE_OF_EPISODES))
