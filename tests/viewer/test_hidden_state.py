"""What a player is shown depends on their observations alone, in every world."""

from collections import defaultdict

import pytest

from fogbench.core.capabilities.keyboard import KEYBOARD
from fogbench.core.options import read_options
from fogbench.core.registry import world_spec
from fogbench.core.seeds import Rng
from fogbench.core.stepper import Stepper
from fogbench.report.replay_data import view_parts, with_icons


@pytest.mark.parametrize(
    ("name", "role", "options"),
    [
        ("wumpus", "agent", {}),
        ("wumpus", "agent", {"variant": "uci", "size": "tournament"}),
        ("cliff", "agent", {"obs_side_len": 3}),
        ("stones", "agent", {"view_distance": 2}),
        ("hideseek", "pacman", {}),
        ("hideseek", "ghost", {}),
    ],
)
def test_worlds_that_look_alike_to_an_agent_look_alike_to_a_player(name, role, options):
    spec = world_spec(name)
    shown, states = defaultdict(set), defaultdict(set)
    with spec.open(read_options(spec.options, options), 0) as world:
        for seed in range(40):
            stepper, history = Stepper(spec, world, Rng(seed)), ""
            controls = {each: spec.need(KEYBOARD).controls(world, each) for each in spec.roles}
            choosers = {each: Rng(0 if each == role else seed) for each in spec.roles}
            while stepper.outcome is None and world.steps(stepper.state) < 4:
                state, own = stepper.state, controls[role]
                history += repr(world.observe(state, role))
                picture = with_icons(view_parts(own.view(stepper.frame())))
                shown[history].add((picture, own.screen(state), repr(own.keys(state))))
                states[history].add(state)
                keys = {each: [*controls[each].keys(state).values()] for each in spec.roles}
                stepper.step({each: choosers[each].choice(keys[each]) for each in spec.roles})
    assert any(len(alike) > 1 for alike in states.values())
    assert all(len(pictures) == 1 for pictures in shown.values())
