"""What a run file holds, for comparing runs."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import replace

from fogbench import open_run


def stored_episodes(path):
    """Every episode, but for the time and memory that it happened to take."""
    with open_run(path) as run:
        return {
            (*(agent.name for agent in lineup.agents.values()), result.number): replace(
                run.episode(lineup, result.number), usage={}
            )
            for lineup in run.lineups()
            for result in run.results(lineup)
        }


def stored_count(path):
    """It may be asked while the run is being written, or before."""
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as database,
    ):
        return database.execute("SELECT count(*) FROM episodes").fetchone()[0]
    return 0
