import pytest
from PIL import ImageColor

from fogbench.core.scene import Bounds, Box, Disc, Icon, Ink, Path, Piece, Scene, Tiles
from fogbench.pictures.palette import DARK, LIGHT
from fogbench.pictures.raster import paint

DOT = Icon("", (Disc(0, 0, 0.4, Ink.RED),))


def inks(*shapes):
    """The ink at the centre of each cell of a 3×2 grid."""
    image = paint(Scene(Bounds.of_grid(3, 2), shapes), side=60)
    assert image.size == (60, 40)
    names = {ImageColor.getrgb(LIGHT[ink]): ink.name[0] for ink in (Ink.PAPER, Ink.RED, Ink.BLUE)}
    return ["".join(names[image.getpixel((x, y))] for x in (10, 30, 50)) for y in (10, 30)]


def test_shapes_land_on_their_cells_from_back_to_front():
    assert inks(Tiles.at(DOT, 3, [(2, 0), (0, 1), (0, 1)])) == ["PPR", "RPP"]
    assert inks(Box(1, 0, 3, 1, Ink.BLUE), Piece(DOT, 1, 0)) == ["BRB", "PPP"]
    assert inks(Path(((0, 1), (2, 1)), line=Ink.BLUE, weight=0.3))[1][1] == "B"
    assert inks(Piece(Icon("", (Piece(DOT, 1, 0, 0.5),)), 0, 1, scale=2)) == ["PPP", "PPR"]


@pytest.mark.parametrize("points", [(), ((1, 1),)])
def test_a_path_that_goes_nowhere_draws_nothing(points):
    assert inks(Path(points, Ink.RED, Ink.BLUE)) == ["PPP", "PPP"]


def luminance(colour):
    levels = [level / 255 for level in ImageColor.getrgb(colour)]
    red, green, blue = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("palette", [LIGHT, DARK])
@pytest.mark.parametrize("ink", [Ink.TEXT, Ink.MUTED, Ink.BLUE, Ink.GREEN, Ink.RED, Ink.PURPLE])
def test_inks_for_text_have_the_contrast_that_wcag_asks(palette, ink):
    dim, bright = sorted(luminance(palette[each]) + 0.05 for each in (ink, Ink.PAPER))
    assert bright / dim >= 4.5
