"""What holds for the commentary of every world."""

from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import fogbench
from fogbench.core.world import SOLO
from fogbench.report.narration import Narrator
from fogbench.report.replay_data import ReplayEncoder, pack

KEYS = "intentions drop pick goal goals plan choice by options action value note memories calls"
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3) | st.sampled_from(["move(1,2)", "stay"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=12,
)


def short_episode(world, limit):
    class Idle:
        def act(self, seen):
            return "stay"

    return fogbench.play(world, Idle, options={limit: 1})


@pytest.mark.parametrize(("world", "limit"), [("stones", "max_cycles"), ("fiction", "max_steps")])
@pytest.mark.slow
def test_an_agent_may_explain_itself_in_any_form(world, limit):
    played = short_episode(world, limit)
    with played.settings.open_world() as opened:
        encoder = ReplayEncoder(played.settings.spec, opened)

        @settings(max_examples=60)
        @given(ANY_JSON)
        @example({"intentions": {"drop": [], "pick": [{"goal": [10**400, 1], "plan": []}]}})
        @example({"intentions": {"drop": [], "pick": [{"goal": [1, 2], "plan": ["stay"]}]}})
        @example({"choice": "", "by": 1, "options": [{"action": 1, "value": 10**400, "note": 1}]})
        def check(told):
            frames = [played.frames[0], replace(played.frames[1], explanations={SOLO: told})]
            data = encoder.encode(played.episode, frames, played.agents)
            assert pack(data)
            titles = {part[1] for part in data["parts"]}
            understood = titles & {"Choice", "Intentions to pick"}
            assert understood or data["explanations"] == {1: {SOLO: told}}

        check()


def test_the_planner_has_only_the_panels_that_it_fills_and_no_finished_intention():
    played = fogbench.play("stones", "planner")
    with played.settings.open_world() as world:
        moments = list(Narrator(played.settings.spec, world).moments(played.frames))
    for frame, moment in list(zip(played.frames, moments, strict=True))[1:]:
        panels = {panel.title: panel for panel in moment.views[SOLO].panels}
        assert not any(title.startswith("Goals") for title in panels)
        to_pick, to_drop = (panels[f"Intentions to {verb}"].rows for verb in ("pick", "drop"))
        assert set(to_pick) <= {(f"({x},{y})",) for x, y in frame.state.stones}
        assert not set(to_drop) & {(f"({x},{y})",) for x, y in frame.state.dropped}
    assert len(played.frames[-1].state.dropped) > 1
