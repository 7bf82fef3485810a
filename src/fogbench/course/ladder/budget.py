"""Playing only the most informative pairs, within a budget of games for the night."""

from collections.abc import Sequence

from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError
from fogbench.core.progress import Progress
from fogbench.core.seeds import derive_seed
from fogbench.course.ladder.history import History, Version, versions_in
from fogbench.course.ladder.nights import keep_budget, read_nights
from fogbench.course.ladder.pairing import Pair, PairChooser
from fogbench.course.tournament.games import lineup_of
from fogbench.runs.execute.batches import Executor
from fogbench.runs.execute.resume import complete_run
from fogbench.runs.store.plan import Settings
from fogbench.runs.store.writer import RunWriter


def check_budget(budget: int, teams: int, games: int) -> None:
    if budget < teams * games:
        raise InputError(
            f"A budget of {budget:,} games is too small for {teams:,} teams to play both roles. "
            f"Give at least {teams * games:,}."
        )


def play_within_budget(
    run: RunWriter,
    settings: Settings,
    teams: Sequence[Entrant],
    games: int,
    budget: int,
    executor: Executor,
    progress: Progress | None,
) -> int:
    """Returns the number of games played. Pairs that the run has already met or planned stay."""
    numbers = {Version.of(team): number for number, team in enumerate(teams)}
    met = map(versions_in, run.lineups(superseded=True))
    pairs = sorted({(numbers[s], numbers[h]) for s, h in met if s in numbers and h in numbers})
    settled = {
        Version(place.team, place.content_hash)
        for night in read_nights(run, only_last=True)
        if (night.budget, night.games_per_pair) == (budget, games)
        for place in night.places
    }
    chooser = PairChooser(
        len(teams),
        pairs,
        changed=[number for version, number in numbers.items() if version not in settled],
        anchors=[number for number, team in enumerate(teams) if team.builtin],
        budget=budget // games,
        seed=derive_seed(settings.seed, "pairs"),
    )
    total = (len(pairs) + chooser.most) * games

    def play(planned: list[Pair]) -> int:
        lineups = [lineup_of(teams[seeker], teams[hider]) for seeker, hider in sorted(planned)]
        run.plan(settings, lineups, games, keep_others=False)
        keep_budget(run, budget)
        report = progress and (lambda done, _: progress(done, total))
        return complete_run(run, settings, lineups, games, executor, report).played

    played = play(pairs)
    history = History(run, list(numbers), games)
    while chosen := chooser.next_round(history.fit()):
        pairs += chosen
        played += play(pairs)
        history.read_new_games()
    return played
