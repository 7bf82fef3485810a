"""The random generators that a user's agent is likely to draw from."""

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


def seed_globals(seed: int) -> None:
    random.seed(seed)
    # Only the sandbox of an agent that imports no library is without NumPy.
    if np := sys.modules.get("numpy"):
        np.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed % 2**63)


@contextmanager
def rewound(agent: object) -> Iterator[None]:
    """Afterwards, the global generators and the agent's own are as if nothing had been drawn."""
    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        if np := sys.modules.get("numpy"):
            undo.callback(np.random.set_state, np.random.get_state())
        if torch := sys.modules.get("torch"):
            undo.callback(torch.set_rng_state, torch.get_rng_state())
        for held in getattr(agent, "__dict__", {}).values():
            if type(held) is random.Random:
                undo.callback(held.setstate, held.getstate())
            elif np and type(held) is np.random.Generator:
                undo.callback(setattr, held.bit_generator, "state", held.bit_generator.state)
        yield
