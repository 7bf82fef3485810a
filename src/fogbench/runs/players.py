"""Seating entrants, each in this process or in isolation."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager

from fogbench.core.entrants import Entrant
from fogbench.core.episode import Referee
from fogbench.core.move_clock import MoveClock
from fogbench.core.player import LocalPlayer, Player
from fogbench.core.world import AnyWorld, Role
from fogbench.runs.plan import Settings


@contextmanager
def open_player(settings: Settings, entrant: Entrant) -> Iterator[Player]:
    if entrant.isolated:
        from fogbench.isolation.player import IsolatedPlayer

        assert settings.isolation is not None
        with closing(IsolatedPlayer(settings.spec, entrant, settings.isolation)) as isolated:
            yield isolated
    else:
        with MoveClock() as clock, closing(LocalPlayer(settings.spec, entrant, clock)) as local:
            yield local


@contextmanager
def open_referee(
    settings: Settings, world: AnyWorld, seats: Mapping[Role, Entrant | Player]
) -> Iterator[Referee]:
    with ExitStack() as stack:
        players = {
            role: seat
            if isinstance(seat, Player)
            else stack.enter_context(open_player(settings, seat))
            for role, seat in seats.items()
        }
        move_seconds = settings.options["move_seconds"]
        yield Referee(settings.spec, world, players, move_seconds, settings.scored_role)
