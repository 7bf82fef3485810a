"""A world's options: a frozen dataclass, filled from what users type or from a run file."""

import dataclasses
import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from fogbench.core.errors import InputError, unknown_name
from fogbench.core.text import shortened

Json: TypeAlias = Any
"""What `json.dumps` takes: None, bools, numbers, strings, and lists and dicts of them."""

T = TypeVar("T")


@dataclass(frozen=True)
class Kind(Generic[T]):
    """The values that an option may take, and how to read one.

    >>> colour = fogbench.Kind("a colour such as ff8800", lambda text: int(text, 16))
    >>> colour.read("0000ff")
    255
    """

    allowed: str
    """Completes "It must be ..."."""
    read: Callable[[Any], T]
    """Takes typed text, a Python value or what `write` gave.

    It raises `ValueError` or `TypeError` for a value that is not allowed, or `InputError` to
    give its own message.
    """
    write: Callable[[T], Json] = lambda value: value
    """The form kept in a run file. For an option that names a file, this embeds the content."""
    skips_bad_files: bool = False
    """In a folder of files, one that is refused is left out with a warning, and the rest play."""


def option(default: T, kind: Kind[Any], about: str) -> T:
    """Declares one option, as a field of an `Options` class.

    Args:
        default: Its value when the user gives none.
        kind: The values that it may take, such as `whole_number(1, 9)` or `SWITCH`.
        about: One sentence, which `fogbench list` shows.

    Returns:
        A dataclass field.

    >>> fogbench.option(3, fogbench.whole_number(2, 9), "The number of doors.").default
    3
    """
    return dataclasses.field(default=default, metadata={"kind": kind, "about": about})


def whole_number(low: int, high: int) -> Kind[int]:
    """Makes the kind of an option that is an integer.

    Args:
        low: The least value allowed.
        high: The greatest value allowed.

    Returns:
        A kind whose `read` raises `ValueError` or `TypeError` for any other value.

    >>> fogbench.whole_number(1, 9).read("4")
    4
    """

    def read(value: Any) -> int:
        if isinstance(value, bool) or not isinstance(value, str | numbers.Integral):
            raise TypeError
        return _within(int(value), low, high)

    return Kind(f"a whole number from {low:,} to {high:,}", read)


def number(low: float, high: float) -> Kind[float]:
    """Makes the kind of an option that is a real number.

    Args:
        low: The least value allowed.
        high: The greatest value allowed.

    Returns:
        A kind whose `read` raises `ValueError` or `TypeError` for any other value.

    >>> fogbench.number(0, 1).read("0.25")
    0.25
    """

    def read(value: Any) -> float:
        if isinstance(value, bool):
            raise TypeError
        return _within(float(value), low, high)

    return Kind(f"a number from {low:g} to {high:g}", read)


def one_of(*choices: str) -> Kind[str]:
    """Makes the kind of an option that is one of a few words.

    Args:
        choices: The words, in lower case. Users may type them in any case.

    Returns:
        A kind whose `read` raises `ValueError` for any other value.

    >>> fogbench.one_of("easy", "hard").read(" Hard ")
    'hard'
    """

    def read(value: Any) -> str:
        return choices[choices.index(str(value).strip().lower())]

    return Kind("one of " + ", ".join(choices), read)


def _read_switch(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError
    return word in ("true", "yes", "on", "1")


SWITCH = Kind("true or false", _read_switch)
MOVE_SECONDS = number(0, 86_400)
ABOUT_MOVE_SECONDS = "An agent's time for one move; 0 turns the limit off."

Bounded = TypeVar("Bounded", int, float)


def _within(value: Bounded, low: float, high: float) -> Bounded:
    if not low <= value <= high:
        raise ValueError
    return value


@dataclass(frozen=True, kw_only=True)
class Options:
    """The base of every world's options. Check how options fit together in `__post_init__`.

    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True, kw_only=True)
    ... class DoorOptions(fogbench.Options):
    ...     doors: int = fogbench.option(3, fogbench.whole_number(2, 9), "The number of doors.")
    >>> DoorOptions(doors=5)
    DoorOptions(move_seconds=2.0, doors=5)
    """

    move_seconds: float = option(2.0, MOVE_SECONDS, ABOUT_MOVE_SECONDS)


def option_kinds(options_type: type) -> dict[str, Kind[Any]]:
    """Each option's kind by its name, for a dataclass whose fields come from `option`."""
    return {field.name: field.metadata["kind"] for field in dataclasses.fields(options_type)}


def read_options(options_type: type[T], given: Mapping[str, object], what: str = "option") -> T:
    """Options from the values given. None stands for a default. `what` names one in errors."""
    kinds = option_kinds(options_type)
    values = {}
    for name, value in given.items():
        if name not in kinds:
            raise unknown_name(what, name, kinds)
        if value is not None:
            values[name] = read_value(name, kinds[name], value)
    return options_type(**values)


def read_value(name: str, kind: Kind[T], value: object) -> T:
    try:
        return kind.read(value)
    except InputError:
        raise
    except (ValueError, TypeError, OverflowError):
        shown = shortened(repr(value))
        raise InputError(f"{name} cannot be {shown}. It must be {kind.allowed}.") from None


def write_options(options: Options) -> dict[str, Json]:
    """The options as JSON, from which `read_options` gives them back."""
    written = {}
    for field in dataclasses.fields(options):
        value = getattr(options, field.name)
        written[field.name] = None if value is None else field.metadata["kind"].write(value)
    return written


def split_before_options(text: str) -> list[str]:
    """`a,b.py,size=5` as `["a,b.py", "size=5"]`. Paths and values may hold commas themselves."""
    return re.split(r",(?=\s*[\w-]+\s*=)", text)


def split_assignments(assignments: Sequence[str]) -> dict[str, str]:
    """`["size=5"]` as `{"size": "5"}`."""
    values = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{assignment!r} is not of the form KEY=VALUE.")
        values[key.strip().replace("-", "_")] = value.strip()
    return values
