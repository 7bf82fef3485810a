"""Stopping a turn after the player's command, before anything moves by itself.

A story's main loop calls one routine to read a command, one to carry it out, and then those for
its clocks and creatures. So the command is done when the routine that printed its reply returns to
the loop. Following one `look` slowly shows where that is.
"""

from collections import Counter

from fogbench.worlds.fiction.zmachine.frotz import Breakpoint, Frotz, Snapshot

_LONGEST_LOOK = 3_000_000
"""In instructions."""


def find_end_of_command(frotz: Frotz, prompt: Snapshot, depth: int = 0) -> Breakpoint | None:
    """The return to the loop, or to the routine `depth` calls inside it. None if there is none."""
    frotz.restore(prompt)
    loop = prompt.calls
    passes: Counter[tuple[int, int]] = Counter()
    for address, calls, has_printed in frotz.trace("look", _LONGEST_LOOK):
        if not has_printed:
            loop = min(loop, calls)
        elif calls <= loop + depth:
            is_in_the_code = len(prompt.memory) <= address and calls == loop + depth
            return Breakpoint(address, calls, passes[address, calls]) if is_in_the_code else None
        passes[address, calls] += 1
    return None


def find_end_of_any_command(frotz: Frotz, prompt: Snapshot, end: Breakpoint) -> Breakpoint | None:
    """Infocom's loop takes another way for a command with a noun. This is where the two meet."""
    with frotz.stopping_at(end):
        if frotz.ask(prompt, "take me") and frotz.is_at_breakpoint:
            return end
    ways = []
    for command in ("look", "take me"):
        frotz.restore(prompt)
        steps = frotz.trace(command, _LONGEST_LOOK, end.calls)
        ways.append([at for at, calls, has_printed in steps if has_printed and calls == end.calls])
    return next((Breakpoint(at, end.calls) for at in ways[0] if at in ways[1]), None)
