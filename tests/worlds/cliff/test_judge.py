import pytest

import fogbench
from tests.support.judging import judged, kinds_of, mistakes_in, scripted


def test_a_fall_loses_what_was_left_of_the_lap():
    for version, penalty in (("v1", 0), ("v0", 100)):
        options = {"extra_cliff_num": 0, "version": version}
        played = fogbench.play("cliff", scripted(then="up"), options=options)
        fall = mistakes_in(played)[-1]
        assert (fall.kind, fall.frame) == ("fall", played.episode.steps)
        assert fall.loss == 20 - played.episode.metrics["return"]
        assert fall.loss > penalty


@pytest.mark.parametrize("episode", range(3))
def test_with_the_map_known_the_losses_in_cost_add_up_to_the_true_difference(episode):
    options = {"extra_cliff_num": 1, "obs_side_len": 23}
    fastest, safest = (
        fogbench.play("cliff", agent, options=options, episode=episode)
        for agent in ("fastest", "safest")
    )
    assert mistakes_in(safest) == []
    found = mistakes_in(fastest)
    assert set(kinds_of(found)) == {"costly step"}
    difference = fastest.episode.metrics["cost"] - safest.episode.metrics["cost"]
    assert sum(mistake.other_losses["cost"] for mistake in found) == pytest.approx(difference)


def test_standing_still_loses_the_lap_only_once_time_is_short():
    found = judged("cliff", scripted(then="stay"), extra_cliff_num=0, max_episode_steps=30)
    wasted = [mistake for mistake in found if mistake.kind == "wasted step"]
    assert wasted[0].frame > 10
    assert 17 <= sum(mistake.loss for mistake in wasted) <= 19


def test_a_blind_agent_is_not_blamed_for_knowing_of_the_cliff():
    found = judged("cliff", scripted(then="up"), extra_cliff_num=0, obs_side_len=1)
    assert "fall" not in kinds_of(found)
