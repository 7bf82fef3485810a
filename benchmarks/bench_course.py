"""How well a budget of games ranks a simulated class, and how long `similar` takes."""

import random
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from scipy.stats import spearmanr

from benchmarks.measure import Figure, cpu_seconds
from benchmarks.simulated_class import CoinTossClass, SimulatedClass
from fogbench.core.registry import world_spec
from fogbench.course.intake.teams import take_in
from fogbench.course.similarity.pairs import find_similar

TEAMS, CLASSES = 100, 5
SUBMISSIONS, SUBMISSION_BYTES = 300, 20_000


def rank_correlation(simulated: SimulatedClass) -> float:
    ratings, _ = simulated.ratings_within(TEAMS * (TEAMS - 1) // 5)
    return -spearmanr(ratings, simulated.round_robin_ranks()).statistic


def seconds_to_compare() -> float:
    """Modules of Python's own library, cut to a real submission's size, stand in for a class."""
    library = Path(sysconfig.get_path("stdlib"))
    files = (file for file in sorted(library.rglob("*.py")) if "site-packages" not in file.parts)
    large = [file for file in files if file.stat().st_size >= SUBMISSION_BYTES]
    with tempfile.TemporaryDirectory() as folder:
        for team, file in enumerate(random.Random(0).choices(large, k=SUBMISSIONS)):
            text = f"# {team}\n{file.read_text('latin-1')[:SUBMISSION_BYTES]}"
            Path(folder, f"{team}.py").write_text(text, "utf-8")
        spec, started = world_spec("hideseek"), cpu_seconds()
        find_similar(spec, take_in(spec, folder)).to_json()
        return cpu_seconds() - started


def figures() -> Iterator[Figure]:
    for name, kind in (("timed captures", SimulatedClass), ("wins alone", CoinTossClass)):
        mean = fmean(rank_correlation(kind(TEAMS, seed)) for seed in range(CLASSES))
        yield Figure(f"a fifth of the games, {name}", mean, 0.95, "rho", "the aim", at_least=1)
    yield Figure(
        f"similar, {SUBMISSIONS} teams", seconds_to_compare(), 60, "s", "a minute", at_most=1
    )
