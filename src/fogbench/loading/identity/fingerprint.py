"""Digests of the code and the values that a Python object uses, the same in every process."""

import dis
import io
import sys
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cached_property
from hashlib import sha256
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, TypeAlias

import cloudpickle

from fogbench.loading.libraries import is_users_module

_TEXTS_KEPT = 5_000
_LONGEST_TEXT = 500
_PLAIN = frozenset({type(None), bool, int, float, bytes, tuple, list, dict})
_WITHOUT_CONTENT = (
    io.TextIOWrapper,
    MemberDescriptorType,
    threading.Thread,
    type(threading.Lock()),
    type(threading.RLock()),
    weakref.ref,
)
_Definition: TypeAlias = FunctionType | type | ModuleType


class Fingerprint:
    """Follows functions, classes and modules of the user's own to all that they refer to.

    Those of libraries count by their names alone.
    """

    def __init__(self, roots: Iterable[object]) -> None:
        self.digests: dict[str, str | None] = {}
        """By the name of each function and variable. None where the content cannot be read."""
        self.values: dict[str, object] = {}
        self.modules: set[str] = set()
        """The names of the user's modules that were met."""
        self.texts: set[str] = set()
        """The strings and names that were met, some of which may name files."""
        self._names: dict[int, str] = {}
        self._unread: deque[tuple[str, _Definition]] = deque()
        self._add("the agent", list(roots))
        while self._unread:
            for name, value in _parts(*self._unread.popleft()):
                self._add(name, value)

    def _add(self, name: str, value: object) -> None:
        while name in self.values:
            if self.values[name] is value:
                return
            name += "'"
        self.values[name] = value
        digest = _Digest()
        try:
            _Pickler(digest, self).dump(value)
        except Exception:
            self.digests[name] = None
        else:
            self.digests[name] = digest.hexdigest()

    def _stand_in(self, value: Any) -> object:
        """Returns what to pickle in place of a value whose own pickle would vary, or None."""
        if type(value) is str:
            if len(self.texts) < _TEXTS_KEPT and len(value) < _LONGEST_TEXT:
                self.texts.add(value)
            # Pickle tells equal strings apart by their addresses, but not these.
            return int.from_bytes(b"\1" + value.encode(errors="surrogatepass"))
        if isinstance(value, _Definition):
            return [self._name_of(value)]
        if type(value) in (set, frozenset):
            return sorted(value, key=repr)
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        if isinstance(value, cached_property):
            return [value.func]
        if isinstance(value, _WITHOUT_CONTENT):
            return []
        if _works_when_pickled(value):
            return [getattr(value, part.name) for part in fields(value) if part.compare]
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            flat = value.detach().cpu().contiguous().view(-1)
            return [repr(value.dtype), tuple(value.shape), flat.view(torch.uint8).numpy()]
        # A function under `functools.cache` or Numba.
        wrapped = getattr(value, "__dict__", {}).get("__wrapped__")
        return None if wrapped is None or is_users_module(_module_of(type(value))) else [wrapped]

    def _name_of(self, definition: _Definition) -> str:
        if id(definition) not in self._names:
            module = _module_of(definition)
            name = getattr(definition, "__qualname__", None) or definition.__name__
            if module is None or is_users_module(module):
                self.modules.add(getattr(module, "__name__", "__main__"))
                self._unread.append((name, definition))
            elif isinstance(definition, FunctionType) and definition.__closure__:
                # A library's decorator or factory may hold the user's functions and values.
                self._unread.append((name, definition))
            self._names[id(definition)] = name
        return self._names[id(definition)]


class _Digest:
    """A file that keeps only the digest of what is written to it."""

    def __init__(self) -> None:
        digest = sha256()
        self.write, self.hexdigest = digest.update, digest.hexdigest


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: _Digest, fingerprint: Fingerprint) -> None:
        super().__init__(file, protocol=4)
        self._stand_in = fingerprint._stand_in

    def persistent_id(self, value: object) -> object:
        return None if type(value) in _PLAIN else self._stand_in(value)


def _works_when_pickled(value: object) -> bool:
    """As fiction's observation does, which then finds its valid actions."""
    kind = type(value)
    return (
        kind.__module__.startswith("fogbench.")
        and is_dataclass(kind)
        and "__reduce__" in vars(kind)
    )


def _module_of(definition: _Definition) -> ModuleType | None:
    """None for what was defined outside any imported module, as by `exec`."""
    if isinstance(definition, ModuleType):
        return definition
    if isinstance(definition, FunctionType):
        return sys.modules.get(definition.__globals__.get("__name__", ""))
    return sys.modules.get(definition.__module__)


def _parts(name: str, definition: _Definition) -> Iterator[tuple[str, object]]:
    if isinstance(definition, FunctionType):
        yield from _function_parts(name, definition)
        return
    if isinstance(definition, type):
        yield name, definition.__bases__
    for attribute, value in list(vars(definition).items()):
        is_pythons_own = attribute.startswith("__") or attribute == "_abc_impl"
        if not is_pythons_own or isinstance(value, FunctionType | classmethod | staticmethod):
            yield f"{name}.{attribute}", value


def _function_parts(name: str, function: FunctionType) -> Iterator[tuple[str, object]]:
    code, module = function.__code__, _module_of(function)
    for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            yield variable, cell.cell_contents
    if module is not None and not is_users_module(module):
        return
    yield f"{name}()", code
    yield f"the default arguments of {name}", (function.__defaults__, function.__kwdefaults__)
    prefix = "" if module is None or module.__name__ == "__main__" else f"{module.__name__}."
    for kind, used in _outer_names(code):
        if kind == "IMPORT_NAME" and is_users_module(sys.modules.get(used)):
            yield used, sys.modules[used]
        elif kind != "IMPORT_NAME" and used in function.__globals__:
            yield prefix + used, function.__globals__[used]


def _outer_names(code: CodeType) -> Iterator[tuple[str, str]]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME", "IMPORT_NAME"):
            yield instruction.opname, instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _outer_names(constant)
