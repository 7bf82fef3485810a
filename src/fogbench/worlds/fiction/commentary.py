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
    commands = [frame.actions.get(SOLO, "") for frame in frames]
    story_map = StoryMap([frame.state.scene for frame in frames], commands)
    account: Json = None
    for index, (before, frame) in enumerate(pairwise([frames[0], *frames])):
        scene = frame.state.scene
        command = f"> {frame.actions[SOLO]}" if frame.actions else ""
        reply = "" if frame.outcome == "fault" else world.observe(frame.state).text.strip()
        account = _account(frame.explanations.get(SOLO), account if before.state.check else None)
        mind = _mind(account)
        panels = (
            LogEntry("Transcript", command, reply),
            Gauge("Score", scene.score),
            *mind,
            Table("Carrying", tuple((thing,) for thing in scene.inventory)),
        )
        views = {
            None: View(story_map.whole(index), panels),
            SOLO: View(story_map.so_far(index), panels),
        }
        yield Moment(views, _remark(before.state, frame), explained=bool(mind))


def _remark(before: State, frame: Frame) -> Remark | None:
    state: State = frame.state
    if state.outcome == DIED or state.deaths > before.deaths:
        return Remark(f"Died by “{frame.actions[SOLO]}”.", mistake=True)
    if frame.actions and state.check and state.check.fatal:
        return Remark(f"The Guardian found that “{state.check.command}” kills.")
    if points := state.scene.score - before.scene.score:
        return Remark(f"{points:+} for “{frame.actions[SOLO]}”.")
    return None


def _account(told: Json, of_the_check: Json) -> Json:
    """The Guardian only lets a checked command through. It was chosen before its check."""
    if isinstance(told, dict) and told.get("by") == "guardian" and isinstance(of_the_check, dict):
        return {**of_the_check, "choice": told.get("choice"), "checked": True}
    return told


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
    checked = ", and found safe by the Guardian" if account.get("checked") else ""
    yield Passage("Choice", f"{choice}\n(by the {account['by']}{checked})")
    if account.get("notes"):
        yield Passage("Notes", str(account["notes"]))
    if account.get("warning"):
        yield Passage("Warning", str(account["warning"]))
    if rows:
        marked = chosen.index(True) if any(chosen) else None
        yield Table("Options", rows, ("", "action", "value", "note"), marked)
    for title, lines in account.get("memories", {}).items():
        yield Table(f"Memory: {title}", tuple((str(line),) for line in lines))
