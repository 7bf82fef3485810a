"""Which model an entrant plays with, and what that adds to its identity."""

import json
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from hashlib import sha256
from typing import TypeAlias

from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError
from fogbench.core.options import Json, split_assignments, split_before_options
from fogbench.llm.settings import MODEL_OPTIONS, NO_PART_OF_PLAY, SHORTEST_SECRET, read_settings

ModelSource: TypeAlias = str | Mapping[str, Json]
"""`base_url=URL,model=NAME`, or the same as a mapping."""


def with_own_model(entrant: Entrant) -> Entrant:
    """Takes a built-in agent's model from its options, as in `llm,base_url=URL`."""
    model = {name: value for name, value in entrant.options.items() if name in MODEL_OPTIONS}
    own = {name: value for name, value in entrant.options.items() if name not in model}
    name = name_without(entrant.name, NO_PART_OF_PLAY)
    return replace(entrant, name=name, options=own, model=model)


def with_run_model(entrant: Entrant, source: ModelSource | None) -> Entrant:
    """Gives the run's model to a user's agent, or to a built-in one that uses a model.

    A built-in agent's own options come first. The result is checked.
    """
    if source is None and entrant.model is None:
        return entrant
    model = {**({} if source is None else _run_options(source)), **(entrant.model or {})}
    settings = read_settings(model)
    key = os.environ.get(settings.key_variable, "").strip()
    if len(key) >= SHORTEST_SECRET and key in f"{model} {entrant.source}":
        raise InputError(f"Options are stored, so give the key only in {settings.key_variable}.")
    if source is None or not _may_use_a_model(entrant):
        return entrant
    in_play = {
        name: value
        for name, value in asdict(settings).items()
        if name not in NO_PART_OF_PLAY and value != MODEL_OPTIONS[name].default
    }
    identity = sha256(json.dumps(in_play, sort_keys=True).encode()).hexdigest()[:16]
    entrant = replace(entrant, model=model, content_hash=f"{entrant.content_hash} {identity}")
    if not entrant.builtin:
        return entrant
    # Found again from its source, it must not fall back on the default model.
    added = "".join(f",{name}={value}" for name, value in in_play.items())
    return replace(entrant, source=entrant.source + added)


def name_without(name: str, options: Collection[str]) -> str:
    """An agent's name with these options left out."""
    head, *assignments = split_before_options(name)
    kept = [each for each in assignments if split_assignments([each]).keys().isdisjoint(options)]
    return ",".join([head, *kept])


def _may_use_a_model(entrant: Entrant) -> bool:
    """Whether a constructor names `llm` cannot be known without running a user's code."""
    if entrant.builtin:
        return entrant.model is not None
    return entrant.agent_class is not None or str(entrant.file).lower().endswith(".py")


def _run_options(source: ModelSource) -> Mapping[str, Json]:
    if not isinstance(source, str):
        return source
    if not re.match(r"\s*[\w-]+\s*=", source):
        raise InputError("Name the run's model with options, as in base_url=URL,model=NAME.")
    return split_assignments(split_before_options(source))
