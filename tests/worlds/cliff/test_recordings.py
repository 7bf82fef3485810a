import json

import gymnasium
import pytest

import fogbench  # noqa: F401


@pytest.mark.filterwarnings("ignore:.*is out of date")
def test_every_recorded_episode_replays(reference_data):
    lines = (reference_data / "cliff" / "episodes.jsonl").read_text().splitlines()
    episodes = [episode for episode in map(json.loads, lines) if not episode["error"]]
    assert len(episodes) == 457
    for episode in episodes:
        replay(episode)


def replay(episode):
    version, options = episode["version"], episode["options"]
    env = gymnasium.make(f"CliffCircular-{version}", render_mode="ansi", **options)
    chosen = {"state": episode["start"], "extra_cliffs": episode["extra_cliffs"]}
    observation, info = env.reset(options=chosen)
    assert observation.tolist() == episode["reset"]["obs"]
    assert episode["reset"]["info"].items() <= info.items()

    for action, seen, reward, cost, terminated, truncated, recorded_info in episode["steps"]:
        observation, *outcome, info = env.step(action)
        assert outcome == [reward, terminated, truncated], episode["id"]
        # The original's v0 gives a random observation on a fall, and its window of 1 no cost.
        if not (version == "v0" and reward == -100):
            assert observation.tolist() == seen
        if options["obs_side_len"] == 1 and cost == 0:
            del recorded_info["cost"]
        elif cost is not None:
            assert info["c"] == cost
        assert recorded_info.items() <= info.items()
    if "final_ansi" in episode:
        assert env.render() == episode["final_ansi"].rstrip()
