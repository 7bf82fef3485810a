"""A story as functions from snapshots to scenes."""

import math
import re
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.commands import first_command, is_outside_the_game
from fogbench.worlds.fiction.zmachine.frotz import Frotz, Refused, Snapshot
from fogbench.worlds.fiction.zmachine.image import Image, Memory
from fogbench.worlds.fiction.zmachine.landmarks import Landmarks, find_landmarks
from fogbench.worlds.fiction.zmachine.objects import ObjectTable

DIED, WON, ENDED = "died", "won", "ended"

_DEATH = re.compile(r"\*{3}[^*\n]*\b(died|dead|killed)\b[^*\n]*\*{3}", re.IGNORECASE)
_VICTORY = re.compile(r"\*{3}[^*\n]*\b(won|win|victory)\b[^*\n]*\*{3}", re.IGNORECASE)
_LAST_QUESTION = re.compile(r"restart.{0,150}(restore|quit).{0,200}$", re.IGNORECASE | re.DOTALL)
# For the questions that some stories ask before they begin.
_OPENING_ANSWERS = ("no", "no", "yes", "", "1", "yes")
_LONGEST_TITLE = 60
_WINNING_SHARE = 0.8


class Scene(NamedTuple):
    """Where a command has led."""

    snapshot: Snapshot
    text: str
    description: str
    room: str
    room_id: int
    objects: tuple[str, ...]
    inventory: tuple[str, ...]
    score: int
    ending: str | None = None


class Turn(NamedTuple):
    text: str
    ending: str | None


class Interpreter:
    """Runs a story. `start` and `play` take anything; `run` is faster, for known safe commands."""

    def __init__(self, story: bytes) -> None:
        self.image = Image(story)
        self.objects = ObjectTable(self.image)
        self.frotz = Frotz(story)
        self.landmarks = Landmarks()
        self.opening = self._reach_the_prompt()
        """A fixed snapshot from the start of play, to experiment on."""
        self.landmarks = find_landmarks(self.image, self.objects, self.opening, self.ask)

    def start(self, seed: int) -> Scene:
        reply = self.frotz.start(seed)
        return self._scene(Turn(reply.text, ENDED if reply.quit else None))

    def play(self, snapshot: Snapshot, typed: str) -> Scene:
        """Raises `Refused` for a command that cannot be run."""
        command = first_command(self.image, typed)
        if is_outside_the_game(self.image, command.text):
            raise Refused("Saving, restoring, restarting and quitting are not available.")
        scene = self._scene(self.run(snapshot, command.text))
        if command.cut:
            return scene._replace(text=f"{scene.text}\n[Only the first command was run.]")
        return scene

    def run(self, snapshot: Snapshot, command: str) -> Turn:
        """Runs a command unchecked, and leaves the result in `frotz`. It may raise `Refused`."""
        self.frotz.restore(snapshot)
        text, has_quit = self.frotz.send(command)
        if "***" in text and _DEATH.search(text):
            return Turn(text, DIED)
        if not (has_quit or ("restart" in text.lower() and self._is_over(text))):
            return Turn(text, None)
        score = self.score(self.frotz.memory)
        # An ending in the story's own words is a win if it earned points, or few are left to earn.
        enough = _WINNING_SHARE * (self.landmarks.max_score or math.inf)
        earned = score > self.score(snapshot.memory) or score >= enough
        return Turn(text, WON if earned or _VICTORY.search(text) else ENDED)

    def ask(self, snapshot: Snapshot, command: str) -> str:
        """The bare reply, which is empty if there is none."""
        self.frotz.restore(snapshot)
        try:
            return _without_prompt(self.frotz.send(command).text)
        except Refused:
            return ""

    def score(self, memory: Memory) -> int:
        if self.landmarks.score_global is None:
            return 0
        value = self.image.read_global(memory, self.landmarks.score_global)
        return value - 0x10000 if value & 0x8000 else value

    def room(self, memory: Memory) -> int:
        around = self.objects.ancestors(memory, self.landmarks.player)
        first_global = self.image.read_global(memory, 0)
        if self.image.version == 3 or first_global in around:
            return first_global
        # Infocom keeps all its rooms inside one object.
        rooms = around if self.image.inform else around[:-1]
        return rooms[-1] if rooms else 0

    def _scene(self, turn: Turn) -> Scene:
        snapshot = self.frotz.snapshot()
        memory, player = snapshot.memory, self.landmarks.player
        description = "" if turn.ending else self.ask(snapshot, "look")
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
        )

    def _names(self, memory: Memory, numbers: list[int]) -> tuple[str, ...]:
        names = []
        for number in numbers:
            name = self.objects.name(memory, number)
            if not _is_for_readers(name):
                name = " ".join(self.objects.words(memory, number)[:2])
            names.append(name)
        return tuple(filter(None, names))

    def _is_over(self, text: str) -> bool:
        """A help page may also end by naming `restart`, but then the parser is still there."""
        if not _LAST_QUESTION.search(text):
            return False
        snapshot = self.frotz.snapshot()
        over = self._is_asking(snapshot)
        self.frotz.restore(snapshot)
        return over

    def _is_asking(self, snapshot: Snapshot) -> bool:
        look, inventory = (self.ask(snapshot, word).lower() for word in ("look", "inventory"))
        return look.replace("look", "") == inventory.replace("inventory", "")

    def _reach_the_prompt(self) -> Snapshot:
        if self.frotz.start(1).quit:
            raise Refused("The story ends before it asks for a command.")
        snapshot = first = self.frotz.snapshot()
        for answer in _OPENING_ANSWERS:
            if not self._is_asking(snapshot):
                return snapshot
            if not self.ask(snapshot, answer):
                break
            snapshot = self.frotz.snapshot()
        return first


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
