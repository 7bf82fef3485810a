"""One network learns both sides of hide and seek by playing itself, with Stable-Baselines3's PPO.

pip install ".[rl]"
python examples/hideseek_self_play.py
fogbench export hideseek policy,path=self_play.zip --set starts=random --out 7.zip
"""

import argparse

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

import fogbench
from fogbench.worlds.hideseek import SPEC, Move

OPTIONS = {"starts": "random"}
REACHES = (1.0, 6.0)
"""The distances, in steps, over which the nearness of the enemy fades."""


class Nearness(BaseFeaturesExtractor):
    """How much nearer each move brings the enemy's likely cells, and what is learned of a cell."""

    def __init__(self, space) -> None:
        super().__init__(space, len(Move) * len(REACHES) + 4 + 16 + 3)
        maze = SPEC.options().maze
        cells = list(np.ndindex(maze.height, maze.width))
        apart = [
            [maze.distances(a).get(b, 99) for b in cells] if a in maze.floor else [0] * len(cells)
            for a in cells
        ]
        fading = torch.stack([torch.exp(-torch.tensor(apart) / reach) for reach in REACHES], dim=1)
        ends = [[cells.index(maze.walk(cell, move)) for move in Move] for cell in cells]
        self.register_buffer("fading", fading.clamp(min=1e-12))
        self.register_buffer("ends", torch.tensor(ends))
        self.width = maze.width
        self.places = torch.nn.Embedding(2 * len(cells), 16)
        torch.nn.init.normal_(self.places.weight, std=0.1)

    def forward(self, seen: dict[str, torch.Tensor]) -> torch.Tensor:
        cell = (seen["position"][:, 0] * self.width + seen["position"][:, 1]).long()
        ends = self.ends[cell]
        fading = torch.nn.functional.embedding(ends, self.fading.flatten(1))
        belief = seen["belief"].flatten(1)[:, None]
        near = belief @ fading.reshape(-1, len(Move) * len(REACHES), belief.shape[2]).transpose(
            1, 2
        )
        near = near.reshape(-1, len(Move), len(REACHES)).log() * torch.tensor(REACHES)
        here = near[:, -1:]  # The last move is to stay.
        features = [
            (near[:, :-1] - here).flatten(1),
            here.flatten(1) / 10,
            (ends[:, :-1] != cell[:, None]).float(),
            self.places(2 * cell + seen["role"][:, 1].long()),
            seen["role"],
            (seen["enemy"][:, :1] >= 0).float(),
        ]
        return torch.cat(features, dim=1)


def against_greedy(agent: str, games: int) -> str:
    seeking, hiding = (
        fogbench.evaluate(
            "hideseek", agent, n=games, role=role, against="greedy", options=OPTIONS, jobs=1
        )
        .agents[0]
        .metrics
        for role in ("pacman", "ghost")
    )
    caught, steps = seeking["won"].mean, seeking["steps"].mean
    return f"catches {caught:4.0%} in {steps:5.1f} steps, and hides for {hiding['steps'].mean:5.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--steps", type=int, default=600_000)
    parser.add_argument("--games", type=int, default=30, help="for each point of the curve")
    parser.add_argument("--points", type=int, default=3, help="of the curve")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default="self_play.zip")
    arguments = parser.parse_args()
    torch.set_num_threads(1)

    # Each game has two rows, Pacman's and the Ghost's, and the one network plays them all.
    envs = fogbench.sb3_env("hideseek", 256, role="both", belief=True, **OPTIONS)
    model = PPO(
        "MultiInputPolicy",
        envs,
        learning_rate=2e-3,
        n_steps=32,
        batch_size=512,
        n_epochs=2,
        gamma=0.97,
        gae_lambda=0.9,
        ent_coef=0.01,
        policy_kwargs={"features_extractor_class": Nearness},
        seed=arguments.seed,
        device="cpu",
    )
    print(f"{'random':>9}  {against_greedy('random', arguments.games)}")
    for _ in range(arguments.points):
        model.learn(arguments.steps // arguments.points, reset_num_timesteps=False)
        model.save(arguments.out)
        result = against_greedy(f"policy,path={arguments.out}", arguments.games)
        print(f"{model.num_timesteps:9,}  {result}", flush=True)


if __name__ == "__main__":
    main()
