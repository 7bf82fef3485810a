"""The referee's side of a program."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.capabilities.program import MANIFEST, PROGRAM, Recipe
from fogbench.core.capabilities.words import WORDS
from fogbench.core.entrant import Entrant
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.options import Json
from fogbench.core.player import NOTHING_MEASURED, Player, Usage, load_seconds
from fogbench.core.spec import WorldSpec
from fogbench.isolation.player import load_attempt
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.settings import Isolation
from fogbench.loading.local_player import EPISODE_EXPLANATION_LIMIT, EXPLANATION_LIMIT
from fogbench.programs import messages
from fogbench.programs.build import built_files, rule_out_the_machine
from fogbench.programs.manifest import read_manifest
from fogbench.programs.session import ProgramSession

_MOST_EPISODES = 250
_REMEMBERED_LINES, _SHORT_LINE = 1000, 100
_SEEDS = 2**31
"""A seed fits the usual integer of every language."""


def episodes_per_program(spec: WorldSpec) -> int:
    """For how many episodes a program is kept. A world of few and long episodes keeps it less."""
    return 1 if len(spec.roles) > 1 else max(1, min(_MOST_EPISODES, spec.episodes // 10))


class ProgramPlayer(Player):
    """Keeps its program from one episode to the next, until it is closed or has a fault."""

    # Each episode sets these anew.
    _failed: bool
    _was_kept: bool
    """Whether the process is that of the episode before, and has yet to answer in this one."""
    _next_seconds: float
    _slowest_move: float
    _explanation: Json
    _explained: int
    """The characters of this episode's explanations so far."""
    _result: dict[str, Json]

    def __init__(self, spec: WorldSpec, entrant: Entrant, isolation: Isolation) -> None:
        self.episodes_per_process = episodes_per_program(spec)
        self._spec = spec
        self._words = spec.need(WORDS)
        self._entrant = entrant
        self._isolation = isolation
        self._built: tuple[Recipe, PrivateCopy] | None = None
        self._unbuildable: AgentFailure | None = None
        self._session: ProgramSession | None = None
        self._unread = b""
        self._playing = False
        self._briefing = Briefing("", None, 0, 0)
        self._read = partial(messages.read_answer, actions=spec.actions)
        self._read_short = lru_cache(_REMEMBERED_LINES)(self._read)
        self._write_known = lru_cache(_REMEMBERED_LINES)(self._write)

    def begin(self, briefing: Briefing) -> None:
        if briefing.rules is not self._briefing.rules or briefing.role != self._briefing.role:
            self._write_known.cache_clear()
        self._briefing = briefing
        self._playing, self._failed = True, False
        self._slowest_move, self._explanation, self._explained = 0.0, None, 0
        self._result = {"outcome": "stopped", "return": 0}
        self._was_kept = self._session is not None
        try:
            self._start_episode()
        except AgentFailure:
            self._failed = True
            raise

    def act(self, observation: Any) -> Any:
        try:
            answer = self._answer_to(self._question(observation))
            read = self._read_short if len(answer) < _SHORT_LINE else self._read
            action, self._explanation = read(answer)
        except AgentFailure:
            self._failed = True
            raise
        return action

    def explain(self) -> Json:
        if self._explanation is None or self._explained > EPISODE_EXPLANATION_LIMIT:
            return None
        size = len(json.dumps(self._explanation))
        if size > EXPLANATION_LIMIT:
            return {"error": f"The explanation is over {EXPLANATION_LIMIT:,} characters."}
        self._explained += size
        if self._explained > EPISODE_EXPLANATION_LIMIT:
            limit = f"an episode's limit of {EPISODE_EXPLANATION_LIMIT:,} characters"
            return {"error": f"The explanations have passed {limit}. No more is kept."}
        return self._explanation

    def ask(self, question: Callable[[Any, Any], Json], argument: Any) -> Json:
        raise AgentFailure(FaultKind.LOAD, "A program's parts cannot be called one by one.")

    def tell_result(self, outcome: str, total: float) -> None:
        self._result = {"outcome": outcome, "return": int(total) if total % 1 == 0 else total}

    def end(self) -> Usage:
        session, playing, self._playing = self._session, self._playing, False
        if session is None or not playing:
            return NOTHING_MEASURED
        message = messages.line({"type": "end", **self._result})
        # After Ctrl-C the program may be in the middle of a move.
        is_well = not self._failed and session.is_idle
        if is_well and self.episodes_per_process > 1:
            with suppress(AgentFailure):  # The result stands. The next episode gets a new process.
                session.tell(message, self._briefing.move_seconds)
                if not session.has_ended():
                    return self._usage(session, session.take_output())
        self._session = None
        try:
            if is_well and self.episodes_per_process == 1:
                session.say_last(message)
        finally:
            output = session.tidy(session.stop().output)
        return self._usage(session, output)

    def close(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            session.stop()

    def _start_episode(self) -> None:
        briefing = self._briefing
        start = {
            "type": "start",
            "world": self._spec.name,
            "role": briefing.role,
            "seed": briefing.seed % _SEEDS,
            "rules": messages.as_json(briefing.rules),
            **({"options": dict(self._entrant.options)} if self._entrant.options else {}),
        }
        seconds = load_seconds(briefing)
        recipe, files = self._build()
        with load_attempt(self._entrant, briefing):
            if self._session is None:
                self._session = ProgramSession(self._isolation, files, recipe.run)
                self._unread = b""
            has_loaded = self._session.tell(messages.line(start), seconds)
        self._next_seconds = briefing.move_seconds if has_loaded else seconds
        if len(self._spec.roles) > 1:
            self._session.pause()

    def _build(self) -> tuple[Recipe, PrivateCopy]:
        if self._unbuildable is not None:
            raise self._unbuildable.with_traceback(None)
        file = self._entrant.file
        assert file is not None
        if self._built is None:
            try:
                if file.name.lower() == MANIFEST:
                    recipe = read_manifest(file)
                else:
                    recipe = self._spec.need(PROGRAM).recipe(file, self._briefing.rules)
                self._built = recipe, built_files(self._entrant, recipe, self._isolation)
            except AgentFailure as failure:
                self._unbuildable = failure
                raise
        return self._built

    def _question(self, observation: Any) -> bytes:
        # In a small world the same few lines are sent again and again.
        if isinstance(observation, tuple):
            with suppress(TypeError):  # It holds an array.
                return self._write_known(observation)
        return self._write(observation)

    def _write(self, observation: Any) -> bytes:
        actions = list(self._words.actions(self._briefing.rules, self._briefing.role, observation))
        seen = messages.observation_as_json(observation)
        return messages.line({"type": "act", "observation": seen, "actions": actions})

    def _answer_to(self, message: bytes) -> bytes:
        """Each line answers one question, however the lines were grouped on their way."""
        surplus, is_whole, _ = self._unread.partition(b"\n")
        if is_whole:
            self._read(surplus)
            raise messages.too_many_lines(surplus)
        was_kept, self._was_kept = self._was_kept, False
        try:
            received = self._timed(message)
        except AgentFailure:
            if not (was_kept and self._session and self._session.stop().status == 0):
                raise
            # A program may exit after `end`, which some systems notice only now.
            self.close()
            self._start_episode()
            received = self._timed(message)
        answer, _, self._unread = (self._unread + received).partition(b"\n")
        return answer

    def _timed(self, message: bytes) -> bytes:
        session = self._session
        assert session is not None
        seconds, self._next_seconds = self._next_seconds, self._briefing.move_seconds
        try:
            return session.ask(message, seconds)
        except AgentFailure as failure:
            if failure.kind is FaultKind.EXIT:
                rule_out_the_machine(self._build()[0].run[0], self._entrant.name, self._isolation)
            raise
        finally:
            self._slowest_move = max(self._slowest_move, session.clock.charged)

    def _usage(self, session: ProgramSession, output: str) -> Usage:
        return Usage(output, self._slowest_move or None, session.peak_memory)
