"""The kernel of `tracing`: Frotz's own loop, with a look at each instruction that it runs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from fogbench.core.kernels import kernel
from fogbench.worlds.fiction.zmachine import instructions as ops
from fogbench.worlds.fiction.zmachine.conditions import (
    BYTE,
    CONDITION_BITS,
    HERE,
    WORD,
    holds,
    pack,
    value_at,
)
from fogbench.worlds.fiction.zmachine.frotz import READ_KEY, READ_LINE

SYMBOLS = (
    *("zstep", "zmp", "pcp", "fp", "frame_count"),
    *("next_opcode", "emulator_halted", "zargs", "zargc"),
)
MOST_MARKS, MOST_FINDINGS, SITES = 3, 1000, 1 << 18
WATCH = np.dtype(
    [
        # The addresses of what Frotz has under these names.
        *((name, "i8") for name in SYMBOLS),
        # The story's layout, and the address and depth of calls at which it reads a command.
        *((name, "i8") for name in ("globals", "objects", "entry_size", "end_of_objects")),
        *((name, "i8") for name in ("prompt", "loop")),
        # The command. `turn` only ever goes up.
        *((name, "i8") for name in ("turn", "verb", "subject", "place")),
        ("marks", "i8", MOST_MARKS),
        # A value goes from memory to its test by the stack, so the last one that was read is kept.
        *((name, "i8") for name in ("loaded", "loaded_width")),
        # What has been seen.
        *((name, "i8") for name in ("instructions", "fresh", "found")),
        ("findings", "i8", MOST_FINDINGS),
        # The last turn in which each address was overwritten. What it held before does not matter.
        ("written", "i4", 1 << 16),
        # For an instruction and its caller, a bit for each verb and each subject that has run it.
        ("users", "i8", (SITES, 2)),
    ]
)
ANY_DEPTH = 1 << 16
_MOST_VERBS, _MOST_SUBJECTS = 6, 3
"""Code that has run for more of both is common."""
_COMMON = -1
_FOR_EVER = (1 << 31) - 1


@kernel
def run_to_prompt(watches: Any, code: Any, properties: Any, memory: Any, before: Any) -> None:
    """With no memory `before` the command, it runs nothing."""
    if len(before) == 0:
        return
    watch = watches[0]
    _run_the_parser(watch, memory, before)
    while _is_running(watch):
        at = min(_peek(watch.pcp) - _peek(watch.zmp) - 1, len(code) - 1)
        instruction, caller = code[at], _peek(_peek(watch.fp) + 4) & 0xFFFF
        if not instruction.kind:
            ops.decode(memory, at, _peek(watch.next_opcode) & 0xFF, watch.globals, instruction)
            watch.fresh += 1
        _call(watch.zstep)
        watch.instructions += 1
        watch.written[instruction.target] = max(watch.written[instruction.target], watch.turn)
        if instruction.kind >= ops.EQUAL:
            if _is_particular(watch, (at + 7919 * caller) % SITES):
                _note_test(watch, at, instruction, memory, before)
        elif instruction.kind != ops.OTHER:
            address, width = _accessed(watch, instruction, properties)
            if instruction.kind < ops.PUT_WORD:
                watch.loaded, watch.loaded_width = address * (address < len(before) - 1), width
            elif address != watch.loaded:  # Or else it is a counter, and its past matters.
                watch.written[address] = max(watch.written[address], watch.turn)


@kernel
def _run_the_parser(watch: Any, memory: Any, before: Any) -> None:
    """Unwatched, which is faster. Whatever it writes to is no part of the world."""
    is_at_prompt = _peek(watch.pcp) - _peek(watch.zmp) == watch.prompt
    depth = watch.loop if is_at_prompt else ANY_DEPTH
    _call(watch.zstep)
    while _peek(watch.frame_count) & 0xFFFF > depth:
        if not _is_running(watch):
            return
        _call(watch.zstep)
    # After an earlier command, memory differs in more than what the parser wrote.
    for address in range(watch.end_of_objects, 0 if watch.instructions else len(before)):
        if memory[address] != before[address]:
            watch.written[address] = watch.written[address - 1] = _FOR_EVER


@kernel
def _is_running(watch: Any) -> bool:
    opcode, is_halted = _peek(watch.next_opcode) & 0xFF, _peek(watch.emulator_halted) & 0xFF
    return not is_halted and opcode not in (READ_LINE, READ_KEY)


@kernel
def _is_particular(watch: Any, site: int) -> bool:
    if watch.users[site, 0] == _COMMON or watch.found > MOST_FINDINGS - 4 * (MOST_MARKS + 1):
        return False
    watch.users[site, 0] |= 1 << watch.verb % 63
    watch.users[site, 1] |= 1 << watch.subject % 63
    if _ones(watch.users[site, 0]) > _MOST_VERBS and _ones(watch.users[site, 1]) > _MOST_SUBJECTS:
        watch.users[site, 0] = _COMMON
    return True


@kernel
def _accessed(watch: Any, instruction: Any, properties: Any) -> tuple[int, int]:
    """The address and width of what it has read or written."""
    kind, first, second = instruction.kind, _operand(watch, 0), _operand(watch, 1)
    if kind == ops.COPY:
        return instruction.sources[1], WORD
    if kind == ops.GET_VARIABLE:
        return ops.global_address(first & 0xFF, watch.globals), WORD
    if kind == ops.GET_PARENT:
        return _link(watch, first, 0)
    if kind in (ops.GET_WORD, ops.PUT_WORD):
        return first + 2 * second & 0xFFFF, WORD
    if kind in (ops.GET_BYTE, ops.PUT_BYTE):
        return first + second & 0xFFFF, BYTE
    first *= first < len(properties)
    return properties[first, second & 63, 0], properties[first, second & 63, 1]


@kernel
def _note_test(watch: Any, at: int, instruction: Any, memory: Any, before: Any) -> None:
    kind, first = instruction.kind, _operand(watch, 0)
    address, width, side = _tested(watch, instruction, memory)
    # Inform checks that an object's number is in range, which says nothing of the world.
    is_range_check = kind >= ops.LESS and watch.objects < address < watch.end_of_objects
    address *= address < len(before) - 1 and not is_range_check
    for index in range(1, _peek(watch.zargc) & 7 if kind == ops.EQUAL else 2):
        other = _operand(watch, index)
        value = first if side else other
        if address:
            is_variable = instruction.variables >> (0 if side else index) & 1
            if kind in (ops.ZERO, ops.CHILD, ops.ATTRIBUTE):
                value = kind == ops.ATTRIBUTE
            elif kind >= ops.LESS:
                value += (kind == ops.GREATER) != side  # x > 3 is the same question as x < 4.
            elif is_variable and value == watch.place:
                value = HERE
            condition = pack(address, width, value, kind >= ops.LESS)
            outcome = holds(before, watch.place, condition)
            _note(watch, (at << CONDITION_BITS | condition) << 1 | outcome)
        for mark in range(MOST_MARKS if kind == ops.EQUAL and first != other else 0):
            if watch.marks[mark] and watch.marks[mark] == (value if address else first):
                _note(watch, -(mark << 16 | first + other - watch.marks[mark]))


@kernel
def _tested(watch: Any, instruction: Any, memory: Any) -> tuple[int, int, int]:
    """The address and width of what it tested, or 0, and which of its operands that was."""
    kind, first, second = instruction.kind, _operand(watch, 0), _operand(watch, 1)
    if kind == ops.ATTRIBUTE:
        return watch.objects + watch.entry_size * first + second // 8, 7 - second % 8, 0
    if kind in (ops.INSIDE, ops.CHILD):
        address, width = _link(watch, first, 0 if kind == ops.INSIDE else 2)
        return address, width, 0
    for side in range(2):
        source = instruction.sources[side]
        if source and watch.written[source] < watch.turn:
            return source, WORD, side
    if watch.loaded and watch.written[watch.loaded] < watch.turn:
        value = value_at(memory, watch.loaded, watch.loaded_width)
        if value == first or (value == second and instruction.variables & 2):
            return watch.loaded, watch.loaded_width, 0 if value == first else 1
        watch.loaded = 0
    return 0, WORD, 0


@kernel
def _link(watch: Any, number: int, which: int) -> tuple[int, int]:
    """The address and width of an object's parent, sibling or child."""
    entry = watch.objects + watch.entry_size * number & 0xFFFF
    if watch.entry_size == 9:
        return entry + 4 + which & 0xFFFF, BYTE
    return entry + 6 + 2 * which & 0xFFFF, WORD


@kernel
def _note(watch: Any, finding: int) -> None:
    watch.findings[watch.found] = finding
    watch.found += 1


@kernel
def _operand(watch: Any, index: int) -> int:
    return _peek(watch.zargs + 2 * index) & 0xFFFF


@kernel
def _ones(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


# Numba cannot cache code that holds a ctypes pointer, so these two take plain addresses.
_intrinsic: Callable[[Any], Callable[[int], int]] = intrinsic


@_intrinsic
def _peek(_typing: Any, address: Any) -> Any:
    """The eight bytes at an address, lowest first."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], ir.IntType(64).as_pointer()), align=1)

    return types.int64(types.int64), generate


@_intrinsic
def _call(_typing: Any, address: Any) -> Any:
    """Calls a C function that takes and returns nothing."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        function = ir.FunctionType(ir.VoidType(), []).as_pointer()
        builder.call(builder.inttoptr(arguments[0], function), [])

    return types.void(types.int64), generate
