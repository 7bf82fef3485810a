import os
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fogbench

QUICK = {"move_seconds": 0.1, "max_steps": 3}


@pytest.fixture
def agent_doing(write):
    """An agent whose second move runs the given lines."""

    def make(*lines):
        body = "".join(f"        {line}\n" for line in lines)
        return write(
            "agent.py",
            "import sys, time\n"
            "class Agent:\n"
            "    moves = 0\n"
            "    def act(self, percept):\n"
            "        self.moves += 1\n"
            "        if self.moves != 2: return 'left'\n" + body,
        )

    return make


@pytest.mark.parametrize(
    ("lines", "kind", "shown"),
    [
        (["1 / 0"], "exception", "ZeroDivisionError"),
        (["raise GeneratorExit"], "exception", "GeneratorExit"),
        (["import fogbench", "fogbench.play('nowhere')"], "exception", "Unknown world"),
        (["self.moves = 1", "self.act(percept)"], "exception", "RecursionError"),
        (["sys.exit(0)"], "exit", "SystemExit"),
        (["raise MemoryError"], "memory", "MemoryError"),
        (["return None"], "invalid_action", "None is not an action"),
        (["return 'jump'"], "invalid_action", "forward, left, right, grab, shoot"),
        (["return True"], "invalid_action", "True"),
        (["return 10**5000"], "invalid_action", "huge number"),
        (["return 17"], "invalid_action", "17"),
        (["return ['left']"], "invalid_action", "['left']"),
        (["while True: pass"], "timeout", 'agent.py", line 7'),
        (["time.sleep(1000)"], "timeout", "time.sleep(1000)"),
        (["while True:", " try: time.sleep(9)", " except: pass"], "timeout", "time.sleep(9)"),
        (["try: time.sleep(9)", "except: return 'left'"], "timeout", "0.1 s"),
    ],
)
def test_a_failure_is_a_fault_that_scores_as_a_death(agent_doing, lines, kind, shown):
    episode = fogbench.play("wumpus", agent_doing(*lines), options=QUICK).episode
    (fault,) = episode.faults
    assert (fault.role, fault.kind, fault.step) == ("agent", kind, 2)
    assert shown in fault.message
    assert episode.metrics["return"] == -1001


def test_a_traceback_shows_only_the_agents_frames(agent_doing):
    (fault,) = fogbench.play("wumpus", agent_doing("{}['key']")).episode.faults
    assert fault.message.count('File "') == 1
    assert "{}['key']" in fault.message


def test_an_endless_loop_ends_outside_the_main_thread(agent_doing):
    agent = agent_doing("while True: pass")
    with ThreadPoolExecutor() as threads:
        played = threads.submit(fogbench.play, "wumpus", agent, options=QUICK).result()
    assert [fault.kind for fault in played.episode.faults] == ["timeout"]


@pytest.mark.slow
def test_the_limit_is_for_each_move_and_can_be_turned_off(agent_doing):
    class Steady:
        def act(self, percept):
            sum(range(100_000))
            return "left"

    assert not fogbench.play("wumpus", Steady, options={"move_seconds": 0.3}).episode.faults
    slow = agent_doing("time.sleep(0.4)", "return 'left'")
    assert not fogbench.play("wumpus", slow, options=QUICK | {"move_seconds": 0}).episode.faults


@pytest.mark.slow
def test_the_limit_is_off_at_a_breakpoint(agent_doing):
    agent = agent_doing("breakpoint()", "return 'left'")
    options = [f"--set={key}={value}" for key, value in QUICK.items()]
    result = subprocess.run(
        [sys.executable, "-m", "fogbench", "play", "wumpus", agent, *options],
        input="time.sleep(1)\ncontinue\n",
        capture_output=True,
        text=True,
        check=True,
    )
    assert "(Pdb)" in result.stderr
    assert "Outcome: out_of_steps" in result.stdout


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("import not_installed\nclass Agent: ...", "load"),
        ("class Agent:\n    def __init__(self): raise ValueError", "load"),
        ("class Agent:\n    def __init__(self, needed): ...", "load"),
        ("class Agent: ...", "load"),
        ("raise SystemExit\nclass Agent: ...", "exit"),
    ],
)
def test_an_agent_that_cannot_start_fails_at_step_one_and_others_play(write, code, kind):
    broken, simple = fogbench.evaluate("wumpus", [write("a.py", code), "simple"], n=3).agents
    assert (broken.faults, simple.faults, simple.episodes) == (3, 0, 3)
    fault = broken.fault_groups[0].example
    assert (fault.kind, fault.step) == (kind, 1)


def test_an_agent_gets_only_what_it_asks_for_and_its_chance_is_seeded():
    seen = []

    class Curious:
        def __init__(self, rng, rules, role):
            seen.append((rng.random(), random.random(), np.random.rand(), rules, role))

        def act(self, percept):
            return " Forward "

    for episode in (0, 0, 1):
        assert not fogbench.play("wumpus", Curious, episode=episode).episode.faults
    assert seen[0] == seen[1]
    assert len({*seen[0][:3], *seen[2][:3]}) == 6
    assert (seen[0][3].pit_probability, seen[0][4]) == (0.2, "agent")
    assert not hasattr(seen[0][3], "cave")


def test_a_module_is_loaded_once_and_an_agent_for_each_episode(write, capsys):
    agent = write(
        "agent.py",
        """
        print("loaded")
        class Agent:
            def __init__(self): print("made")
            def act(self, percept): return "forward"
        """,
    )
    fogbench.evaluate("wumpus", agent, n=12, jobs=1, options={"max_steps": 5})
    assert capsys.readouterr().out.split() == ["loaded"] + ["made"] * 12


def test_agents_with_modules_of_the_same_name_keep_their_own(write):
    code = """
        class Agent:
            def act(self, percept):
                from shared_name import ACTION
                return ACTION
        """
    agents = [write(f"{action}/agent.py", code) for action in ("left", "shoot")]
    for action in ("left", "shoot"):
        write(f"{action}/shared_name.py", f"ACTION = {action!r}")
    path_before = list(sys.path)
    evaluation = fogbench.evaluate("wumpus", agents, n=20, options={"max_steps": 1}, jobs=1)
    assert [agent.metrics["return"].mean for agent in evaluation.agents] == [-1, -10]
    assert sys.path == path_before
    assert "shared_name" not in sys.modules


def test_explanations_and_counters_are_kept_and_never_cause_a_fault():
    class Talkative:
        moves = 0

        def act(self, percept):
            self.moves += 1
            return "left"

        def explain(self):
            return {"rooms": {(1, 1)}, "odds": np.array([1 / (2 - self.moves)])}

        def counters(self):
            return {"thoughts": self.moves, "return": 1000}

    episode = fogbench.play("wumpus", Talkative, options={"max_steps": 2}).episode
    first, second = episode.explanations["agent"]
    assert first == {"rooms": [[1, 1]], "odds": [1.0]}
    assert "ZeroDivisionError" in second["error"]
    assert (episode.faults, episode.metrics["thoughts"], episode.metrics["return"]) == ((), 2, -2)


@pytest.mark.parametrize("answer", [np.array(1), np.array([1]), np.int8(1)], ids=repr)
def test_a_trained_policys_array_is_an_action(answer):
    class Agent:
        def act(self, percept):
            return answer

    episode = fogbench.play("wumpus", Agent, options={"max_steps": 1}).episode
    assert (episode.faults, episode.actions) == ((), {"agent": [1]})


def test_neither_explaining_nor_storing_changes_a_score(tmp_path):
    class Silent:
        def __init__(self, rng):
            self.rng, self.generator = rng, np.random.default_rng(rng.getrandbits(32))
            self.plan = ["left"]

        def draw(self):
            return self.rng.random() + random.random() + np.random.rand() + self.generator.random()

        def act(self, percept):
            return self.plan[-1] if self.draw() < 2 else "forward"

    class Drawing(Silent):
        explain = Silent.draw

    class Meddling(Silent):
        def explain(self):
            self.plan.append("right")

    def means(out):
        options = {"max_steps": 20}
        agents = [Silent, Drawing, Meddling]
        result = fogbench.evaluate("wumpus", agents, n=10, options=options, out=out, jobs=1)
        return [agent.metrics for agent in result.agents]

    silent, drawing, meddling = means(None)
    assert silent == drawing != meddling
    assert means(tmp_path / "run.fog") == [silent, drawing, meddling]


def test_an_episodes_explanations_have_a_limit_that_is_stated():
    class Agent:
        def act(self, percept):
            return "left"

        def explain(self):
            return "x" * 190_000

    given = fogbench.play("wumpus", Agent, options={"max_steps": 13}).episode.explanations["agent"]
    assert given[:10] == ["x" * 190_000] * 10
    assert "limit of 2,000,000 characters" in given[10]["error"]
    assert given[11:] == [None, None]


def test_faults_are_grouped_by_their_place(write):
    agent = write(
        "a.py",
        """
        import random
        class Agent:
            def act(self, percept):
                if random.random() < 0.3: return random.choice([])
                if random.random() < 0.5: return random.choice([])
                return {}[random.random()]
        """,
    )
    (summary,) = fogbench.evaluate("wumpus", agent, n=30).agents
    causes = sorted(group.example.cause.partition(":")[0] for group in summary.fault_groups)
    assert causes == ["IndexError", "IndexError", "KeyError"]


@pytest.mark.parametrize("given", [object(), int, lambda percept: "left", 3])
def test_what_is_no_agent_is_refused_before_play(given):
    with pytest.raises(fogbench.InputError, match="is not an agent"):
        fogbench.evaluate("wumpus", [given], progress=pytest.fail)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tie processes to one core")
def test_a_busy_machine_is_not_the_agents_fault(agent_doing):
    core = {min(os.sched_getaffinity(0))}
    agent = agent_doing(
        "began = time.thread_time()",
        "while time.thread_time() - began < 0.15: pass",
        "return 'left'",
    )
    play = [sys.executable, "-m", "fogbench", "play", "wumpus", agent, "--set", "max_steps=2"]
    # At a lower priority, the agent gets a fifth of the core that it shares with one loop.
    agent.write_text(f"import os; os.nice(6); os.sched_setaffinity(0, {core})\n{agent.read_text()}")
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as loop:
        try:
            os.sched_setaffinity(loop.pid, core)
            shown = subprocess.check_output([*play, "--set", "move_seconds=0.25"], text=True)
        finally:
            loop.kill()
    assert "Outcome: out_of_steps" in shown


def test_numpy_is_seeded_for_an_agent_that_is_the_first_to_import_it(cli, write):
    write(
        "agent.py",
        """
        import numpy as np
        print("drew", np.random.rand())

        class Agent:
            def act(self, observation):
                return "grab"
        """,
    )
    runs = [cli("check", "wumpus", "agent.py", "--no-isolate", env={}) for _ in range(2)]
    first, second = (re.findall("drew.*", run.stdout + run.stderr) for run in runs)
    assert first == second != []
