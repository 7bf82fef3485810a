"""A run's review as charts. A report never judges a run: it shows what `review` has stored."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fogbench.report.chapter import Chapter
from fogbench.reviews.episode import loss_amount
from fogbench.reviews.result import AgentReview, KindTotal, Review
from fogbench.reviews.whole_run import stored_review

_WORST_SHOWN = 3


class KindBar(NamedTuple):
    kind: str
    share: float
    """The longest bar of all agents has 1."""
    amount: str
    times: int


def review_of(chapter: Chapter, names: Sequence[str | None]) -> Review | None:
    """The review of those of these agents that have one. None stands for all of them."""
    if not chapter.reviewed:
        return None
    found = [review for name in names if (review := stored_review(chapter.run, name))]
    agents = [replace(a, worst=a.worst[:_WORST_SHOWN]) for review in found for a in review.agents]
    return replace(found[0], agents=agents) if found else None


def kind_bars(agents: Sequence[AgentReview], metric: str | None = None) -> list[list[KindBar]]:
    """For each agent, its kinds by their loss per episode, or else by their count per episode.

    `metric` is one of the judge's other metrics, such as a cost.
    """

    def size(agent: AgentReview, kind: KindTotal) -> float:
        if metric:
            return kind.other_losses[metric]
        return kind.count / agent.episodes if kind.loss is None else kind.loss

    sizes = [[(size(agent, kind), kind) for kind in agent.mistakes] for agent in agents]
    longest = max((amount for kinds in sizes for amount, _ in kinds), default=0) or 1
    return [
        [
            KindBar(kind.kind, max(0, amount) / longest, loss_amount(amount), kind.count)
            for amount, kind in sorted(kinds, key=lambda pair: -pair[0])
            if amount or not metric
        ]
        for kinds in sizes
    ]
