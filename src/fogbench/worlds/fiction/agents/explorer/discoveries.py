"""What any attempt has come across so far, and which things it took to get there."""

from collections.abc import Hashable

from fogbench.worlds.fiction.agents.explorer.archive import Node
from fogbench.worlds.fiction.agents.explorer.needs import needed_things
from fogbench.worlds.fiction.agents.explorer.worth import Appraiser
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Game


class Discoveries:
    def __init__(self, game: Game, start: Snapshot, appraiser: Appraiser) -> None:
        self._game, self._start, self._appraiser = game, start, appraiser
        self._sights: set[Hashable] = set()
        self._milestones: set[Hashable] = set()

    def is_first_sight(self, node: Node) -> bool:
        """Of a place, a thing, a kind of change, or a useful thing in this place and condition."""
        place, held, near = node.situation.place, node.situation.held, node.situation.near
        useful = (thing for thing in held if thing.number in self._appraiser.uses)
        sights = {
            ("place", place),
            *(thing.number for thing in held + near),
            *((place, thing.number, thing.attributes) for thing in useful),
            *node.changes,
        }
        return _add(sights, self._sights)

    def is_milestone(self, parent: Node, node: Node) -> bool:
        """A new place or new points. The things that it needed are credited, as is a light."""
        now, appraiser = node.situation, self._appraiser
        milestones: set[Hashable] = {now.place}
        if parent.situation.dark and not now.dark and now.place == parent.situation.place:
            # Luck can carry a player through the dark, which would hide the need for a light.
            lit = {thing.number for thing in now.held if thing not in parent.situation.held}
            appraiser.credit([thing for thing in appraiser.in_doubt() if thing in lit])
        if (points := now.score - parent.situation.score) > 0:
            milestones.add((now.place, points))
            taken = [thing.number for thing in now.held if not parent.has_held(thing.number)]
            if len(taken) == 1 and not appraiser.uses[taken[0]]:
                appraiser.credit(taken)
        if is_new := _add(milestones, self._milestones):
            doubtful = filter(parent.has_held, appraiser.in_doubt())
            appraiser.credit(needed_things(self._game, self._start, node.commands(), doubtful))
        return is_new


def _add(facts: set[Hashable], known: set[Hashable]) -> bool:
    """Whether any was new."""
    count = len(known)
    known |= facts
    return len(known) > count
