"""The referee's clock for an agent in other processes.

An agent is charged the time that passes, less the time that its threads wait for a core. So
sleeping counts, and a busy machine does not. It is never charged less than the CPU time of all its
threads and children, so it gains nothing by crowding the cores itself.
"""

import time
from collections.abc import Callable

from fogbench.isolation.meter import Reading, ThreadTimes, wants_a_core

TICK_SECONDS = 0.02
"""How long an agent runs between readings, and so the clock's precision."""
_LATE_SECONDS = 2 * TICK_SECONDS
_LONGEST_WAIT_SECONDS = 60
"""The referee waits no longer than this and 30 times the limit."""


class AgentClock:
    def __init__(self, measure: Callable[[], Reading]) -> None:
        self._measure = measure
        self.reading = Reading()
        self.charged = 0.0
        """What the current move has cost for certain, in seconds."""
        self.cpu = 0.0
        """The CPU time of the current move, as last read."""
        self._unread = self._started = self._looked = self._excused = 0.0
        self._ran = self._waited = 0.0
        self._waiting_readings = 0

    def start(self) -> float:
        """Begins a move, and returns the time since the last one ended."""
        before = self._looked
        self._started = self._looked = time.perf_counter()
        self.charged = self.cpu = self._excused = self._ran = self._waited = 0.0
        self._waiting_readings = 0
        return self._started - before

    def go_on(self) -> None:
        """Goes on with the same move, without the time since the last look."""
        now = time.perf_counter()
        self._started, self._looked = self._started + now - self._looked, now

    def look(self, answered: bool) -> bool:
        """Brings `charged` up to date, and says whether that took a new reading."""
        now = time.perf_counter()
        gap, self._looked = now - self._looked, now
        self._unread += gap
        if self._unread < TICK_SECONDS:
            self.charged += gap
            return False
        self._unread, passed = 0.0, now - self._started
        before, self.reading = self.reading, self._measure()
        self.cpu += max(0.0, self.reading.cpu - before.cpu)
        waited, still_waiting = 0.0, False
        for thread, times in self.reading.threads.items():
            earlier = before.threads.get(thread, ThreadTimes())
            waited += max(0.0, times.waiting - earlier.waiting)
            self._ran += max(0.0, times.running - earlier.running)
            still_waiting = still_waiting or (times == earlier and wants_a_core(thread))
        self._waited += waited
        # What ended between two readings took its waits with it. It is taken to have waited
        # as long, for its CPU time, as the rest did.
        unseen = max(0.0, self.cpu - self._ran) * self._waited / max(self._ran, TICK_SECONDS)
        self._waiting_readings += 1 if still_waiting else -1
        # An unfinished wait is not booked yet, and the referee may have been late to an answer.
        certain = passed - gap + (min(gap, TICK_SECONDS) if answered else 0)
        unexcused = self.charged if still_waiting else certain - self._excused - waited - unseen
        self.charged = min(passed, max(self.cpu, unexcused))
        # If the referee itself was held up, the whole machine may have been, with nothing booked.
        self._excused += max(waited, gap - _LATE_SECONDS)
        return True

    def gave_up(self, limit: float) -> bool:
        """Whether so much wall time has passed that the referee waits no longer."""
        return limit > 0 and self._looked - self._started > 30 * limit + _LONGEST_WAIT_SECONDS

    @property
    def is_starved(self) -> bool:
        """Whether most readings of this move found the agent ready to run, but without a core."""
        return self._waiting_readings > 0
