"""An evaluation as tables that a student can read."""

import textwrap

from rich.console import Console
from rich.text import Text

from fogbench.cli.output import table
from fogbench.cli.views.wide_table import show_wide_table
from fogbench.core.faults import Fault
from fogbench.core.spec import Metric, WorldSpec
from fogbench.core.text import printable
from fogbench.runs.results.formatting import amount, fallbacks_of, verdict, written
from fogbench.runs.results.statistics import Estimate
from fogbench.runs.results.summary import AgentSummary, Evaluation

_COMPARISONS_SHOWN = 30
_FILE_ROWS_SHOWN = 120
_CAUSES_SHOWN = 3
_UNDECLARED = Metric("")


def show_evaluation(screen: Console, evaluation: Evaluation) -> None:
    settings = evaluation.settings
    spec = settings.spec
    if evaluation.exact:
        title = f"{spec.name}: exact means over every world, with no sampling error"
    else:
        episodes = max((agent.episodes for agent in evaluation.agents), default=0)
        shown = (
            "1 episode" if episodes == 1 else f"means of {episodes:,} episodes with 95% intervals"
        )
        title = f"{spec.name}: {shown}, seed {settings.seed}"
    title += f", as {settings.scored_role}" if len(spec.roles) > 1 else ""
    title += f" against {printable(evaluation.against)}" if evaluation.against else ""
    title += f", isolation {settings.isolation.tier}" if settings.isolation else ""
    screen.print(title + "\n", style="bold", soft_wrap=True)
    _show_reuse(screen, evaluation)
    _show_means(screen, evaluation, spec)
    for optimum in evaluation.optima:
        screen.print(f"\nBest possible {optimum.metric}: {optimum.value:.7g} ({optimum.about}).")
    _show_files(screen, evaluation, spec)
    _show_comparisons(screen, evaluation, spec)
    for agent in evaluation.agents:
        _show_faults(screen, agent)


def show_fault(screen: Console, heading: str, fault: Fault) -> None:
    screen.print(f"\n{printable(heading)}", style="red", soft_wrap=True)
    screen.print(textwrap.indent(printable(fault.message), "  "), soft_wrap=True)


def _show_reuse(screen: Console, evaluation: Evaluation) -> None:
    if evaluation.reused:
        screen.print(
            f"Episodes: {evaluation.played:,} played, {evaluation.reused:,} reused from the run "
            "file.\n",
            soft_wrap=True,
        )


def _show_means(screen: Console, evaluation: Evaluation, spec: WorldSpec) -> None:
    measured = dict.fromkeys(name for agent in evaluation.agents for name in agent.metrics)
    names = [name for name in spec.metrics if name in measured]
    shares = [fallbacks_of(agent) for agent in evaluation.agents]
    headers = ["agent", *names[:1], *["fallbacks"] * any(shares), *names[1:], "faults"]
    rows: list[list[str | Text]] = []
    for agent, share in zip(evaluation.agents, shares, strict=True):
        cells = [
            _cell(agent.metrics.get(name), spec.metrics[name], evaluation.exact) for name in names
        ]
        cells[1:1] = [Text(share, "" if share == "0%" else "bold red")] * any(shares)
        label = printable(agent.name) + (" (planner)" if agent.planner else "")
        rows.append([label, *cells, f"{agent.faults:,}"])
    show_wide_table(screen, headers, rows)
    for agent in evaluation.agents:
        counted = [
            f"{name} {amount(estimate.mean)}"
            for name, estimate in agent.metrics.items()
            if name not in spec.metrics
        ]
        if counted:
            screen.print(printable(f"\n{agent.name} counted, per episode: {', '.join(counted)}."))
        if agent.aids:
            screen.print(printable(f"\n{agent.name} had these aids: {', '.join(agent.aids)}."))


def _cell(estimate: Estimate | None, metric: Metric, exact: bool) -> Text:
    if estimate is None:
        return Text("")
    mean, interval = written(estimate, metric, exact)
    return Text(mean) if exact else Text.assemble((mean, "bold"), "\n", (interval, "dim"))


def _show_files(screen: Console, evaluation: Evaluation, spec: WorldSpec) -> None:
    if len(evaluation.by_file) > _FILE_ROWS_SHOWN:
        screen.print("\nThe results for each file are in the output of --json or --csv.")
    elif evaluation.by_file:
        screen.print("\nMeans for each file\n", style="bold")
        names = [name for name in spec.metrics if name in evaluation.agents[0].metrics]
        rows = []
        for file, agent, episodes, metrics in evaluation.by_file:
            cells = [amount(metrics[name]) if name in metrics else "" for name in names]
            rows.append([printable(file), printable(agent), f"{episodes:,}", *cells])
        show_wide_table(screen, ["file", "agent", "episodes", *names], rows, left=2)


def _show_comparisons(screen: Console, evaluation: Evaluation, spec: WorldSpec) -> None:
    shown = [pair for pair in evaluation.comparisons if pair.metric in spec.headline]
    if not shown:
        return
    screen.print("\nDifferences, on the same worlds\n", style="bold")
    differences = table("first - second", "metric", "verdict", "difference", left=3)
    if not evaluation.exact:
        differences.add_column("95% interval", justify="right")
    for pair in shown[:_COMPARISONS_SHOWN]:
        metric = spec.metrics.get(pair.metric, _UNDECLARED)
        estimate = Estimate(pair.difference, pair.low, pair.high)
        numbers = written(estimate, metric, evaluation.exact, sign="+")
        differences.add_row(
            printable(f"{pair.a} - {pair.b}"),
            pair.metric,
            printable(verdict(pair, metric, evaluation)),
            *numbers[: 1 if evaluation.exact else 2],
        )
    screen.print(differences)
    if len(shown) > _COMPARISONS_SHOWN:
        screen.print(f"{len(shown) - _COMPARISONS_SHOWN:,} more are in the output of --json.")


def _show_faults(screen: Console, agent: AgentSummary) -> None:
    for group in agent.fault_groups[:_CAUSES_SHOWN]:
        fault = group.example
        episode = "" if group.episode is None else f"in episode {group.episode} "
        heading = (
            f"{agent.name}: {group.count:,} × {fault.kind} fault as {fault.role}, "
            f"first {episode}at step {fault.step}"
        )
        show_fault(screen, heading, fault)
    if rest := agent.fault_groups[_CAUSES_SHOWN:]:
        screen.print(f"... and {sum(group.count for group in rest):,} faults with other causes.")
