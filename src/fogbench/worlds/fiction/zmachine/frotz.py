"""Jericho's build of Frotz, made safe to step from snapshots.

Jericho's Python class treats the games that it knows specially, lets a story write files and
cannot stop one that loops. So this drives the C library itself, and replaces a few of its
opcodes. The version of Jericho is pinned for that reason.
"""

import ctypes
import os
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from fogbench.core.errors import missing_extra

READ_LINE, READ_KEY, _QUIT, _DO_NOTHING = 0xE4, 0xF6, 0xBA, 0xB4
_SHOW_STATUS = 0x0C
_STACK_WORDS = 1024
_LONGEST_REPLY = 8192
_Opcode = ctypes.CFUNCTYPE(None)
# Enough to pass "press any key", to leave a menu (backslash-bracket is Escape) and to decline.
USUAL_KEYS = (b" \n", b" \n", b"q\n", b"\\[\n", b"\n", b"n\n") * 8
_LAST_KEYS = (b"1\n", b"y\n", b" \n")
"""For a menu that cannot be left without a choice."""


class Snapshot(NamedTuple):
    """All that a story remembers while it waits for a command."""

    memory: bytes
    stack: bytes
    counter: int
    frame: int
    calls: int
    opcode: int
    random: tuple[int, int, int]
    seed: int
    """What the story gets when it asks for a fresh seed."""

    def with_word(self, address: int, value: int) -> "Snapshot":
        memory = self.memory[:address] + value.to_bytes(2) + self.memory[address + 2 :]
        return self._replace(memory=memory)


class Breakpoint(NamedTuple):
    """An instruction at which a command ends early."""

    address: int
    calls: int
    """It counts only when this many routines are running."""
    passes: int = 0
    """How often it is passed first."""


class Reply(NamedTuple):
    text: str
    quit: bool


class Refused(Exception):
    """The command could not be run. The machine must be restored before it is used again."""


class _Setup(ctypes.Structure):
    _fields_ = (
        ("_before", ctypes.c_int * 10),
        ("undo_slots", ctypes.c_int),
        ("_between", ctypes.c_int * 3),
        ("report_errors", ctypes.c_int),
        ("_names", ctypes.c_void_p * 12),
        ("only_folder", ctypes.c_char_p),
    )


def jericho_folder() -> Path:
    """Found without importing Jericho, which takes ten times as long as starting a story."""
    spec = find_spec("jericho")
    if spec is None or spec.origin is None:
        raise missing_extra("fiction", "Playing a story")
    return Path(spec.origin).parent


class Frotz:
    def __init__(self, story: bytes) -> None:
        self._story = story
        self._library = library = _private_library()
        self._halted = ctypes.c_int.in_dll(library, "emulator_halted")
        self._window = ctypes.c_int.in_dll(library, "cwin")
        self._operands = (ctypes.c_uint16 * 8).in_dll(library, "zargs")
        self._operand_count = ctypes.c_int.in_dll(library, "zargc")
        self._setup = _Setup.in_dll(library, "f_setup")
        self._stack = _view(self.address_of("stack"), 2 * _STACK_WORDS)
        self._hooks: list[object] = []
        self._text = b""
        self._line = b""
        self._refusal = ""
        self._passes = 0
        self._running: object = None
        self.keys: tuple[bytes, ...] = (*USUAL_KEYS, *_LAST_KEYS)
        """What is pressed, in turn, while the story waits for a key."""
        self.commands_run = 0
        self.loop_seconds = 2.0
        """The CPU time after which a command counts as an endless loop."""
        self.before_command: Callable[[str], None] | None = None
        """Is told each command, and may raise `Refused`."""
        self.runner: Callable[[], None] | None = None
        """Runs the story up to its next prompt, in place of Frotz's own loop."""
        self.breakpoint: Breakpoint | None = None
        self.is_at_breakpoint = False
        """If so, the machine must be restored before it is used again."""
        self._replace_opcodes()
        self._load()
        threading.Thread(target=_stop_loops, args=(weakref.ref(self),), daemon=True).start()

    def start(self, seed: int) -> Reply:
        """The story from its beginning. The seed is from 0 to 2³¹−1."""
        self._reload()
        self._seed = seed
        self._library.set_random_seed(seed)
        self._library.z_restart()
        self._library.set_opcode(self._library.get_next_opcode())
        self._quit, self._line, self.is_at_breakpoint = False, b"", False
        return self._run(self._library.run_free)

    def send(self, command: str) -> Reply:
        """Runs one line of printable ASCII with no backslash, up to the next prompt."""
        if self.before_command:
            self.before_command(command)
        self._line = command.encode("ascii") + b"\n"
        self.commands_run += 1
        self.is_at_breakpoint = False
        if self.breakpoint is None:
            return self._run(self._resume)
        address, _, self._passes = self.breakpoint
        self.whole_memory[address] = _DO_NOTHING
        try:
            return self._run(self._resume)
        finally:
            self.whole_memory[address] = self._story[address]

    def ask(self, snapshot: Snapshot, command: str) -> str:
        """What the story prints for a command in that state. It is empty if that cannot be run."""
        self.restore(snapshot)
        try:
            return self.send(command).text
        except Refused:
            return ""

    @contextmanager
    def stopping_at(self, stop: Breakpoint | None) -> Iterator[None]:
        """A command that stops there leaves a memory to read, but no snapshot to play on from."""
        before, self.breakpoint = self.breakpoint, stop
        try:
            yield
        finally:
            self.breakpoint = before

    def trace(self, command: str, longest: int, depth: int = 0) -> Iterator[tuple[int, int, bool]]:
        """Runs a command slowly, for at most so many instructions. Restore the machine afterwards.

        After each call or return, and each instruction at `depth`, it yields the address reached,
        the number of routines that are running, and whether anything has been printed.
        """
        library, self._line, self._text = self._library, command.encode("ascii") + b"\n", b""
        calls = library.getFrameCount()
        for _ in range(longest):
            library.zstep()
            if self._halted.value or library.get_opcode() in (READ_LINE, READ_KEY):
                break
            if calls != (calls := library.getFrameCount()) or calls == depth:
                self._collect()
                yield library.getPC() - 1, calls, bool(self._text.strip())
        self._collect()

    def address_of(self, symbol: str) -> int:
        """Of one of Frotz's variables or functions."""
        return ctypes.addressof(ctypes.c_char.in_dll(self._library, symbol))

    @property
    def has_quit(self) -> bool:
        return self._quit

    @property
    def luck(self) -> int:
        """The state of the story's random numbers."""
        return int(self._library.getRngA())

    def snapshot(self) -> Snapshot:
        library = self._library
        return Snapshot(
            bytes(self.memory),
            bytes(self._stack[2 * library.getSP() :]),
            library.getPC(),
            library.getFP(),
            library.getFrameCount(),
            library.get_opcode(),
            (self.luck, library.getRngInterval(), library.getRngCounter()),
            self._seed,
        )

    def restore(self, snapshot: Snapshot) -> None:
        if self._halted.value:
            # A runtime error may have overwritten anything.
            self._reload()
        library = self._library
        memory, stack, counter, frame, calls, opcode, random, seed = snapshot
        self.memory[:] = memory
        self._stack[2 * _STACK_WORDS - len(stack) :] = stack
        library.setSP(_STACK_WORDS - len(stack) // 2)
        library.setPC(counter)
        library.setFP(frame)
        library.setFrameCount(calls)
        library.set_opcode(opcode)
        library.setRng(*random)
        if seed != self._seed:
            self._seed = seed
            library.set_random_seed(seed)

    def _run(self, run: Callable[[], object]) -> Reply:
        library = self._library
        self._text = b""
        self._running = object()
        run()
        for key in self.keys:
            if self._halted.value or library.get_opcode() != READ_KEY:
                break
            library.dumb_set_next_action(key)
            self._resume()
        else:
            self._refuse("The story waits for a key that ends its menu.")
        self._running = None
        if self.is_at_breakpoint and not self._refusal:
            self._halted.value = 0
        if self._halted.value and not self._quit:
            raise Refused(self._refusal or "The story stopped with an error.")
        self._collect()
        return Reply(self._text.decode("latin-1"), self._quit)

    def _resume(self) -> None:
        if self.runner:
            self.runner()
        else:
            self._library.zstep()
            self._library.run_free()

    def _collect(self) -> None:
        """Takes what has been printed. Other windows than the first hold only the status line."""
        self._library.flush_buffer()
        if self._window.value == 0:
            self._text += self._library.dumb_get_screen()[: _LONGEST_REPLY - len(self._text)]
        self._library.dumb_clear_screen()

    def _load(self) -> None:
        """Loads the story and stops it at once, so that it runs only under our settings."""
        entry = int.from_bytes(self._story[6:8])
        self._image = ctypes.create_string_buffer(self._story, len(self._story))
        image = memoryview(self._image).cast("B")
        image[entry] = _QUIT
        # Jericho picks its special treatment by the hash of the named file, so name another.
        self._library.setup(os.fsencode(__file__), 1, self._image, len(self._story))
        address = ctypes.c_void_p.in_dll(self._library, "zmp").value
        assert address is not None
        self.whole_memory = _view(address, ctypes.c_long.in_dll(self._library, "story_size").value)
        image[entry] = self.whole_memory[entry] = self._story[entry]
        self.memory = self.whole_memory[: self._library.getRAMSize()]
        """The story's changeable memory, live. It moves after a `Refused`, so do not keep it."""
        self._setup.undo_slots = self._setup.report_errors = 0
        # No file can be opened below this.
        self._setup.only_folder = os.devnull.encode()
        self._halted.value, self._quit, self._refusal, self._seed = 0, False, "", 1

    def _reload(self) -> None:
        while ctypes.c_int.in_dll(self._library, "ostream_memory").value:
            self._library.memory_close()
        self._library.flush_buffer()
        self._setup.only_folder = None
        self._library.shutdown()
        self._load()

    def _replace_opcodes(self) -> None:
        def forbid() -> None:
            self._refuse("Saving, restoring and restarting are not available.")

        moves = [
            ("var_opcodes", 0x0E, partial(self._on_move_object, self._library.z_insert_obj)),
            ("op1_opcodes", 0x09, partial(self._on_move_object, self._library.z_remove_obj)),
        ]
        for table, number, replacement in [
            *(moves if self._story[0] == 3 else ()),
            ("op0_opcodes", 0x04, self._on_do_nothing),
            ("op0_opcodes", 0x05, forbid),
            ("op0_opcodes", 0x06, forbid),
            ("op0_opcodes", 0x07, forbid),
            ("op0_opcodes", 0x0A, self._on_quit),
            ("ext_opcodes", 0x00, forbid),
            ("ext_opcodes", 0x01, forbid),
            ("var_opcodes", 0x24, self._on_read_line),
            ("var_opcodes", 0x2B, self._on_set_window),
            ("var_opcodes", 0x36, self._on_read_key),
        ]:
            self._hooks.append(hook := _Opcode(replacement))
            (_Opcode * (number + 1)).in_dll(self._library, table)[number] = hook
        # Nobody reads the status line, so redrawing it can do nothing, and need not leave C.
        opcodes = (_Opcode * (_SHOW_STATUS + 1)).in_dll(self._library, "op0_opcodes")
        opcodes[_SHOW_STATUS] = ctypes.cast(self._library.z_nop, _Opcode)

    def _refuse(self, reason: str) -> None:
        self._refusal, self._halted.value = reason, 1

    def _on_move_object(self, move: Callable[[], None]) -> None:
        """Frotz would look for ever for an object whose number does not fit version 3's byte."""
        if self._operands[0] > 0xFF:
            self._refuse("The story went into an endless loop.")
        else:
            move()

    def _on_do_nothing(self) -> None:
        library, stop = self._library, self.breakpoint
        if stop is None or library.getPC() - 1 != stop.address:
            return
        self._passes -= library.getFrameCount() == stop.calls
        if self._passes < 0:
            self.is_at_breakpoint, self._halted.value = True, 1
        else:
            library.run_opcode(self._story[stop.address])

    def _on_quit(self) -> None:
        self._quit, self._halted.value = True, 1

    def _on_read_line(self) -> None:
        buffer, line, self._line = self._operands[0], self._line, b""
        if not line or buffer >= len(self.memory):
            self._refuse("The story asks for input in a way that is not supported.")
        elif len(line) > min(self.memory[buffer], 190):
            # Frotz would write past the end of the story's buffer, or of its own.
            self._refuse("That command is too long for this story.")
        else:
            # Later operands ask for a timer, which would make play depend on the wall clock.
            self._operand_count.value = 2
            self._library.dumb_set_next_action(line)
            self._library.z_read()
            # In version 3, reading draws the status line.
            self._library.dumb_clear_screen()

    def _on_read_key(self) -> None:
        self._operand_count.value = 1
        self._library.z_read_char()

    def _on_set_window(self) -> None:
        self._collect()
        self._library.z_set_window()


def _private_library() -> ctypes.CDLL:
    """A copy of the library, which keeps its whole state in globals."""
    with tempfile.TemporaryDirectory() as folder:
        library = ctypes.CDLL(shutil.copy(jericho_folder() / "libfrotz.so", folder))
    library.setup.argtypes = [ctypes.c_char_p, ctypes.c_int, ctypes.c_char_p, ctypes.c_size_t]
    library.setRng.argtypes = [ctypes.c_long, ctypes.c_int, ctypes.c_int]
    library.getRngA.restype = ctypes.c_long
    library.get_next_opcode.restype = ctypes.c_uint8
    library.dumb_get_screen.restype = ctypes.c_char_p
    return library


def _view(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


def _stop_loops(reference: "weakref.ref[Frotz]") -> None:
    watched, since = None, 0.0
    while (frotz := reference()) is not None:
        if frotz._running is None or frotz._running is not watched:
            watched, since = frotz._running, time.process_time()
        elif time.process_time() - since > frotz.loop_seconds:
            frotz._refuse("The story went into an endless loop.")
        pause = frotz.loop_seconds / 8
        del frotz
        time.sleep(pause)
