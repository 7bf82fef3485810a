"""The ways in which a round becomes marks, each with the arithmetic behind it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean
from typing import NamedTuple

from fogbench.core.errors import InputError, unknown_name
from fogbench.course.checks.completeness import Completeness
from fogbench.course.grading.rounds import Round
from fogbench.course.grading.scheme import Part, Scheme


@dataclass(frozen=True)
class Score:
    marks: Fraction
    """Rounded, so that a total is the sum of what is shown."""
    arithmetic: str


class Lateness(NamedTuple):
    days: Fraction
    known_from: str


def rounded(value: Fraction) -> Fraction:
    """Rounds to two decimals, with halves up."""
    return Fraction(math.floor(value * 100 + Fraction(1, 2)), 100)


def figure(value: Fraction | float) -> str:
    return f"{float(value):.6f}".rstrip("0").rstrip(".")


def worked(sum_: str, value: Fraction, reason: str) -> Score:
    return Score(rounded(value), f"{sum_} = {figure(rounded(value))} ({reason})")


def check_score(marks: Fraction, found: Completeness) -> Score:
    sum_ = f"{figure(marks)} × {figure(found.earned)}/{figure(found.out_of)}"
    return worked(sum_, marks * found.share, found.reason)


def rank_scores(part: Part, round_: Round) -> dict[str, Score]:
    """Marks teams by rank. Staff agents take no place, and tied teams share the better one."""
    key = _ranking_key(part, round_)
    keys = {team: key(team) for team in round_.teams}
    ranks = {team: 1 + sum(other < own for other in keys.values()) for team, own in keys.items()}
    shared = Counter(ranks.values())
    return {
        team: _rank_score(part, rank, len(ranks), tied=shared[rank] > 1)
        for team, rank in ranks.items()
    }


def staff_scores(part: Part, round_: Round) -> dict[str, Score]:
    """Marks teams by their share of wins against staff agents, which no other team can change."""
    if not (round_.games and round_.staff):
        raise InputError(
            f"{round_.run.path} has no games against staff agents. Enter them in a tournament "
            'with --add. For an evaluation, use from = "metric" with their names as zero and full.'
        )
    staff = [_staff_agent(name, round_) for name in part.against] or round_.staff
    games: Counter[str] = Counter()
    wins: Counter[str] = Counter()
    for game in round_.games:
        for team, opponent in ((game.pacman, game.ghost), (game.ghost, game.pacman)):
            if opponent in staff:
                games[team] += 1
                wins[team] += game.team(game.winner) == team
    return {
        team: worked(
            f"{figure(part.marks)} × {wins[team]}/{games[team]}",
            part.marks * Fraction(wins[team], games[team]),
            f"games won against {', '.join(staff)}",
        )
        for team in round_.teams
    }


def metric_scores(part: Part, round_: Round) -> dict[str, Score]:
    """Marks teams on a straight line from the value that earns nothing to that which earns all."""
    assert part.metric is not None
    means = _means(round_, part.metric)
    zero, full = (
        means[_staff_agent(level, round_)] if isinstance(level, str) else Fraction(level or 0)
        for level in (part.zero, part.full)
    )
    if zero == full:
        raise InputError(f"zero and full are both {figure(zero)}. They must differ.")
    reason = f"mean {part.metric}"
    if _is_loss(round_, part.metric):
        reason += f", {'exact' if round_.review.exact else 'estimated'}"
    scores = {}
    for team in round_.teams:
        share = (means[team] - zero) / (full - zero)
        less = f"+ {figure(-zero)}" if zero < 0 else f"- {figure(zero)}"
        written = f"({figure(means[team])} {less})/({figure(full)} {less})"
        if not 0 <= share <= 1:
            written = f"{'max(0' if share < 0 else 'min(1'}, {written})"
        value = part.marks * min(max(share, Fraction(0)), Fraction(1))
        scores[team] = worked(f"{figure(part.marks)} × {written}", value, reason)
    return scores


def total_score(
    parts: Sequence[Score], out_of: Fraction, late: Lateness | None, scheme: Scheme
) -> Score:
    earned = sum((part.marks for part in parts), Fraction(0))
    sum_ = " + ".join(figure(part.marks) for part in parts)
    if not (late and late.days and scheme.percent_per_day):
        return Score(earned, f"{sum_} = {figure(earned)}")
    lost = out_of * late.days * scheme.percent_per_day / 100
    loss = f"{figure(late.days)} × {figure(scheme.percent_per_day)}% × {figure(out_of)}"
    if scheme.late_caps:
        sum_, value = f"min({sum_}, {figure(out_of)} - {loss})", min(earned, out_of - lost)
    else:
        sum_, value = f"{sum_} - {loss}", earned - lost
    reason = f"{figure(late.days)} day{'s' * (late.days != 1)} late, {late.known_from}"
    return worked(f"max(0, {sum_})" if value < 0 else sum_, max(value, Fraction(0)), reason)


def _ranking_key(part: Part, round_: Round) -> Callable[[str], Fraction | int]:
    """Lower is better."""
    if round_.ranks:
        if part.metric:
            raise InputError("A tournament has its own ranking. Drop metric.")
        return round_.ranks.__getitem__
    spec = round_.run.settings.spec
    metric = part.metric or spec.headline[0]
    means = _means(round_, metric)
    higher_is_better = spec.metrics[metric].higher_is_better if metric in spec.metrics else None
    if higher_is_better is None and not _is_loss(round_, metric):
        raise InputError(f"{metric} is neither better high nor better low. Rank by another metric.")
    return lambda team: -means[team] if higher_is_better else means[team]


def _rank_score(part: Part, rank: int, teams: int, *, tied: bool) -> Score:
    reason = f"{'shared ' * tied}rank {rank} of {teams}"
    if part.table:
        place = min(rank, len(part.table))
        return worked(f"entry {place} of the table", part.table[place - 1], reason)
    if teams == 1:
        return worked("full marks", part.marks, reason)
    span = part.marks - part.lowest
    sum_ = f"{figure(span)} × ({teams} - {rank})/({teams} - 1)"
    sum_ = f"{figure(part.lowest)} + {sum_}" if part.lowest else sum_
    return worked(sum_, part.lowest + span * Fraction(teams - rank, teams - 1), reason)


def _means(round_: Round, metric: str) -> Mapping[str, Fraction]:
    if _is_loss(round_, metric):
        return _mean_losses(round_)
    known = dict.fromkeys(name for means in round_.metrics.values() for name in means)
    if metric not in known or any(metric not in means for means in round_.metrics.values()):
        shared = [name for name in known if all(name in m for m in round_.metrics.values())]
        raise unknown_name(f"metric in {round_.run.path}:", metric, shared)
    # Equal means that were summed in another order must still tie.
    return {name: Fraction(f"{means[metric]:.6f}") for name, means in round_.metrics.items()}


def _is_loss(round_: Round, metric: str) -> bool:
    """An agent may report a counter named loss, which must not stand in for the review's."""
    return metric == "loss" and metric not in round_.run.settings.spec.metrics


def _mean_losses(round_: Round) -> dict[str, Fraction]:
    """In a tournament, a team's two roles count alike."""
    by_role = defaultdict(list)
    for agent in round_.review.agents:
        if agent.loss is None:
            raise InputError(
                f"The review of {round_.run.path} only counts mistakes, and measures no loss. "
                "Mark by another metric."
            )
        by_role[agent.name].append(agent.loss.mean)
    return {name: Fraction(f"{fmean(losses):.6f}") for name, losses in by_role.items()}


def _staff_agent(name: str, round_: Round) -> str:
    if name not in round_.staff:
        raise unknown_name(f"staff agent in {round_.run.path}:", name, round_.staff)
    return name
