"""Marks for the five procedures, each put through generated situations."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from statistics import fmean

from fogbench.core.capabilities.check import Findings, Mark, OpenPlayer, Problem
from fogbench.core.entrant import Entrant
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.progress import Progress
from fogbench.worlds.stones.land import Land
from fogbench.worlds.stones.marking.candidate import Candidate, CannotStart
from fogbench.worlds.stones.marking.departures import Departure, judge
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
_HANGS = (FaultKind.TIMEOUT, FaultKind.MEMORY, FaultKind.LOAD)
_MOST_HANGS = 2
"""After this many in one case, which may each cost a whole time limit, that case has failed."""
_NO_ANSWER = {
    FaultKind.LOAD: "is not defined",
    FaultKind.EXCEPTION: "fails to give an answer, which stops the course's program or hangs it",
    FaultKind.EXIT: "ends the program",
    FaultKind.TIMEOUT: "hangs, giving no answer within the time limit",
    FaultKind.MEMORY: "runs out of memory, perhaps in an endless recursion",
    FaultKind.INVALID_ACTION: "gives something that is no action",
}


def check(
    entrant: Entrant,
    options: StonesOptions,
    open_player: OpenPlayer,
    progress: Progress = lambda done, total: None,
) -> Findings:
    rules = Rules.of(options)
    sheets = {name: _Sheet(name, weight) for name, weight in WEIGHTS.items()}
    no_marks = tuple(Mark(name, 0, weight) for name, weight in WEIGHTS.items())
    with open_player(entrant) as player, closing(Candidate(player, rules)) as candidate:
        try:
            if not (own := candidate.own_procedures()):
                return Findings(notes=("It has none of the five procedures, so it has no marks.",))
        except CannotStart:
            # The trial episodes, on the same land, have already said why.
            return Findings(marks=no_marks)
        try:
            asked = lands(rules.land)
            for done, land in enumerate(asked):
                progress(done, len(asked))
                for situation in situations(land):
                    sheets[situation.procedure].examine(candidate, situation)
        except CannotStart as failure:
            problem = Problem(FaultKind.LOAD.value, f"It cannot start on another land. {failure}")
            return Findings((problem,), no_marks)
    return Findings(
        tuple(problem for sheet in sheets.values() for problem in sheet.problems()),
        tuple(sheet.mark(built_in=name not in own) for name, sheet in sheets.items()),
    )


class _Sheet:
    """The cases that one procedure has passed and failed so far."""

    def __init__(self, procedure: str, weight: int) -> None:
        self._procedure = procedure
        self._weight = weight
        self._passed: defaultdict[str, dict[Land, list[bool]]] = defaultdict(dict)
        self._unanswered: set[tuple[str, Land]] = set()
        self._hangs: Counter[str] = Counter()
        self._smallest: dict[str, tuple[Situation, Departure, str]] = {}

    def examine(self, candidate: Candidate, situation: Situation) -> None:
        case, land = situation.case, situation.beliefs.land
        # A failure costs a restart, so its case is not tried again on that land.
        if (case, land) in self._unanswered:
            return
        passed = self._passed[case].setdefault(land, [])
        if self._hangs[case] >= _MOST_HANGS:
            passed.append(False)
            return
        try:
            terms = candidate.answer(situation)
            departure, got = judge(situation, terms), " and ".join(terms)
        except AgentFailure as failure:
            self._unanswered.add((case, land))
            self._hangs[case] += failure.kind in _HANGS
            fault = _NO_ANSWER[failure.kind]
            departure, got = Departure(fault), failure.message
        passed.append(not departure)
        if departure:
            known = self._smallest.get(departure.fault)
            if known is None or situation.size() < known[0].size():
                self._smallest[departure.fault] = situation, departure, got

    def problems(self) -> Iterable[Problem]:
        return (Problem(self._procedure, describe(*found)) for found in self._smallest.values())

    def mark(self, *, built_in: bool) -> Mark:
        """Each case counts alike. Within one, a wrong answer cancels a right one."""
        shares = [fmean(map(fmean, by_land.values())) for by_land in self._passed.values()]
        earned = self._weight * fmean(max(0, 2 * share - 1) for share in shares)
        return Mark(self._procedure, round(earned, 2), self._weight, built_in)
