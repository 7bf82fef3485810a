"""The vector interface. Each world's own tests hold its kernel equal to its rules."""

import copy
import multiprocessing
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

from fogbench import InputError
from fogbench.adapters import VectorCostInStep
from fogbench.adapters.kernel_env import KernelVectorEnv

CLIFF, WUMPUS = "CliffCircular-v1", "fogbench/Wumpus-v0"
STAY, UP = 0, 1
both_worlds = pytest.mark.parametrize("env_id", [CLIFF, WUMPUS])
every_mode = pytest.mark.parametrize("mode", AutoresetMode)


def started(env_id=CLIFF, size=8, seed=0, **arguments):
    envs = gymnasium.make_vec(env_id, size, **arguments)
    envs.reset(seed=seed)
    return envs


def play(envs, steps=40, keep=copy.deepcopy):
    results = []
    for actions in np.random.default_rng(0).integers(5, size=(steps, envs.num_envs)):
        results.append(keep(result := envs.step(actions)))
        ended = result[2] | result[3]
        if envs.metadata["autoreset_mode"] is AutoresetMode.DISABLED and ended.any():
            results.append(keep(envs.reset(options={"reset_mask": ended})))
    return results


def same(first, second):
    """Bit for bit, with types, for `final_obs` as well."""
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(same(first[k], second[k]) for k in first)
    if isinstance(first, list | tuple) or getattr(first, "dtype", None) == np.dtype(object):
        return len(first) == len(second) and all(map(same, first, second))
    return first is second is None or data_equivalence(first, second, exact=True)


@both_worlds
def test_make_vec_gives_the_kernel_with_gymnasiums_spaces(env_id):
    ours, theirs = gymnasium.make_vec(env_id, 3), gymnasium.make_vec(env_id, 3, "sync")
    assert isinstance(ours, KernelVectorEnv)
    assert ours.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    for space in ("action", "observation", "single_action", "single_observation"):
        assert getattr(ours, f"{space}_space") == getattr(theirs, f"{space}_space")
    assert ours.reset()[0] in ours.observation_space


@every_mode
def test_it_is_indistinguishable_from_sync_vector_env_in_a_fixed_cave(mode):
    cave = {"width": 3, "height": 2, "wumpus": [3, 1], "gold": [2, 2], "pits": [[1, 2]]}
    arguments = {"cave": cave, "max_steps": 9}
    ours = started(WUMPUS, autoreset_mode=mode, **arguments)
    theirs = started(
        WUMPUS, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **arguments
    )
    assert same(play(ours), play(theirs))


def test_final_observations_and_infos_are_those_of_sync_vector_env():
    mode, results = AutoresetMode.SAME_STEP, []
    for arguments in (
        {"autoreset_mode": mode},
        {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}},
    ):
        envs = VectorCostInStep(gymnasium.make_vec(CLIFF, 2, **arguments))
        first = envs.reset(options={"state": 26, "extra_cliffs": [39]})
        _, *outcome, info = envs.step([UP, STAY])
        assert outcome[1].tolist() == [1.0, 0.12]
        assert info["cost"].tolist() == [0, 0.12]
        final = {key: value for key, value in info.items() if "final" in key}
        # Gymnasium leaves 0 where a mask is off.
        for key in ("p", "prob"):
            final["final_info"][key] = final["final_info"][key] * final["_final_info"]
        results.append((first, outcome, final, sorted(info)))
    assert same(*results)


@both_worlds
@every_mode
def test_returned_arrays_are_never_overwritten(env_id, mode):
    kept = play(started(env_id, autoreset_mode=mode), keep=lambda r: (r, copy.deepcopy(r)))
    assert all(same(result, snapshot) for result, snapshot in kept)


@both_worlds
def test_nor_are_those_of_a_batch_so_large_that_its_memory_is_recycled(env_id):
    def some_rows(result):
        rows = [array[:50] for array in (*result[:4], *result[4].values())]
        return rows, copy.deepcopy(rows)

    assert all(same(*pair) for pair in play(started(env_id, 140_000), 8, keep=some_rows))


def test_a_bad_action_in_another_threads_part_moves_no_world():
    envs = started(threads=2)
    with pytest.raises(InputError, match=r"actions\[7\]"):
        envs.step([1] * 7 + [9])
    assert same(play(envs, 5), play(started(), 5))


@every_mode
def test_a_world_without_a_kernel_takes_the_same_arguments(mode):
    envs = started("fogbench/HideSeek-v0", 2, autoreset_mode=mode, copy=False, max_episode_steps=1)
    assert envs.metadata["autoreset_mode"] is mode
    *_, terminations, truncations, info = envs.step([4, 4])
    assert (terminations | truncations).all()
    assert ("final_obs" in info) == (mode is AutoresetMode.SAME_STEP)


@both_worlds
@every_mode
def test_writing_into_returned_arrays_changes_no_world(env_id, mode):
    def copy_and_spoil(result):
        snapshot = copy.deepcopy(result)
        for array in (result[0], *result[-1].values()):
            if isinstance(array, np.ndarray) and array.flags.writeable:
                array[...] = 0
        return snapshot

    spoiled = play(started(env_id, autoreset_mode=mode), keep=copy_and_spoil)
    assert same(spoiled, play(started(env_id, autoreset_mode=mode)))


@both_worlds
@every_mode
def test_in_place_gives_the_same_values_in_the_same_arrays(env_id, mode):
    in_place = started(env_id, autoreset_mode=mode, copy=False)
    for ours, plain in zip(play(in_place), play(started(env_id, autoreset_mode=mode)), strict=True):
        if "final_obs" in ours[-1]:
            ended = ours[-1]["_final_obs"]
            assert same(
                ours[-1].pop("final_obs")[ended], np.stack(plain[-1].pop("final_obs")[ended])
            )
        assert same(ours, plain)
    assert in_place.reset()[0] is in_place.step(np.ones(8, int))[0]


@both_worlds
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_threads_change_no_result(env_id, mode):
    one, three = (started(env_id, 13_001, threads=n, autoreset_mode=mode) for n in (1, 3))
    for results in zip(play(one, 8), play(three, 8), strict=True):
        finals = [result[4].pop("final_obs", np.zeros(13_001)) for result in results]
        assert same(finals[0][::50], finals[1][::50])
        assert same(*results)
    three.close()


def test_only_a_large_batch_takes_threads_by_default(monkeypatch):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", 4)
    parts = [len(gymnasium.make_vec(CLIFF, size)._threads._parts) for size in (4096, 70_000, 10**6)]
    assert parts == [1, 2, 4]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_threads_work_again_after_a_fork():
    envs = started(threads=2)
    child = multiprocessing.get_context("fork").Process(target=play, args=(envs,), daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


@both_worlds
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
@pytest.mark.parametrize("arguments", [{"threads": 2}, {"copy": False}])
def test_a_copy_goes_on_as_the_original_does(env_id, clone, arguments):
    envs = started(env_id, **arguments)
    play(envs, 5)
    twin = clone(envs)
    assert same(play(envs), play(twin))
    assert same(envs.reset(seed=4), twin.reset(seed=4))
    assert same(play(envs), play(twin))


def test_seeds():
    def starts(size, seed):
        envs = gymnasium.make_vec(CLIFF, size)
        return np.stack(
            [envs.reset(seed=seed if n == 0 else None)[1]["state"] for n in range(6)], 1
        )

    assert (starts(9, 1)[:4] == starts(4, np.int64(1))).all()
    assert len(np.unique(np.vstack([starts(9, 1), starts(9, 2), starts(9, None)]), axis=0)) == 27
    listed = starts(3, [7, None, 7])
    assert (listed[0] == listed[2]).all()
    assert (listed[0] != listed[1]).any()


def test_a_manual_reset_clears_pending_resets():
    envs = started(size=2, max_episode_steps=1)
    assert envs.step([STAY, STAY])[3].all()
    envs.reset()
    assert envs.step([STAY, STAY])[3].all()
    options = {"reset_mask": np.array([True, False])}
    assert envs.reset(options=options)[1]["_state"].tolist() == [True, False]
    assert envs.step([STAY, STAY])[3].tolist() == [True, False]
    assert "reset_mask" in options


def test_a_step_is_refused_before_the_start_and_with_resets_disabled_after_an_end():
    envs = gymnasium.make_vec(CLIFF, 2, autoreset_mode="Disabled")
    with pytest.raises(ResetNeeded, match="before reset"):
        envs.step([STAY, STAY])
    envs.reset(options={"state": 26})
    envs.step([STAY, UP])
    with pytest.raises(ResetNeeded, match=r"world 1.*reset_mask"):
        envs.step([STAY, STAY])


@both_worlds
@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 5, 0], r"actions\[1\] cannot be 5. .* from 0 to 4"),
        ([0, 0, -1], r"actions\[2\] cannot be -1"),
        ([256, 0, 0], "cannot be 256"),
        (np.array([2**64 - 1, 0, 0], np.uint64), "cannot be 18446744073709551615"),
        ([0, 0], r"actions .* shape \(2,\). .* shape \(3,\)"),
        ([[0], [0], [0]], r"shape \(3, 1\)"),
        (0, r"shape \(\)"),
        ([0.0, 1.0, 2.0], "float64"),
        ([0, [1], 2], "object"),
    ],
)
def test_bad_actions_are_refused_and_move_no_world(env_id, actions, message):
    envs = started(env_id, 3)
    with pytest.raises(InputError, match=message):
        envs.step(actions)
    assert same(play(envs, 5), play(started(env_id, 3), 5))


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, ">i8"])
def test_actions_may_have_any_integer_type_and_stride(dtype):
    actions = np.arange(16) % 5
    assert same(started().step(actions.astype(dtype)[::2]), started().step(actions[::2].tolist()))


@pytest.mark.parametrize(
    ("arguments", "reset", "message"),
    [
        ({"num_envs": 0}, {}, "num_envs cannot be 0"),
        ({"threads": 0}, {}, "threads cannot be 0"),
        ({"autoreset_mode": "later"}, {}, "autoreset_mode .* 'NextStep'"),
        ({}, {"seed": [1]}, "seed has 1"),
        ({}, {"seed": [[1], 2]}, r"seed cannot be \[1\]"),
        ({}, {"options": 26}, "options cannot be .* a dict"),
        ({}, {"options": {"reset_mask": [[True], True]}}, "reset_mask .* Booleans"),
        ({}, {"seed": -1}, "seed cannot be -1"),
        ({}, {"options": {"reset_mask": [1, 0]}}, "reset_mask .* Booleans"),
        ({}, {"options": {"reset_mask": [True, False]}}, "first reset"),
        ({}, {"options": {"start": 26}}, "Did you mean 'state'"),
    ],
)
def test_bad_arguments_are_named(arguments, reset, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make_vec(CLIFF, **{"num_envs": 2, **arguments}).reset(**reset)


def test_the_standard_vector_wrappers_stack():
    envs = wrappers.RecordEpisodeStatistics(gymnasium.make_vec(CLIFF, 8, max_episode_steps=6))
    envs = wrappers.NormalizeReward(wrappers.NormalizeObservation(envs))
    envs = wrappers.DictInfoToList(envs)
    envs.reset(seed=0)
    infos = [info for result in play(envs) for info in result[4]]
    lengths = [info["episode"]["l"] for info in infos if "episode" in info]
    assert len(lengths) > 40
    assert max(lengths) == 6


def test_each_world_renders():
    envs = gymnasium.make_vec(CLIFF, 3, render_mode="ansi")
    cells = envs.reset(seed=0)[1]["state"]
    assert [picture.split().index("x") for picture in envs.render()] == cells.tolist()
    frames = started(WUMPUS, 2, render_mode="rgb_array").render()
    assert [frame.shape[2] for frame in frames] == [3, 3]
