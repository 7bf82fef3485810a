"""A run's review as charts. A report never judges a run: it shows what `review` has stored."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from fogbench.core.errors import InputError
from fogbench.report.chapter import Chapter
from fogbench.reviews.episode import loss_amount
from fogbench.reviews.result import AgentReview, KindTotal, Review
from fogbench.reviews.whole_run import stored_review

_WORST_SHOWN = 3


class KindBar(NamedTuple):
    kind: str
    share: float
    """The longest bar has 1."""
    amount: str
    times: int


def review_of(chapter: Chapter, names: Sequence[str | None]) -> Review | None:
    """The review of those of these agents that have one. None stands for all of them."""
    if not chapter.reviewed:
        return None
    found: list[Review] = []
    for name in names:
        # The agent may have no episodes yet, or its world may not open on this machine.
        with suppress(InputError):
            found += filter(None, [stored_review(chapter.run, name)])
    # An agent may have had a rougher judge, whose losses must not pass under this one's name.
    found = [review for review in found if review.basis == found[0].basis]
    agents = [replace(a, worst=a.worst[:_WORST_SHOWN]) for review in found for a in review.agents]
    return replace(found[0], agents=agents) if found else None


def kind_bars(agent: AgentReview, metric: str | None = None) -> list[KindBar]:
    """An agent's kinds by their loss per episode, or else by their count per episode.

    `metric` is one of the judge's other metrics, such as a cost.
    """

    def size(kind: KindTotal) -> float:
        if metric:
            return kind.other_losses[metric]
        return kind.count / agent.episodes if kind.loss is None else kind.loss

    kinds = sorted(
        (kind for kind in agent.mistakes if size(kind) or not metric), key=size, reverse=True
    )
    longest = max([0, *map(size, kinds)]) or 1
    return [
        KindBar(kind.kind, max(0, size(kind)) / longest, loss_amount(size(kind)), kind.count)
        for kind in kinds
    ]
