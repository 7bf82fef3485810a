"""What has to be discovered before a wish can be granted. Each function gives None if nothing."""

from collections.abc import Hashable

from fogbench.worlds.fiction.agents.explorer.facts import in_hand
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.wishes import Wish
from fogbench.worlds.fiction.zmachine.conditions import HERE


def lack_of_wish(known: Knowledge, wish: Wish) -> Hashable:
    recipe = wish.recipe
    if unnamed := recipe.move.things.difference(known.things.named):
        return "thing", min(unnamed)
    if recipe.place not in known.moves.exits:
        return "place", recipe.place
    if wish.fact:
        return lack_of_fact(known, wish.fact, recipe.holds(wish.fact))
    if wish.test or not wish.origins:
        return None
    to_fetch = recipe.facts & ~known.facts.at(wish.origins[0])
    facts = (fact for fact in map(in_hand, sorted(recipe.move.things)) if to_fetch >> fact & 1)
    return next(filter(None, (lack_of_fact(known, fact, True) for fact in facts)), None)


def lack_of_fact(known: Knowledge, fact: int, truth: bool) -> Hashable:
    moves, player = known.moves, known.game.player
    thing, holder = known.facts.positions.get(fact, (player, player))
    if moves.setters.get((fact, truth)) and not (truth and holder == HERE):
        return None
    if truth and fact in known.facts.empties:
        # A place has the player in it.
        return "never" if known.facts.empties[fact] in moves.exits else None
    if not truth or player in (thing, holder):
        return fact, truth
    # A thing can be put anywhere that another has been put, if it can be put down at all.
    if not moves.setters.get((in_hand(thing), False)):
        return in_hand(thing), False
    is_known = holder == HERE or holder in moves.exits or holder in moves.placings
    return None if is_known else ("holder", holder)
