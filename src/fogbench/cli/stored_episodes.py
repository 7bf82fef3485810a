"""`play --run`: finding the episode that the user means, to show it or to play it again."""

import sys
from pathlib import Path

from fogbench.core.errors import InputError, unknown_name
from fogbench.core.text import printable
from fogbench.course.intake.teams import find_again
from fogbench.runs.playthrough import Playthrough, Watcher, play_again, show_stored
from fogbench.runs.store.reader import Run, StoredAgent, StoredLineup, open_run


def play_stored(
    path: Path,
    names: list[str],
    number: int,
    live: bool,
    isolate: bool | None,
    tier: str | None,
    watch: Watcher | None,
    llm: str | None,
) -> Playthrough:
    with open_run(path) as run:
        if names[:1] == [run.settings.world]:
            names = names[1:]
        asked = number
        lineup, number = _find(run, names, asked)
        how = "played live" if live else "as it is stored. Add --live to play it again"
        print(printable(f"Episode {asked}: {_in_words(lineup)}, {how}."), file=sys.stderr)
        if not live:
            return show_stored(run, lineup, number, watch)
        if made := [a.name for a in lineup.agents.values() if _is_from_python(a)]:
            raise InputError(
                f"{made[0]} has no file, so the command line cannot play it again. "
                "Drop --live to see the stored episode."
            )
        playthrough = play_again(
            run,
            lineup,
            number,
            isolate=isolate,
            tier=tier,
            watch=watch,
            resolve=find_again,
            llm=llm,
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


def _is_from_python(agent: StoredAgent) -> bool:
    """Whether it was a class or a person. Every other agent is built in or has a path."""
    return not agent.builtin and agent.source == Path(agent.source).name


def _in_words(lineup: StoredLineup) -> str:
    if len(lineup.agents) == 1:
        return _names(lineup)[0]
    return " against ".join(f"{agent.name} as {role}" for role, agent in lineup.agents.items())


def _names(lineup: StoredLineup) -> list[str]:
    return [agent.name for agent in lineup.agents.values()]
