"""The referee's handle on the agent that is being marked."""

from dataclasses import replace

from fogbench.core.agent import Briefing
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.player import Player
from fogbench.core.world import SOLO
from fogbench.worlds.stones.intentions import Beliefs
from fogbench.worlds.stones.land import Land
from fogbench.worlds.stones.marking.questions import Situation, answer, own_procedures
from fogbench.worlds.stones.rules import Rules


class CannotStart(Exception):
    """The agent cannot be loaded, so none of its procedures can be asked."""


class Candidate:
    """Makes the agent afresh for each land, and after each failure."""

    def __init__(self, player: Player, rules: Rules) -> None:
        self._player = player
        self._rules = rules
        self._land: Land | None = None
        self._can_prepare = True

    def own_procedures(self) -> list[str]:
        """The names of the procedures that the submission defines itself."""
        self._begin(self._rules.land)
        try:
            names = self._player.ask(own_procedures, None)
            return names if isinstance(names, list) else []
        except AgentFailure as failure:
            raise CannotStart(failure.message) from None
        finally:
            self.close()

    def answer(self, situation: Situation) -> list[str]:
        """The procedure's answer as terms. It raises `AgentFailure` if there is none."""
        land = situation.beliefs.land
        if situation.procedure == "initial_intentions":
            self._begin(land)
        elif land != self._land:
            self._prepare(land)
        return self._ask(situation)

    def close(self) -> None:
        if self._land is not None:
            self._land = None
            self._player.end()

    def _prepare(self, land: Land) -> None:
        """Real agents set up their search in `initial_intentions`, so it runs first if it can."""
        if self._can_prepare:
            self._begin(land)
            try:
                self._ask(Situation("initial_intentions", "", Beliefs(land)))
                return
            except AgentFailure as failure:
                self._can_prepare = failure.kind not in (FaultKind.TIMEOUT, FaultKind.MEMORY)
        self._begin(land)

    def _begin(self, land: Land) -> None:
        self.close()
        self._land = land
        rules = replace(self._rules, land=land)
        try:
            self._player.begin(Briefing(SOLO, rules, 0, rules.move_seconds))
        except AgentFailure as failure:
            raise CannotStart(failure.message) from None

    def _ask(self, situation: Situation) -> list[str]:
        try:
            terms = self._player.ask(answer, situation)
            wanted = 2 if situation.procedure == "get_action" else 1
            # The reply comes from the agent's process, so its shape is not taken on trust.
            if not isinstance(terms, list) or len(terms) != wanted:
                raise AgentFailure(FaultKind.EXCEPTION, "The reply is not the procedure's answer.")
        except AgentFailure:
            self.close()
            raise
        return list(map(str, terms))
