"""A tournament as tables."""

import math
from collections import Counter
from pathlib import Path

from rich.console import Console

from fogbench.cli.output import command_line, table, used_in_words
from fogbench.core.faults import Fault
from fogbench.core.text import printable, shortened
from fogbench.course.ladder.nights import Night
from fogbench.course.tournament.games import PACMAN, Game
from fogbench.course.tournament.results import Tournament

_LONGEST_COLUMN_NAME = 7
_MOST_MAZES_SHOWN = 10
_ENOUGH_GAMES_A_PAIR = 10


def show_tournament(screen: Console, result: Tournament, run: Path) -> None:
    screen.print(
        f"{len(result.teams):,} teams, {len(result.games):,} games ({result.played:,} played, "
        f"{result.reused:,} reused), isolation {result.isolation}, seed {result.settings.seed}\n",
        style="bold",
        soft_wrap=True,
    )
    if result.budget is None:
        _show_pairs(screen, result)
    _show_mazes(screen, result)
    _show_usage(screen, result)
    _show_forfeits(screen, result, run)
    if result.night and (result.budget or result.night.number > 1):
        _show_ladder(screen, result.night)
    if result.budget is None:
        _show_standings(screen, result)


def _show_ladder(screen: Console, night: Night) -> None:
    ladder = table("team", "rank", "rating", "95% interval", "wins", "games", "version")
    for place in night.places:
        interval = "fixed" if place.team in night.anchors else f"{place.low} to {place.high}"
        version = "new: " * bool(place.change) + str(place.version)
        figures = (place.rank, place.rating, interval, place.wins, place.games, version)
        ladder.add_row(printable(place.team), *map(str, figures))
    screen.print(f"Ladder: night {night.number}" + ", by rating" * bool(night.budget), style="bold")
    screen.print(ladder)
    if not night.anchors:
        screen.print("To compare ratings between nights, add built-in agents: --add greedy.")
    screen.print()


def _show_mazes(screen: Console, result: Tournament) -> None:
    """A team that wins on one maze alone may have its routes written into its code."""
    wins = Counter((game.team(game.winner), game.maze) for game in result.games)
    mazes = result.settings.files[: result.games_per_pair]
    if 1 < len(mazes) <= _MOST_MAZES_SHOWN:
        by_maze = table("wins of", *map(printable, mazes))
        for row in result.standings:
            by_maze.add_row(printable(row.team), *(str(wins[row.team, maze]) for maze in mazes))
        screen.print(by_maze)
        screen.print()


def _show_standings(screen: Console, result: Tournament) -> None:
    has_intervals = any(standing.rank_low for standing in result.standings)
    standings = table(
        *("team", "rank", *["95%\ninterval"] * has_intervals, "wins"),
        *("seek\nwin rate", "hide\nwin rate", "seek\nsteps", "hide\nsteps", "forfeits\nseek+hide"),
    )
    for row in result.standings:
        forfeits = (row.seek_forfeits, row.hide_forfeits)
        standings.add_row(
            printable(row.team),
            str(row.rank),
            *[f"{row.rank_low} to {row.rank_high}"] * has_intervals,
            f"{row.wins:,}",
            f"{row.seek_wins / row.seek_games:.1%}",
            f"{row.hide_wins / row.hide_games:.1%}",
            f"{row.seek_steps:.2f}",
            f"{row.hide_steps:.2f}",
            "{:,}+{:,}".format(*forfeits) if any(forfeits) else "0",
        )
    screen.print("Ranking: by wins, then by seek steps less hide steps, lowest first", style="bold")
    screen.print(standings)
    if result.games_per_pair < _ENOUGH_GAMES_A_PAIR:
        doubt = (
            f"With {result.games_per_pair} games a pair, the intervals are too narrow."
            if has_intervals
            else "One game a pair ranks noisily."
        )
        games = math.ceil(_ENOUGH_GAMES_A_PAIR / (len(result.settings.files) or 1))
        advice = f"To see which places are real, use --games {games} --set starts=random."
        screen.print(f"\n{doubt} {advice}", soft_wrap=True)


def _show_pairs(screen: Console, result: Tournament) -> None:
    """The statement's table. It is plain text, since a class is wider than a terminal."""
    captures = Counter((game.ghost, game.pacman) for game in result.games if game.winner == PACMAN)
    names = columns = [printable(team) for team in result.teams]
    if max(map(len, names)) > _LONGEST_COLUMN_NAME:
        columns = [f"[{number}]" for number in range(1, len(names) + 1)]
        names = [f"{column} {name}" for column, name in zip(columns, names, strict=True)]
    rows = [["Hide \\ Seek", *columns]]
    for name, hider in zip(names, result.teams, strict=True):
        wins = ("-" if seeker == hider else str(captures[hider, seeker]) for seeker in result.teams)
        rows.append([name, *wins])
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    if result.games_per_pair == 1:
        screen.print("Games: 1 is a win for the seeker, and 0 for the hider", style="bold")
    else:
        screen.print(f"Games: the seeker's wins, of {result.games_per_pair:,}", style="bold")
    for name, *cells in rows:
        screen.print(name.ljust(first), *map(str.rjust, cells, widths), sep="  ", soft_wrap=True)
    screen.print()


def _show_usage(screen: Console, result: Tournament) -> None:
    usage = table("team", "slowest move", "peak memory")
    for row in result.standings:
        if row.slowest_move is not None or row.peak_memory is not None:
            usage.add_row(printable(row.team), *used_in_words(row.slowest_move, row.peak_memory))
    if usage.rows:
        screen.print(usage)
        screen.print()


def _show_forfeits(screen: Console, result: Tournament, run: Path) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    first: dict[tuple[str, str], tuple[Game, Fault]] = {}
    for game in result.games:
        for fault in game.faults:
            counts[game.team(fault.role), fault.kind] += 1
            first.setdefault((game.team(fault.role), fault.kind), (game, fault))
    if not counts:
        return
    command = command_line("play", "--run", run, "--episode", "N")
    screen.print(f"Forfeits. See one again with: {command}", style="bold", soft_wrap=True)
    for team, kind in sorted(counts, key=lambda key: result.teams.index(key[0])):
        game, fault = first[team, kind]
        line = (
            f"  {team}: {counts[team, kind]:,} × {kind}, first as {fault.role} in episode "
            f"{game.number} at step {fault.step}: {shortened(fault.cause, 300)}"
        )
        screen.print(printable(line), style="red", soft_wrap=True)
    screen.print()
