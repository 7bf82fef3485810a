"""Making a player for each entrant, in this process or in isolation."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import replace

from fogbench.core.capabilities.program import is_program
from fogbench.core.entrant import Entrant
from fogbench.core.player import Player
from fogbench.core.referee import Referee
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.spec import WorldSpec
from fogbench.core.world import AnyWorld, Role
from fogbench.isolation.choose import choose_isolation
from fogbench.isolation.settings import DEFAULT_MEMORY_MB, PLAIN, Isolation
from fogbench.llm.player import ModelPlayer
from fogbench.llm.service import ModelService
from fogbench.loading.leftovers import adopt_orphans
from fogbench.loading.local_player import LocalPlayer
from fogbench.loading.move_clock import MoveClock
from fogbench.runs.store.plan import Settings
from fogbench.start_up import IS_THE_COMMAND


def make_player(
    spec: WorldSpec,
    entrant: Entrant,
    isolation: Isolation | None,
    clock: MoveClock | None = None,
    models: ModelService | None = None,
) -> Player:
    """Makes an entrant's player. `clock` times one that is not isolated.

    `models` is the run's, where it has one. Otherwise a player that needs it makes its own.
    """
    player = _bare_player(spec, entrant, isolation, clock)
    return player if entrant.model is None else ModelPlayer(player, entrant, models)


def _bare_player(
    spec: WorldSpec, entrant: Entrant, isolation: Isolation | None, clock: MoveClock | None
) -> Player:
    unguarded = Isolation(PLAIN, DEFAULT_MEMORY_MB)
    isolation = (isolation or choose_isolation()) if entrant.isolated else unguarded
    if _is_program(spec, entrant):
        from fogbench.programs.player import ProgramPlayer

        return ProgramPlayer(spec, entrant, isolation)
    if entrant.file and not entrant.builtin and entrant.file.suffix.lower() != ".py":
        from fogbench.isolation.commands import require_working_tool

        # An agent in the language of the world's course is run by the world's own programs.
        for tool, package in spec.programs.items():
            require_working_tool(tool, entrant.name, isolation, package)
    if entrant.has_free_access and IS_THE_COMMAND:
        adopt_orphans()
    if not entrant.isolated:
        return LocalPlayer(spec, entrant, clock)
    from fogbench.isolation.player import IsolatedPlayer

    return IsolatedPlayer(spec, entrant, isolation)


@contextmanager
def open_player(
    settings: Settings, entrant: Entrant, models: ModelService | None = None
) -> Iterator[Player]:
    """Opens an entrant's player under a run's time limit and isolation."""
    with (
        nullcontext() if entrant.isolated else MoveClock() as clock,
        closing(make_player(settings.spec, entrant, settings.isolation, clock, models)) as player,
    ):
        yield player


@contextmanager
def open_referee(
    settings: Settings,
    world: AnyWorld,
    seats: Mapping[Role, Entrant | Player],
    models: ModelService | None = None,
) -> Iterator[Referee]:
    with ExitStack() as stack:
        players = {
            role: seat
            if isinstance(seat, Player)
            else stack.enter_context(open_player(settings, seat, models))
            for role, seat in seats.items()
        }
        move_seconds = settings.options["move_seconds"]
        yield Referee(settings.spec, world, players, move_seconds, settings.scored_role)


def episodes_per_process(spec: WorldSpec, entrants: Iterable[Entrant]) -> int:
    """The `Player.episodes_per_process` of these entrants together."""
    if not any(_is_program(spec, entrant) for entrant in entrants):
        return 1
    from fogbench.programs.player import episodes_per_program

    return episodes_per_program(spec)


def catch_up(referee: Referee, settings: Settings, seeds: EpisodeSeeds) -> None:
    """Takes a new referee's kept programs through the episodes that they play before this one."""
    kept = max((player.episodes_per_process for player in referee.players.values()), default=1)
    for number in range(seeds.number - seeds.number % kept, seeds.number):
        with settings.open_world(number) as world:
            replace(referee, world=world).play(seeds._replace(number=number))


def _is_program(spec: WorldSpec, entrant: Entrant) -> bool:
    if entrant.file is None or entrant.builtin or entrant.load_error:
        return False
    return is_program(spec, entrant.file)
