"""A test of a story's memory, packed into one number: is the value at an address equal, or less?"""

from typing import Any, NamedTuple

import numpy as np

from fogbench.core.kernels import kernel

BYTE, WORD = 8, 9
"""The widths of a value. A lower one names a single bit of a byte."""
HERE = 0x8000
"""As a value, it stands for the place where the player is."""
CONDITION_BITS = 37


class Condition(NamedTuple):
    address: int
    width: int
    value: int
    is_less: bool


def unpack(condition: int) -> Condition:
    address, value = condition & 0xFFFF, condition >> 16 & 0xFFFF
    return Condition(address, condition >> 32 & 15, value, bool(condition >> 36))


@kernel
def pack(address: int, width: int, value: int, is_less: bool) -> int:
    return address | (value & 0xFFFF) << 16 | width << 32 | is_less << 36


@kernel
def value_at(memory: Any, address: int, width: int) -> Any:
    byte = np.int64(memory[address])
    if width == WORD:
        return byte << 8 | np.int64(memory[address + 1])
    return byte if width == BYTE else byte >> width & 1


@kernel
def holds(memory: Any, place: int, condition: int) -> Any:
    found = value_at(memory, condition & 0xFFFF, condition >> 32 & 15)
    value = condition >> 16 & 0xFFFF
    value = place if value == HERE else value
    return np.int16(found) < np.int16(value) if condition >> 36 else found == value


@kernel
def which_hold(memory: Any, place: int, conditions: Any, count: int, bits: Any) -> None:
    """Sets a bit for each of the first conditions that holds, from the first byte's lowest."""
    for index in range(count):
        bits[index >> 3] |= holds(memory, place, conditions[index]) << (index & 7)
