import csv

import pytest

from fogbench.core.faults import Fault, FaultKind
from fogbench.course.tournament.games import Game
from fogbench.course.tournament.standings import rank_teams


def games(*results):
    return [Game(number, *result) for number, result in enumerate(results)]


def ranks(teams, played):
    return [(standing.team, standing.rank) for standing in rank_teams(teams, played)]


def test_wins_come_before_steps():
    played = games(("a", "b", "ghost", 1), ("b", "a", "pacman", 150))
    assert ranks("ab", played) == [("b", 1), ("a", 2)]


def test_the_lower_signed_difference_breaks_a_tie():
    played = games(("a", "b", "pacman", 30), ("b", "a", "pacman", 10))
    assert ranks("ab", played) == [("b", 1), ("a", 2)]


def test_an_exact_tie_that_floats_would_split_shares_a_rank():
    steps = {"ab": 1, "ac": 1, "ad": 2, "ba": 1, "bc": 1, "bd": 5}
    steps |= {"ca": 1, "cb": 1, "cd": 1, "da": 1, "db": 4, "dc": 1}
    assert 4 / 3 - 3 / 3 != 7 / 3 - 6 / 3
    played = games(*((*pair, "pacman", count) for pair, count in steps.items()))
    assert ranks("abcd", played) == [("d", 1), ("c", 2), ("a", 3), ("b", 3)]


def test_the_rank_after_a_tie_skips_a_place():
    played = games(*((*pair, "pacman", 5) for pair in ("ab", "ba", "ac", "bc")))
    assert ranks("cba", played) == [("b", 1), ("a", 1), ("c", 3)]


def test_forfeits_count_in_the_means_and_for_each_side_that_failed():
    both = tuple(Fault(role, FaultKind.LOAD, 1, "") for role in ("pacman", "ghost"))
    b, a, c = rank_teams("abc", games(("a", "b", "ghost", 1, both), ("a", "c", "pacman", 200)))
    assert (a.seek_wins, a.seek_games, a.seek_steps, a.seek_forfeits) == (1, 2, 100.5, 1)
    assert (b.hide_wins, b.hide_forfeits, c.hide_forfeits) == (1, 1, 0)
    assert (a.hide_games, a.hide_steps) == (0, None)


def test_a_real_class_ranks_as_it_did_officially(reference_data):
    def rows(name):
        return list(csv.DictReader((reference_data / "hideseek" / name).read_text().splitlines()))

    official = {row["team"]: row for row in rows("class-standings.csv")}
    played = games(
        *(
            (row["pacman"], row["ghost"], row["winning_role"].lower(), int(row["total_steps"]))
            for row in rows("class-results.csv")
        )
    )
    standings = rank_teams(official, played)
    assert (len(standings), len(played)) == (16, 240)
    for standing in standings:
        for column in ("rank", "seek_wins", "seek_steps", "hide_wins", "hide_steps"):
            expected = float(official[standing.team][column])
            assert getattr(standing, column) == pytest.approx(expected, abs=1e-4)
