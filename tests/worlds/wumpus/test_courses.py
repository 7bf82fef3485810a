import shutil
import zipfile

import pytest

import fogbench
from fogbench.loading.resolve import resolve_entrant
from fogbench.worlds.wumpus import SPEC
from fogbench.worlds.wumpus.courses.recipes import cpp_files
from tests.worlds.wumpus import students
from tests.worlds.wumpus.students import BLANK_HOLDER, BLANK_UCI

EPISODES = 12
PYTHON_FORMS = [
    pytest.param("uci", students.UCI_PYTHON, id="MyAI.py"),
    pytest.param("holder", students.HOLDER_CLASS, id="Agent.py"),
    pytest.param("holder", students.HOLDER_FUNCTIONS, id="PyAgent.py"),
]


def compiled(compiler):
    return [pytest.mark.slow, pytest.mark.skipif(not shutil.which(compiler), reason=compiler)]


FORMS = [
    *PYTHON_FORMS,
    pytest.param("uci", students.UCI_JAVA, id="MyAI.java", marks=compiled("javac")),
    pytest.param("uci", students.UCI_CPP, id="MyAI.cpp", marks=compiled("g++")),
    pytest.param("holder", students.HOLDER_CPP, id="Agent.cc", marks=compiled("g++")),
]


@pytest.fixture
def hand_in(write, tmp_path):
    def write_folder(files, name="team"):
        for file, text in files.items():
            write(f"{name}/{file}", text)
        return tmp_path / name

    return write_folder


def inside(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def episodes_of(agents, variant, out):
    options = {"variant": variant, "max_steps": 60, "pit_probability": 0.05}
    fogbench.evaluate("wumpus", agents, n=EPISODES, options=options, seed=3, out=out, jobs=1)
    with fogbench.open_run(out) as run:
        return [[run.episode(lineup, n) for n in range(EPISODES)] for lineup in run.lineups()]


def fault_of(agent, variant):
    (fault,) = fogbench.play("wumpus", agent, options={"variant": variant}).episode.faults
    return fault


@pytest.mark.parametrize(("variant", "files"), FORMS)
def test_each_form_plays_as_the_same_agent_in_ours(variant, files, hand_in, tmp_path):
    folder = hand_in(files)
    for source in folder.iterdir():
        if source.suffix != ".py":
            source.write_text(f"// Größe\n{source.read_text('utf-8')}", "utf-16", newline="\r\n")
    theirs, ours = episodes_of([folder, students.Reference], variant, tmp_path / "run.fog")
    assert [(e.faults, e.actions) for e in theirs] == [((), e.actions) for e in ours]
    assert {action for episode in ours for action in episode.actions["agent"]} == set(range(6))

    played = theirs[0]
    output = played.usage["agent"].output
    assert "thinking" in output
    if variant == "holder":
        assert output.endswith(f"score {played.metrics['return']:.0f}\ngone\n")


def test_lone_python_files_of_both_courses_share_a_process(hand_in, tmp_path):
    own_base = "class Agent:\n    class Action:\n        pass\n"
    with_base = hand_in({**students.UCI_PYTHON, "Agent.py": own_base}, "other") / "MyAI.py"
    alone = hand_in(students.UCI_PYTHON) / "MyAI.py"
    agents = [alone, with_base, students.Reference]
    first, second, ours = episodes_of(agents, "uci", tmp_path / "run.fog")
    assert [episode.actions for episode in first] == [episode.actions for episode in ours]
    assert "'Action' has no attribute 'FORWARD'" in second[0].faults[0].message


@pytest.mark.parametrize(
    ("files", "entry", "taken"),
    [
        (students.UCI_CPP, "MyAI.cpp", {"MyAI.cpp", "MyAI.hpp"}),
        (students.HOLDER_CPP, "Agent.cc", {"Agent.cc", "Agent.h", "Moves.cc", "Moves.h"}),
        (students.UCI_JAVA, "MyAI.java", set(students.UCI_JAVA)),
    ],
)
def test_a_source_that_is_named_alone_brings_what_it_needs(files, entry, taken, hand_in):
    assert set(resolve_entrant(SPEC, hand_in(files) / entry).file_names) == taken


def test_sources_follow_the_makefile_but_no_link(hand_in, write):
    folder = hand_in(students.HOLDER_CPP | {"Makefile": "OBJECTS = Agent.o More.o", "More.cc": ""})
    (folder / "Moves.cc").unlink()
    (folder / "Moves.cc").symlink_to(write("elsewhere.cc", "int secret;"))
    names = [file.name for file in cpp_files(folder / "Agent.cc")]
    assert sorted(names) == ["Agent.cc", "Agent.h", "Makefile", "More.cc", "Moves.h"]


def test_our_own_form_may_use_the_courses_names(write):
    helpers = "    def Process(self, percept):\n        return 'grab'\n"
    played = fogbench.play("wumpus", write("Agent.py", OURS + helpers), options={"variant": "uci"})
    assert played.episode.outcome == "climbed"


@pytest.mark.parametrize(("variant", "files"), FORMS)
def test_the_wrong_variant_gets_the_name_of_the_right_one(variant, files, hand_in):
    for wrong in {"standard", "uci", "holder"} - {variant}:
        fault = fault_of(hand_in(files), wrong)
        assert (fault.kind, f"--set variant={variant}." in fault.cause) == ("load", True)


@pytest.mark.parametrize(
    "line",
    [
        'print "thinking"',
        "print n",
        "n = 1 if n <> 2 else 0",
        "xrange(3)",
        "{}.has_key(3)",
        "{}.keys()[0]",
        "import Queue",
        "import old_search",
    ],
)
def test_python_2_is_named(line, hand_in):
    code = students.HOLDER_FUNCTIONS["PyAgent.py"].replace('print("thinking")', line)
    folder = hand_in({"PyAgent.py": code, "old_search.py": "print 1"})
    assert "written in Python 2" in fault_of(folder / "PyAgent.py", "holder").cause


@pytest.mark.parametrize("line", ["print(", "1 / 0", "misspelt()"])
def test_other_errors_are_not_put_down_to_python_2(line, hand_in):
    code = students.UCI_PYTHON["MyAI.py"].replace('print("thinking")', line)
    fault = fault_of(hand_in({"MyAI.py": code}) / "MyAI.py", "uci")
    assert "Python 2" not in fault.message
    assert "MyAI.py" in fault.message


def test_an_answer_that_is_no_action_wastes_a_step_as_in_the_harness(hand_in, write):
    code = """
    from Agent import Agent

    class MyAI(Agent):
        def __init__(self):
            self.moves = [None, Agent.Action.FORWARD, None, "GRAB", Agent.Action.TURN_LEFT]
            self.moves += [Agent.Action.TURN_LEFT, Agent.Action.FORWARD, Agent.Action.CLIMB]

        def getAction(self, *senses):
            return self.moves.pop(0)
    """
    options = {"variant": "uci", "cave": write("cave.txt", "4 4  3 3  1 0  0")}
    episode = fogbench.play("wumpus", hand_in({"MyAI.py": code}), options=options).episode
    assert (episode.outcome, episode.metrics["return"]) == ("climbed", -8)
    assert "None is not an action" in episode.usage["agent"].output


OURS = "class Agent:\n    def act(self, percept):\n        return 'climb'\n"
OLD_PYAGENT = {"PyAgent.py": "def PyAgent_Process(*senses):\n    return Action.GOFORWARD\n"}
BROKEN_PYAGENT = {"PyAgent.py": "def PyAgent_Process(*senses):\n    return (\n"}


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        (BLANK_UCI | inside("python/src", students.UCI_PYTHON), "MyAI.py"),
        (BLANK_UCI | inside("java/src", students.UCI_JAVA), "MyAI.java"),
        (BLANK_UCI | inside("cpp/src", students.UCI_CPP), "MyAI.cpp"),
        (BLANK_UCI, "MyAI.py"),
        (BLANK_UCI | {"agent.py": OURS}, "agent.py"),
        (BLANK_HOLDER | students.HOLDER_CPP, "Agent.cc"),
        (BLANK_HOLDER | students.HOLDER_CLASS, "PyAgent.py"),
        (BLANK_HOLDER | students.HOLDER_FUNCTIONS, "PyAgent.py"),
        (BLANK_HOLDER | OLD_PYAGENT | students.HOLDER_CLASS, "Agent.py"),
        (BROKEN_PYAGENT | students.HOLDER_CPP, "Agent.cc"),
        (students.UCI_PYTHON | inside("old", students.UCI_PYTHON), "MyAI.py"),
    ],
)
def test_the_language_that_is_filled_in_is_the_one_that_plays(files, entry, hand_in, tmp_path):
    with zipfile.ZipFile(tmp_path / "s_team.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    for upload in (hand_in(files), tmp_path / "s_team.zip"):
        entrant = resolve_entrant(SPEC, upload)
        assert (entrant.load_error, entrant.file.name) == (None, entry)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (BLANK_HOLDER, "No agent is filled in"),
        (students.UCI_PYTHON | students.UCI_JAVA, "MyAI.java and MyAI.py are filled in"),
        (
            students.HOLDER_CPP | {"PyAgent.py": "def PyAgent_Process():\n  print 1\n  return 3"},
            "Agent.cc and PyAgent.py (in Python 2",
        ),
    ],
)
def test_a_folder_without_exactly_one_agent_says_why(files, reason, hand_in):
    assert reason in resolve_entrant(SPEC, hand_in(files)).load_error


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("g++"), reason="g++")
def test_a_cpp_agents_crash_or_endless_loop_is_a_fault_of_that_episode_alone(hand_in, write):
    code = """
    #include "Agent.hpp"
    struct MyAI : Agent {
        Action getAction(bool stench, bool breeze, bool, bool, bool) {
            if (stench) *(volatile int*)0 = 1;
            while (breeze) {}
            return CLIMB;
        }
    };
    """
    folder = hand_in({"MyAI.hpp": code, "MyAI.cpp": '#include "MyAI.hpp"'})
    for name, cave in enumerate(["4 4  1 0  3 3  0", "4 4  3 3  3 3  1  1 0", "4 4  3 3  3 3  0"]):
        caves = write(f"caves/{name}.txt", cave).parent
    options = {"variant": "uci", "cave": caves, "move_seconds": 0.2}
    out = folder.with_suffix(".fog")
    fogbench.evaluate("wumpus", folder, n=3, options=options, out=out, jobs=1)
    with fogbench.open_run(out) as run:
        crashed, looped, climbed = (run.episode(run.lineups()[0], n) for n in range(3))
    assert "SIGSEGV" in crashed.faults[0].message
    assert (looped.faults[0].kind, climbed.outcome) == ("timeout", "climbed")
