"""Where a story keeps its player and its score. The Standard does not say, so we experiment.

Each experiment changes a copy of the memory and asks the story what it makes of that.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.image import GLOBALS, Image
from fogbench.worlds.fiction.zmachine.objects import ObjectTable

Ask: TypeAlias = Callable[[Snapshot, str], str]
"""Gives the story's reply to a command."""

_DECOYS = 16
_LONGER = 50
"""Characters by which the decoys must lengthen the inventory."""
_MARKED_SCORE = 41


class Landmarks(NamedTuple):
    player: int = 0
    score_global: int | None = None
    max_score: int | None = None


def find_landmarks(image: Image, objects: ObjectTable, snapshot: Snapshot, ask: Ask) -> Landmarks:
    """The story must be at its ordinary prompt. What cannot be found keeps its default."""
    report = ask(snapshot, "score")
    most = re.search(r"(?:out of|possible|total of|maximum of)\D{0,15}(\d{1,5})", report)
    return Landmarks(
        _find_player(image, objects, snapshot, ask),
        1 if image.shows_score else _find_score(image, snapshot, report, ask),
        int(most[1]) if most else None,
    )


def _find_player(image: Image, objects: ObjectTable, snapshot: Snapshot, ask: Ask) -> int:
    """The outermost object whose contents show in the inventory.

    Failing that, it is the one that most globals name: as the player, and as the last to act.
    """
    memory = snapshot.memory
    named = Counter(image.read_global(memory, number) for number in range(GLOBALS))
    candidates = [number for number in named if objects.parent(memory, number)]
    leaves = [n for n in objects.numbers if n not in named and not objects.children(memory, n)]
    decoys = leaves[:: len(leaves) // _DECOYS + 1]
    usual = ask(snapshot, "inventory")
    for candidate in sorted(candidates, key=lambda c: (len(objects.ancestors(memory, c)), c)):
        changed = bytearray(memory)
        for decoy in decoys:
            objects.move(changed, decoy, candidate)
        if len(ask(snapshot._replace(memory=bytes(changed)), "inventory")) > len(usual) + _LONGER:
            return candidate
    # Small numbers are more often counts than objects.
    return max(candidates, key=lambda number: (number > 10, named[number]), default=0)


def _find_score(image: Image, snapshot: Snapshot, report: str, ask: Ask) -> int | None:
    """The global that the story's own report of the score follows."""
    shown = _score_in(report)
    for number in range(GLOBALS):
        if image.read_global(snapshot.memory, number) == shown:
            changed = bytearray(snapshot.memory)
            place = image.globals_address + 2 * number
            changed[place : place + 2] = _MARKED_SCORE.to_bytes(2)
            if _score_in(ask(snapshot._replace(memory=bytes(changed)), "score")) == _MARKED_SCORE:
                return number
    return None


def _score_in(report: str) -> int | None:
    if re.search(r"\b(?:no points|nothing|zero) (?:out )?of\b", report):
        return 0
    found = re.search(r"(\d{1,5})(?: points?)? \(?(?:out |total )?of\b", report)
    found = found or re.search(r"\b(\d{1,5})\b", report)
    return int(found[1]) if found else None
