"""Pairs of submissions that share code, for a terminal."""

from textwrap import dedent

from rich.console import Console

from fogbench.cli.output import table
from fogbench.core.text import printable, shortened
from fogbench.course.similarity.pairs import CAUTION, Similarity, SimilarPair

_PAIRS_SHOWN, _LINES_SHOWN = 5, 14


def show_similarity(screen: Console, found: Similarity, *, has_pages: bool) -> None:
    count = len(found.pairs)
    worth = "1 pair is" if count == 1 else f"{count:,} pairs are" if count else "no pair is"
    screen.print(f"Of {found.compared:,} submissions, {worth} worth a look.\n", style="bold")
    if found.pairs:
        pairs = table("team", "team", "share of the smaller's own code", left=2)
        for pair in found.pairs:
            share = "identical files, " * pair.identical + f"{pair.share:.0%}"
            pairs.add_row(printable(pair.a), printable(pair.b), share)
        screen.print(pairs)
        for pair in found.pairs[:_PAIRS_SHOWN]:
            _show_longest_passage(screen, pair)
        advice = "" if has_pages else " To see every passage, add --out DIR."
        screen.print(f"\n{CAUTION}{advice}", soft_wrap=True)
    for notice in found.notices:
        screen.print(printable(notice), style="yellow", soft_wrap=True)


def _show_longest_passage(screen: Console, pair: SimilarPair) -> None:
    excerpts = pair.passages[0]
    titles = (printable(f"{team}: {e}") for team, e in zip((pair.a, pair.b), excerpts, strict=True))
    sides, width = table(*titles, left=2), max(20, screen.width // 2 - 3)
    starts = (dedent(excerpt.text.expandtabs(4)).split("\n")[:_LINES_SHOWN] for excerpt in excerpts)
    sides.add_row(*("\n".join(shortened(printable(x), width) for x in lines) for lines in starts))
    screen.print()
    screen.print(sides)
