"""Templates, styles and scripts. Every value put into a template is escaped."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from fogbench.core.text import printable
from fogbench.pictures.palette import DARK, LIGHT
from fogbench.report.agent_text import crash_first
from fogbench.report.narration import outcome_in_words
from fogbench.reviews.episode import loss_amount
from fogbench.runs.results.formatting import amount, fallback_note, written
from fogbench.version import VERSION

_PACKAGE = "fogbench.report"
_STYLES = ("base", "figures", "viewer", "course")
_SCRIPTS = (
    "dom",
    "theme",
    "heatmap",
    "replay",
    "scene",
    "panels",
    "track",
    "timeline",
    "viewer",
    "address",
    "pages",
)
"""In the order of their use. Browsers refuse `import` on a page from disk, so they are joined."""


def render(template: str, **values: object) -> str:
    return _environment(_PACKAGE).get_template(f"{template}.html").render(values)


def render_page(
    path: str, template: str, values: Mapping[str, object], package: str = _PACKAGE
) -> str:
    """The template may be one of another package's, which can build on those here."""
    found = _environment(package).get_template(f"{template}.html")
    return found.render(values, root="../" * path.count("/"))


def write_page(folder: Path, path: str, template: str, **values: object) -> None:
    (folder / path).write_text(render_page(path, template, values), encoding="utf-8")


def stylesheet() -> str:
    inks = "".join(f"  --{ink}: light-dark({LIGHT[ink]}, {DARK[ink]});\n" for ink in LIGHT)
    return "\n".join([f":root {{\n{inks}}}\n", *(_static(f"{name}.css") for name in _STYLES)])


def script() -> str:
    return "\n".join(['"use strict";\n', *(_static(f"{name}.js") for name in _SCRIPTS)])


def _static(name: str) -> str:
    return (files(_PACKAGE) / "static" / name).read_text(encoding="utf-8")


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(_PACKAGE)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.globals["version"] = VERSION
    environment.globals["written"] = written
    environment.globals["fallback_note"] = fallback_note
    environment.globals["outcome_in_words"] = outcome_in_words
    environment.globals["served"] = environment.globals["live"] = False
    environment.filters["amount"] = amount
    environment.filters["breakable"] = _breakable
    environment.filters["crash_first"] = crash_first
    environment.filters["loss"] = loss_amount
    environment.filters["grouped"] = "{:,}".format
    environment.filters["counted"] = _counted
    return environment


def _shown(value: object) -> object:
    """Spells out control characters, which could reorder a page, and lone surrogates."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _breakable(name: str) -> Markup:
    """Lets a long name, such as a path with options, wrap between its words."""
    return Markup("<wbr>").join(map(escape, re.split(r"(?<=[,/_:])", printable(name))))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
