"""Moves that show nothing at first, and work when they are repeated: digging, or waiting."""

from collections.abc import Hashable, Iterator

from fogbench.worlds.fiction.agents.explorer.moves import THEN
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import DIED, Interpreter
from fogbench.worlds.fiction.zmachine.trials import Trials

_MOST_REPEATS = 8
_LONGEST_WAIT = 16


def repeated_moves(game: Interpreter, trials: Trials, telling: int) -> Iterator[str]:
    """Repeats `wait`, and each command that changed only values, some of them `telling`."""
    stubborn: dict[int, str] = {}
    for command, (_, effect, _) in trials.results.items():
        if effect.values & telling and not trials.is_visible(effect):
            stubborn.setdefault(effect.values & telling, command)
    wait = _times_needed(game, trials.snapshot, "wait", _LONGEST_WAIT)
    if wait:
        yield THEN.join(["wait"] * wait)
    for command in stubborn.values():
        # What waiting brings about is no effect of the command.
        times = _times_needed(game, trials.snapshot, command, _MOST_REPEATS)
        if times > 1 and times != wait:
            yield THEN.join([command] * times)


def _times_needed(game: Interpreter, snapshot: Snapshot, command: str, most: int) -> int:
    """How often it takes to change the room or the score. 0 if it never does."""
    before = _surroundings(game, snapshot)
    for times in range(1, most + 1):
        try:
            ending = game.run(snapshot, command).ending
        except Refused:
            break
        snapshot = game.frotz.snapshot()
        if ending == DIED:
            break
        if ending or _surroundings(game, snapshot) != before:
            return times
    return 0


def _surroundings(game: Interpreter, snapshot: Snapshot) -> Hashable:
    memory, objects = snapshot.memory, game.objects
    room = game.room(memory)
    things = [*objects.children(memory, room), *objects.children(memory, game.player)]
    return room, game.score(memory), frozenset(things)
