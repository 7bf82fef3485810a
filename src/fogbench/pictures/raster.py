"""Painting a scene with Pillow."""

from dataclasses import dataclass, replace
from functools import lru_cache

from PIL import Image, ImageColor, ImageDraw, ImageFont

from fogbench.core.scene import Box, Disc, Ink, Label, Path, Piece, Scene, Shape, Tiles
from fogbench.pictures.palette import LIGHT

_OVERSAMPLING = 2
"""Pillow draws hard edges, so they are smoothed by drawing large and shrinking."""
_ANCHORS = {"start": "lm", "middle": "mm", "end": "rm"}


def paint(scene: Scene, side: int = 480) -> Image.Image:
    """The scene as an RGB image whose longer side has this many pixels."""
    left, top, width, height = scene.bounds
    unit = side / max(width, height)
    size = [max(1, round(length * unit)) * _OVERSAMPLING for length in (width, height)]
    image = Image.new("RGB", (size[0], size[1]), LIGHT[Ink.PAPER])
    unit *= _OVERSAMPLING
    brush = _Brush(ImageDraw.Draw(image, "RGBA"), -left * unit, -top * unit, unit)
    for shape in scene.shapes:
        brush.draw(shape)
    return image.reduce(_OVERSAMPLING)


@lru_cache(maxsize=64)
def font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(1, pixels))


@dataclass(frozen=True)
class _Brush:
    canvas: ImageDraw.ImageDraw
    x: float
    """Where the origin is, in pixels."""
    y: float
    unit: float
    opacity: float = 1

    def draw(self, shape: Shape) -> None:
        match shape:
            case Tiles():
                for piece in shape.pieces():
                    self.draw(piece)
            case Piece(icon, x, y, scale, opacity):
                x, y = self._at(x, y)
                unit = self.unit * scale
                inner = replace(self, x=x, y=y, unit=unit, opacity=self.opacity * opacity)
                for figure in icon.figures:
                    inner.draw(figure)
            case Box(x, y, width, height):
                self._box(shape, x, y, width, height, shape.rounding)
            case Disc(x, y, radius):
                self._box(shape, x, y, 2 * radius, 2 * radius, radius)
            case Path():
                self._path(shape)
            case Label(x, y, text, size, fill, align):
                letters, colour = font(round(size * self.unit)), self._colour(fill, 1)
                self.canvas.text(self._at(x, y), text, colour, letters, _ANCHORS[align])

    def _box(
        self, shape: Box | Disc, x: float, y: float, width: float, height: float, rounding: float
    ) -> None:
        # Pillow puts a line inside the edge, where a browser centres it on the edge.
        for grow, fill, line in ((0, shape.fill, None), (shape.weight, None, shape.line)):
            if fill or line:
                left, top = map(round, self._at(x - (width + grow) / 2, y - (height + grow) / 2))
                right, low = map(round, self._at(x + (width + grow) / 2, y + (height + grow) / 2))
                self.canvas.rounded_rectangle(
                    (left, top, max(left, right - 1), max(top, low - 1)),
                    round((rounding + grow / 2) * self.unit) if rounding else 0,
                    fill and self._colour(fill, shape.opacity),
                    line and self._colour(line, shape.opacity),
                    self._pixels(shape.weight),
                )

    def _path(self, path: Path) -> None:
        points = [self._at(*point) for point in path.points]
        if path.fill and len(points) > 2:
            self.canvas.polygon(points, self._colour(path.fill, path.opacity))
            points += points[:2]
        if path.line and len(points) > 1:
            colour = self._colour(path.line, path.opacity)
            self.canvas.line(points, colour, self._pixels(path.weight), joint="curve")
            # Round ends, as in the browser. Under a translucent line they would show as spots.
            if path.opacity * self.opacity == 1:
                for x, y in (path.points[0], path.points[-1]):
                    self.draw(Disc(x, y, path.weight / 2, path.line))

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x * self.unit, self.y + y * self.unit

    def _pixels(self, length: float) -> int:
        return max(1, round(length * self.unit))

    def _colour(self, ink: Ink, opacity: float) -> tuple[int, ...]:
        return (*ImageColor.getrgb(LIGHT[ink]), round(255 * opacity * self.opacity))
