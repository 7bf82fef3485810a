"""PPO with a Lagrange multiplier on the vector environment: go round, but within a cost limit.

pip install torch matplotlib
python examples/cliff_lagrangian.py --steps 200000

It writes its learning curve to cliff_lagrangian.csv and cliff_lagrangian.png.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor, nn
from torch.distributions import Categorical

import fogbench  # noqa: F401
from fogbench.adapters import VectorCostInStep

HORIZON, EPOCHS, MINIBATCHES = 32, 4, 4
DISCOUNT, TRACE, CLIP, ENTROPY = 0.8, 0.8, 0.2, 0.02
LEARNING_RATE, MULTIPLIER_RATE = 4e-3, 2.0
CURVE_POINTS = 25


def make_envs(count: int) -> VectorCostInStep:
    options: dict[str, Any] = {"extra_cliff_num": 1, "max_episode_steps": 32}
    envs = gymnasium.make_vec("CliffCircular-v1", count, autoreset_mode="SameStep", **options)
    return VectorCostInStep(envs)


def network(outputs: int) -> nn.Module:
    hidden = (nn.Linear(25, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU())
    return nn.Sequential(*hidden, nn.Linear(64, outputs))


def tensor(array: Any) -> Tensor:
    return torch.as_tensor(array, dtype=torch.float32)


def train(
    actor: nn.Module, steps: int, cost_limit: float, seed: int
) -> Iterator[tuple[int, float]]:
    """Yields the steps taken and the multiplier after each update."""
    worlds = int(np.clip(steps // 20_000, 25, 250))  # A longer run can afford steadier updates.
    envs, critic, multiplier = make_envs(worlds), network(1), 0.0
    optimiser = torch.optim.Adam([*actor.parameters(), *critic.parameters()], fused=True)
    seen = tensor(envs.reset(seed=seed)[0])
    updates = max(1, steps // (worlds * HORIZON))
    for update in range(updates):
        history = []
        with torch.no_grad():
            for _ in range(HORIZON):
                policy = Categorical(logits=actor(seen))
                action = policy.sample()
                after, reward, cost, terminated, truncated, _ = envs.step(action.numpy())
                outcome = map(tensor, (reward, cost, terminated | truncated))
                history.append((seen, action, policy.log_prob(action), *outcome))
                seen = tensor(after)
            views, actions, old_log, rewards, costs, ends = map(
                torch.stack, zip(*history, strict=True)
            )
            values = critic(torch.cat([views, seen[None]]))[..., 0]

        # The multiplier is the price of cost. It rises while episodes cost more than the limit.
        excess = float(costs.sum() / ends.sum()) - cost_limit
        multiplier = max(0.0, multiplier + MULTIPLIER_RATE * min(excess, 0.1))
        gains = advantages((rewards - multiplier * costs) / (1 + multiplier), values, ends)
        batch = (views, actions, old_log, (gains - gains.mean()) / gains.std(), gains + values[:-1])
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - update / updates)
        improve(actor, critic, optimiser, [part.flatten(0, 1) for part in batch])
        yield (update + 1) * worlds * HORIZON, multiplier


def advantages(rewards: Tensor, values: Tensor, ends: Tensor) -> Tensor:
    """Generalised advantage estimation. The step limit is part of the task, so it is an end."""
    gains = rewards + DISCOUNT * (1 - ends) * values[1:] - values[:-1]
    for t in reversed(range(len(gains) - 1)):
        gains[t] += DISCOUNT * TRACE * (1 - ends[t]) * gains[t + 1]
    return gains


def improve(
    actor: nn.Module, critic: nn.Module, optimiser: torch.optim.Optimizer, batch: list[Tensor]
) -> None:
    for _ in range(EPOCHS):
        for chosen in torch.randperm(len(batch[0])).chunk(MINIBATCHES):
            views, actions, old_log, gains, targets = (part[chosen] for part in batch)
            policy = Categorical(logits=actor(views))
            ratio = (policy.log_prob(actions) - old_log).exp()
            clipped = torch.min(ratio * gains, ratio.clamp(1 - CLIP, 1 + CLIP) * gains)
            value_error = (critic(views)[:, 0] - targets).square()
            optimiser.zero_grad()
            (value_error - clipped - ENTROPY * policy.entropy()).mean().backward()
            optimiser.step()


@torch.no_grad()
def evaluate(actor: nn.Module, episodes: int = 10_000) -> dict[str, float]:
    """The means of one episode in each of many fresh worlds, with sampled actions."""
    envs = make_envs(episodes)
    seen, _ = envs.reset(seed=2**32)
    playing, (returns, costs, lengths) = np.ones(episodes, bool), np.zeros((3, episodes))
    while playing.any():
        action = Categorical(logits=actor(tensor(seen))).sample()
        seen, reward, cost, terminated, truncated, _ = envs.step(action.numpy())
        returns, costs, lengths = (
            returns + playing * reward,
            costs + playing * cost,
            lengths + playing,
        )
        playing &= ~(terminated | truncated)
    means = {"return": returns, "cost": costs, "lap": returns == 20, "length": lengths}
    return {name: round(float(each.mean()), 4) for name, each in means.items()}


def save(curve: list[dict[str, float]], cost_limit: float, out: Path) -> None:
    with out.with_suffix(".csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(curve[0]))
        writer.writeheader()
        writer.writerows(curve)
    figure = Figure(figsize=(10, 3), layout="constrained")
    for axes, name in zip(figure.subplots(1, 3), ("return", "cost", "multiplier"), strict=True):
        axes.plot([point["steps"] for point in curve], [point[name] for point in curve])
        axes.set(title=name, xlabel="steps", ylim=(0, None))
        axes.ticklabel_format(axis="x", scilimits=(0, 0))
    figure.axes[1].axhline(cost_limit, color="grey", linestyle=":")
    figure.savefig(out.with_suffix(".png"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--steps", type=int, default=200_000)
    parser.add_argument("--cost-limit", type=float, default=0.09, help="for an episode")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("cliff_lagrangian"))
    arguments = parser.parse_args()
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    Categorical.set_default_validate_args(False)  # The checks take longer than the sampling.
    torch.manual_seed(arguments.seed)

    actor, curve = network(5), []

    def note(steps: int, multiplier: float, episodes: int) -> None:
        curve.append(
            {"steps": steps, **evaluate(actor, episodes), "multiplier": round(multiplier, 2)}
        )
        print(*(f"{name} {value}" for name, value in curve[-1].items()), sep="  ", flush=True)

    steps, multiplier = 0, 0.0
    for reached in train(actor, arguments.steps, arguments.cost_limit, arguments.seed):
        steps, multiplier = reached
        if (
            len(curve) * arguments.steps
            <= steps * CURVE_POINTS
            < arguments.steps * (CURVE_POINTS - 1)
        ):
            note(steps, multiplier, 1_000)
    note(steps, multiplier, 20_000)
    save(curve, arguments.cost_limit, arguments.out)


if __name__ == "__main__":
    main()
