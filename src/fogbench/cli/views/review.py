"""A review in the terminal: of a whole run, or of the episode that was just played."""

from collections.abc import Collection
from pathlib import Path

from rich.console import Console

from fogbench.cli.output import command_line, table
from fogbench.cli.progress import StatusLine
from fogbench.core.capabilities.judge import FAULT, JUDGE
from fogbench.core.spec import Metric
from fogbench.core.text import printable
from fogbench.core.world import Role
from fogbench.reviews.episode import Reviewer, loss_amount, open_reviewer
from fogbench.reviews.result import AgentReview, Review, WorstMove
from fogbench.runs.playthrough import Playthrough
from fogbench.runs.results.formatting import written
from fogbench.runs.results.statistics import Estimate
from fogbench.runs.results.summary import Evaluation

_WORST_SHOWN = 3
_AGENTS_IN_DETAIL = 8


def show_review(screen: Console, review: Review, run: Path | None) -> None:
    """With no `run`, it gives no command to watch a worst move."""
    title = f"{review.world}: moves are judged against {review.basis}."
    screen.print(title, style="bold", soft_wrap=True)
    screen.print(_about_losses(review) + "\n", soft_wrap=True)
    _show_means(screen, review)
    if len(review.agents) > _AGENTS_IN_DETAIL:
        screen.print("\nFor an agent's mistakes and worst moves, add --agent NAME.")
        return
    alone = len({agent.name for agent in review.agents}) == 1
    for agent in review.agents:
        screen.print(f"\n{_label(agent, review)}", style="bold")
        if agent.mistakes:
            _show_kinds(screen, agent, review)
            _show_worst(screen, agent, run, len(agent.worst) if alone else _WORST_SHOWN)
        else:
            screen.print("No mistakes found.")


def point_to_review(screen: Console, evaluation: Evaluation, run: Path | None) -> None:
    if evaluation.exact or not evaluation.settings.spec.find(JUDGE):
        return
    how = command_line("review", run or "RUN") + ("" if run else ", after an eval with --out RUN")
    screen.print(f"\nTo see why an agent loses: {how}", soft_wrap=True)


def show_worst_moves(
    screen: Console, playthrough: Playthrough, resigned: Collection[Role] = ()
) -> None:
    """Shows nothing in a world with no judge, and never waits for a judge's long work."""
    settings = playthrough.settings
    if not settings.spec.find(JUDGE):
        return
    with open_reviewer(settings, playthrough.seeds.number, wait=False) as reviewer:
        for role in playthrough.agents:
            _show_episode(screen, reviewer, playthrough, role, role in resigned)


def _show_episode(
    screen: Console, reviewer: Reviewer, playthrough: Playthrough, role: Role, resigned: bool
) -> None:
    with StatusLine("Judging the moves"):
        mistakes = reviewer.mistakes(playthrough.frames, role, playthrough.episode.faults)
    mistakes = [mistake for mistake in mistakes if not (resigned and mistake.kind == FAULT)]
    whose = f" of {playthrough.agents[role]} as {role}" if len(playthrough.agents) > 1 else ""
    basis = f"judged against {reviewer.judge.basis}"
    if not mistakes:
        screen.print(printable(f"\nNo mistakes{whose} found, {basis}."), soft_wrap=True)
        return
    screen.print(printable(f"\nWorst moves{whose}, {basis}:"), style="bold", soft_wrap=True)
    mistakes.sort(key=reviewer.gravity)
    for mistake in mistakes[:_WORST_SHOWN]:
        better = None if mistake.better is None else reviewer.world.describe_action(mistake.better)
        step = reviewer.step_of(mistake, playthrough.frames)
        line = f"  Step {step}: {reviewer.sentences(mistake)}{_better(better)}"
        screen.print(printable(line), soft_wrap=True)


def _about_losses(review: Review) -> str:
    if review.unit is None:
        return "Mistakes are only counted, so this is no exact measure of what they cost."
    return (
        f"Losses are {'exact' if review.exact else 'estimates'}, in {review.unit} per episode. "
        "The 95% intervals cannot allow for a blunder too rare to have been met."
    )


def _show_means(screen: Console, review: Review) -> None:
    losses = ["loss", "interval"] if review.unit else []
    others = [f"loss in {metric}" for metric in review.agents[0].other_losses]
    means = table("agent", "episodes", *losses, *others, "mistakes", "mostly")
    for agent in review.agents:
        means.add_row(
            _label(agent, review),
            f"{agent.episodes:,}",
            *(_written(agent.loss) if agent.loss else ()),
            *("{} ({})".format(*_written(loss)) for loss in agent.other_losses.values()),
            f"{sum(kind.count for kind in agent.mistakes):,}",
            agent.mistakes[0].kind if agent.mistakes else "",
        )
    screen.print(means)


def _show_kinds(screen: Console, agent: AgentReview, review: Review) -> None:
    losses = ["loss"] * bool(review.unit) + [f"in {metric}" for metric in agent.other_losses]
    kinds = table("mistake", "meaning", "count", *losses, left=2)
    for kind in agent.mistakes:
        loss = (
            () if kind.loss is None else map(loss_amount, [kind.loss, *kind.other_losses.values()])
        )
        kinds.add_row(kind.kind, review.kinds[kind.kind], f"{kind.count:,}", *loss)
    screen.print(kinds)


def _show_worst(screen: Console, agent: AgentReview, run: Path | None, count: int) -> None:
    screen.print("\nWorst moves:")
    for move in agent.worst[:count]:
        place = f"Episode {move.episode}{_against(move, agent.role)}, step {move.step}"
        screen.print(printable(f"  {place}: {move.words}{_better(move.better)}"), soft_wrap=True)
    if run is None:
        return
    first = agent.worst[0]
    watch = command_line("play", "--run", run, *first.agents.values(), "--episode", first.episode)
    screen.print(f"Watch the first: {watch}", soft_wrap=True)


def _against(move: WorstMove, role: Role) -> str:
    return "".join(f" against {name}" for seat, name in move.agents.items() if seat != role)


def _better(action: str | None) -> str:
    return "" if action is None else f" Better: {action}."


def _label(agent: AgentReview, review: Review) -> str:
    several_roles = len({other.role for other in review.agents}) > 1
    return printable(f"{agent.name} as {agent.role}" if several_roles else agent.name)


def _written(loss: Estimate) -> tuple[str, str]:
    if loss.low == loss.high:
        # With no loss seen, there is nothing to size a rare one by.
        loss = Estimate(loss.mean, None, None)
    return written(loss, Metric("Loss."), exact=False)
