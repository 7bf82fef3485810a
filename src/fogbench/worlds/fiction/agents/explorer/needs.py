"""Which things a discovery needed, found by playing its commands again without each."""

from collections.abc import Sequence

from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter


def needed_things(
    game: Interpreter, start: Snapshot, commands: Sequence[str], things: Sequence[int]
) -> list[int]:
    """Those without which the last command leads to another place, or earns other points."""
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
