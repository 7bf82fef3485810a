"""A `Text` space that works in an `AsyncVectorEnv`.

That reads its shared memory once, and expects a live view. For `Text`, Gymnasium gives it strings,
so every observation would be the blank that the memory held at first.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import read_from_shared_memory

_LATIN_1 = "".join(map(chr, range(256)))


class StoryText(Text):
    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=_LATIN_1)


class _LiveTexts(Sequence[str]):
    def __init__(self, read: Callable[[], tuple[str, ...]]) -> None:
        self._read = read

    def __getitem__(self, index: Any) -> Any:
        return self._read()[index]

    def __len__(self) -> int:
        return len(self._read())

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return self._read()


@read_from_shared_memory.register(StoryText)
def _read_live(space: StoryText, shared_memory: Any, n: int = 1) -> Any:
    read: Any = read_from_shared_memory.dispatch(Text)
    return _LiveTexts(partial(read, space, shared_memory, n))
