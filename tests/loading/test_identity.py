"""A stored episode is reused only for exactly the agent that played it."""

import functools
import importlib
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import numpy as np
import pytest

import fogbench

RETURNS = {"left": -1, "shoot": -10}
ONE_STEP = {"max_steps": 1}
PLAYS_ACTION = "\nclass Agent:\n    def act(self, percept): return ACTION\n"
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def scored(tmp_path, monkeypatch):
    """The action that an agent's mean shows, and how many of its four episodes were played."""
    monkeypatch.chdir(tmp_path)

    def evaluate(agent, **more):
        more = {"out": tmp_path / "run.fog", "jobs": 1, "seed": 0, "n": 4} | more
        result = fogbench.evaluate("wumpus", agent, options=ONE_STEP, **more)
        actions = {value: action for action, value in RETURNS.items()}
        return actions.get(result.agents[0].metrics["return"].mean), result.played

    return evaluate


@pytest.fixture
def imported(write, tmp_path, monkeypatch):
    """Imports a module of the user's, as a notebook would."""
    names = []
    monkeypatch.syspath_prepend(tmp_path)

    def make(name, text):
        write(f"{name}.py", text)
        names.append(name)
        importlib.invalidate_caches()
        return importlib.import_module(name)

    yield make
    for name in names:
        sys.modules.pop(name, None)


HERE = "import importlib, os, pathlib, sqlite3, sys\nHERE = pathlib.Path(__file__).parent\n"
WAYS_TO_READ = {
    "beside it": ("team/w.txt", "{}", "ACTION = (HERE / 'w.txt').read_text()"),
    "by a computed name": ("team/w3", "{}", "ACTION = (HERE / f'w{1 + 2}').read_text()"),
    "in the working directory": ("w3", "{}", "ACTION = open(f'w{1 + 2}').read()"),
    "through importlib": (
        "team/helper3.py",
        "ACTION = '{}'",
        "ACTION = importlib.import_module(f'helper{1 + 2}').ACTION",
    ),
    "from another folder": (
        "lib/far.py",
        "ACTION = '{}'",
        "sys.path.append(str(HERE.parent / 'lib'))\nfrom far import ACTION",
    ),
    "by another program": (
        "team/models/net.onnx",
        "{}",
        "name = 'net'\nACTION = os.popen(f'cat {HERE / \"models\" / name}.onnx').read()",
    ),
}


@pytest.mark.parametrize("way", WAYS_TO_READ)
def test_a_file_is_played_again_when_what_it_reads_has_changed(way, write, scored):
    file, content, code = WAYS_TO_READ[way]
    agent = write("team/agent.py", HERE + code + PLAYS_ACTION)
    write(file, content.format("left"))
    assert scored(agent) == ("left", 4)
    write("team/notes.txt", "This is no part of it.")
    assert scored(agent) == ("left", 0)
    write(file, content.format("shoot"))
    with pytest.warns(UserWarning, match=f"again, because .*{os.path.basename(file)} has changed"):  # noqa: PTH119
        assert scored(agent) == ("shoot", 4)
    assert scored(agent, out=None) == ("shoot", 4)
    write(file, content.format("left"))
    assert scored(agent) == ("left", 0)


@pytest.mark.parametrize(
    "test", ["os.path.exists('best.npy')", "list(HERE.glob('*.npy'))", "'SHOOT' in os.environ"]
)
def test_what_was_missing_and_has_come_is_a_change(test, write, scored, monkeypatch):
    agent = write("a.py", f"{HERE}ACTION = 'shoot' if {test} else 'left'{PLAYS_ACTION}")
    assert [scored(agent), scored(agent)] == [("left", 4), ("left", 0)]
    write("best.npy", "")
    monkeypatch.setenv("SHOOT", "1")
    with pytest.warns(UserWarning, match="plays its episodes again"):
        assert scored(agent) == ("shoot", 4)


def test_the_same_code_in_another_folder_has_other_data(write, scored, monkeypatch):
    for action in RETURNS:
        write(f"{action}/agent.py", "ACTION = open('w' + str(1)).read()" + PLAYS_ACTION)
        write(f"{action}/w1", action)
    monkeypatch.chdir("left")
    assert scored("agent.py") == ("left", 4)
    monkeypatch.chdir("../shoot")
    with pytest.warns(UserWarning, match="working directory has changed"):
        assert scored("agent.py") == ("shoot", 4)


def test_a_log_that_it_writes_is_no_input_and_stays_where_it_is_put(write, scored):
    log = write("log.txt", "")
    code = "print('loaded', file=open(HERE / 'log.txt', 'a'), flush=True)\nACTION = 'left'"
    agent = write("a.py", HERE + code + PLAYS_ACTION)
    assert [scored(agent), scored(agent, n=5), scored(agent)] == [("left", n) for n in (4, 1, 0)]
    assert log.read_text().split() == ["loaded"] * 2


def test_a_notebook_gets_the_new_code_of_a_module_that_it_has_imported(write, scored, imported):
    helper = imported("my_helper", "ACTION = 'left' ")
    agent = write("a.py", "from my_helper import ACTION" + PLAYS_ACTION)
    assert scored(agent) == ("left", 4)
    write("my_helper.py", "ACTION = 'shoot'")
    assert scored(agent) == ("shoot", 4)
    assert sys.modules["my_helper"] is helper


@pytest.mark.parametrize("harm", ["edit", "move"])
@pytest.mark.parametrize(
    ("agent", "more"),
    [
        ("team/agent.py", {}),
        ("team", {"isolate": False}),
        pytest.param("team", {}, marks=pytest.mark.slow),
        pytest.param("team/agent.py", {"jobs": 2}, marks=pytest.mark.slow),
    ],
)
def test_files_are_taken_once_at_the_start(agent, more, harm, write, scored, tmp_path):
    write("team/agent.py", "from part import ACTION" + PLAYS_ACTION)
    write("team/part.py", "ACTION = 'left'")

    def meddle(done, total):
        if harm == "edit":
            write("team/part.py", "ACTION = 'shoot'")
            write("team/agent.py", "raise ValueError")
        else:
            shutil.rmtree(tmp_path / "team", ignore_errors=True)

    assert scored(agent, progress=meddle, **more) == ("left", 4)


def test_data_that_changes_during_a_run_is_named_and_not_reused(write, scored):
    agent = write("a.py", "class Agent:\n    def act(self, percept): return open('w.txt').read()")
    write("w.txt", "left")
    with pytest.warns(UserWarning, match=r"w\.txt changed while .* was playing"):
        scored(agent, progress=lambda done, total: done and write("w.txt", "shoot"))
    write("w.txt", "left")
    with pytest.warns(UserWarning, match="changed while it played"):
        assert scored(agent) == ("left", 4)


CLASSES = """
import functools, numpy as np
WEIGHTS = np.zeros(3)
NAMES = {"left", "shoot", "right"}
@functools.cache
def word(index): return ["left", "shoot"][index]
def choose(): return word(int(WEIGHTS[1]))
class Base:
    def act(self, percept): return choose() if "left" in NAMES else None
class Agent(Base):
    pass
"""
CHANGES = {
    "WEIGHTS": lambda module: module.WEIGHTS.fill(1),
    "choose": lambda module: setattr(module, "choose", lambda: "shoot"),
    "word": lambda module: setattr(module, "word", functools.cache(lambda index: "shoot")),
    "Base.act": lambda module: setattr(module.Base, "act", lambda self, percept: "shoot"),
}


@pytest.mark.parametrize(
    ("changed", "jobs"),
    [*((name, 1) for name in CHANGES), pytest.param("WEIGHTS", 2, marks=pytest.mark.slow)],
)
def test_a_class_is_played_again_when_what_it_uses_has_changed(changed, jobs, scored, imported):
    module = imported("my_classes", CLASSES)
    assert [scored(module.Agent), scored(module.Agent)] == [("left", 4), ("left", 0)]
    CHANGES[changed](module)
    with pytest.warns(UserWarning, match=f"again, because .*{changed}"):
        assert scored(module.Agent, jobs=jobs) == ("shoot", 4)


@pytest.mark.slow
def test_a_network_that_is_trained_in_place_is_a_change(scored):
    import torch

    network = torch.nn.Linear(1, 1)

    class Agent:
        def act(self, percept):
            return "shoot" if network.eval()(torch.zeros(1)) > 5 else "left"

    network.eval()
    assert [scored(Agent), scored(Agent)] == [("left", 4), ("left", 0)]
    network.bias.data.fill_(9)
    with pytest.warns(UserWarning, match="network has changed"):
        assert scored(Agent) == ("shoot", 4)


@pytest.mark.slow
def test_a_scripts_class_resumes_in_another_process(write, tmp_path):
    ending = "import fogbench\nprint(fogbench.evaluate('wumpus', Agent, n={}, out='r').played)"

    def played(n):
        script = write("study.py", CLASSES + ending.format(n))
        salt = os.environ | {"PYTHONHASHSEED": str(n)}
        return int(subprocess.check_output([sys.executable, script], cwd=tmp_path, env=salt))

    assert [played(2), played(3)] == [2, 1]


def test_a_class_whose_content_cannot_be_read_is_always_played_again(scored):
    held = {"lock": threading.Lock(), "weights": np.zeros(2)}

    class Agent:
        def act(self, percept):
            return "left" if held else "shoot"

    assert [scored(Agent), scored(Agent)] == [("left", 4), ("left", 0)]
    held["stream"] = (number for number in range(3))
    for _ in range(2):
        with pytest.warns(UserWarning, match="cannot tell whether held has changed"):
            assert scored(Agent) == ("left", 4)


def test_a_frozen_run_refuses_an_agent_with_other_data(write, scored, tmp_path):
    agent = write("a.py", "ACTION = open('w.txt').read()" + PLAYS_ACTION)
    write("w.txt", "left")
    scored(agent)
    with fogbench.open_run(tmp_path / "run.fog") as run:
        run.freeze()
    before = (tmp_path / "run.fog").read_bytes()
    assert scored(agent) == ("left", 0)
    write("w.txt", "shoot")
    with pytest.raises(fogbench.InputError, match="frozen"):
        scored(agent)
    assert (tmp_path / "run.fog").read_bytes() == before


@pytest.mark.parametrize(
    ("agent", "frozen", "played"),
    [("team/agent.py", False, 4), ("team/agent.py", True, 0), ("team", False, 0)],
)
def test_a_run_that_recorded_no_data(agent, frozen, played, write, scored, recwarn):
    write("team/agent.py", "ACTION = 'left'" + PLAYS_ACTION)
    scored(agent, isolate=False)
    with closing(sqlite3.connect("run.fog")) as database, database:
        database.execute("DELETE FROM notes WHERE name LIKE 'inputs %'")
        ((identity,),) = database.execute("SELECT identity FROM agents")
        database.execute("UPDATE agents SET identity = ?", [identity.rpartition(",")[0] + "]"])
        database.execute("INSERT INTO notes VALUES ('frozen', ?)", [str(frozen).lower()])
    assert scored(agent, isolate=False) == ("left", played)
    assert ["which data it read" in str(each.message) for each in recwarn] == [True] * (played > 0)


@pytest.mark.parametrize(
    ("top", "change", "named"),
    [
        ("", "self.seen.append(percept)", r"Agent\.seen"),
        ("count = 0", "global count; count += 1", "count"),
        ("first = True", "global first; first = False", "first"),
        ("import random; dice = random.Random(1)", "dice.random()", "dice"),
        ("def note(x, past=[]): past.append(x)", "note(1)", "default arguments of note"),
        ("", "n = open('w.txt').read(); open('w.txt', 'w').write(n + '1')", r"w\.txt"),
    ],
)
def test_state_that_episodes_share_is_named(top, change, named, write, scored):
    write("w.txt", "")
    body = f"    seen = []\n    def act(self, percept):\n        {change}\n        return 'left'"
    agent = write("a.py", f"{top}\nclass Agent:\n{body}")
    for _ in range(2):
        with pytest.warns(UserWarning, match="carries data|plays its episodes again") as caught:
            scored(agent)
        assert re.search(f"carries data .*{named}", str(caught[-1].message))


def test_a_model_that_is_loaded_on_first_use_is_no_shared_state(write, scored):
    body = "    def act(self, percept): global M; M = M or ['left']; return M[0]"
    assert scored(write("a.py", f"M = None\nclass Agent:\n{body}"), n=20) == ("left", 20)


@pytest.mark.parametrize(
    ("call", "unseeded"),
    [
        ("random.Random()", True),
        ("np.random.default_rng(seed=None)", True),
        ("random.seed(int(time.time()))", True),
        ("os.urandom(4)", True),
        ("random.Random(rng.random())", False),
        ("np.random.rand()", False),
    ],
)
def test_chance_that_is_not_seeded_is_named(call, unseeded, write, scored):
    agent = write(
        "a.py",
        f"""import os, random, time, numpy as np
class Agent:
    def __init__(self, rng): {call}
    def act(self, percept): return 'left'
if __name__ == "__main__": random.Random()
""",
    )
    if unseeded:
        with pytest.warns(UserWarning, match=r"not seeded.* in a\.py, line 3"):
            scored(agent)
    else:
        assert scored(agent) == ("left", 4)


@pytest.mark.parametrize(
    ("choice", "salted"),
    [("list(TURNS)[0]", True), ("(TURNS - {'up'}).pop()", True), ("sorted(TURNS)[0]", False)],
)
def test_a_choice_from_a_set_of_strings_is_named(
    choice, salted, write, scored, monkeypatch, recwarn
):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    scored(write("a.py", f"TURNS = {{'left', 'right'}}\nACTION = {choice}{PLAYS_ACTION}"))
    assert ["set of strings in a.py, line 2" in str(w.message) for w in recwarn] == [True] * salted
