"""What any attempt has come across so far, and which things it took to get there."""

from collections.abc import Hashable, Sequence

from fogbench.worlds.fiction.agents.explorer.archive import News, Node
from fogbench.worlds.fiction.agents.explorer.events import SPENT
from fogbench.worlds.fiction.agents.explorer.worth import Weights
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter

_LONGEST_STOCK_REPLY = 70


class Discoveries:
    def __init__(self, game: Interpreter, start: Snapshot, weights: Weights) -> None:
        self._game, self._start, self._weights = game, start, weights
        self._sights: set[Hashable] = set()
        self._spendings: set[Hashable] = set()
        self._milestones: set[Hashable] = set()

    def news_in(self, node: Node, command: str) -> News:
        place, held, near = node.situation.place, node.situation.held, node.situation.near
        useful = (thing for thing in held if thing.number in self._weights.uses)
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
        if is_faint and len(reply := node.text.strip().partition("\n")[0]) > _LONGEST_STOCK_REPLY:
            sights.add(reply)  # The author wrote it for just this, so the change may well matter.
        return News.PLAIN if _add(sights, self._sights) else News.FAINT if is_faint else News.NONE

    def is_milestone(self, parent: Node, node: Node) -> bool:
        """A new place or new points. The things that it needed are credited."""
        self._credit_the_obvious(parent, node)
        now, weights = node.situation, self._weights
        milestones: set[Hashable] = {now.place}
        if (points := now.score - parent.situation.score) > 0:
            milestones.add((now.place, points))
        if is_new := _add(milestones, self._milestones):
            doubtful = [thing for thing in weights.in_doubt() if parent.has_held(thing)]
            weights.credit(needed_things(self._game, self._start, node.commands(), doubtful))
        return is_new

    def _credit_the_obvious(self, parent: Node, node: Node) -> None:
        """A light, and a thing that scores when it is taken."""
        before, now, weights = parent.situation, node.situation, self._weights
        if before.dark and not now.dark and now.place == before.place:
            # Luck can carry a player through the dark, which would hide the need for a light.
            lit = {thing.number for thing in now.held if thing not in before.held}
            weights.credit([thing for thing in weights.in_doubt() if thing in lit])
        if now.score > before.score:
            taken = [thing.number for thing in now.held if not parent.has_held(thing.number)]
            if len(taken) == 1:
                weights.treasures.update(taken)
                if not weights.uses[taken[0]]:
                    weights.credit(taken)


def _add(facts: set[Hashable], known: set[Hashable]) -> bool:
    """Whether any was new."""
    count = len(known)
    known |= facts
    return len(known) > count


def needed_things(
    game: Interpreter, start: Snapshot, commands: Sequence[str], things: Sequence[int]
) -> list[int]:
    """Plays the commands again without each thing, to see if the last one ends otherwise."""
    if not things:
        return []
    way = [start]
    for command in commands:
        game.run(way[-1], command)
        way.append(game.frotz.snapshot())
    result = _result(game, *way[-2:])
    return [thing for thing in things if _result_without(thing, game, way, commands) != result]


def _result_without(
    thing: int, game: Interpreter, way: Sequence[Snapshot], commands: Sequence[str]
) -> object:
    """The thing vanishes once it is picked up."""
    player = game.player
    held = (player in game.objects.ancestors(each.memory, thing) for each in way[:-1])
    first = next((step for step, is_held in enumerate(held) if is_held), None)
    if first is None:
        return _result(game, *way[-2:])
    memory = bytearray(way[first].memory)
    game.objects.move(memory, thing, 0)
    before = after = way[first]._replace(memory=bytes(memory))
    for original, command in zip(way[first:], commands[first:], strict=False):
        # With the same luck at each step, so that only the thing makes a difference.
        before = after._replace(random=original.random)
        try:
            if game.run(before, command).ending:
                return None
        except Refused:
            return None
        after = game.frotz.snapshot()
    return _result(game, before, after)


def _result(game: Interpreter, before: Snapshot, after: Snapshot) -> object:
    return game.room(after.memory), game.score(after.memory) - game.score(before.memory)
