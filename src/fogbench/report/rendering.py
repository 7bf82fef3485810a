"""Templates, styles and scripts. Every value put into a template is escaped."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fogbench.core.text import printable
from fogbench.pictures.palette import DARK, LIGHT
from fogbench.report.narration import outcome_in_words
from fogbench.runs.results.formatting import written
from fogbench.version import VERSION

_STYLES = ("base", "figures", "viewer")
_SCRIPTS = ("dom", "theme", "heatmap", "replay", "scene", "panels", "viewer", "pages")
"""In the order of their use. Browsers refuse `import` on a page from disk, so they are joined."""


def render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.html").render(values)


def write_page(folder: Path, path: str, template: str, **values: object) -> None:
    page = render(template, root="../" * path.count("/"), **values)
    (folder / path).write_text(page, encoding="utf-8")


def stylesheet() -> str:
    inks = "".join(f"  --{ink}: light-dark({LIGHT[ink]}, {DARK[ink]});\n" for ink in LIGHT)
    return "\n".join([f":root {{\n{inks}}}\n", *(_static(f"{name}.css") for name in _STYLES)])


def script() -> str:
    return "\n".join(['"use strict";\n', *(_static(f"{name}.js") for name in _SCRIPTS)])


def _static(name: str) -> str:
    return (files("fogbench.report") / "static" / name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("fogbench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.globals["version"] = VERSION
    environment.globals["written"] = written
    environment.globals["outcome_in_words"] = outcome_in_words
    environment.filters["grouped"] = "{:,}".format
    environment.filters["counted"] = _counted
    return environment


def _shown(value: object) -> object:
    """Spells out control characters, which could reorder a page, and lone surrogates."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
