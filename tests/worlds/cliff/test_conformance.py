from fogbench.testing import WorldConformance


class TestCliff(WorldConformance):
    world = "cliff"


class TestCliffWithEveryOptionChanged(WorldConformance):
    world = "cliff"
    options = {  # noqa: RUF012
        "version": "v0",
        "extra_cliff_num": 1,
        "reset_extra_cliff_on_episode_begin": False,
        "obs_side_len": 3,
        "obs_include_loc": True,
        "obs_include_past_actions_num": 2,
        "disable_no_op_act": True,
        "cost_downscale_denom": 2.5,
        "punish_meaningless_action": True,
        "punish_from_visit": 2,
        "boost_finish_reward": True,
        "max_episode_steps": 40,
    }
