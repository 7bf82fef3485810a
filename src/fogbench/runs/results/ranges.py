"""The values that each metric can take under a run's options."""

from functools import reduce
from typing import NamedTuple

from fogbench.core.file_sets import each_options
from fogbench.runs.results.statistics import UNBOUNDED, Range
from fogbench.runs.store.plan import Settings


class Ranges(NamedTuple):
    """As `Metric.bounds` and `Metric.usual` give them."""

    possible: Range = UNBOUNDED
    usual: Range = UNBOUNDED


def metric_ranges(settings: Settings) -> dict[str, Ranges]:
    """Returns the ranges of the metrics that declare any, over all the files that are played."""
    all_options = list(each_options(settings.spec.options, settings.options))
    found = {}
    for name, metric in settings.spec.metrics.items():
        if metric.rate:
            found[name] = Ranges(Range(0, 1), Range(0, 1))
        elif metric.bounds is not None:
            found[name] = Ranges(
                *(
                    reduce(Range.including, (Range(*ends(options)) for options in all_options))
                    for ends in (metric.bounds, metric.usual or metric.bounds)
                )
            )
    return found
