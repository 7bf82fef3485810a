"""Formatting figures, the same way in the terminal and in a report."""

import math

from fogbench.core.spec import Metric
from fogbench.runs.results.fallbacks import fallback_share
from fogbench.runs.results.statistics import Estimate
from fogbench.runs.results.summary import AgentSummary, Comparison, Evaluation

_NEGLIGIBLE = 1e-9


def amount(value: float) -> str:
    """To five digits, or whole if it is larger, since a count reads badly with an exponent."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:,.5g}"


def written(estimate: Estimate, metric: Metric, exact: bool, sign: str = "") -> tuple[str, str]:
    """A mean and its interval, to as many decimals as the interval's width deserves."""
    scale, unit = (100, "%") if metric.rate else (1, "")
    if estimate.low is None or estimate.high is None:
        return f"{estimate.mean * scale:{sign}.6g}{unit}", "no interval"
    width = (estimate.high - estimate.low) * scale
    decimals = min(4, max(1, 1 - math.floor(math.log10(width)))) if width > 0 else 2
    mean, low, high = (
        f"{value * scale:{sign}z.{4 if exact else decimals}f}"
        for value in (estimate.mean, estimate.low, estimate.high)
    )
    return mean + unit, f"{low} to {high}"


def fallbacks_of(agent: AgentSummary) -> str:
    """The share of its moves for which its model gave no usable answer. Empty with no model."""
    if not {"fallbacks", "choices"} <= agent.metrics.keys():
        return ""
    return fallback_share(agent.metrics["fallbacks"].mean, agent.metrics["choices"].mean)


def fallback_note(agent: AgentSummary) -> str:
    """What to show beside the score of an agent that asks a model. Empty for any other."""
    share = fallbacks_of(agent)
    return share and f"{share} of moves by fallback"


def verdict(pair: Comparison, metric: Metric, evaluation: Evaluation) -> str:
    if pair.low is None or pair.high is None:
        pairs = min(agent.episodes for agent in evaluation.agents if agent.name in (pair.a, pair.b))
        return "too few episodes" if pairs < 2 else "this in every episode"
    if max(abs(pair.low), abs(pair.high)) < _NEGLIGIBLE:
        return "the same"
    if pair.low <= 0 <= pair.high:
        return "too close to call"
    if metric.higher_is_better is None:
        return f"{pair.a if pair.difference > 0 else pair.b} is higher"
    return f"{pair.a if (pair.difference > 0) == metric.higher_is_better else pair.b} is better"
