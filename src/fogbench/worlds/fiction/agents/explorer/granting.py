"""Granting a wish: bringing about its fact, and then making its move."""

from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import TAKE
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.agents.explorer.planner import DEPTH, Planner
from fogbench.worlds.fiction.agents.explorer.stepper import Stepper
from fogbench.worlds.fiction.agents.explorer.studies import Studies
from fogbench.worlds.fiction.agents.explorer.wishes import Wish


class Granting:
    def __init__(
        self, known: Knowledge, stepper: Stepper, studies: Studies, planner: Planner
    ) -> None:
        self._wishes, self._stepper = known.wishes, stepper
        self._studies, self._planner = studies, planner

    def pursue(self, wish: Wish) -> None:
        archive = self._stepper.archive
        # The best state may have spoilt what the wish needs, so every third try is from any.
        fallback = archive.best_in(wish.recipe.place) if wish.tries % 3 < 2 else archive.any_state()
        for origin in wish.origins or [fallback]:
            if origin and (node := self._prepare(wish, origin)) and self._try(wish, node):
                break
        if not self._wishes.is_granted(wish):
            self._wishes.postpone(wish)

    def _prepare(self, wish: Wish, origin: Node) -> Node | None:
        recipe, planner = wish.recipe, self._planner
        planner.begin(recipe.move.things)
        node: Node | None = origin
        if wish.fact:
            node = planner.make(origin, wish.fact, recipe.holds(wish.fact), recipe.place, DEPTH)
        return node and planner.approach(node, recipe, DEPTH)

    def _try(self, wish: Wish, node: Node) -> bool:
        """Returns whether there is no more to learn from the wish."""
        move, is_granted = wish.recipe.move, self._wishes.is_granted
        was_shut = not move.verb and not move.travels
        child = self._studies.try_move(node, move)
        if not is_granted(wish):
            self._planner.achieve(node, wish.recipe, lambda *_: is_granted(wish), DEPTH)
        if wish.fact and was_shut and is_granted(wish):
            self._stepper.credit(node, wish.fact)
        # New code that did nothing may have been stopped by something else, such as full hands.
        is_stopped = child and not move.results.get(node.facts & move.asks)
        if is_stopped and wish.fact:
            self._studies.retry(node, 1 << wish.fact)
            for thing in move.things if move.idea.pattern == TAKE else ():
                self._planner.take(node, thing)
        return is_granted(wish) and not is_stopped
