"""Telling a new move from other words for a known one, and from one that changes only scratch."""

from collections.abc import Hashable

from fogbench.worlds.fiction.agents.explorer.flags import Flags
from fogbench.worlds.fiction.agents.explorer.moves import KnownMoves
from fogbench.worlds.fiction.agents.explorer.situation import Situation
from fogbench.worlds.fiction.zmachine.effects import Layout
from fogbench.worlds.fiction.zmachine.trials import Effect, Trials


class Experiments:
    def __init__(self, layout: Layout, player: int, moves: KnownMoves, flags: Flags) -> None:
        self._layout, self._player, self._moves, self._flags = layout, player, moves, flags
        self._seen: set[Hashable] = set()
        self._quiet_moves: dict[str, int] = {}
        """The values of each move that changes nothing else."""

    def learn_from(self, trials: Trials, situation: Situation) -> None:
        for text, effect, _ in trials.results.values():
            self._flags.read_check(text, effect.values)
        self._forget_the_futile()
        known = self._moves.all_at(situation)
        firsts = trials.distinct()
        for command in trials.distinct(telling=~self._flags.scratch):
            effect = self._effect(trials, command)
            # Opening and closing change the same bits, but from other beginnings.
            key = situation.place, effect, trials.before.tree & effect.tree
            if command in known or key in self._seen:
                continue
            self._seen.add(key)
            others = [self._effect(trials, move) for move in self._rivals(effect, known)]
            is_quiet = not trials.is_visible(effect)
            if effect in others or (is_quiet and not effect.values):
                continue
            self._moves.learn(command, situation)
            if is_quiet:
                self._quiet_moves[command] = effect.values
            if is_quiet or command not in firsts or effect.tree in (e.tree for e in others):
                # Only its values set it apart.
                self._flags.watch(effect.values)

    def _effect(self, trials: Trials, command: str) -> Effect:
        effect = trials.attempt(command).effect
        return effect._replace(values=effect.values & ~self._flags.scratch)

    def _rivals(self, effect: Effect, known: list[str]) -> list[str]:
        """The known moves that could have the same effect."""
        changed = set(self._layout.objects_in(effect.tree))
        ways = self._moves.directions if self._player in changed else ()
        return [*ways, *(move for move in known if changed & self._moves.named(move))]

    def _forget_the_futile(self) -> None:
        for command, values in list(self._quiet_moves.items()):
            if not values & ~self._flags.scratch:
                del self._quiet_moves[command]
                self._moves.forget(command)
