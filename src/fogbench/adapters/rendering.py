"""The render modes, from a world's own text picture and drawing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogbench.core.capabilities.drawing import DRAWING
from fogbench.core.errors import unknown_name
from fogbench.core.registry import world_spec
from fogbench.core.spec import WorldSpec
from fogbench.core.text import printable
from fogbench.core.world import AnyWorld

RENDER_MODES = ("human", "ansi", "rgb_array")
RENDER_FPS = 4


class Renderer:
    """A world with no drawing has no `rgb_array`, and prints its text for `human`."""

    def __init__(self, spec: WorldSpec, mode: str | None) -> None:
        self.mode = mode
        draws = spec.find(DRAWING) is not None
        self.metadata: dict[str, Any] = {
            "render_modes": [name for name in RENDER_MODES if draws or name != "rgb_array"],
            "render_fps": RENDER_FPS,
        }
        if mode is not None and mode not in self.metadata["render_modes"]:
            raise unknown_name("render_mode", str(mode), self.metadata["render_modes"])
        self._name = spec.name
        self._window: _Window | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_window": None}

    def render(self, world: AnyWorld, state: Any) -> str | NDArray[np.uint8] | None:
        if self.mode is None:
            return None
        if self.mode == "ansi":
            return world.picture(state)
        drawing = world_spec(self._name).find(DRAWING)
        if drawing is None:
            print(printable(world.picture(state)))
            return None

        from fogbench.pictures.raster import paint

        pixels = np.array(paint(drawing.draw(world, state)))
        if self.mode == "rgb_array":
            return pixels
        self._window = self._window or _Window(self._name, pixels.shape[1], pixels.shape[0])
        self._window.show(pixels, self.metadata["render_fps"])
        return None

    def close(self) -> None:
        if self._window:
            self._window.close()
            self._window = None


class _Window:
    """A window of its own, so that closing one environment leaves the others' open."""

    def __init__(self, title: str, width: int, height: int) -> None:
        import pygame

        pygame.display.init()
        self._window = pygame.Window(f"Fogbench: {title}", (width, height))
        self._clock = pygame.time.Clock()

    def show(self, pixels: NDArray[np.uint8], per_second: float) -> None:
        import pygame

        picture = pygame.surfarray.make_surface(pixels.swapaxes(0, 1))
        self._window.get_surface().blit(picture, (0, 0))
        pygame.event.pump()
        self._clock.tick(per_second)
        self._window.flip()

    def close(self) -> None:
        self._window.destroy()
