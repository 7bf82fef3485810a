"""Observations in a form that pickles quickly.

Most are named tuples, some with arrays. Pickle looks up their classes by name on both sides, which
costs more than all the rest of a move. So the layout is sent only when it changes.
This, like the caches of answers on both sides, saves about a fifth of an idle game's CPU time.
"""

import sys
from typing import Any, TypeAlias

Layout: TypeAlias = tuple[Any, list[tuple[int, Any, tuple[int, ...]]]]
"""A named tuple's class, and the place, type and shape of each of its arrays."""
Packed: TypeAlias = tuple[Layout | None, Any]
_AS_IT_IS: Layout = (None, [])


class Packer:
    """One on each side of a process's channel."""

    def __init__(self) -> None:
        self._layout = _AS_IT_IS
        # Where NumPy has not been imported, there are no arrays.
        self._array: Any = getattr(sys.modules.get("numpy"), "ndarray", None)

    def pack(self, observation: Any) -> Packed:
        layout = _AS_IT_IS
        if isinstance(observation, tuple) and hasattr(observation, "_make"):
            layout = type(observation), []
            observation = list(observation)
            for place, field in enumerate(observation):
                if type(field) is self._array and field.dtype.kind in "biuf":
                    layout[1].append((place, field.dtype, field.shape))
                    observation[place] = bytearray(field.tobytes())
        if layout == self._layout:
            return None, observation
        self._layout = layout
        return layout, observation

    def unpack(self, packed: Packed) -> Any:
        layout, fields = packed
        named_tuple, arrays = self._layout = layout or self._layout
        for place, dtype, shape in arrays:
            fields[place] = sys.modules["numpy"].ndarray(shape, dtype, fields[place])
        return named_tuple._make(fields) if named_tuple else fields
