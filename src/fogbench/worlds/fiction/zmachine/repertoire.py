"""The part of a story's grammar that is worth trying: one template for each of its actions."""

import hashlib
from functools import cache

from fogbench.worlds.fiction.zmachine.commands import COMPASS, is_outside_the_game
from fogbench.worlds.fiction.zmachine.grammar import Slot, Template, read_templates
from fogbench.worlds.fiction.zmachine.image import Image

BASIC = (
    *("take {}", "drop {}", "open {}", "close {}", "examine {}", "read {}", "search {}"),
    *("turn on {}", "turn off {}", "wear {}", "take off {}", "eat {}", "drink {}", "enter {}"),
    *("board {}", "climb {}", "put {} in {}", "put {} on {}", "unlock {} with {}"),
    *("attack {} with {}", "burn {} with {}"),
)
"""What parser libraries carry out by themselves. Other verbs need code in the object."""

_SETTINGS = (
    *("verbose", "brief", "superbrief", "score", "version", "diagnose"),
    *("again", "oops", "help", "hint", "inventory"),
)
_GUARDIAN = "check"


class Repertoire:
    def __init__(self, image: Image) -> None:
        # A story whose grammar cannot be read still gets the basics.
        templates = read_templates(image) or _basic_templates()
        self._basic = {
            (template.action, len(template.slots))
            for template in templates
            if _spellings(template) & {_as_in_dictionary(image, pattern) for pattern in BASIC}
        }
        unwanted = {word.text for word in map(image.look_up, (*_SETTINGS, "go")) if word}
        chosen: dict[tuple[int, int], Template] = {}
        for template in sorted(templates, key=lambda template: template.pattern not in BASIC):
            if (template.synonyms & unwanted and not template.slots) or " inv" in template.pattern:
                continue
            if _is_playable(image, template.pattern):
                chosen.setdefault((template.action, len(template.slots)), template)
        self.actions = {template.pattern: template.action for template in chosen.values()}
        self.directions = _directions(image)
        self.bare = [t.pattern for t in chosen.values() if not t.slots and t.pattern != "wait"]
        self.bare += ["take all", "drop all"]
        self.singles = [template for template in chosen.values() if len(template.slots) == 1]
        # `take X from Y` and `open X with Y` do no more than `take X` and `open X`.
        self.pairs = [
            template
            for template in chosen.values()
            if len(template.slots) == 2 and (template.action, 1) not in self._basic
            if template.pattern != "take {} from {}"
        ]
        self.throwing = {t.action for t in templates if "throw {} at {}" in _spellings(t)}
        self.has_own_scopes = any(map(has_own_scope, (*self.singles, *self.pairs)))
        self.can_write = image.look_up("write") is not None

    def is_basic(self, template: Template) -> bool:
        return (template.action, len(template.slots)) in self._basic


def has_own_scope(template: Template) -> bool:
    return any(slot.own_scope for slot in template.slots)


@cache
def exhaustive_patterns(image: Image) -> list[str]:
    """Jericho's templates, for the stories that it knows. For others, the whole grammar."""
    from jericho.defines import BINDINGS_DICT
    from jericho.template_action_generator import TemplateActionGenerator

    bindings = BINDINGS_DICT.get(hashlib.md5(image.story, usedforsecurity=False).hexdigest())
    if bindings and bindings.get("grammar"):
        templates = TemplateActionGenerator(bindings).templates
        patterns = [template.replace("OBJ", "{}") for template in templates]
    else:
        patterns = [template.pattern for template in read_templates(image)]
    return [pattern for pattern in patterns if _is_playable(image, pattern)]


def _is_playable(image: Image, pattern: str) -> bool:
    return not (
        "{} {}" in pattern or pattern.startswith(_GUARDIAN) or is_outside_the_game(image, pattern)
    )


def _basic_templates() -> list[Template]:
    return [
        Template(pattern, (Slot(),) * pattern.count("{}"), -number, frozenset())
        for number, pattern in enumerate(BASIC, start=1)
    ]


def _spellings(template: Template) -> set[str]:
    verb, _, rest = template.pattern.partition(" ")
    return {f"{synonym} {rest}" for synonym in (verb, *template.synonyms)}


def _as_in_dictionary(image: Image, pattern: str) -> str:
    verb, _, rest = pattern.partition(" ")
    word = image.look_up(verb)
    return f"{word.text if word else verb} {rest}"


def _directions(image: Image) -> list[str]:
    """The compass, and the further directions that Infocom's dictionaries mark."""
    directions, meanings = [], set()
    for names in COMPASS.items():
        # Six letters do not tell `northeast` from `northwest` in every dictionary.
        if name := next((name for name in names if image.look_up(name)), None):
            directions.append(name)
            meanings.add(getattr(image.look_up(name), "direction", None))
    for word in image.dictionary.values():
        if word.direction is not None and word.direction not in meanings and word.text.isalpha():
            directions.append(word.text)
            meanings.add(word.direction)
    return directions
