"""Which object is the player. The Standard does not say, so we experiment on a copy."""

import re
from collections import Counter

from fogbench.worlds.fiction.zmachine.frotz import Frotz, Snapshot
from fogbench.worlds.fiction.zmachine.image import GLOBALS, Image
from fogbench.worlds.fiction.zmachine.objects import ObjectTable

_DECOYS = 16
_LONGER = 50
"""Characters by which the decoys must lengthen the inventory."""
_INFORM_ERROR = re.compile(r"\s*\[\*\*.*?\*\*\]\s*", re.DOTALL)


def find_player(image: Image, objects: ObjectTable, frotz: Frotz, snapshot: Snapshot) -> int:
    """The outermost object whose contents show in the inventory.

    Failing that, it is the one that most globals name: as the player, and as the last to act.
    """
    memory = snapshot.memory
    named = Counter(image.read_global(memory, number) for number in range(GLOBALS))
    candidates = [number for number in named if objects.parent(memory, number)]
    leaves = [n for n in objects.numbers if n not in named and not objects.children(memory, n)]
    decoys = leaves[:: len(leaves) // _DECOYS + 1]
    usual = _length_of_inventory(frotz, snapshot)
    for candidate in sorted(candidates, key=lambda c: (len(objects.ancestors(memory, c)), c)):
        changed = bytearray(memory)
        for decoy in decoys:
            objects.move(changed, decoy, candidate)
        if _length_of_inventory(frotz, snapshot._replace(memory=bytes(changed))) > usual + _LONGER:
            return candidate
    # Small numbers are more often counts than objects.
    return max(candidates, key=lambda number: (number > 10, named[number]), default=0)


def _length_of_inventory(frotz: Frotz, snapshot: Snapshot) -> int:
    """Without the complaints that Inform makes when a decoy was one of its classes."""
    return len(_INFORM_ERROR.sub("", frotz.ask(snapshot, "inventory")))
