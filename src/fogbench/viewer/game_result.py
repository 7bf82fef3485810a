"""The end of a game in the browser: the truth, the review, and how agents did in the same world."""

from collections.abc import Mapping

from fogbench.core.capabilities.judge import JUDGE
from fogbench.core.options import Json
from fogbench.report.mistakes import EpisodeReview
from fogbench.report.replay_data import ReplayEncoder, as_script
from fogbench.reviews.episode import open_reviewer
from fogbench.runs.playthrough import Playthrough


class GameResult:
    def __init__(self, game_id: str, own: Playthrough, *, resigned: bool) -> None:
        self._id = game_id
        self._settings, self._number = own.settings, own.seeds.number
        self._played = [own]
        self._resigned = resigned
        self._encoded: list[dict[str, Json]] = []
        self.notes: list[str] = []

    def add_rival(self, played: Playthrough) -> None:
        self._played.append(played)

    def has_a_better_judge(self) -> bool:
        """Whether the review so far is a rough one, for want of a table that is slow to build."""
        if self._settings.spec.find(JUDGE) is None:
            return False
        with open_reviewer(self._settings, self._number) as reviewer:
            return reviewer.judge.without_waiting() is not reviewer.judge

    def prepare_judge(self) -> None:
        with open_reviewer(self._settings, self._number) as reviewer:
            reviewer.judge.prepare(lambda done, total: None)
        self._encoded.clear()

    def told(self, awaited: str) -> tuple[dict[str, Json], Mapping[str, str]]:
        """What the page is told, and the scripts of the replays that this names."""
        self._encoded += map(self._encode, self._played[len(self._encoded) :])
        role = self._settings.scored_role
        names = {f"{self._id}-{at}": each.agents[role] for at, each in enumerate(self._played)}
        scripts = {}
        for replay_id, data in zip(names, self._encoded, strict=True):
            rivals = [(name, other) for other, name in names.items() if other != replay_id]
            links = {"title": "played by hand", "home": f"play.html#{self._id}", "rivals": rivals}
            scripts[replay_id] = as_script(data | links)
        returns = [played.episode.metrics["return"] for played in self._played]
        results = [
            {"name": name, "replay": replay_id, "return": total}
            for (replay_id, name), total in zip(names.items(), returns, strict=True)
        ]
        return {"results": results, "notes": self.notes, "awaited": awaited}, scripts

    def _encode(self, played: Playthrough) -> dict[str, Json]:
        spec, episode, frames = self._settings.spec, played.episode, played.frames
        if spec.find(JUDGE) is None:
            with self._settings.open_world(self._number) as world:
                data = ReplayEncoder(spec, world).encode(episode, frames, played.agents)
        else:
            with open_reviewer(self._settings, self._number, wait=False) as reviewer:
                roles = [self._settings.scored_role]
                review = EpisodeReview(spec, reviewer, episode, frames, roles)
                data = ReplayEncoder(spec, reviewer.world).encode(
                    episode, frames, played.agents, review
                )
        if self._resigned and played is self._played[0]:
            data |= {"outcome": "resigned", "faults": []}
        return data
