import json

import pytest

import fogbench
from fogbench import InputError
from fogbench.runs.ablation import ablate
from tests.support.models import model_server

pytest.importorskip("jericho")


@pytest.mark.slow
def test_one_command_compares_the_whole_agent_with_each_variant_and_baseline(cli):
    with model_server(lambda prompt: "1") as (url, _):
        command = ["ablate", "fiction", f"llm,base_url={url}", "random", "-n", 2]
        result = json.loads(cli(*command, "--set", "max_steps=1", "--json").stdout)
    parts = "action_memory working_memory map_memory ranking guardian warning repetition"
    others = [f"without {part}" for part in [*parts.split(), "goal_manager"]] + ["random"]
    agents = {agent["name"]: agent["metrics"] for agent in result["agents"]}
    assert list(agents) == ["llm", *others]
    assert [(c["a"], c["b"]) for c in result["comparisons"] if c["metric"] == "score"] == [
        ("llm", other) for other in others
    ]
    assert [agents[name]["checks"]["mean"] for name in ("llm", "without guardian")] == [1, 0]


def test_a_switch_that_is_set_stays_as_set_and_the_run_keeps_the_names(tmp_path):
    settings = {"n": 1, "options": {"max_steps": 1}, "out": tmp_path / "run.fog"}
    agents = ablate("fiction", "heuristic,guardian=false", [], **settings).agents
    names = ["heuristic", "without action_memory", "without map_memory"]
    assert [(a.name, a.metrics["checks"].mean) for a in agents] == [(name, 0) for name in names]
    with fogbench.open_run(settings["out"]) as run:
        assert [lineup.agents["agent"].name for lineup in run.lineups()] == names


def test_an_agent_without_switches_is_refused():
    with pytest.raises(InputError, match="switches"):
        ablate("fiction", "random", [])
