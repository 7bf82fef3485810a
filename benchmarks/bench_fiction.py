"""Valid actions beside Jericho's: how fast they come, and how much of a walkthrough they hold.

The stories are not part of Fogbench. Those that are in its cache of stories are measured.
"""

import hashlib
import statistics
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jericho import FrotzEnv
from jericho.defines import BINDINGS_DICT

from benchmarks.measure import Figure
from fogbench.worlds.fiction.stories import cache_folder
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter

SAMPLE = (
    *("advent", "balances", "detective", "hhgg", "jewel"),
    *("ludicorp", "omniquest", "reverb", "spellbrkr", "tryst205"),
)
"""Every fifth of Jericho's suite."""
TIMED = {"zork1": (range(0, 396, 20), 10), "lostpig": (range(0, 21, 20), 30)}
"""The walkthrough's steps at which to time, and the target. Jericho needs minutes for these."""


def figures() -> Iterator[Figure]:
    files = _known_stories()
    if missing := [name for name in (*TIMED, *SAMPLE) if name not in files]:
        print(f"Not measured, since {cache_folder()} lacks them: {', '.join(missing)}")
    # Without its model, Jericho would download one.
    if find_spec("en_core_web_sm") is None:
        print("Not timed, since Jericho's valid actions need spaCy's model en_core_web_sm.")
    else:
        yield from (speed(name, files[name]) for name in TIMED if name in files)
    if "zork1" in files:
        yield coverage("zork1", files["zork1"], at_least=0.9)
    sample = [coverage(name, files[name]) for name in SAMPLE if name in files]
    yield from sample
    if sample:
        median = 100 * statistics.median(figure.ratio for figure in sample)
        name = f"median of {len(sample)} stories"
        yield Figure(name, median, 100, "% offered", "all", at_least=0.9)


def speed(name: str, file: Path) -> Figure:
    steps, target = TIMED[name]
    finder, env = ActionFinder(Interpreter(file.read_bytes())), FrotzEnv(str(file))
    env._identify_interactive_objects()  # Loads spaCy, which is not counted.
    ours = theirs = 0.0
    for step, (text, _) in enumerate(_walk(env)):
        if step in steps:
            started = time.process_time()
            finder.valid_actions(_snapshot(env), text)
            between = time.process_time()
            env.get_valid_actions(use_parallel=False)
            ours, theirs = ours + between - started, theirs + time.process_time() - between
    rates = len(steps) / ours, len(steps) / theirs
    return Figure(f"valid actions, {name}", *rates, "states/s", "Jericho", at_least=target)


def coverage(name: str, file: Path, at_least: float | None = None) -> Figure:
    """Jericho is the judge of effects, with its own knowledge of each game."""
    finder, env = ActionFinder(Interpreter(file.read_bytes())), FrotzEnv(str(file))
    changing = offered = 0
    for text, move in _walk(env):
        state, before = env.get_state(), _world(env)
        wanted = _world_after(env, state, move)
        if wanted not in (before, _world_after(env, state, "look")):
            env.set_state(state)
            actions = finder.valid_actions(_snapshot(env), text)
            changing += 1
            offered += any(_world_after(env, state, action) == wanted for action in actions)
    return Figure(name, offered, changing, "moves offered", "the world-changing ones", at_least)


def _known_stories() -> dict[str, Path]:
    files = [file for file in cache_folder().glob("*") if file.is_file()]
    hashes = {hashlib.md5(file.read_bytes()).hexdigest(): file for file in files}
    return {
        BINDINGS_DICT[md5]["name"]: file for md5, file in hashes.items() if md5 in BINDINGS_DICT
    }


def _walk(env: FrotzEnv) -> Iterator[tuple[str, str]]:
    """The story's last words and the next move, with `env` at each step of the walkthrough."""
    text, _ = env.reset()
    for move in env.get_walkthrough():
        state = env.get_state()
        yield text, move
        _restore(env, state)
        text, *_ = env.step(move)


def _restore(env: FrotzEnv, state: Any) -> None:
    if env._emulator_halted():
        env.reset()
    env.set_state(state)


def _world_after(env: FrotzEnv, state: Any, command: str) -> object:
    _restore(env, state)
    env.step(command)
    return _world(env)


def _world(env: FrotzEnv) -> object:
    objects = [(thing.parent, bytes(thing._attr)) for thing in env.get_world_objects(clean=True)]
    return objects, env._get_special_ram().tobytes(), env.get_score()


def _snapshot(env: FrotzEnv) -> Snapshot:
    memory, stack, counter, depth, frame, calls, opcode, (a, b, c), _ = env.get_state()
    used = stack.tobytes()[2 * depth :]
    return Snapshot(
        memory.tobytes(), used, counter, frame, calls, opcode, (int(a), b, c), env._seed
    )
