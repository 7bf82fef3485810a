"""A program is kept for a fixed batch of episodes, so what it remembers changes no result."""

import pytest

import fogbench
from benchmarks.dask_cluster import LoopbackCluster
from fogbench.programs import player
from fogbench.runs.execute.choose import choose_executor
from tests.support.stored_runs import stored_count

# It turns once for each episode that it has seen, and then shoots to the end.
REMEMBERS = {
    "start": "turns = episodes",
    "act": "turns -= 1; print('left' if turns >= 0 else 'shoot', flush=True)",
}
SETTINGS = {"options": {"max_steps": 5}, "seed": 0}


@pytest.fixture
def batches_of_four(monkeypatch):
    monkeypatch.setattr(player, "_MOST_EPISODES", 4)


def turns(out):
    with fogbench.open_run(out) as run:
        (lineup,) = run.lineups()
        episodes = [run.episode(lineup, number) for number in range(stored_count(out))]
    return [episode.actions["agent"].count(1) for episode in episodes]


def test_resuming_and_playing_one_episode_start_at_the_batchs_first(
    program, batches_of_four, tmp_path
):
    folder, out = program(**REMEMBERS), tmp_path / "run.fog"
    for n in (2, 7, 10):
        fogbench.evaluate("wumpus", folder, n=n, out=out, jobs=1, **SETTINGS)
    assert turns(out) == [1, 2, 3, 4, 1, 2, 3, 4, 1, 2]
    played = fogbench.play("wumpus", folder / "agent.toml", episode=6, **SETTINGS)
    assert played.episode.actions["agent"].count(1) == 3


@pytest.mark.slow
def test_workers_change_nothing_and_share_one_build(program, tmp_path):
    log, out = tmp_path / "builds", tmp_path / "run.fog"
    folder = program(**REMEMBERS, build=f'["sh", "-c", "echo built >> {log}"]')
    with pytest.warns(UserWarning, match="weaker tier"):
        fogbench.evaluate("wumpus", folder, n=503, out=out, jobs=2, tier="plain", **SETTINGS)
    assert turns(out) == [min(5, number % 250 + 1) for number in range(503)]
    assert log.read_text() == "built\n"


@pytest.mark.parametrize("end", ["sys.exit()", "1 / 0", "time.sleep(60)"])
def test_a_program_that_does_not_go_on_after_an_episode_is_started_again(program, end):
    options = {"max_steps": 2, "move_seconds": 0.3}
    result = fogbench.evaluate("wumpus", program(end=end), n=3, jobs=1, options=options)
    assert result.agents[0].faults == 0


def test_a_crash_costs_only_its_own_episode(program):
    folder = program("assert episodes < 3; print('left', flush=True)")
    assert fogbench.evaluate("wumpus", folder, n=7, jobs=1, **SETTINGS).agents[0].faults == 2


@pytest.mark.slow
def test_a_game_of_two_sides_always_gets_a_new_process(program, tmp_path):
    for _ in range(2):
        program(start="assert episodes == 1")
    program(build='["false"]')
    result = fogbench.tournament(tmp_path / "class", options={"max_steps": 2}, games=2, jobs=1)
    forfeits = {
        standing.team: standing.seek_forfeits + standing.hide_forfeits
        for standing in result.standings
    }
    assert forfeits == {"1": 0, "2": 0, "3": 8}


@pytest.mark.slow
def test_a_cluster_builds_the_program_and_keeps_the_same_batches(program, tmp_path):
    folder, out = program(**REMEMBERS, build='["cp", "main.py", "built.py"]'), tmp_path / "run.fog"
    manifest = folder / "agent.toml"
    manifest.write_text(manifest.read_text().replace('"-S", "main.py"', '"-S", "built.py"'))
    (tmp_path / "cluster").mkdir()
    with LoopbackCluster(tmp_path / "cluster") as cluster:
        cluster.add_worker("--no-nanny")
        cluster.await_workers(1)
        executor = choose_executor(None, cluster.address)
        fogbench.evaluate("wumpus", folder, n=252, out=out, jobs=executor, **SETTINGS)
    assert turns(out) == [min(5, number % 250 + 1) for number in range(252)]
