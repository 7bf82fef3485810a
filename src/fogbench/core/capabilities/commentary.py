"""`commentary.py`: an episode step by step, with what each agent could know by then.

>>> from fogbench import commentary
>>> truth = commentary.View("The tiger is on the left.", (commentary.Gauge("Growls", 2),))
>>> commentary.Moment({None: truth}, commentary.Remark("Too soon.", mistake=True)).remark.text
'Too soon.'
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from fogbench.core.capability import Capability
from fogbench.core.episode import Frame
from fogbench.core.scene import Scene
from fogbench.core.world import Role


class Table(NamedTuple):
    title: str
    rows: tuple[tuple[str, ...], ...]
    head: tuple[str, ...] = ()
    marked: int | None = None
    """The row that stands out."""


class Passage(NamedTuple):
    """Text whose spacing is kept."""

    title: str
    text: str
    folded: bool = False


class LogEntry(NamedTuple):
    """What this step adds to the log. All entries so far are shown beside the picture."""

    title: str
    heading: str
    text: str


class Gauge(NamedTuple):
    """A number, which the viewer plots over the episode."""

    title: str
    value: float


Panel: TypeAlias = Table | Passage | LogEntry | Gauge


class View(NamedTuple):
    picture: Scene | str
    panels: tuple[Panel, ...] = ()


class Remark(NamedTuple):
    """It marks a step on the viewer's time line."""

    text: str
    mistake: bool = False


class Moment(NamedTuple):
    views: Mapping[Role | None, View]
    """The truth, under None, and each role's view."""
    remark: Remark | None = None
    explained: bool = False
    """The panels show the agents' explanations, so the viewer need not add them."""


class Commentary(Protocol):
    """It may also have `OUTCOMES`, a dictionary of words for outcomes that are unclear alone."""

    def moments(self, world: Any, frames: Sequence[Frame]) -> Iterable[Moment]:
        """One for each frame."""


COMMENTARY: Capability[Commentary] = Capability("commentary", "commentary", Commentary)
