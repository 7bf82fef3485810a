"""An ablation: an agent against itself with one part switched off."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError
from fogbench.core.registry import builtin_agents, world_spec
from fogbench.core.spec import WorldSpec
from fogbench.loading.resolve import resolve_entrant
from fogbench.runs.evaluation import evaluate
from fogbench.runs.results.summary import Evaluation


def ablate(world: str, agent: str, baselines: Sequence[str], **settings: Any) -> Evaluation:
    """Compares the whole agent with each of the others. `settings` are those of `evaluate`."""
    variants = _variants(world_spec(world), agent)
    evaluation = evaluate(world, [*variants, *baselines], **settings)
    whole = evaluation.agents[0].name
    return replace(evaluation, comparisons=[c for c in evaluation.comparisons if c.a == whole])


def _variants(spec: WorldSpec, agent: str) -> list[Entrant]:
    """A switch is an option that is true by default. One that the user has set stays as set."""
    whole = resolve_entrant(spec, agent)
    parameters = (
        inspect.signature(builtin_agents(spec)[whole.builtin].load()).parameters
        if whole.builtin
        else {}
    )
    switches = [
        name
        for name, parameter in parameters.items()
        if parameter.default is True and name not in whole.options
    ]
    if not whole.builtin or not switches:
        raise InputError(
            f"{agent} is not a built-in agent with switches to turn off. To compare variants of "
            "an agent, name each to eval, as in: agent.py agent.py,memory=false"
        )
    variants = {whole.builtin: whole} | {
        f"without {name}": resolve_entrant(spec, f"{agent},{name}=false") for name in switches
    }
    # The short names leave out the options, such as the model, so those join the identity.
    has_options = whole.name != whole.builtin
    return [
        entrant.renamed(name) if has_options else replace(entrant, name=name)
        for name, entrant in variants.items()
    ]
