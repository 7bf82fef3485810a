"""A picture of each world for its card."""

from functools import cache

from fogbench.core.capabilities.commentary import View
from fogbench.core.capabilities.drawing import DRAWING
from fogbench.core.registry import world_spec
from fogbench.core.seeds import Rng
from fogbench.report.replay_data import view_parts, with_icons

_SEED = 4


@cache
def world_picture(name: str) -> str:
    """It has the default options and a seed of its own, so it tells nothing of any game."""
    spec = world_spec(name)
    drawing = spec.find(DRAWING)
    with spec.open(spec.options(), _SEED) as world:
        state = world.start(Rng(_SEED))
        picture = drawing.draw(world, state) if drawing else world.picture(state)
    return with_icons(view_parts(View(picture)))
