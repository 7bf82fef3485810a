"""Finding a world's optional module by its name, and checking that it has the declared shape."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, Generic, TypeVar, cast, get_args, get_origin

from fogbench.core.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Capability(Generic[T]):
    """Something that a world may offer: a module of a fixed name in its package."""

    module: str
    about: str
    """Completes "The world has no ..."."""
    shape: Any
    """The protocol `T`, which lists the functions and values that the module must have."""
    _checked: set[ModuleType] = field(default_factory=set, compare=False, repr=False)

    def load(self, package: str) -> T | None:
        """Imports the package's module and checks it. Returns None if there is no such module."""
        name = f"{package}.{self.module}"
        if not find_spec(name):
            return None
        module = import_module(name)
        if module not in self._checked:
            if missing := [*_wrong_values(module, self.shape), *_wrong_calls(module, self.shape)]:
                raise InputError(
                    f"A world's module named {self.module} is taken for its {self.about}, but "
                    f"{name} lacks {' and '.join(missing)}. If it is something else, rename it."
                )
            self._checked.add(module)
        return cast(T, module)


def _wrong_values(module: ModuleType, shape: type) -> Iterator[str]:
    for name, hint in inspect.get_annotations(shape).items():
        value = getattr(module, name, None)
        kind: Any = get_origin(hint) or hint
        if kind is type:
            (base,) = get_args(hint)
            if not isinstance(value, type) or not issubclass(value, base):
                yield f"a subclass of {base.__name__} named {name}"
            elif inspect.isabstract(value):
                methods = sorted(vars(value)["__abstractmethods__"])
                yield f"the methods {', '.join(methods)} in {name}"
        elif not isinstance(value, kind):
            yield f"a {kind.__name__} named {name}"


def _wrong_calls(module: ModuleType, shape: type) -> Iterator[str]:
    for name, declared in vars(shape).items():
        if inspect.isfunction(declared) and not name.startswith("_"):
            _, *parameters = inspect.signature(declared).parameters
            try:
                inspect.signature(getattr(module, name)).bind(*parameters)
            except (AttributeError, TypeError):
                yield f"a function {name}({', '.join(parameters)})"
