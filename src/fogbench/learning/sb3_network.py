"""The network in a zip that Stable-Baselines3 saved. Loading one runs code that is in it."""

import warnings
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.preprocessing import preprocess_obs
from stable_baselines3.common.save_util import load_from_zip_file

from fogbench.learning.extras import parts_of
from fogbench.learning.history import Array
from fogbench.learning.runner import Port
from fogbench.learning.wiring import MASK, categories_of


class Sb3Network:
    """Takes the zips of PPO, A2C, DQN and sb3-contrib's kin, recurrent and maskable included."""

    def __init__(self, content: bytes, has_mask: bool) -> None:
        self._arguments = content, has_mask
        # Making a policy draws its first weights, which must not disturb the user's own draws.
        with torch.random.fork_rng(devices=[]):
            policy = _load_policy(content)
        ports = [
            Port(key, space.shape, str(space.dtype), categories_of(space))
            for key, space in parts_of(policy.observation_space).items()
        ]
        if has_mask and "Maskable" in type(policy).__name__:
            ports.append(Port(MASK, (int(policy.action_space.n),), "bool"))
        self.inputs: Sequence[Port] = ports
        self.memory: Sequence[Port] = []
        if lstm := getattr(policy, "lstm_actor", None):
            shape = (lstm.num_layers, lstm.hidden_size)
            self.memory = [Port("hidden", shape), Port("cell", shape)]
        self._names = [port.name for port in (*self.inputs, *self.memory)]
        self._scores = _Scores(policy, self._names).eval()

    def __reduce__(self) -> tuple[Any, ...]:
        return Sb3Network, self._arguments

    def run(self, rows: Sequence[Array]) -> list[Array]:
        with torch.no_grad():
            return [answer.numpy() for answer in self._scores(*map(torch.from_numpy, rows))]

    def as_onnx(self) -> bytes:
        ports = (*self.inputs, *self.memory)
        example = tuple(torch.from_numpy(np.zeros((1, *p.shape), p.dtype)) for p in ports)
        outputs = ["scores", *(f"next_{port.name}" for port in self.memory)]
        file = BytesIO()
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self._scores,
                example,
                file,
                dynamo=False,
                input_names=self._names,
                output_names=outputs,
                dynamic_axes={name: {0: "batch"} for name in (*self._names, *outputs)},
            )
        return file.getvalue()


def _load_policy(content: bytes) -> Any:
    # Schedules are pickled functions that playing does without, so they are not loaded.
    unused = dict.fromkeys(("learning_rate", "lr_schedule", "clip_range", "exploration_schedule"))
    saved, weights, _ = load_from_zip_file(BytesIO(content), custom_objects=unused, device="cpu")
    if not saved or "policy" not in weights:
        raise ValueError("it is not a model that Stable-Baselines3 saved")
    spaces = saved["observation_space"], saved["action_space"]
    if not hasattr(spaces[1], "n"):
        raise ValueError(f"its actions are {spaces[1]}, which are not numbered")
    policy = saved["policy_class"](*spaces, lambda progress: 0.0, **saved["policy_kwargs"])
    policy.load_state_dict(weights["policy"])
    return policy


class _Scores(torch.nn.Module):  # type: ignore[misc]
    """A policy's score for each action, and its next memory."""

    def __init__(self, policy: Any, names: Sequence[str]) -> None:
        super().__init__()
        self.policy, self._names = policy, names

    def forward(self, *tensors: Any) -> tuple[Any, ...]:
        policy, given = self.policy, dict(zip(self._names, tensors, strict=True))
        space = policy.observation_space
        seen = {key: given[key] for key in space} if isinstance(space, Mapping) else tensors[0]
        if hasattr(policy, "q_net"):
            return (policy.q_net(seen),)
        if hasattr(policy, "quantile_net"):
            return (policy.quantile_net(seen).mean(dim=1),)
        features = policy.pi_features_extractor(
            preprocess_obs(seen, space, policy.normalize_images)
        )
        memory: Any = ()
        if hasattr(policy, "lstm_actor"):
            before = tuple(tensor.transpose(0, 1).contiguous() for tensor in tensors[-2:])
            sequence, after = policy.lstm_actor(features[None], before)
            features, memory = sequence[0], [tensor.transpose(0, 1) for tensor in after]
        scores = policy.action_net(policy.mlp_extractor.forward_actor(features))
        return scores.masked_fill(~given[MASK], -1e8) if MASK in given else scores, *memory
