import json
import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import flatten
from gymnasium.utils.env_checker import data_equivalence

import fogbench

HIDESEEK = 441 + 5


def weights(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def recorded(tmp_path, world, agent, options=None, n=3, role=None, **extras):
    out = tmp_path / "recorded.fog"
    out.unlink(missing_ok=True)
    against = {"against": "random"} if world == "hideseek" else {}
    result = fogbench.evaluate(world, agent, n=n, options=options, role=role, out=out, **against)
    assert result.agents[0].faults == 0
    with fogbench.open_run(out) as run:
        return list(run.trajectories(**extras))


def rows(observations):
    if not isinstance(observations, dict):
        return list(observations)
    return [
        dict(zip(observations, row, strict=True))
        for row in zip(*observations.values(), strict=True)
    ]


@pytest.mark.parametrize(
    ("env_id", "options", "extras", "batch"),
    [
        ("Wumpus-v0", {"max_steps": 20}, {}, ()),
        ("Wumpus-v0", {"max_steps": 20}, {"belief": True, "last_action": True}, (1,)),
        ("CliffCircular-v1", {"obs_include_loc": True, "disable_no_op_act": True}, {}, ("n",)),
        ("HideSeek-v0", {"max_steps": 20}, {"belief": True, "full_state": True}, ("n",)),
    ],
)
def test_one_flat_input_gets_what_gymnasium_flattens(
    tmp_path, linear, env_id, options, extras, batch
):
    env = gymnasium.make(f"fogbench/{env_id}", **options, **extras)
    space, actions = env.observation_space, env.action_space
    matrix = weights(gymnasium.spaces.flatdim(space), actions.n)
    agent = f"policy,path={linear('net.onnx', matrix, batch=batch)}"
    agent += "".join(f",{name}=true" for name in extras)
    for played in recorded(tmp_path, env.spec.kwargs["world"], agent, options, **extras):
        best = [(flatten(space, seen) @ matrix).argmax() for seen in rows(played.observations)]
        assert (played.actions - actions.start).tolist() == best[:-1]


@pytest.mark.parametrize(
    ("kind", "network", "world", "options", "extras", "frames"),
    [
        ("PPO", "MlpPolicy", "cliff", {"disable_no_op_act": True}, {}, 3),
        ("DQN", "MultiInputPolicy", "wumpus", {"max_steps": 15}, {"belief": True}, 1),
        (
            "RecurrentPPO",
            "MultiInputLstmPolicy",
            "hideseek",
            {"max_steps": 15},
            {"last_action": True},
            2,
        ),
        ("MaskablePPO", "MlpPolicy", "stones", {"max_cycles": 15}, {}, 1),
    ],
)
@pytest.mark.slow
def test_a_zip_and_its_onnx_play_as_the_model_predicts(
    tmp_path, cli, kind, network, world, options, extras, frames
):
    torch, sb3, contrib = map(pytest.importorskip, ("torch", "stable_baselines3", "sb3_contrib"))
    stacking = sb3.common.vec_env
    envs = stacking.VecFrameStack(fogbench.sb3_env(world, 1, **options, **extras), frames)
    more = {"buffer_size": 1} if kind == "DQN" else {"n_steps": 8, "batch_size": 8}
    model = (getattr(sb3, kind, None) or getattr(contrib, kind))(network, envs, seed=0, **more)
    model.learn(8)
    for parameter in model.policy.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    model.save(tmp_path / "model.zip")
    settings = [f"--set={key}={value}" for key, value in options.items()]
    cli("export", world, f"policy,path=model.zip,frames={frames}", *settings, "--out", "model.onnx")

    chosen = set()
    for file in ("model.zip", "model.onnx"):
        agent = f"policy,path={tmp_path / file},frames={frames}"
        for played in recorded(tmp_path, world, agent, options, **extras):
            stack, memory = (
                stacking.StackedObservations(1, frames, envs.venv.observation_space),
                None,
            )
            for step, seen in enumerate(rows(played.observations)[:-1]):
                seen = {k: v[None] for k, v in seen.items()} if extras else seen[None]
                seen = stack.update(seen, [False], [{}])[0] if step else stack.reset(seen)
                mask = {"action_masks": played.masks[step]} if kind == "MaskablePPO" else {}
                (action,), memory = model.predict(seen, memory, deterministic=True, **mask)
                assert played.actions[step] == action + ("disable_no_op_act" in options)
                chosen.add(action)
    assert len(chosen) > 1


def test_sampling_follows_the_scores_and_the_seed(tmp_path, linear):
    # The position's row is 15 throughout, since Pacman only stays or meets the wall above it.
    matrix = np.zeros((HIDESEEK, 9))
    matrix[0] = np.log([3, *[1e-9] * 3, 1, *[1e-9] * 4])
    agent = f"policy,path={linear('net.onnx', matrix)},sample=true"
    first, second = (
        recorded(tmp_path, "hideseek", agent, {"ghost_start": "7,2"}) for _ in range(2)
    )
    actions = np.concatenate([played.actions for played in first])
    assert Counter(actions.tolist()) == pytest.approx({0: 450, 4: 150}, abs=35)
    assert first[0].actions.tolist() == second[0].actions.tolist() != first[1].actions.tolist()


@pytest.mark.parametrize(
    "saving",
    [{}, {"save_as_external_data": True, "location": "net.onnx.data", "size_threshold": 0}],
)
def test_its_identity_is_its_weights(tmp_path, linear, saving):
    def played(seed):
        (tmp_path / "net.onnx.data").unlink(missing_ok=True)
        agent = f"policy,path={linear('net.onnx', weights(25, 5, seed), **saving)}"
        return fogbench.evaluate("cliff", agent, n=2, out=tmp_path / "run.fog").played

    assert (played(0), played(0)) == (2, 0)
    with pytest.warns(match="changed"):
        assert played(1) == 2


@pytest.mark.parametrize(
    ("world", "shape", "more", "message"),
    [
        ("wumpus", (25, 5), "", r"shape \(25,\), but the world gives observation \(5,\).*frames=5"),
        ("wumpus", (5, 9), "", r"shape \(9,\), but the actions need \(5,\)"),
        (
            "hideseek",
            (5, 9),
            "",
            r"shape \(5,\).*grid \(21, 21\).*\(446,\).*pacman.onnx and ghost.onnx",
        ),
        ("cliff", (25, 5), ",belief=true", "no belief"),
        ("cliff", (25, 5), ",frames=0", "frames cannot be 0"),
    ],
)
def test_weights_that_do_not_fit_are_refused(linear, world, shape, more, message):
    with pytest.raises(fogbench.InputError, match=message):
        fogbench.evaluate(world, f"policy,path={linear('net.onnx', weights(*shape))}{more}", n=1)


@pytest.mark.parametrize("content", [b"", b"not a network", b"PK\x05\x06" + bytes(18)])
def test_a_file_that_is_no_network_is_refused(tmp_path, cli, linear, content):
    (tmp_path / "net").write_bytes(content)
    assert "net cannot be loaded" in cli("eval", "wumpus", "policy,path=net", status=2).stderr


def test_a_score_that_is_not_a_number_is_a_fault(linear):
    agent = f"policy,path={linear('net.onnx', np.full((5, 5), np.nan))}"
    assert "not a number" in fogbench.play("wumpus", agent).episode.faults[0].message


def test_the_full_state_must_be_asked_for_and_is_marked(linear):
    agent = f"policy,path={linear('net.onnx', weights(5, 9), 'full_state')}"
    with pytest.raises(fogbench.InputError, match="Add full_state=true"):
        fogbench.evaluate("hideseek", agent, n=1, against="random")
    result = fogbench.evaluate(
        "hideseek", {"mine": f"{agent},full_state=true"}, n=1, against="random"
    )
    assert (result.agents[0].name, result.agents[0].faults) == ("mine (full state)", 0)
    assert set(result.to_dataframe()["agent"]) == {"mine (full state)"}


@pytest.fixture
def team(linear):
    linear("team/pacman.onnx", weights(441, 9), "belief")
    return linear("team/ghost.onnx", weights(441, 5), "belief").parent


@pytest.mark.slow
def test_a_folder_plays_both_roles_of_a_tournament(team, cli):
    arguments = ("--add", "policy,path=team", "--set", "max_steps=9", "--json")
    cli("new", "hideseek", "class/1")
    result = json.loads(cli("tournament", "class", "--out", "t.fog", *arguments).stdout)
    assert {row["team"] for row in result["standings"]} == {"policy,path=team", "1"}
    with fogbench.open_run(team.parent / "t.fog") as run:
        assert run.to_dataframe()["fault"].tolist() == ["", ""]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("role", ["pacman", "ghost"])
def test_a_batched_opponent_plays_as_it_does_alone(team, role, mode):
    arguments = {"role": role, "against": f"policy,path={team}", "max_steps": 8}
    arguments |= {"full_state": True, "last_action": True}
    native = gymnasium.make_vec("fogbench/HideSeek-v0", 3, autoreset_mode=mode, **arguments)
    plain = gymnasium.make_vec(
        "fogbench/HideSeek-v0", 3, "sync", {"autoreset_mode": mode}, **arguments
    )
    assert not isinstance(native, gymnasium.vector.SyncVectorEnv)
    assert data_equivalence(native.reset(seed=0)[0], plain.reset(seed=0)[0])
    native.action_space.seed(0)
    for _ in range(20):
        actions = native.action_space.sample()
        assert data_equivalence(native.step(actions)[:4], plain.step(actions)[:4])
        native = pickle.loads(pickle.dumps(native))
