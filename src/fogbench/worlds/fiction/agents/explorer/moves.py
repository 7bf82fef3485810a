"""The commands that have been seen to do something, and where each is worth trying again.

Finding the valid actions costs hundreds of emulator steps, so it is done only in a situation that
holds something new. Everywhere else the search draws on what it found before.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable

from fogbench.worlds.fiction.agents.explorer.archive import Node
from fogbench.worlds.fiction.agents.explorer.situation import Situation, Surveyor, Thing
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.game import Game

# Shares of all emulator steps, past which a known place is not studied again.
_SHARE_FOR_LEADERS = 0.6
_SHARE_FOR_CHANGES = 0.8
_SHARE_FOR_THE_REST = 0.25
_STEPS_BETWEEN_STUDIES = 1_000
"""Of one place, for each place that is known."""


class KnownMoves:
    def __init__(self, game: Game, finder: ActionFinder, surveyor: Surveyor) -> None:
        self._game, self._finder, self._surveyor = game, finder, surveyor
        # Each maps a command to the objects that it names, which must be at hand.
        self._by_place: dict[int, dict[str, frozenset[int]]] = defaultdict(dict)
        self._by_thing: dict[int, dict[str, frozenset[int]]] = defaultdict(dict)
        self._studied: set[Hashable] = set()
        """The kinds of change after which a place was studied."""
        self._due: dict[int, int] = {}
        self._met: dict[Hashable, set[Hashable]] = defaultdict(set)
        """For each thing, the company that it has been studied in."""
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

    def way_to(self, verb: str, thing: int) -> str | None:
        moves = self._by_thing[thing].items()
        return next((m for m, named in moves if m.startswith(f"{verb} ") and len(named) == 1), None)

    def forget(self, command: str) -> None:
        for table in (*self._by_place.values(), *self._by_thing.values()):
            table.pop(command, None)

    def study(self, node: Node, useful: Collection[int], leads: bool) -> None:
        """Finds the valid actions, if the state holds enough that is new.

        It `leads` if it is about the best in its place, so that one study serves for many things.
        """
        situation, frotz = node.situation, self._game.frotz
        share = self._steps_studying / frotz.commands_run
        changes = set(node.changes)
        # A change may go unnoticed, and a blow may miss, so each place is due again now and then.
        due = self._due.get(situation.place)
        if (
            due is None
            or (share < _SHARE_FOR_CHANGES and not changes <= self._studied)
            or (share < _SHARE_FOR_LEADERS and leads and frotz.commands_run > due)
        ):
            about = None
            self._studied |= changes
            self._due[situation.place] = frotz.commands_run + _STEPS_BETWEEN_STUDIES * len(
                self.exits
            )
        elif not (about := self._news(situation, useful, leads, share)):
            return
        before = frotz.commands_run
        trials = self._finder.try_everything(node.snapshot, node.text, about=about)
        if any(thing.number not in self._met for thing in situation.near):
            self._study_empty_handed(node)
        self._steps_studying += frotz.commands_run - before
        for thing in situation.held + situation.near:
            if about is None or thing.number in about:
                self._met[thing.number] |= _company(thing, situation, useful)
        for command in trials.distinct():
            effect = trials.results[command].effect
            if not trials.is_visible(effect):
                self._surveyor.watch(effect.values)
            self._file(command, situation)
        for answer in ("yes", "no") if node.text.rstrip("> \n").endswith("?") else ():
            self._file(answer, situation)

    def _news(
        self, situation: Situation, useful: Collection[int], leads: bool, share: float
    ) -> set[int]:
        """Things never seen and, if time allows, held ones that are in new company."""
        things = situation.held + situation.near
        news = {thing.number for thing in things if thing.number not in self._met}
        if share < (_SHARE_FOR_LEADERS if leads else _SHARE_FOR_THE_REST):
            for thing in situation.held:
                unmet = _company(thing, situation, useful) - self._met.get(thing.number, set())
                if any(thing.number not in self._met.get(other, ()) for other in unmet):
                    news.add(thing.number)
        return news

    def _study_empty_handed(self, node: Node) -> None:
        """With full hands, nothing shows that a thing can be taken."""
        if node.situation.held and self._game.ask(node.snapshot, "drop all"):
            lightened = self._game.frotz.snapshot()
            for command in self._finder.takings(lightened, node.text):
                self._file(command, node.situation)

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


def _company(thing: Thing, situation: Situation, useful: Collection[int]) -> set[Hashable]:
    """A useful thing that has altered, such as a torch now lit, comes to each place anew."""
    if thing not in situation.held:
        return {other.number for other in situation.held}
    state = thing.attributes if thing.number in useful else None
    return {(situation.place, state), *(other.number for other in situation.near)}
