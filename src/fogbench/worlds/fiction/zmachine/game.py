"""A story as functions from snapshots to scenes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.commands import Sentence, first_sentence, is_outside_the_game
from fogbench.worlds.fiction.zmachine.endings import (
    DEATH,
    DIED,
    ENDED,
    ESCAPE,
    LAST_QUESTION,
    WON,
    EndingFlag,
    ending_by_points,
)
from fogbench.worlds.fiction.zmachine.frotz import Breakpoint, Frotz, Refused, Snapshot
from fogbench.worlds.fiction.zmachine.half_turns import find_end_of_any_command, find_end_of_command
from fogbench.worlds.fiction.zmachine.image import Image, Memory
from fogbench.worlds.fiction.zmachine.objects import ObjectTable
from fogbench.worlds.fiction.zmachine.player import find_player
from fogbench.worlds.fiction.zmachine.scoring import ASKED, Scoring, find_scoring, score_in

__all__ = ["DIED", "ENDED", "WON", "Interpreter", "Scene", "Turn"]

# For the questions that some stories ask before they begin.
_OPENING_ANSWERS = ("no", "no", "yes", "", "1", "yes")
_ASKS_FOR_A_NAME = re.compile(r"\b(type|enter|what is)\b.* name\W*$", re.IGNORECASE)
_LONGEST_TITLE = 60


class Scene(NamedTuple):
    """Where a line of commands has led."""

    snapshot: Snapshot
    text: str
    description: str
    """Empty where the story cannot look, as when it waits for the answer to a question."""
    room: str
    room_id: int
    objects: tuple[str, ...]
    inventory: tuple[str, ...]
    score: int
    ending: str | None = None
    revived: bool = False
    """The player has died, but the story goes on."""
    commands: int = 1
    """How many of the line were run."""


class Turn(NamedTuple):
    text: str
    ending: str | None


class Interpreter:
    """Runs a story. `start` and `play` take anything; `run` is faster, for known safe commands."""

    def __init__(self, story: bytes) -> None:
        self.image = Image(story)
        self.objects = ObjectTable(self.image)
        self.frotz = Frotz(story)
        if (first := self._begin(1)).ending:
            raise Refused("The story ends before it asks for a command.")
        self._answer_opening_questions(first.text)
        self.opening = self.frotz.snapshot()
        """A fixed snapshot from the start of play, to experiment on."""
        self.player = find_player(self.image, self.objects, self.frotz, self.opening)
        self.scoring = self._find_scoring()
        self._ending_flag = EndingFlag(self.image, self.frotz, self.opening)

    def start(self, seed: int) -> Scene:
        turn = self._begin(seed)
        if not turn.ending:
            text = self._answer_opening_questions(turn.text)
            turn = Turn(text + self._bypass_the_introduction(), None)
            self._ask_for_the_score()
        return self._scene(turn)

    def play(self, snapshot: Snapshot, typed: str, most: int = 1, *, look: bool = True) -> Scene:
        """Runs at `most` so many commands of the first sentence. It may raise `Refused`.

        Without `look`, the scene has no description.
        """
        sentence, replies = self._read(typed), []
        for command in sentence.commands[:most]:
            if self._is_outside_the_game(command):
                raise Refused("Saving, restoring, restarting and quitting are not available.")
            text, ending = self.run(snapshot, command)
            snapshot = self.frotz.snapshot()
            replies.append(_without_prompt(text))
            if ending:
                break
        scene = self._scene(Turn("\n\n".join(replies), ending), len(replies), look=look)
        if sentence.cut or len(replies) < len(sentence.commands):
            which = "command was" if len(replies) == 1 else f"{len(replies)} commands were"
            return scene._replace(text=f"{scene.text}\n[Only the first {which} run.]")
        return scene

    def run(self, snapshot: Snapshot, command: str) -> Turn:
        """Runs a command unchecked, and leaves the result in `frotz`. It may raise `Refused`."""
        self.frotz.restore(snapshot)
        text, has_quit = self.frotz.send(command)
        self._ask_for_the_score()
        if "***" in text and DEATH.search(text):
            return Turn(text, DIED)
        if not (has_quit or ("restart" in text.lower() and self._is_over(text))):
            return Turn(text, None)
        scores = self.score(snapshot.memory), self.score(self.frotz.memory)
        return Turn(text, self._ending(text, *scores))

    def ask(self, snapshot: Snapshot, command: str) -> str:
        """The bare reply, which is empty if there is none."""
        return _without_prompt(self.frotz.ask(snapshot, command))

    def describe(self, snapshot: Snapshot) -> str:
        """What `look` says, without what would happen in the turn that it takes."""
        if not self.end_of_command:
            return self.ask(snapshot, "look")
        for stop in filter(None, (self._end_of_look, self.end_of_command)):
            with self.frotz.stopping_at(stop):
                if (text := self.ask(snapshot, "look")) and self.frotz.is_at_breakpoint:
                    return text
        # A `look` that was never carried out was taken for the answer to a question.
        return ""

    @cached_property
    def end_of_command(self) -> Breakpoint | None:
        return find_end_of_command(self.frotz, self.opening)

    @cached_property
    def half_turn(self) -> Breakpoint | None:
        """Where any command has been carried out, and nothing has yet moved by itself."""
        end = self.end_of_command
        return end and find_end_of_any_command(self.frotz, self.opening, end)

    @cached_property
    def _end_of_look(self) -> Breakpoint | None:
        """Infocom's routine for a command may go on to give the room its turn."""
        return None if self.image.inform else find_end_of_command(self.frotz, self.opening, 1)

    def score(self, memory: Memory) -> int:
        return self.scoring.read(memory)

    def room(self, memory: Memory) -> int:
        around = self.objects.ancestors(memory, self.player)
        first_global = self.image.read_global(memory, 0)
        if self.image.version == 3 or first_global in around:
            return first_global
        # Infocom keeps all its rooms inside one object.
        rooms = around if self.image.inform else around[:-1]
        return rooms[-1] if rooms else 0

    def _read(self, typed: str) -> Sentence:
        return first_sentence(self.image, typed)

    def _is_outside_the_game(self, command: str) -> bool:
        return is_outside_the_game(self.image, command)

    def _find_scoring(self) -> Scoring:
        return find_scoring(self.image, self.frotz, self.opening)

    def _ask_for_the_score(self) -> None:
        """For a story that works its score out only when asked. With no answer, it stays."""
        frotz = self.frotz
        if not self.scoring.is_asked or frotz.has_quit or frotz.is_at_breakpoint:
            return
        with self._aside() as snapshot:
            score = score_in(frotz.ask(snapshot, "score"))
        if score is not None:
            frotz.memory[ASKED : ASKED + 2] = score.to_bytes(2, signed=True)

    def _ending(self, text: str, before: int, score: int) -> str:
        with self._aside() as snapshot:
            if flagged := self._ending_flag.read(snapshot.memory):
                return flagged
        if not self.scoring.highest and ESCAPE.search(text):
            return WON
        return ending_by_points(text, before, score, self.scoring.highest)

    def _scene(self, turn: Turn, commands: int = 1, *, look: bool = True) -> Scene:
        snapshot = self.frotz.snapshot()
        revived = turn.ending == DIED and not self._is_over(turn.text)
        memory, player = snapshot.memory, self.player
        is_over = turn.ending is not None and not revived
        description = "" if is_over or not look else self.describe(snapshot)
        room = self.room(memory)
        carried = self.objects.descendants(memory, player)
        # What lies inside something else may be hidden, so it counts only once it is described.
        here = [
            number
            for number in self.objects.descendants(memory, room)
            if number != player and number not in carried
            if self.objects.parent(memory, number) == room
            or self.objects.name(memory, number) in description
        ]
        return Scene(
            snapshot,
            _without_prompt(turn.text),
            description,
            _room_name(self.objects.name(memory, room), description),
            room,
            self._names(memory, here),
            self._names(memory, self.objects.children(memory, player)),
            self.score(memory),
            turn.ending,
            revived,
            commands,
        )

    def _names(self, memory: Memory, numbers: list[int]) -> tuple[str, ...]:
        names = []
        for number in numbers:
            name = self.objects.name(memory, number)
            if not _is_for_readers(name):
                name = " ".join(self.objects.words(memory, number)[:2])
            names.append(name)
        return tuple(filter(None, names))

    @contextmanager
    def _aside(self) -> Iterator[Snapshot]:
        """Puts the machine back as it was, whatever is asked of it meanwhile."""
        snapshot = self.frotz.snapshot()
        with self.frotz.stopping_at(None):
            yield snapshot
        self.frotz.restore(snapshot)

    def _is_over(self, text: str) -> bool:
        """A help page may also end by naming `restart`, but then the parser is still there."""
        if self.frotz.has_quit:
            return True
        if self.frotz.is_at_breakpoint or not LAST_QUESTION.search(text):
            return False
        with self._aside() as snapshot:
            return self._is_asking(snapshot)

    def _is_asking(self, snapshot: Snapshot) -> bool:
        look, inventory = (self.ask(snapshot, word).lower() for word in ("look", "inventory"))
        return look.replace("look", "") == inventory.replace("inventory", "")

    def _begin(self, seed: int) -> Turn:
        text, has_quit = self.frotz.start(seed)
        return Turn(text, ENDED if has_quit else None)

    def _answer_opening_questions(self, opening: str) -> str:
        """Takes the machine to the ordinary prompt, if it can, and returns all that was said."""
        snapshot = first = self.frotz.snapshot()
        text = _without_prompt(opening)
        for usual in _OPENING_ANSWERS:
            if not self._is_asking(snapshot):
                self.frotz.restore(snapshot)
                return text
            answer = "player" if _ASKS_FOR_A_NAME.search(text) else usual
            if not (reply := self.ask(snapshot, answer)) or self.frotz.has_quit:
                break
            text, snapshot = f"{text}\n\n> {answer}\n{reply}", self.frotz.snapshot()
        self.frotz.restore(first)
        return opening

    def _bypass_the_introduction(self) -> str:
        """If the story offers that, since published scores begin there. Returns what was said."""
        with self._aside() as first:
            offer = self.ask(first, "bypass") if self.image.look_up("bypass") else ""
            asking = self.frotz.snapshot()
        if "introduction" not in offer or not offer.endswith("?"):
            return ""
        return f"\n\n> bypass\n{offer}\n\n> yes\n{self.ask(asking, 'yes')}"


def _without_prompt(text: str) -> str:
    return re.sub(r"\n\s*\n", "\n\n", text.rstrip().removesuffix(">")).strip()


def _is_for_readers(name: str) -> bool:
    """An Inform object that prints its name by a routine has only its name in the source."""
    return bool(name) and not name.startswith("(") and "_" not in name


def _room_name(name: str, description: str) -> str:
    title = description.partition("\n")[0].strip()
    is_title = 0 < len(title) <= _LONGEST_TITLE and title[-1] not in ".?!"
    if _is_for_readers(name) and (name.lower() in title.lower() or not is_title):
        return name
    return title if is_title else "Somewhere"
