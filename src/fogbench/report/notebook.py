"""Runs, results and episodes as a notebook shows them. Nothing is written to disk."""

from fogbench.course.tournament.results import Tournament, read_tournament
from fogbench.report.rendering import render, script, stylesheet
from fogbench.report.replay_data import ReplayEncoder, pack
from fogbench.runs.playthrough import Playthrough
from fogbench.runs.results.summary import Evaluation, summarise
from fogbench.runs.store.plan import TOURNAMENT
from fogbench.runs.store.reader import Run


def as_html(shown: Run | Evaluation | Tournament | Playthrough) -> str:
    if isinstance(shown, Run):
        return _run_html(shown)
    if isinstance(shown, Playthrough):
        return _playthrough_html(shown)
    if isinstance(shown, Tournament):
        return render("notebook", tournament=shown)
    return render("notebook", evaluation=shown)


def _run_html(run: Run) -> str:
    if run.note("settings") is None:
        return render("notebook")
    if run.settings.kind == TOURNAMENT:
        return as_html(read_tournament(run))
    outstanding = sum(map(run.outstanding, run.lineups()))
    return render("notebook", evaluation=summarise(run), outstanding=outstanding)


def _playthrough_html(playthrough: Playthrough) -> str:
    settings = playthrough.settings
    with settings.open_world(playthrough.seeds.number) as world:
        encoder = ReplayEncoder(settings.spec, world)
        data = encoder.encode(playthrough.episode, playthrough.frames, playthrough.agents)
    packed = pack({**data, "title": f"episode {playthrough.seeds.number}"})
    # The viewer gets a frame of its own, so that its styles and keys leave the notebook's alone.
    return render(
        "notebook", page=render("embedded", packed=packed, style=stylesheet(), script=script())
    )
