import numpy as np
import pytest

from fogbench.reviews.interval import LossTally

SHAPES = {
    "mostly nothing": (lambda rng, n: (rng.random(n) < 0.1) * rng.exponential(40, n), 4),
    "long tail": (lambda rng, n: rng.lognormal(0, 1, n), np.exp(0.5)),
    "all or nothing": (lambda rng, n: (rng.random(n) < 0.5) * 1500.0, 750),
}


def estimate(losses):
    tally = LossTally()
    tally.add(list(losses))
    return tally.estimate()


@pytest.mark.parametrize("shape", SHAPES)
def test_it_holds_the_mean_of_skewed_losses(shape):
    draw, mean = SHAPES[shape]
    rng = np.random.default_rng(0)
    found = [estimate(draw(rng, 200).tolist()) for _ in range(1_000)]
    assert 0.94 <= np.mean([each.low <= mean <= each.high for each in found]) < 0.995


def test_it_is_never_negative_and_one_episode_gives_none():
    assert 0 <= estimate([0] * 199 + [1000]).low < 5 < estimate([0] * 199 + [1000]).high
    assert (estimate([0, 0]).low, estimate([0, 0]).high) == (0, 0)
    assert (estimate([7]).mean, estimate([7]).low) == (7, None)
