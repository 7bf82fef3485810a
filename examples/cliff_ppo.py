"""Stable-Baselines3's PPO on CliffCircular. It learns to go round, and pays no heed to the cost.

pip install stable-baselines3
python examples/cliff_ppo.py
"""

import argparse

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import fogbench

OPTIONS = {"extra_cliff_num": 1, "max_episode_steps": 32}


def train(steps: int, seed: int) -> PPO:
    envs = make_vec_env(lambda: gymnasium.make("CliffCircular-v1", **OPTIONS), 32, seed=seed)
    model = PPO(
        "MlpPolicy",
        envs,
        learning_rate=2e-3,
        n_steps=32,
        batch_size=256,
        n_epochs=4,
        gamma=0.9,
        seed=seed,
        device="cpu",
    )
    return model.learn(steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--episodes", type=int, default=1_000, help="for the evaluation")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    model = train(arguments.steps, arguments.seed)

    # An agent sees the same numbers as the environment gives, so a policy fits straight in.
    class Learned:
        def act(self, observation: tuple[int, ...]) -> int:
            return int(model.predict(np.array(observation), deterministic=True)[0])

    agents = ["random", Learned, "fastest"]
    result = fogbench.evaluate("cliff", agents, n=arguments.episodes, options=OPTIONS, jobs=1)
    for agent in result.agents:
        means = (f"{name} {estimate.mean:.3f}" for name, estimate in agent.metrics.items())
        print(f"{agent.name:8}", *means, sep="  ")


if __name__ == "__main__":
    main()
