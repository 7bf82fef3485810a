"""An episode as an animated GIF, for slides."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from PIL import Image, ImageDraw

from fogbench.core.capabilities.drawing import DRAWING
from fogbench.core.errors import InputError
from fogbench.core.scene import Ink, Scene
from fogbench.core.spec import WorldSpec
from fogbench.core.world import Role
from fogbench.pictures.palette import LIGHT
from fogbench.pictures.raster import font, paint
from fogbench.report.narration import Narrator, outcome_in_words, step_in_words
from fogbench.runs.playthrough import Playthrough

MAX_STEPS = 1_000
_SIDE = 600
_CAPTION_HEIGHT = 64
_LAST_FRAME_SECONDS = 2


def check_gif(spec: WorldSpec, file: Path) -> None:
    """Refuses before the episode is played what would be refused after it."""
    if spec.find(DRAWING) is None:
        raise InputError(f"The world {spec.name} has no drawing to make a GIF of. Drop --gif.")
    if file.exists() and file.suffix.lower() != ".gif":
        raise InputError(f"{file} exists and is not a GIF. It was left as it is. Name a .gif file.")
    if not file.parent.is_dir():
        raise InputError(f"Cannot write {file}: there is no folder {file.parent}.")


def write_gif(playthrough: Playthrough, file: Path, view: Role | None, seconds: float) -> None:
    """A picture for each step, `seconds` apart."""
    first, *rest = _pictures(playthrough, view)
    # Viewers slow down a GIF whose frames are under 20 ms apart.
    durations = [max(20, 1000 * seconds)] * len(rest) + [1000 * _LAST_FRAME_SECONDS]
    try:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None


def _pictures(playthrough: Playthrough, view: Role | None) -> Iterator[Image.Image]:
    settings, frames = playthrough.settings, playthrough.frames
    with settings.open_world(playthrough.seeds.number) as world:
        moments = Narrator(settings.spec, world).moments(frames)
        for frame, moment in islice(zip(frames, moments, strict=True), MAX_STEPS + 1):
            scene = moment.views[view].picture
            if not isinstance(scene, Scene):
                raise InputError(f"The world {settings.world} draws only the truth. Drop --view.")
            picture = paint(scene, _SIDE)
            page = Image.new("RGB", (_SIDE, picture.height + _CAPTION_HEIGHT), LIGHT[Ink.PAPER])
            page.paste(picture, ((_SIDE - picture.width) // 2, 0))
            pen, middle = ImageDraw.Draw(page), _SIDE / 2
            caption = step_in_words(world, frame)
            if frame.outcome:
                caption += f"; outcome: {outcome_in_words(settings.spec, frame.outcome)}"
            pen.text((middle, picture.height + 20), caption, LIGHT[Ink.TEXT], font(20), "mm")
            if remark := moment.remark:
                ink = LIGHT[Ink.RED if remark.mistake else Ink.MUTED]
                size = min(16, 2 * _SIDE // len(remark.text))
                pen.text((middle, picture.height + 46), remark.text, ink, font(size), "mm")
            yield page.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
