"""Marks for the five procedures, each put through generated situations."""

from collections.abc import Iterable
from contextlib import closing
from statistics import fmean

from fogbench.core.capabilities.check import Findings, Mark, OpenPlayer, Problem
from fogbench.core.entrant import Entrant
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.worlds.stones.marking.candidate import Candidate, CannotStart
from fogbench.worlds.stones.marking.judges import Departure, judge
from fogbench.worlds.stones.marking.questions import Situation
from fogbench.worlds.stones.marking.situations import lands, situations
from fogbench.worlds.stones.marking.wording import describe
from fogbench.worlds.stones.options import StonesOptions
from fogbench.worlds.stones.rules import Rules

WEIGHTS = {
    "initial_intentions": 4,
    "trigger": 1,
    "incorporate_goals": 4,
    "get_action": 4,
    "update_intentions": 1,
}
_NO_ANSWER = {
    FaultKind.LOAD: "is not defined",
    FaultKind.EXCEPTION: "fails to give an answer, which stops the course's program or hangs it",
    FaultKind.EXIT: "ends the program",
    FaultKind.TIMEOUT: "hangs, giving no answer within the time limit",
    FaultKind.MEMORY: "runs out of memory, perhaps in an endless recursion",
    FaultKind.INVALID_ACTION: "gives something that is no action",
}


def check(entrant: Entrant, options: StonesOptions, open_player: OpenPlayer) -> Findings:
    rules = Rules.of(options)
    sheets = {name: _Sheet(name, weight) for name, weight in WEIGHTS.items()}
    no_marks = tuple(Mark(name, 0, weight) for name, weight in WEIGHTS.items())
    with open_player(entrant) as player, closing(Candidate(player, rules)) as candidate:
        try:
            if not candidate.has_procedures():
                return Findings(notes=("It has none of the five procedures, so it has no marks.",))
        except CannotStart:
            # The trial episodes, on the same land, have already said why.
            return Findings(marks=no_marks)
        try:
            for land in lands(rules.land):
                for situation in situations(land):
                    sheets[situation.procedure].examine(candidate, situation)
        except CannotStart as failure:
            problem = Problem(FaultKind.LOAD.value, f"It cannot start on another land. {failure}")
            return Findings((problem,), no_marks)
    return Findings(
        tuple(problem for sheet in sheets.values() for problem in sheet.problems()),
        tuple(sheet.mark() for sheet in sheets.values()),
    )


class _Sheet:
    """The cases that one procedure has passed and failed so far."""

    def __init__(self, procedure: str, weight: int) -> None:
        self._procedure = procedure
        self._weight = weight
        self._passed: dict[str, bool] = {}
        self._unanswered: set[str] = set()
        self._smallest: dict[str, tuple[Situation, Departure, str]] = {}

    def examine(self, candidate: Candidate, situation: Situation) -> None:
        # A failure costs a restart and maybe a whole time limit, so its case is not tried again.
        if situation.case in self._unanswered:
            return
        try:
            terms = candidate.answer(situation)
            departure, got = judge(situation, terms), " and ".join(terms)
        except AgentFailure as failure:
            self._unanswered.add(situation.case)
            fault = _NO_ANSWER[failure.kind]
            departure, got = Departure(fault), failure.message
        self._passed[situation.case] = self._passed.get(situation.case, True) and not departure
        if departure:
            known = self._smallest.get(departure.fault)
            if known is None or situation.size() < known[0].size():
                self._smallest[departure.fault] = situation, departure, got

    def problems(self) -> Iterable[Problem]:
        return (Problem(self._procedure, describe(*found)) for found in self._smallest.values())

    def mark(self) -> Mark:
        """The weight, times the share of the cases in which the procedure never erred."""
        earned = self._weight * fmean(self._passed.values())
        return Mark(self._procedure, round(earned, 2), self._weight)
