"""What any attempt has come across so far, and which things it took to get there."""

from collections.abc import Hashable

from fogbench.worlds.fiction.agents.explorer.archive import News, Node
from fogbench.worlds.fiction.agents.explorer.events import SPENT
from fogbench.worlds.fiction.agents.explorer.needs import needed_things
from fogbench.worlds.fiction.agents.explorer.worth import Appraiser
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter


class Discoveries:
    def __init__(self, game: Interpreter, start: Snapshot, appraiser: Appraiser) -> None:
        self._game, self._start, self._appraiser = game, start, appraiser
        self._sights: set[Hashable] = set()
        self._spendings: set[Hashable] = set()
        self._milestones: set[Hashable] = set()

    def news_in(self, node: Node, command: str) -> News:
        place, held, near = node.situation.place, node.situation.held, node.situation.near
        useful = (thing for thing in held if thing.number in self._appraiser.uses)
        sights = {
            ("place", place),
            ("score", node.situation.score),
            *(thing.number for thing in held + near),
            *((place, thing.number, thing.condition) for thing in useful),
            *((thing, "altered", node.situation.score) for thing in node.altered_in_hand),
            *node.events.plain,
        }
        spent = {event for event in node.events.plain if event[0] == SPENT}
        if spent and not _add({command}, self._spendings):
            sights -= spent  # Eating a thing is no more news in one place than in another.
        is_faint = _add(set(node.events.faint), self._sights)
        return News.PLAIN if _add(sights, self._sights) else News.FAINT if is_faint else News.NONE

    def is_milestone(self, parent: Node, node: Node) -> bool:
        """A new place or new points. The things that it needed are credited."""
        self._credit_the_obvious(parent, node)
        now, appraiser = node.situation, self._appraiser
        milestones: set[Hashable] = {now.place}
        if (points := now.score - parent.situation.score) > 0:
            milestones.add((now.place, points))
        if is_new := _add(milestones, self._milestones):
            doubtful = [thing for thing in appraiser.in_doubt() if parent.has_held(thing)]
            appraiser.credit(needed_things(self._game, self._start, node.commands(), doubtful))
        return is_new

    def _credit_the_obvious(self, parent: Node, node: Node) -> None:
        """A light, and a thing that scores when it is taken."""
        before, now, appraiser = parent.situation, node.situation, self._appraiser
        if before.dark and not now.dark and now.place == before.place:
            # Luck can carry a player through the dark, which would hide the need for a light.
            lit = {thing.number for thing in now.held if thing not in before.held}
            appraiser.credit([thing for thing in appraiser.in_doubt() if thing in lit])
        if now.score > before.score:
            taken = [thing.number for thing in now.held if not parent.has_held(thing.number)]
            if len(taken) == 1 and not appraiser.uses[taken[0]]:
                appraiser.credit(taken)


def _add(facts: set[Hashable], known: set[Hashable]) -> bool:
    """Whether any was new."""
    count = len(known)
    known |= facts
    return len(known) > count
