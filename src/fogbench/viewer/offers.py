"""The worlds and agents that a page may start. A page names them, and can give no path."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fogbench.core.errors import InputError
from fogbench.core.file_sets import each_options, written_options
from fogbench.core.options import Json
from fogbench.core.registry import GENERAL_AGENTS, world_names, world_spec
from fogbench.core.spec import WorldSpec
from fogbench.loading.resolve import resolve_entrant
from fogbench.runs.store.plan import default_agents


class Offer(NamedTuple):
    world: str
    options: Mapping[str, Json] = {}
    best: str = ""
    agents: Sequence[str] = ()
    """The user's own first, and then the built-in ones that need no setting up."""
    problem: str = ""
    """Why the world cannot be played here."""

    @property
    def spec(self) -> WorldSpec:
        return world_spec(self.world)


def make_offers(world: str | None, options: Mapping[str, str], own: Sequence[str]) -> list[Offer]:
    """Offers one world or all of them, each with those of the user's agents that it can load."""
    if options and world is None:
        raise InputError("--set gives one world's options. Name that world with --world.")
    offers = []
    refusals: dict[str, InputError] = {}
    for name in world_names() if world is None else [world]:
        try:
            offers.append(_offer(world_spec(name), options, own, refusals))
        except InputError as error:
            if world is not None:
                raise
            offers.append(Offer(name, problem=str(error)))
    for source, refusal in refusals.items():
        if not any(source in offer.agents for offer in offers):
            raise refusal
    return offers


def _offer(
    spec: WorldSpec, given: Mapping[str, str], own: Sequence[str], refusals: dict[str, InputError]
) -> Offer:
    spec.require()
    options, agents = written_options(spec.options, given), []
    for source in own:
        try:
            resolve_entrant(spec, source)
            agents.append(source)
        except InputError as error:
            refusals.setdefault(source, error)
    # A general agent needs a model or a file, which only the command line can name.
    agents += [n for n in spec.agents if n not in GENERAL_AGENTS and _can_play(spec, options, n)]
    best = default_agents(spec, options)[-1]
    return Offer(spec.name, options, best, list(dict.fromkeys(agents)))


def _can_play(spec: WorldSpec, options: Mapping[str, Json], name: str) -> bool:
    check = spec.agents[name].check or (lambda options: None)
    try:
        for each in each_options(spec.options, options):
            check(each)
    except InputError:
        return False
    return True
