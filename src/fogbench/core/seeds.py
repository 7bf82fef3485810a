"""Seeds: one-way hashes of the run's seed and the episode's identity.

No result depends on the order in which episodes are played, and an agent that knows its own
seed learns nothing of the world's.
"""

import random
import secrets
from hashlib import blake2b
from typing import NamedTuple

Rng = random.Random


def derive_seed(*parts: int | str) -> int:
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=16).digest())


def secret_seed() -> int:
    """A seed that a submission cannot guess."""
    return secrets.randbits(128)


def run_rng(run_seed: int) -> Rng:
    """The stream for whatever a world keeps fixed through a whole run."""
    return Rng(derive_seed(run_seed, "run"))


class EpisodeSeeds(NamedTuple):
    run_seed: int
    number: int
    """The episode's index, from 0."""
    pairing: tuple[str, ...] = ()
    """The teams, in a tournament. Empty in an evaluation, so all agents meet the same worlds."""

    def world_rng(self) -> Rng:
        return Rng(derive_seed(self.run_seed, *self.pairing, self.number, "world"))

    def agent_seed(self, role: str) -> int:
        return derive_seed(self.run_seed, *self.pairing, self.number, "agent", role)
