"""A small network learns Wumpus World by imitating the optimal agent, from the odds of each room.

pip install ".[rl]"
python examples/wumpus_imitation.py
"""

import argparse
import tempfile
import warnings
from pathlib import Path

import numpy as np
import torch
from torch import nn

import fogbench

# Its inputs are named after parts of the observation, which is how `policy` knows what to give it.
PARTS = ("observation", "belief")


class Network(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(inputs, 256), nn.ReLU(), nn.Linear(256, 256), nn.ReLU(), nn.Linear(256, 5)
        )

    def forward(self, percepts: torch.Tensor, belief: torch.Tensor) -> torch.Tensor:
        return self.layers(torch.cat([percepts, belief.flatten(1)], dim=1))


def demonstrations(caves: int, seed: int) -> tuple[list[torch.Tensor], torch.Tensor]:
    """What the optimal agent observed before each of its moves, and the moves."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "optimal.fog")
        fogbench.evaluate("wumpus", "optimal", n=caves, seed=seed, out=file, jobs=1)
        with fogbench.open_run(file) as run:
            episodes = list(run.trajectories(belief=True))
    parts = [np.concatenate([each.observations[part][:-1] for each in episodes]) for part in PARTS]
    actions = np.concatenate([each.actions for each in episodes])
    return [torch.from_numpy(part).float() for part in parts], torch.from_numpy(actions)


def mean_return(file: Path, caves: int) -> fogbench.Estimate:
    """On other caves than those of the demonstrations."""
    result = fogbench.evaluate("wumpus", f"policy,path={file}", n=caves, seed=0, jobs=1)
    return result.agents[0].metrics["return"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--demonstrations", type=int, default=10_000, help="caves to learn from")
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--caves", type=int, default=10_000, help="for the last evaluation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("wumpus.onnx"))
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", category=DeprecationWarning)  # Of the exporter below.
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)

    parts, actions = demonstrations(arguments.demonstrations, 1 + arguments.seed)
    network = Network(sum(part[0].numel() for part in parts))
    optimiser = torch.optim.Adam(network.parameters(), 2e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, arguments.epochs)
    for epoch in range(1, arguments.epochs + 1):
        for batch in torch.randperm(len(actions)).split(256):
            scores = network(*(part[batch] for part in parts))
            optimiser.zero_grad()
            nn.functional.cross_entropy(scores, actions[batch]).backward()
            optimiser.step()
        schedule.step()
        if epoch.bit_count() == 1 or epoch == arguments.epochs:
            example = tuple(part[:1] for part in parts)
            torch.onnx.export(network, example, arguments.out, input_names=PARTS, dynamo=False)
            estimate = mean_return(arguments.out, max(1, arguments.caves // 20))
            print(f"epoch {epoch:2}  return {estimate.mean:.0f}", flush=True)

    last = mean_return(arguments.out, arguments.caves)
    print(f"{arguments.out}: {last.mean:.1f} ({last.low:.1f} to {last.high:.1f})")


if __name__ == "__main__":
    main()
