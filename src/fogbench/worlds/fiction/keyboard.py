"""Playing by hand: commands are typed, and the browser draws the map that one would on paper."""

from fogbench.core.capabilities.commentary import LogEntry, Passage, Table, View
from fogbench.core.capabilities.keyboard import Controls
from fogbench.core.episode import Frame
from fogbench.core.world import Role
from fogbench.worlds.fiction.rules import FictionWorld
from fogbench.worlds.fiction.story_map import StoryMap
from fogbench.worlds.fiction.zmachine.game import Scene


class _Reader(Controls):
    def __init__(self, world: FictionWorld, role: Role) -> None:
        super().__init__(world, role)
        self._scenes: list[Scene] = []
        self._commands: list[str] = []

    def view(self, frame: Frame) -> View:
        seen, command = self.world.observe(frame.state), frame.actions.get(self.role, "")
        self._scenes.append(frame.state.scene)
        self._commands.append(command)
        panels = (
            LogEntry("Transcript", command and f"> {command}", seen.text.strip()),
            Table("Carrying", tuple((thing,) for thing in seen.inventory)),
            Passage("Around you", seen.description.strip(), folded=True),
        )
        return View(StoryMap(self._scenes, self._commands).so_far(len(self._scenes) - 1), panels)


controls = _Reader
