"""Built-in agents and rules carry versions, and stored runs notice when one changes."""

import json
import shutil
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

import fogbench
from fogbench.core.registry import world_spec
from tests.compatibility.interface import WORLDS
from tests.support.models import model_server

FOLDER = Path(__file__).parent
PLAY_BY_VERSION = json.loads((FOLDER / "builtin_play.json").read_text("utf-8"))
"""A digest of each version's moves. Add a line for a new version, and never change an old one."""
EPISODES = {"wumpus": 300, "cliff": 30, "stones": 20, "hideseek": 2, "fiction": 1}
OPTIONS = {"fiction": {"max_steps": 25}, "hideseek": {"max_steps": 40}}


def moves_of(world, agent, out):
    spec = world_spec(world)
    settings = {"n": EPISODES[world], "options": OPTIONS.get(world), "out": out, "jobs": 1}
    against = {"against": agent} if len(spec.roles) > 1 else {}
    fogbench.evaluate(world, agent, **settings, **against)
    with fogbench.open_run(out) as run:
        (lineup,) = run.lineups()
        return [run.episode(lineup, number).actions for number in range(lineup.planned)]


def play_of(world, agent, out):
    if agent == "explorer":
        return moves_of(world, "explorer,budget_steps=4000", out)
    if agent != "llm":
        return moves_of(world, agent, out)
    with model_server(lambda prompt: "1") as (url, requests):
        return moves_of(world, f"llm,base_url={url}", out), requests


@pytest.mark.parametrize(
    ("world", "agent"), [(world, agent) for world in WORLDS for agent in world_spec(world).agents]
)
@pytest.mark.slow
def test_a_built_in_plays_as_its_version_always_has(world, agent, tmp_path):
    play = json.dumps(play_of(world, agent, tmp_path / "run.fog"), sort_keys=True)
    key = f"{world} {agent} {world_spec(world).agents[agent].version}"
    digest = sha256(play.encode()).hexdigest()[:16]
    assert PLAY_BY_VERSION.get(key) == digest, f'Raise its version, and add "{key}": "{digest}"'


@pytest.mark.slow
def test_the_bold_champion_plays_as_the_first_did(tmp_path):
    play = json.dumps(
        moves_of("hideseek", "champion,safe=false", tmp_path / "run.fog"), sort_keys=True
    )
    assert sha256(play.encode()).hexdigest()[:16] == PLAY_BY_VERSION["hideseek champion 1"]


def resume(path):
    with fogbench.open_run(path) as run:
        settings, lineups = run.settings, run.lineups()
    role = settings.scored_role
    others = [agent.name for seat, agent in lineups[0].agents.items() if seat != role]
    return fogbench.evaluate(
        settings.world,
        [lineup.agents[role].name for lineup in lineups],
        n=lineups[0].planned,
        options=settings.options,
        role=role,
        against=others[0] if others else None,
        out=path,
    )


@pytest.fixture
def copy_of(tmp_path):
    def copy(world, frozen=False):
        path = shutil.copy(FOLDER / "format1" / f"{world}.fog", tmp_path)
        if frozen:
            with fogbench.open_run(path) as run:
                run.freeze()
        return path

    return copy


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("world", ["wumpus", "cliff", "stones"])
def test_a_run_stored_before_versions_resumes_without_playing(world, frozen, copy_of):
    result = resume(copy_of(world, frozen))
    assert (result.played, result.reused > 0) == (0, True)


@pytest.mark.parametrize("world", ["hideseek", "fiction"])
def test_a_frozen_run_of_the_first_champion_or_the_first_rules_keeps_its_results(world, copy_of):
    with pytest.warns(match="stored results"):
        result = resume(copy_of(world, frozen=True))
    assert (result.played, result.reused > 0) == (0, True)


@pytest.fixture
def change_logical(monkeypatch):
    agents = world_spec("wumpus").agents
    return lambda: monkeypatch.setitem(agents, "logical", replace(agents["logical"], version=99))


@pytest.fixture
def change_rules(monkeypatch):
    rules = world_spec("wumpus").rules
    return lambda: monkeypatch.setitem(rules, 99, rules[1])


def test_an_open_run_plays_only_the_changed_agent_again(copy_of, change_logical):
    path = copy_of("wumpus")
    change_logical()
    with pytest.warns(match="logical has changed.*plays its episodes again"):
        result = resume(path)
    assert result.played == result.reused == result.agents[0].episodes
    assert resume(path).played == 0


def test_an_open_run_says_why_it_cannot_go_on_under_new_rules(copy_of, change_rules):
    path = copy_of("wumpus")
    change_rules()
    with pytest.raises(fogbench.InputError, match=r"version 1 of the rules.*plays version 99"):
        resume(path)


@pytest.mark.parametrize("change", ["change_logical", "change_rules"])
def test_a_frozen_run_gives_its_stored_results_with_a_note(copy_of, change, request):
    path = copy_of("wumpus", frozen=True)
    before, content = resume(path), Path(path).read_bytes()
    request.getfixturevalue(change)()
    with pytest.warns(match="stored results"):
        after = resume(path)
    assert (after, after.played) == (before, 0)
    assert Path(path).read_bytes() == content
