"""Making a player for each entrant, in this process or in isolation."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext

from fogbench.core.entrant import Entrant
from fogbench.core.player import Player
from fogbench.core.referee import Referee
from fogbench.core.spec import WorldSpec
from fogbench.core.world import AnyWorld, Role
from fogbench.isolation.choose import choose_isolation
from fogbench.isolation.settings import Isolation
from fogbench.loading.local_player import LocalPlayer
from fogbench.loading.move_clock import MoveClock
from fogbench.runs.store.plan import Settings


def make_player(
    spec: WorldSpec, entrant: Entrant, isolation: Isolation | None, clock: MoveClock | None = None
) -> Player:
    """Makes an entrant's player. `clock` times one that is not isolated."""
    if not entrant.isolated:
        return LocalPlayer(spec, entrant, clock)
    from fogbench.isolation.player import IsolatedPlayer

    return IsolatedPlayer(spec, entrant, isolation or choose_isolation())


@contextmanager
def open_player(settings: Settings, entrant: Entrant) -> Iterator[Player]:
    """Opens an entrant's player under a run's time limit and isolation."""
    with (
        nullcontext() if entrant.isolated else MoveClock() as clock,
        closing(make_player(settings.spec, entrant, settings.isolation, clock)) as player,
    ):
        yield player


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
