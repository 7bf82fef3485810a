"""The starters, with real compilers, in the strongest tier."""

import pytest

import fogbench
from fogbench.isolation.tools import LANGUAGES
from tests.support.programs import need_program
from tests.support.sandboxes import need_tier

TOOLS = {"java": "javac", "cpp": "g++", "javascript": "node"}
pytestmark = pytest.mark.slow


def starter(world, language, tmp_path):
    need_tier("bubblewrap")
    need_program(TOOLS[language], LANGUAGES[TOOLS[language]])
    fogbench.new_agent(world, tmp_path / language, language)
    return tmp_path / language


@pytest.mark.parametrize("language", TOOLS)
def test_the_wumpus_starter_finds_gold(language, tmp_path):
    folder = starter("wumpus", language, tmp_path)
    (agent,) = fogbench.evaluate("wumpus", folder, n=30, seed=0, jobs=1).agents
    assert agent.faults == 0
    assert agent.metrics["gold"].mean > 0.1


@pytest.mark.parametrize("language", TOOLS)
def test_the_hideseek_starter_passes_the_check(language, tmp_path, cli):
    folder = starter("hideseek", language, tmp_path)
    cli("check", "hideseek", folder, "--set", "max_steps=20")


@pytest.mark.filterwarnings("ignore:Agents are isolated in the weaker tier")
def test_any_other_world_has_a_starter_that_plays_at_random(tmp_path):
    folder = starter("stones", "javascript", tmp_path)
    episode = fogbench.play("stones", folder, seed=0, tier=need_tier("landlock")).episode
    assert episode.faults == ()
    assert len(set(map(str, episode.actions["agent"]))) > 3


@pytest.mark.parametrize(
    ("language", "file", "mistake", "kind", "words"),
    [
        ("java", "Agent.java", "long[] all = new long[1 << 28];", "memory", "OutOfMemoryError"),
        ("javascript", "agent.cjs", "percept.a.b;", "exit", "TypeError"),
    ],
)
def test_a_crash_names_the_error_and_the_place(language, file, mistake, kind, words, tmp_path):
    source = starter("wumpus", language, tmp_path) / file
    source.write_text(source.read_text().replace("actions) {", f"actions) {{ {mistake}"))
    (fault,) = fogbench.play("wumpus", source.parent).episode.faults
    assert (fault.kind, words in fault.cause, f"{file}:" in fault.message) == (kind, True, True)


def test_node_may_read_its_input_without_an_event_loop(write):
    need_program("node", "nodejs")
    source = """
        const byte = Buffer.alloc(1);
        for (let line = ""; require("fs").readSync(0, byte); ) {
          line += byte;
          if (!line.endsWith("\\n")) continue;
          if (JSON.parse(line).type === "act") console.log("left");
          line = "";
        }
        """
    write("team/main.js", source)
    manifest = write("team/agent.toml", 'run = ["node", "main.js"]')
    assert fogbench.play("wumpus", manifest, options={"max_steps": 20}).episode.faults == ()
