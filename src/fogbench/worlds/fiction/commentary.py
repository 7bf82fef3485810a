"""A story as played: the transcript, the map, and the agent's memories, prompt and choice."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from fogbench.core.capabilities.commentary import (
    Gauge,
    LogEntry,
    Moment,
    Panel,
    Passage,
    Remark,
    Table,
    View,
)
from fogbench.core.episode import Frame
from fogbench.core.options import Json
from fogbench.core.world import SOLO
from fogbench.worlds.fiction.rules import FictionWorld, State
from fogbench.worlds.fiction.story_map import StoryMap
from fogbench.worlds.fiction.zmachine.game import DIED


def moments(world: FictionWorld, frames: Sequence[Frame]) -> Iterator[Moment]:
    story_map = StoryMap(frames[0].state.scene)
    for before, after in pairwise(frames):
        if (left := before.state.scene.room_id) != after.state.scene.room_id:
            story_map.add(left, after.actions[SOLO], after.state.scene)

    # Dicts, for their order.
    visited: dict[int, None] = {}
    passed: dict[frozenset[int], None] = {}
    for before, frame in pairwise([frames[0], *frames]):
        scene = frame.state.scene
        visited[scene.room_id] = None
        if before.state.scene.room_id != scene.room_id:
            passed[frozenset((before.state.scene.room_id, scene.room_id))] = None
        command = f"> {frame.actions[SOLO]}" if frame.actions else ""
        reply = "" if frame.outcome == "fault" else world.observe(frame.state).text.strip()
        mind = _mind(frame.explanations.get(SOLO))
        panels = (
            LogEntry("Transcript", command, reply),
            Gauge("Score", scene.score),
            *mind,
            Table("Carrying", tuple((thing,) for thing in scene.inventory)),
        )
        views = {
            None: View(story_map.whole(scene.room_id, visited), panels),
            SOLO: View(story_map.so_far(scene.room_id, visited, passed), panels),
        }
        yield Moment(views, _remark(before.state, frame), explained=bool(mind))


def _remark(before: State, frame: Frame) -> Remark | None:
    state: State = frame.state
    if state.outcome == DIED:
        return Remark(f"Died by “{frame.actions[SOLO]}”.", mistake=True)
    if frame.actions and state.check and state.check.fatal:
        return Remark(f"The Guardian found that “{state.check.command}” kills.")
    if points := state.scene.score - before.scene.score:
        return Remark(f"{points:+} for “{frame.actions[SOLO]}”.")
    return None


def _mind(account: Json) -> tuple[Panel, ...]:
    """Nothing, unless it has the built-in agents' form. A user's agent may say anything."""
    try:
        return tuple(_panels(account))
    except (TypeError, KeyError, ValueError, AttributeError, OverflowError):
        return ()


def _panels(account: Json) -> Iterator[Panel]:
    choice, options = str(account["choice"]), account.get("options", [])
    chosen = [
        str(option["action"]) in (choice, choice.removeprefix("check ")) for option in options
    ]
    rows = tuple(
        (str(number), str(option["action"]), f"{option['value']:.3g}", str(option["note"]))
        for number, option in enumerate(options, start=1)
    )
    yield Passage("Choice", f"{choice}\n(by the {account['by']})")
    if account.get("warning"):
        yield Passage("Warning", str(account["warning"]))
    if rows:
        marked = chosen.index(True) if any(chosen) else None
        yield Table("Options", rows, ("", "action", "value", "note"), marked)
    for title, lines in account.get("memories", {}).items():
        yield Table(f"Memory: {title}", tuple((str(line),) for line in lines))
    for call in account.get("calls", []):
        yield Passage(f"Prompt for the {call['purpose']}", str(call["prompt"]), folded=True)
        yield Passage(f"Reply with the {call['purpose']}", str(call["reply"]))
