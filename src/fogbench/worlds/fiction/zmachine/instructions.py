"""The little of a Z-machine instruction that tracing needs: its kind, and its global variables."""

from typing import Any

import numpy as np

from fogbench.core.kernels import kernel
from fogbench.worlds.fiction.zmachine.conditions import BYTE, value_at

INSTRUCTION = np.dtype(
    [
        ("kind", "u1"),  # 0 until it has run.
        ("variables", "u1"),  # A bit for each operand that is no constant.
        ("target", "u2"),  # The address of the global that it overwrites, or 0.
        ("sources", "u2", 2),  # The same for those that its first two operands read.
    ]
)
OTHER, COPY, GET_VARIABLE, GET_PARENT, GET_WORD, GET_BYTE, GET_PROPERTY = range(1, 8)
PUT_WORD, PUT_BYTE, PUT_PROPERTY = range(8, 11)
EQUAL, ZERO, ATTRIBUTE, INSIDE, CHILD, LESS, GREATER = range(11, 18)

# By the Standard's numbers: from 0 with two operands, from 128 with one, and from 224 with any.
_DECREASE, _INCREASE, _STORE, _PULL = 4, 5, 13, 233
_KINDS = np.full(256, OTHER, np.uint8)
_KINDS[[1, 2, 3, 6, 10, 128, 130]] = EQUAL, LESS, GREATER, INSIDE, ATTRIBUTE, ZERO, CHILD
_KINDS[[_DECREASE, _INCREASE, _STORE]] = LESS, GREATER, COPY
_KINDS[[142, 131, 15, 16, 17]] = GET_VARIABLE, GET_PARENT, GET_WORD, GET_BYTE, GET_PROPERTY
_KINDS[[225, 226, 227]] = PUT_WORD, PUT_BYTE, PUT_PROPERTY
_HAS_RESULT = np.isin(range(256), [8, 9, *range(15, 26), 129, 130, 131, 132, 136, 142, 224, 231])
_LARGE, _VARIABLE, _ABSENT = 0, 2, 3
_FIRST_GLOBAL = 16
_LONGEST = 11


@kernel
def decode(memory: Any, at: int, opcode: int, globals_address: int, instruction: Any) -> None:
    """Fills in the record of the instruction at an address."""
    instruction.kind, at = OTHER, at + 1
    if 0xB0 <= opcode < 0xC0 or opcode in (0xEC, 0xFA) or at + _LONGEST > len(memory):
        return
    # Two bits give the type of each operand, from the highest.
    if opcode < 0x80:
        number, types = opcode & 31, 0x5F + (opcode & 0x40) + (opcode & 0x20) // 2
    elif opcode < 0xB0:
        number, types = opcode & 0x8F, opcode << 2 & 0xC0 | 0x3F
    else:
        number, types = opcode & 31 if opcode < 0xE0 else opcode, value_at(memory, at, BYTE)
        at += 1
    instruction.kind, named = _KINDS[number], memory[at]
    for index in range(4):
        operand = types >> 6 - 2 * index & 3
        instruction.variables |= (operand == _VARIABLE) << index
        if operand == _VARIABLE and index < 2:
            instruction.sources[index] = global_address(memory[at], globals_address)
        at += 2 if operand == _LARGE else operand != _ABSENT
    if number in (_DECREASE, _INCREASE):
        instruction.sources[0] = global_address(named, globals_address)
    elif number in (_STORE, _PULL) or _HAS_RESULT[number]:
        target = global_address(memory[at] if _HAS_RESULT[number] else named, globals_address)
        # A counter that goes up is not overwritten.
        instruction.target = 0 if target == instruction.sources[0] else target


@kernel
def global_address(variable: int, globals_address: int) -> int:
    return globals_address + 2 * (variable - _FIRST_GLOBAL) if variable >= _FIRST_GLOBAL else 0
