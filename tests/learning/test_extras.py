import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import fogbench
from fogbench.core.capabilities.spaces import SPACES
from fogbench.core.registry import world_spec
from fogbench.learning.extras import Observer

ALL = {"last_action": True, "belief": True, "full_state": True}
NO_BELIEF = {"last_action": True, "full_state": True}
NATIVE = [
    ("fogbench/Wumpus-v0", {**ALL, "max_steps": 12}),
    ("fogbench/CliffCircular-v1", {**NO_BELIEF, "disable_no_op_act": True}),
    ("fogbench/HideSeek-v0", {**ALL, "role": "ghost", "max_steps": 9, "walls": "hidden"}),
]


@pytest.mark.parametrize(("env_id", "arguments"), [*NATIVE, ("fogbench/Stones-v0", NO_BELIEF)])
@pytest.mark.filterwarnings("ignore:.*out of date")
def test_an_environment_with_extras_passes_the_checker(env_id, arguments):
    check_env(gymnasium.make(env_id, **arguments).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(("env_id", "arguments"), NATIVE)
def test_a_native_batch_observes_what_one_environment_would(env_id, arguments, mode):
    envs = gymnasium.make_vec(env_id, 4, autoreset_mode=mode, **arguments)
    spaces = envs._setup.spaces_type(envs._world, arguments.get("role", fogbench.SOLO))
    observers = [Observer(envs._setup.extras, spaces) for _ in range(4)]
    observations, _ = envs.reset(seed=0)
    envs.action_space.seed(0)
    actions, terminated, starts = None, None, 0
    for _ in range(40):
        assert observations in envs.observation_space
        for row, observer in enumerate(observers):
            state = envs._batch.state(row)
            step = (actions[row], terminated[row]) if state.steps else ()
            starts += not step
            own = {key: part[row] for key, part in observations.items()}
            assert data_equivalence(own, observer.observe(spaces, state, *step))
        actions = envs.action_space.sample()
        observations, _, terminated, _, info = envs.step(actions)
        for row in np.flatnonzero(info.get("_final_obs", ())):
            first = envs.single_action_space.start
            assert info["final_obs"][row]["last_action"].argmax() == actions[row] - first
        envs = pickle.loads(pickle.dumps(envs))
    assert starts > 4


def test_the_wumpus_belief_is_the_odds_of_each_room():
    env = gymnasium.make("fogbench/Wumpus-v0", **ALL)
    seen = next(s for seed in range(99) if not (s := env.reset(seed=seed)[0])["observation"].any())
    pit, wumpus, gold, death, visited, east, *_ = seen["belief"]
    assert (death[0, 1], death[1, 0], pit[0, 1], visited.sum(), east[0, 0]) == (0, 0, 0, 1, 1)
    assert (wumpus.sum(), gold.sum(), wumpus[3, 3]) == pytest.approx((1, 1, 1 / 13), abs=0.005)
    assert not seen["last_action"].any()
    twin = copy.deepcopy(env)
    seen = env.step(0)[0]
    assert data_equivalence(seen, twin.step(0)[0])
    assert seen["last_action"].tolist() == [1, 0, 0, 0, 0]
    assert seen["belief"][5, 0, 1] == seen["full_state"][3, 0, 1] == 1


def test_pettingzoo_has_the_state_and_the_extras():
    env = fogbench.parallel_env("hideseek", belief=True, last_action=True)
    env.reset(seed=0)
    observations, *_ = env.step({"pacman": 7, "ghost": 3})
    assert env.state().tolist() == [15, 8, 9, 11, 1]
    assert env.state() in env.state_space
    assert all(observations[role] in env.observation_space(role) for role in env.agents)
    assert observations["pacman"]["last_action"].argmax() == 7


@pytest.mark.parametrize(
    ("env_id", "arguments", "message"),
    [
        ("fogbench/CliffCircular-v1", {"belief": True}, "no belief"),
        ("fogbench/Wumpus-v0", {"belief": True, "variant": "uci"}, "variant=standard"),
    ],
)
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_part_that_the_world_lacks_is_refused(env_id, arguments, message, make):
    with pytest.raises(fogbench.InputError, match=message):
        make(env_id, **arguments)


@pytest.mark.parametrize("world", ["wumpus", "cliff", "stones", "hideseek"])
def test_encoding_an_observation_gives_what_the_environment_gives(world):
    spec = world_spec(world)
    for state in (frame.state for frame in fogbench.play(world, seed=0).frames):
        with spec.open(spec.options(), 0) as rules:
            spaces = spec.need(SPACES).SPACES(rules, spec.roles[0])
            encoded = spaces.encode(rules.observe(state, spec.roles[0]))
            assert data_equivalence(encoded, spaces.observation(state), exact=True)
