from hypothesis import given
from hypothesis import strategies as st

from fogbench import SOLO, Fault, FaultKind
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.stepper import Stepper, replay
from fogbench.worlds.wumpus import SPEC, Action


@given(st.integers(0, 1000), st.lists(st.tuples(st.sampled_from(Action), st.none() | st.just("a"))))
def test_what_it_records_replays_frame_for_frame(number, moves):
    seeds = EpisodeSeeds(0, number)
    with SPEC.open(SPEC.options(), 0) as world:
        stepper = Stepper(SPEC, world, seeds.world_rng())
        frames = [stepper.frame()]
        for action, explanation in moves:
            if stepper.outcome is None:
                stepper.step({SOLO: action}, {SOLO: explanation})
                frames.append(stepper.frame())
        if stepper.outcome is None:
            stepper.forfeit([Fault(SOLO, FaultKind.EXIT, len(frames), "Left.")])
            frames.append(stepper.frame())
        episode = stepper.episode(SOLO, {})
        assert list(replay(SPEC, world, seeds, episode)) == frames
    assert episode.metrics["return"] == sum(frame.rewards[SOLO] for frame in frames[1:])
