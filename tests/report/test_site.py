import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from fogbench import InputError, evaluate, open_run, play
from fogbench.course.tournament.round_robin import tournament
from fogbench.report import picks
from fogbench.report import tournament as tournament_report
from fogbench.report.folder import default_folder
from fogbench.report.site import write_tour
from fogbench.runs.store.writer import start_run
from tests.report.conftest import MARKUP
from tests.support.teams import write_team


def change(file, statement):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(statement)


@pytest.fixture
def cave_run(tmp_path):
    evaluate("wumpus", ["simple", "logical"], n=12, jobs=1, out=tmp_path / "cave.fog")
    return tmp_path / "cave.fog"


@pytest.fixture
def everything(replays):
    """All the text in a report, with its replays unpacked."""

    def read(index):
        pages = [file.read_text(encoding="utf-8") for file in index.parent.rglob("*.html")]
        return "\n".join([*pages, json.dumps(replays(index))])

    return read


def broken_links(index):
    broken = []
    for file in index.parent.rglob("*.html"):
        for path, episode in re.findall(
            r'(?:href|src)="(?!data:)([^"#]+)(?:#episode=([\d-]+))?', file.read_text("utf-8")
        ):
            targets = [
                file.parent / path,
                *[index.parent / f"replays/{episode}.js"] * bool(episode),
            ]
            broken += [target for target in targets if not target.exists()]
    return broken


@pytest.mark.slow
def test_the_command(cli, cave_run, tmp_path):
    assert cli("report", "cave.fog").stdout.split() == ["Wrote", "cave-report/index.html"]
    assert not broken_links(tmp_path / "cave-report/index.html")
    told = cli("report", "cave.fog", "cave.fog", "--out", "both", "--json").stdout
    assert not broken_links(tmp_path / json.loads(told)["report"])
    assert "no such run file" in cli("report", "other.fog", status=2).stderr
    assert not (tmp_path / "other-report").exists()


@pytest.mark.slow
def test_open_hands_the_page_to_the_browser(cli, cave_run, write, tmp_path):
    browser = write("browser", '#!/bin/sh\necho "$1" > opened\n')
    browser.chmod(0o755)
    cli("report", "cave.fog", "--open", env={"BROWSER": f"{browser} %s"})
    page = (tmp_path / "cave-report/index.html").resolve()
    assert (tmp_path / "opened").read_text().strip() == page.as_uri()


@pytest.mark.parametrize("theirs", ["report/index.html", "report/.hidden", "report"])
def test_what_is_not_a_report_is_left_alone(report, cave_run, write, tmp_path, theirs):
    file = write(theirs, "mine")
    before = set(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="is not a Fogbench report"):
        report(cave_run)
    assert file.read_text() == "mine"
    assert set(tmp_path.rglob("*")) == before


def test_a_report_replaces_an_earlier_one_but_keeps_what_was_added(
    report, cave_run, class_run, write, everything
):
    report(class_run)
    added = [write(f"report/{name}", "mine") for name in ("notes.txt", "pages/marks.html")]
    assert "said-by" not in everything(report(cave_run))
    assert [file.read_text() for file in added] == ["mine", "mine"]


def test_the_picks_are_the_best_the_median_and_the_worst(report, cave_run, replays):
    index = report(cave_run)
    with open_run(cave_run) as run:
        returns = sorted(result.metrics["return"] for result in run.results(run.lineups()[0]))
    shown = {}
    for kind in ("best", "typical", "worst"):
        first = re.search(f'data-pick="{kind}".*?episode=([\\d-]+)', index.read_text(), re.DOTALL)
        shown[kind] = float(replays(index)[first[1]]["metrics"]["return"].replace(",", ""))
    assert (shown["best"], shown["worst"]) == (returns[-1], returns[0])
    assert shown["typical"] in returns[5:7]


def test_a_teams_part_holds_nothing_of_the_others(report, class_run, everything, replays):
    secrets = ["said-by-fast", "said-by-slow", "secret-of-broken"]
    whole = everything(report(class_run))
    assert "987654321" not in whole
    assert all(secret in whole for secret in secrets)
    for team, own in zip(["fast", MARKUP, "broken"], secrets, strict=True):
        index = report(class_run, team=team)
        assert "987654321" not in everything(index)
        assert [secret for secret in secrets if secret in everything(index)] == [own]
        assert len(replays(index)) == 4
        assert not broken_links(index)


def test_a_teams_part_of_an_evaluation(write, scripted, report, everything, tmp_path):
    opponent = write(
        "opponent.py",
        """
        class Agent:
            def act(self, seen):
                assert seen.step < 3, "secret-failure"
                return "stay"

            def explain(self):
                return "secret-thought"
        """,
    )
    file = tmp_path / "run.fog"
    evaluate("hideseek", ["random", "greedy"], against=opponent, n=1, jobs=1, out=file)
    assert all(word in everything(report(file)) for word in ("-failure", "-thought", "greedy"))
    assert not re.search("secret-|greedy", everything(report(file, team="random")))


def test_an_unknown_team_leaves_the_last_report(report, class_run):
    index = report(class_run)
    with pytest.raises(InputError, match="Did you mean 'fast'"):
        report(class_run, team="fats")
    assert index.exists()


def test_team_names_cannot_shape_a_path(tmp_path):
    names = ["a b", "a/b", "A B", "../..", "", "Nhóm 1", "Nhôm 1", "x" * 300]
    folders = {default_folder([tmp_path / "run.fog"], name) for name in names}
    assert len(folders) == len(names)
    assert all(f.parent == tmp_path and re.fullmatch(r"[a-z0-9-]{,70}", f.name) for f in folders)


@pytest.mark.parametrize(
    ("lost", "told"),
    [("number > 4", "the 10 of 24 episodes"), ("lineup = 2", "the 12 of 24"), ("1", "is empty")],
)
def test_an_unfinished_evaluation_says_so(report, cave_run, lost, told):
    assert "partial" not in report(cave_run).read_text()
    change(cave_run, f"DELETE FROM episodes WHERE {lost}")
    index = report(cave_run)
    assert told in index.read_text()
    assert not broken_links(index)
    with open_run(cave_run) as run:
        assert told in run._repr_html_()


@pytest.mark.parametrize(("lost", "told"), [("lineup > 2", "the 2 of 6 games"), ("1", "is empty")])
def test_an_unfinished_tournament_says_so(report, class_run, tmp_path, lost, told):
    file = shutil.copy(class_run, tmp_path)
    change(file, f"DELETE FROM episodes WHERE {lost}")
    for team in (None, "fast"):
        index = report(file, team=team)
        assert told in index.read_text()
        assert not broken_links(index)


def test_a_run_with_nothing_in_it(report, tmp_path):
    start_run(tmp_path / "new.fog").close()
    assert "This run is empty" in report(tmp_path / "new.fog").read_text()


def test_a_run_that_changes_meanwhile_is_reported_as_it_stood(report, cave_run):
    index = report(cave_run, progress=lambda *_: change(cave_run, "DELETE FROM episodes"))
    assert "notice" not in index.read_text()
    assert not broken_links(index)


def test_an_episode_that_does_not_replay_spoils_no_other(report, cave_run, replays):
    change(cave_run, "UPDATE episodes SET steps = 999 WHERE number = 0 AND lineup = 1")
    errors = {
        id_: data["error"] for id_, data in replays(report(cave_run)).items() if "error" in data
    }
    assert errors == {"1-0": "Episode 0 does not replay as it was played."}


def test_the_figures_do_without_a_world_that_cannot_be_opened(report, cave_run):
    change(cave_run, """UPDATE notes SET value = replace(value, 'version": 1', 'version": 9')""")
    text = report(cave_run).read_text()
    assert "Replays cannot be made here. wumpus has no rules of version 9" in text
    assert "Paired differences" in text


def test_many_agents_are_compared_with_their_neighbours(evaluated):
    text = evaluated("wumpus", ["simple"] * 8, n=10).read_text()
    assert len(re.findall("<small>(the same|too close to call)</small>", text)) == 7


def test_several_games_a_pair(report, replays, tmp_path, monkeypatch):
    monkeypatch.setattr(tournament_report, "MAX_REPLAYS", 4)
    write_team(tmp_path / "teams/idle")
    file, options = tmp_path / "run.fog", {"max_steps": 12}
    tournament(tmp_path / "teams", games=3, add="greedy", options=options, isolate=False, out=file)
    index = report(file)
    assert re.findall('data-is="(.*?)"', index.read_text()) == [
        "caught in 0 of 3",
        "caught in 3 of 3",
    ]
    assert len(replays(index)) == 4
    assert not broken_links(index)


def test_results_show_themselves_in_a_notebook(class_run):
    with open_run(class_run) as run:
        shown = run._repr_html_()
    assert "&lt;img src=x" in shown
    assert MARKUP not in shown
    result = evaluate("wumpus", "logical", n=20, jobs=1)
    assert f"<b>{result.agents[0].metrics['return'].mean:.1f}</b>" in result._repr_html_()


def test_cards_are_told_apart_by_their_files(tmp_path):
    a, b, old = (tmp_path / name for name in ("a.fog", "new/b.fog", "old/b.fog"))
    evaluate("wumpus", "simple", n=1, jobs=1, out=a)
    for copy in (b, old):
        copy.parent.mkdir()
        shutil.copy(a, copy)
    with open_run(a) as first, open_run(b) as second, open_run(old) as third:
        front = write_tour([first, second, third], tmp_path / "tour").read_text("utf-8")
    assert re.findall("<code>(.*?)</code>", front) == ["a.fog", "new/b.fog", "old/b.fog"]


def test_a_small_run_is_held_whole(report, cave_run, replays):
    index = report(cave_run)
    assert "holds every episode: 24 in all" in index.read_text("utf-8")
    assert len(replays(index)) == 24


def test_a_large_run_says_what_it_holds_and_takes_more(cli, replays, tmp_path, monkeypatch):
    monkeypatch.setattr(picks, "SMALL_RUN_EPISODES", 10)
    options = {"max_steps": 9}
    evaluate("wumpus", ["simple", "logical"], n=60, options=options, jobs=1, out=tmp_path / "r.fog")
    index = tmp_path / "r-report/index.html"
    cli("report", "r.fog")
    held = replays(index)
    assert f"holds {len(held)} of the run’s 120 episodes" in index.read_text("utf-8")
    assert all(len(data["rivals"]) == 1 for data in held.values())
    a, b, *_ = (number for number in range(60) if f"1-{number}" not in held)
    cli("report", "r.fog", "--episode", a, "--episode", b)
    assert replays(index).keys() - held.keys() == {f"1-{a}", f"2-{a}", f"1-{b}", f"2-{b}"}
    assert not broken_links(index)
    for number in (60, -1, 10**30):
        assert "no episode" in cli("report", "r.fog", "--episode", number, status=2).stderr


def test_one_late_episode_is_a_whole_run(report, replays, tmp_path):
    play("stones", "planner", options={"max_cycles": 200}, episode=1057, out=tmp_path / "one.fog")
    index = report(tmp_path / "one.fog")
    assert "partial" not in index.read_text("utf-8")
    assert "killed the monster" in index.read_text("utf-8")
    assert list(replays(index)) == ["1-1057"]


def test_an_episode_without_explanations_says_why(report, replays, tmp_path, monkeypatch):
    for module in ("fogbench.runs.execute.resume", "fogbench.report.replays"):
        monkeypatch.setattr(f"{module}.EXPLAINED_EPISODES", 1)
    evaluate("stones", "bdi", n=2, options={"max_cycles": 3}, jobs=1, out=tmp_path / "run.fog")
    found = replays(report(tmp_path / "run.fog"))
    assert found["1-0"]["notice"] == ""
    assert "--episode 1 --out" in found["1-1"]["notice"]


def test_several_teams_each_get_their_part(cli, class_run, everything, tmp_path):
    both = ("report", class_run, "--out", "parts", "--team", "fast", "--team")
    assert "Did you mean" in cli(*both, "borken", status=2).stderr
    assert not (tmp_path / "parts").exists()
    pages = json.loads(cli(*both, "broken", "--json").stdout)["teams"]
    assert pages == {team: f"parts/{team}/index.html" for team in ("fast", "broken")}
    assert "secret-of-broken" in everything(tmp_path / pages["broken"])
    assert "secret-of-broken" not in everything(tmp_path / pages["fast"])


def test_a_damaged_run_leaves_no_half_report(cli, cave_run, tmp_path):
    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    cli("report", "cave.fog")
    (tmp_path / "empty").mkdir()
    change(cave_run, "UPDATE episodes SET actions = '{' WHERE number = 11 AND lineup = 2")
    before = files()
    for folder in ("cave-report", "empty", "new/deep"):
        assert "corrupt" in cli("report", "cave.fog", "--out", folder, status=2).stderr
    assert files() == before


def test_a_teams_page_says_why_it_has_its_rank(report, class_run):
    page = next(report(class_run).parent.glob("pages/*-broken.html")).read_text("utf-8")
    assert re.search(r"Behind team <b>&lt;img.*</b>, with \d wins? to their \d", page)
    assert re.search(r"#episode=[\d-]+&amp;back=pages/\d-broken.html&amp;view=", page)


def test_under_a_budget_the_rating_that_ranks_is_shown(report, tmp_path):
    write_team(tmp_path / "teams/1")
    file, settings = tmp_path / "run.fog", {"options": {"max_steps": 2}, "isolate": False}
    result = tournament(
        tmp_path / "teams", add=["random", "greedy"], budget=4, jobs=1, out=file, **settings
    )
    (place,) = (place for place in result.night.places if place.team == "1")
    index = report(file)
    standings, own = (p.read_text("utf-8") for p in (index, *index.parent.glob("pages/*-1.html")))
    assert f'data-label="rating"><b>{place.rating}<' in standings
    assert f"<dt>Rating</dt><dd>{place.rating} " in own
    assert "tie-break" not in (standings + own).lower()


def test_each_episode_replays_in_its_own_file(evaluated, write, replays):
    for size in (3, 4):
        cave = write(f"caves/{size}.txt", f"size {size}\nwumpus {size} {size}\ngold 1 {size}\n")
    found = replays(evaluated("wumpus", "logical", n=4, options={"cave": cave.parent}))
    titles = [found[f"1-{number}"]["title"] for number in range(3)]
    assert titles == ["episode 0, 3.txt", "episode 1, 4.txt", "episode 2, 3.txt"]


def test_a_models_calls_and_fallbacks_are_shown_in_any_world(evaluated, replays, tmp_path):
    class Agent:
        def act(self, percept):
            return "left"

        def explain(self):
            call = {"purpose": "move", "prompt": "Go.", "reply": "?", "reasoning": "Hmm."}
            return {"by": "fallback", "calls": [call, call | {"reply_tokens": 7}]}

        def counters(self):
            return {"fallbacks": 1, "choices": 3}

    index = evaluated("wumpus", Agent, options={"max_steps": 1})
    assert "25% of moves by fallback" in index.read_text("utf-8")
    (data,) = replays(index).values()
    assert ["Passage", "Reasoning for the move, call 2", "Hmm.", False] in data["parts"]
    assert "a fallback chose" in data["marks"][0]["text"]
    assert data["explanations"] == {"1": {"agent": {"by": "fallback"}}}
    with open_run(tmp_path / "run.fog") as run:
        front = write_tour([run], tmp_path / "tour")
    assert "(25% of moves by fallback)" in front.read_text("utf-8")
