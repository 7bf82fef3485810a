"""The commands that have been seen to do something, and where each is worth trying again.

Finding the valid actions costs hundreds of emulator steps, so it is done only in a situation that
holds something new. Everywhere else the search draws on what it found before.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable

from fogbench.worlds.fiction.agents.explorer.archive import Node
from fogbench.worlds.fiction.agents.explorer.situation import Situation, Surveyor
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.game import Game

# Shares of all emulator steps, past which a known place is not studied again.
_SHARE_FOR_LEADERS = 0.7
_SHARE_FOR_USEFUL_THINGS = 0.45
_SHARE_FOR_THE_REST = 0.25


class KnownMoves:
    def __init__(self, game: Game, finder: ActionFinder, surveyor: Surveyor) -> None:
        self._game, self._finder, self._surveyor = game, finder, surveyor
        # Each maps a command to the objects that it names, which must be at hand.
        self._by_place: dict[int, dict[str, frozenset[int]]] = defaultdict(dict)
        self._by_thing: dict[int, dict[str, frozenset[int]]] = defaultdict(dict)
        self._studied: set[Hashable] = set()
        self._steps_studying = 0
        self.exits: dict[int, dict[int, str]] = defaultdict(dict)
        """For each place, a command that has led to each of its neighbours."""
        self.gains: dict[int, set[str]] = defaultdict(set)
        """For each place, the commands that have raised a state's worth there."""

    def at(self, situation: Situation) -> list[str]:
        at_hand = [thing.number for thing in situation.held + situation.near]
        present = set(at_hand)
        tables = [self._by_place[situation.place], *map(self._by_thing.__getitem__, at_hand)]
        found = (move for table in tables for move, named in table.items() if named <= present)
        return list(dict.fromkeys(found))

    def all_at(self, situation: Situation) -> list[str]:
        """With every direction, since a way may have opened since the place was studied."""
        return list(dict.fromkeys([*self._finder.repertoire.directions, *self.at(situation)]))

    def way_to_drop(self, thing: int) -> str | None:
        return next((move for move in self._by_thing[thing] if move.startswith("drop ")), None)

    def study(self, node: Node, useful: Collection[int], leads: bool) -> None:
        """Finds the valid actions, if the state holds enough that is new.

        It `leads` if it is the best in its place, so that one study serves for many things.
        """
        situation, frotz = node.situation, self._game.frotz
        place, held, near = situation.place, situation.held, situation.near
        firsts: set[Hashable] = {place, *(("thing", thing.number) for thing in near)}
        tools: set[Hashable] = {(place, thing) for thing in held if thing.number in useful}
        tools.update(node.changes)
        rest: set[Hashable] = {(place, thing) for thing in held}
        rest.update((thing.number, thing.attributes) for thing in near)
        share = self._steps_studying / frotz.commands_run
        news = set(firsts)
        if share < (_SHARE_FOR_LEADERS if leads else _SHARE_FOR_USEFUL_THINGS):
            news |= tools
        if share < (_SHARE_FOR_LEADERS if leads else _SHARE_FOR_THE_REST):
            news |= rest
        if news <= self._studied:
            return
        self._studied |= firsts | tools | rest
        before = frotz.commands_run
        trials = self._finder.try_everything(node.snapshot, node.text)
        self._steps_studying += frotz.commands_run - before
        for command in trials.distinct():
            effect = trials.results[command].effect
            if not trials.is_visible(effect):
                self._surveyor.watch(effect.values)
            self._file(command, situation)
        for answer in ("yes", "no") if node.text.rstrip("> \n").endswith("?") else ():
            self._file(answer, situation)

    def _file(self, command: str, situation: Situation) -> None:
        """A command that names only objects goes wherever they go. Others belong to the place."""
        image, objects = self._game.image, self._game.objects
        named, local = set(), False
        for word in map(image.look_up, command.split()[1:]):
            if word and word.noun:
                things = (thing.number for thing in situation.held + situation.near)
                owner = next((n for n in things if word.text in objects.words(image.story, n)), 0)
                named |= {owner} - {0}
                local |= not owner
        table = (
            self._by_place[situation.place] if local or not named else self._by_thing[min(named)]
        )
        table[command] = frozenset(named)
