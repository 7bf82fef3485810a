"""`play --run`: finding the episode that the user means, and playing it again."""

import sys
from pathlib import Path

from fogbench.core.errors import InputError, unknown_name
from fogbench.core.text import printable
from fogbench.course.intake.teams import find_again
from fogbench.runs.playthrough import Playthrough, Watcher, play_again
from fogbench.runs.store.reader import Run, StoredLineup, open_run


def play_stored(
    path: Path,
    names: list[str],
    number: int,
    isolate: bool | None,
    tier: str | None,
    watch: Watcher | None,
) -> Playthrough:
    with open_run(path) as run:
        if names[:1] == [run.settings.world]:
            names = names[1:]
        asked = number
        lineup, number = _find(run, names, asked)
        print(printable(f"Episode {asked}: {_in_words(lineup)}."), file=sys.stderr)
        playthrough = play_again(
            run, lineup, number, isolate=isolate, tier=tier, watch=watch, resolve=find_again
        )
        if playthrough.episode.actions != run.episode(lineup, number).actions:
            print("This time it was not played as it is stored.", file=sys.stderr)
        return playthrough


def _find(run: Run, names: list[str], number: int) -> tuple[StoredLineup, int]:
    lineups = run.lineups()
    if not lineups:
        raise InputError(f"{run.path} holds no episodes yet.")
    if not names and lineups[0].pairing:
        # A tournament's games are counted straight through, as its exports list them.
        place, number = divmod(number, lineups[0].planned)
        if not 0 <= place < len(lineups):
            raise InputError(f"{run.path} has {len(lineups) * lineups[0].planned:,} games, from 0.")
        return lineups[place], number
    if not names:
        return min(
            lineups, key=lambda lineup: all(a.builtin for a in lineup.agents.values())
        ), number
    role = run.settings.scored_role
    for lineup in lineups:
        if names in (_names(lineup), [lineup.agents[role].name]):
            return lineup, number
    known = [" ".join(_names(lineup)) for lineup in lineups[:20]]
    raise unknown_name(f"agent in {run.path}:", " ".join(names), known)


def _in_words(lineup: StoredLineup) -> str:
    if len(lineup.agents) == 1:
        return _names(lineup)[0]
    return " against ".join(f"{agent.name} as {role}" for role, agent in lineup.agents.items())


def _names(lineup: StoredLineup) -> list[str]:
    return [agent.name for agent in lineup.agents.values()]
