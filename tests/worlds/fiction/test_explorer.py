import math
from pathlib import Path

import pytest

import fogbench
from fogbench import InputError
from fogbench.worlds.fiction.agents.explorer import agent
from fogbench.worlds.fiction.agents.explorer.worker import Plan, Task, search_in_child
from fogbench.worlds.fiction.zmachine.game import Interpreter


def explore(budget, **options):
    return fogbench.play("fiction", f"explorer,{budget}", options=options).episode


@pytest.mark.slow
def test_it_wins_the_beacon_by_a_plan_that_the_referee_replays():
    episode = explore("budget_steps=50000")
    assert (episode.outcome, episode.metrics["score"]) == ("won", 50)
    assert episode.metrics["plan_length"] == episode.steps
    assert episode.metrics["checks"] == 0


@pytest.mark.slow
def test_a_budget_of_steps_is_kept_and_gives_the_same_episode():
    first, second = (explore("budget_steps=1500", max_steps=8) for _ in range(2))
    assert first == second
    assert first.metrics["emulator_steps"] == 1500 + first.steps
    assert 0 < first.metrics["score"] < 50
    assert first.metrics["plan_length"] <= first.steps == 8


def test_it_is_marked_as_a_planner(cli):
    shown = cli("eval", "fiction", "explorer,budget_seconds=0.5", "-n", 1, "--set", "max_steps=3")
    assert "planner" in shown.stdout


@pytest.mark.parametrize("budget", ["budget_steps=0", "budget_seconds=-1", "enough=many"])
def test_a_bad_budget_is_named(budget):
    with pytest.raises(InputError, match=budget.partition("=")[0]):
        explore(budget)


def test_after_a_crash_the_best_plan_is_kept_and_the_rest_of_the_budget_used(monkeypatch):
    budgets, plans = [], [Plan(["north", "west"], 5, 700, crashed_on="jump"), Plan([], 0, 300)]

    def search(task):
        budgets.append((task.budget_steps, task.crashing))
        return plans.pop(0)

    monkeypatch.setattr(agent, "search_in_child", search)
    metrics = explore("budget_steps=1000", max_steps=4).metrics
    assert budgets == [(1000, set()), (300, {"jump"})]
    assert (metrics["score"], metrics["emulator_steps"]) == (5, 1004)


@pytest.mark.slow
def test_a_command_that_crashes_the_emulator_is_named_and_then_left_out(compile_story, tmp_path):
    source = Path(__file__).with_name("cellar.inf").read_text()
    # With no bounds checked, a write past the top of the stack ends the process.
    crash = "before [; Squeeze: for (::) @push 1; ], has container openable;"
    (tmp_path / "crash.inf").write_text(source.replace("has container openable;", crash))
    game = Interpreter(story := compile_story(tmp_path / "crash.inf", "-v5").read_bytes())
    task = Task(story, game.opening, "", 100, 0, 20_000, math.inf, math.inf)
    assert search_in_child(task).crashed_on == "squeeze box"
    plan = search_in_child(task._replace(crashing=frozenset({"squeeze box"})))
    assert (plan.score, plan.crashed_on) == (1, None)


@pytest.mark.slow
def test_it_stops_at_a_score_that_is_enough():
    metrics = explore("budget_steps=50000,enough=5").metrics
    assert 5 <= metrics["score"] < 50
    assert metrics["emulator_steps"] < 5000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "highest"), [("cellar", 1), ("desert", 4), ("hoard", 31), ("laundry", 3)]
)
def test_it_earns_every_point_of_a_story_that_hides_them(compile_story, source, highest):
    """The opening comment of each source says what it takes."""
    story = compile_story(Path(__file__).with_name(f"{source}.inf"), "-v5")
    assert explore("budget_steps=30000", story=story).metrics["score"] == highest


@pytest.mark.slow
def test_it_gets_under_the_house_in_zork(real_story):
    episode = explore("budget_steps=50000", story=real_story("zork1"), max_steps=500)
    assert episode.metrics["score"] >= 40
