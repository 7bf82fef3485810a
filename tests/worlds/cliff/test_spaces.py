import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Discrete, MultiBinary, MultiDiscrete

from fogbench import InputError


def make(**arguments):
    return gymnasium.make("fogbench/CliffCircular-v1", **arguments)


def test_the_spaces_follow_the_options():
    assert (make().observation_space, make().action_space) == (MultiBinary(25), Discrete(5))
    assert make(disable_no_op_act=True).action_space == Discrete(4, start=1)
    env = make(obs_side_len=3, obs_include_loc=True, obs_include_past_actions_num=2)
    assert env.observation_space == MultiDiscrete([144, 5, 5] + [2] * 9)


def test_info_has_the_keys_of_both_the_statement_and_the_package():
    env = make(extra_cliff_num=0)
    _, info = env.reset(options={"state": 27})
    assert info == {"p": 1.0, "prob": 1.0, "state": 27, "c": 0.0, "cost": 0.0}
    assert env.step(4)[4] == {"p": 1.0, "prob": 1.0, "state": 26, "c": 0.1, "cost": 0.1}


def test_a_fall_leaves_the_other_costs_whole_in_sync_vector_env():
    envs = gymnasium.make_vec("CliffCircular-v1", 2, "sync", extra_cliff_num=0)
    envs.reset(options={"state": 26})
    assert envs.step([1, 0])[4]["cost"].tolist() == [1.0, 0.1]


def test_the_first_seed_fixes_a_kept_layout():
    def layouts(first_seed):
        env = make(reset_extra_cliff_on_episode_begin=False)
        found = set()
        for seed in (first_seed, None, 99):
            env.reset(seed=seed)
            found.add(env.unwrapped.cliff_grids.tobytes())
        return found

    assert len(layouts(1)) == 1
    assert layouts(1) == layouts(1) != layouts(2)


def test_cliff_grids_and_the_text_picture_show_the_map():
    env = make(render_mode="ansi")
    assert env.unwrapped.cliff_grids.sum() == 84
    env.reset(options={"state": (2, 3), "extra_cliffs": np.array([[2, 4], [9, 9]])})
    grids, lines = env.unwrapped.cliff_grids, env.render().split("\n")
    assert (grids.shape, grids.dtype, grids.sum(), grids[2, 4]) == ((12, 12), bool, 86, True)
    assert (len(lines), lines[2]) == (12, "C  C  o  x  C  o  o  o  o  o  C  C")


def test_no_new_cliff_lands_on_a_chosen_start():
    env = make()
    _, info = env.reset(seed=0)
    for _ in range(300):
        assert env.reset(options={"state": info["state"]})[1] == info
        assert env.unwrapped.cliff_grids.sum() == 86


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(
            ({"state": cell}, "state cannot be .* floor cell")
            for cell in (0, 65, 144, -1, (5, 5), (1, 14), (3, -2), 26.0, "26", True, [2, 2, 2], [])
        ),
        ({"state": 26, "extra_cliffs": [26]}, "state cannot be 26, which is one of the extra"),
        *(
            ({"extra_cliffs": cells}, "extra_cliffs cannot be .* at most 2 different floor cells")
            for cells in ([26, 27, 28], [26, (2, 2)], [0], 26, "ab")
        ),
        ([26], "options cannot be .* It must be a dict"),
        ({"cliffs": []}, "Choose from: state, extra_cliffs"),
    ],
)
def test_a_bad_choice_is_named_with_what_is_allowed(options, message):
    with pytest.raises(InputError, match=message):
        make().reset(options=options)
