import pickle
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

import fogbench
from fogbench.core.faults import InvalidAction
from fogbench.worlds.fiction.emulator import Emulator
from fogbench.worlds.fiction.options import FictionOptions
from fogbench.worlds.fiction.rules import FictionWorld, read_command
from fogbench.worlds.fiction.stories import OWN_FILE
from tests.support.fiction import play_commands


def test_the_golden_playthrough(walkthrough):
    played, seen = play_commands(walkthrough, max_steps=100)
    lines = [
        f"{s.room} | {', '.join(s.objects)} | {', '.join(s.inventory)} | {s.score} | > {command}"
        for s, command in zip(seen, walkthrough, strict=True)
    ]
    assert lines == Path(__file__).with_name("golden.txt").read_text().splitlines()
    assert played.episode.outcome == "won"
    expected = {"return": 50, "steps": 18, "score": 50, "won": 1, "died": 0, "checks": 0}
    expected |= {"peak_score": 50, "share": 1, "emulator_steps": 18}
    assert played.episode.metrics == expected


def test_the_shipped_story_is_what_its_source_compiles_to(compile_story):
    rebuilt = compile_story(OWN_FILE.with_suffix(".inf"), "-v5").read_bytes()
    shipped = OWN_FILE.read_bytes()
    if rebuilt[0x3C:0x40] != shipped[0x3C:0x40]:
        pytest.skip("another version of Inform gives other bytes")
    assert rebuilt == shipped


def test_the_boardwalk_kills_and_that_ends_the_episode():
    played, _ = play_commands(["north", "east", "look"])
    assert (played.episode.outcome, played.episode.steps) == ("died", 2)
    assert played.episode.metrics["died"] == 1


def test_the_pebble_is_a_loop_and_the_key_needs_the_crate():
    loop = ["take pebble", "skim pebble"] * 2
    played, seen = play_commands([*loop, "north", "west", "take key", "look"])
    assert set(seen[2].objects) == set(seen[4].objects) == set(seen[0].objects)
    assert seen[4].score == 0
    assert "out of reach" in seen[-1].text
    assert played.episode.outcome == "out_of_steps"


def test_a_check_reports_a_death_and_changes_nothing():
    played, seen = play_commands(["north", "check east", "check west", "south"])
    assert (seen[2].check.fatal, seen[3].check.fatal, seen[3].check.reward) == (True, False, 5)
    assert "would kill you" in seen[2].text
    assert [s.checks_left for s in seen] == [3, 3, 2, 1]
    assert played.frames[1].state.scene == played.frames[3].state.scene
    assert [played.episode.metrics[name] for name in ("steps", "checks", "score")] == [2, 2, 0]


def test_a_check_past_the_limit_costs_a_step_and_tells_nothing():
    played, seen = play_commands(["check north"] * 6, checks=2, max_steps=2)
    assert (len(seen), played.episode.steps, played.episode.metrics["checks"]) == (6, 2, 4)
    assert seen[3].check is None
    assert seen[3].room == "Jetty"


def test_a_fault_keeps_the_score_so_far():
    class Stumbles:
        def act(self, seen):
            return ["north", "west"][seen.steps]

    episode = fogbench.play("fiction", Stumbles).episode
    assert (episode.outcome, episode.metrics["score"], episode.metrics["died"]) == ("fault", 5, 0)


def test_the_episodes_seed_reaches_the_emulator(trouble):
    def rolls(**options):
        with closing(FictionWorld(FictionOptions(story=story, **options))) as world:
            starts = [world.start(Random(seed)) for seed in (1, 2, 1)]
            return [world.step(s, {"agent": "roll"}, Random()).state.scene.text for s in starts]

    story = FictionOptions.__dataclass_fields__["story"].metadata["kind"].read(trouble)
    first, second, again = rolls()
    assert first == again != second
    assert len(set(rolls(emulator_seed=12))) == len(set(rolls(emulator_seed=0))) == 1


def test_valid_actions_wait_until_asked_for_and_pickle_without_the_snapshot(monkeypatch):
    calls = []
    find = Emulator.valid_actions
    monkeypatch.setattr(Emulator, "valid_actions", lambda *a, **k: calls.append(1) or find(*a, **k))
    with closing(FictionWorld(FictionOptions())) as world:
        seen = world.observe(world.start(Random(0)))
        assert not calls
        pickled = pickle.dumps(seen)
        assert len(calls) == 1
    assert pickle.loads(pickled) == seen
    assert pickle.loads(pickled).valid_actions == ("north", "west", "take pebble", "wait")
    assert len(pickled) < 1_500


def test_valid_actions_can_be_turned_off_but_not_for_the_built_ins():
    _, seen = play_commands(["look"], valid_actions="none")
    assert seen[0].valid_actions == ()
    with pytest.raises(fogbench.InputError, match="valid_actions=none"):
        fogbench.play("fiction", "random", options={"valid_actions": "none"})


def test_an_isolated_agent_gets_valid_actions(tmp_path):
    fogbench.new_agent("fiction", tmp_path)
    settings = {"options": {"max_steps": 4}, "seed": 1}
    isolated = fogbench.play("fiction", tmp_path / "agent.py", isolate=True, **settings).episode
    assert not isolated.faults
    assert (
        isolated.actions
        == fogbench.play("fiction", tmp_path / "agent.py", **settings).episode.actions
    )


def test_a_number_too_long_to_write_is_refused():
    with pytest.raises(InvalidAction, match="is not an action"):
        read_command(10**5000)


def test_observations_that_an_agent_keeps_do_not_have_their_valid_actions_worked_out():
    _, seen = play_commands(["west", "east"])
    assert [vars(each).get("valid_actions") for each in seen] == [None, None]
