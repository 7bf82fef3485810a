"""The kinds of change that a command made. One bit stands for all that were set together."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from fogbench.worlds.fiction.agents.explorer.situation import Situation


class Events(NamedTuple):
    plain: Sequence[Hashable] = ()
    """What a player would notice: a thing has gone, or looks different."""
    faint: Sequence[Hashable] = ()
    """What may matter, but mostly does not."""


def events_between(before: Situation, after: Situation) -> Events:
    plain: list[Hashable] = []
    faint: list[Hashable] = []
    if flags := after.flags & ~before.flags:
        faint.append(("flag", flags.bit_length()))
    if after.place != before.place:
        return Events(plain, faint)
    now = {thing.number: thing.condition for thing in after.near + after.held}
    shown, hidden = after.shown & ~before.shown, after.hidden & ~before.hidden
    plain += [("gone", thing.number) for thing in before.near if thing.number not in now]
    if spent := [thing.number for thing in before.held if thing.number not in now]:
        # One hole swallows one thing after another.
        trace = (shown | hidden).bit_length()
        plain.append(("spent", after.place, trace))
        faint += [("spent thing", number, trace) for number in spent]
    # The same attributes on one thing after another, such as wet, are one kind.
    near, held = (
        sorted({now.get(number, was) ^ was for number, _, was in things} - {0})
        for things in (before.near, before.held)
    )
    plain += [("toggled", bits, after.place) for bits in near] + [
        ("toggled", bits) for bits in held
    ]
    faint += [("toggled in hand", bits, after.place) for bits in held]
    if shown and not near and not held:
        plain.append(("elsewhere", shown.bit_length()))
    if hidden and after.held == before.held:
        here = hidden & after.at_hand
        faint += [("hidden", bits.bit_length()) for bits in (here, hidden ^ here) if bits]
    return Events(plain, faint)
