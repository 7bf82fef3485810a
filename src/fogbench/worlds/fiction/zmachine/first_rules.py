"""Version 1 of the rules, kept so that stored episodes replay as they were played."""

import re

from fogbench.worlds.fiction.zmachine.commands import (
    OUTSIDE_THE_GAME,
    Sentence,
    is_outside_the_game,
    joints_in,
    plain_text,
    starts_a_command,
)
from fogbench.worlds.fiction.zmachine.endings import ending_by_points
from fogbench.worlds.fiction.zmachine.frotz import USUAL_KEYS, Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter, Scene, Turn
from fogbench.worlds.fiction.zmachine.scoring import Scoring, highest_in, reported_global


class FirstInterpreter(Interpreter):
    """It runs one command of a line, and finds a score only where the story reports it plainly."""

    def __init__(self, story: bytes) -> None:
        super().__init__(story)
        self.frotz.keys = USUAL_KEYS

    def start(self, seed: int) -> Scene:
        return self._scene(self._begin(seed))

    def describe(self, snapshot: Snapshot) -> str:
        return self.ask(snapshot, "look")

    def _scene(self, turn: Turn, commands: int = 1, *, look: bool = True) -> Scene:
        return super()._scene(turn, commands, look=not turn.ending)

    def _read(self, typed: str) -> Sentence:
        parts = (part.strip(" ,") for part in re.split(r"[\r\n.;!?]|\bthen\b", plain_text(typed)))
        first, *others = [" ".join(part.split()) for part in parts if part] or [""]
        joints = joints_in(self.image, first)
        end = next((j.end for j in joints if starts_a_command(self.image, j.word)), len(first))
        return Sentence([first[:end].strip(" ,")], bool(others) or end < len(first))

    def _is_outside_the_game(self, command: str) -> bool:
        return is_outside_the_game(self.image, command, (*OUTSIDE_THE_GAME, "recording", "replay"))

    def _find_scoring(self) -> Scoring:
        report = self.ask(self.opening, "score")
        address = None
        if self.image.shows_score:
            address = self.image.global_address(1)
        elif (shown := _score_in(report)) is not None:
            address = reported_global(self.image, self.frotz, self.opening, shown, _score_in)
        return Scoring(address, highest_in(report))

    def _ending(self, text: str, before: int, score: int) -> str:
        return ending_by_points(text, before, score, self.scoring.highest)


def _score_in(report: str) -> int | None:
    if re.search(r"\b(?:no points|nothing|zero) (?:out )?of\b", report):
        return 0
    found = re.search(r"(\d{1,5})(?: points?)? \(?(?:out |total )?of\b", report)
    found = found or re.search(r"\b(\d{1,5})\b", report)
    return int(found[1]) if found else None
