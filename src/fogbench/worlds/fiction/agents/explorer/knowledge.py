"""What the search knows of a story. It outlasts each attempt."""

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.facts import Facts
from fogbench.worlds.fiction.agents.explorer.moves import KnownMoves
from fogbench.worlds.fiction.agents.explorer.things import Things
from fogbench.worlds.fiction.agents.explorer.wishes import Wishes
from fogbench.worlds.fiction.agents.explorer.worth import Weights
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.game import Interpreter


class Knowledge:
    def __init__(self, game: Interpreter, rng: Rng) -> None:
        self.game, self.rng = game, rng
        self.finder = ActionFinder(game)
        self.facts = Facts(game)
        self.things = Things(game, self.finder)
        self.moves = KnownMoves(self.finder.repertoire.directions)
        self.wishes = Wishes()
        self.weights = Weights(rng)

    @property
    def steps(self) -> int:
        """The emulator steps that have been spent."""
        return self.game.frotz.commands_run
