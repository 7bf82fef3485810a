"""The kinds of change that a command made. One bit stands for all that were set together."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

from fogbench.worlds.fiction.agents.explorer.situation import Situation

Event: TypeAlias = tuple[Hashable, ...]
"""Its kind, and what sets it apart from others of that kind."""
SPENT = "spent"


class Events(NamedTuple):
    plain: Sequence[Event] = ()
    """What a player would notice: a thing has gone, or looks different."""
    faint: Sequence[Event] = ()
    """What may matter, but mostly does not."""


def events_between(before: Situation, after: Situation) -> Events:
    plain: list[Event] = []
    faint: list[Event] = []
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
        plain.append((SPENT, after.place, trace))
        faint += [("spent thing", number, trace) for number in spent]
    # The same attributes on one thing after another, such as wet, are one kind.
    near, held = (
        sorted({now.get(number, was) ^ was for number, _, was in things} - {0})
        for things in (before.near, before.held)
    )
    plain += [("toggled", bits, after.place) for bits in near]
    plain += [("toggled", bits) for bits in held]
    faint += [("toggled in hand", bits, after.place) for bits in held]
    if shown and not near and not held:
        plain.append(("elsewhere", shown.bit_length()))
    if hidden and after.held == before.held:
        here = hidden & after.at_hand
        faint += [("hidden", bits.bit_length()) for bits in (here, hidden ^ here) if bits]
    if altered := altered_in_hand(before, after):
        faint.append(("altered in hand", altered, altered & after.hidden))
    return Events(plain, faint)


def altered_in_hand(before: Situation, after: Situation) -> int:
    """The hidden attributes of held things that changed either way: a torch may be lit again."""
    return (before.hidden ^ after.hidden) & before.in_hand & after.in_hand
