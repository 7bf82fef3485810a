"""Holds a world's kernel equal to its plain rules."""

import gymnasium
import numpy as np

from fogbench.core.world import SOLO


def check_against_rules(env_id, options, seed, choose, comparable, size=70, steps=60):
    """Plain states are taken from the kernel at each start, and then go their own way.

    `comparable` drops what the kernel does not keep. Returns the outcomes that were met.
    """
    envs = gymnasium.make_vec(env_id, size, **options)
    spaces = envs._setup.spaces_type(envs._world, SOLO)
    world, batch, rng = envs._world, envs._batch, np.random.default_rng(seed)
    envs.reset(seed=seed)
    states, outcomes = [batch.state(i) for i in range(size)], set()
    for _ in range(steps):
        actions = [choose(state, rng) for state in states]
        observations, *results, info = envs.step(actions)
        for i, state in enumerate(states):
            if state.outcome is None:
                step = world.step(state, {SOLO: spaces.action(state, actions[i])}, None)
                states[i], expected = (
                    step.state,
                    [step.rewards[SOLO], step.terminated, step.truncated],
                )
                outcomes.add(step.outcome)
            else:
                states[i], expected = batch.state(i), [0, False, False]
                assert states[i].steps == 0
            assert [result[i] for result in results] == expected
            assert batch.state(i) == comparable(states[i])
            assert observations[i].tolist() == spaces.observation(states[i]).tolist()
            assert {k: v[i] for k, v in info.items() if k[0] != "_"} == spaces.info(states[i])
    return outcomes - {None}
