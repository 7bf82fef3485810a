"""`demo`: a short evaluation in every installed world, ending in a report."""

from collections.abc import Callable
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from fogbench.core.registry import world_spec
from fogbench.core.text import at_home
from fogbench.report.folder import check_folder
from fogbench.report.site import write_tour
from fogbench.runs.catalogue import list_worlds
from fogbench.runs.evaluation import evaluate
from fogbench.runs.results.summary import Evaluation
from fogbench.runs.store.reader import open_run

_SHARE_OF_EPISODES = 1 / 10
_FEWEST_EPISODES = 4


def demo(
    out: str | PathLike[str] = "fogbench-demo",
    *,
    seed: int | None = None,
    jobs: int | None = None,
    show: Callable[[Evaluation], None] | None = None,
) -> Path:
    """Evaluates the built-in agents of every installed world briefly, and writes a report.

    Args:
        out: The report's folder.
        seed: Fixes every episode. By default it is 0.
        jobs: The number of processes. By default a long run takes every core.
        show: Called with each world's evaluation as soon as it is done.

    Returns:
        The path of the report's front page.

    Raises:
        InputError: `out` cannot be used as a report's folder.

    >>> fogbench.demo("tour").name
    'index.html'
    """
    folder = at_home(out)
    check_folder(folder)
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        runs = []
        for name in (world["name"] for world in list_worlds() if not world["unavailable"]):
            episodes = max(_FEWEST_EPISODES, int(world_spec(name).episodes * _SHARE_OF_EPISODES))
            file = Path(scratch, f"{name}.fog")
            evaluation = evaluate(name, n=episodes, seed=seed, jobs=jobs, out=file)
            if show:
                show(evaluation)
            runs.append(stack.enter_context(open_run(file)))
        return write_tour(runs, folder)
