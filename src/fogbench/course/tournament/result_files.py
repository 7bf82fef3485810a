"""A tournament's games and standings as CSV files."""

from dataclasses import astuple, fields
from pathlib import Path

from fogbench.course.tournament.games import CSV_HEADER, Game
from fogbench.course.tournament.results import Tournament
from fogbench.course.tournament.standings import Standing
from fogbench.runs.results.csv_files import write_csv


def write_games(path: Path, result: Tournament) -> None:
    write_csv(path, CSV_HEADER, map(Game.to_csv, result.games))


def write_standings(path: Path, result: Tournament) -> None:
    write_csv(path, [field.name for field in fields(Standing)], map(astuple, result.standings))
