"""Java and C++ agents that were written for UC Irvine's shell or for Holder's simulator."""

from pathlib import Path

from fogbench.core.capabilities.program import Recipe
from fogbench.worlds.wumpus.courses.forms import JAVA, form_of
from fogbench.worlds.wumpus.courses.recipes import cpp_recipe, java_recipe
from fogbench.worlds.wumpus.rules import Rules


def claims(file: Path) -> bool:
    return file.suffix.lower() != ".py" and form_of(file) is not None


def recipe(file: Path, rules: Rules) -> Recipe:
    form = form_of(file)
    assert form is not None
    form.check(file, rules)
    return java_recipe(file) if form.language == JAVA else cpp_recipe(file, form.variant)
