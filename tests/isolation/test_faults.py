"""Whatever an agent does, it gets the right fault, and the referee goes on."""

import os
import textwrap

import pytest

from fogbench.core.agent import Briefing
from fogbench.core.faults import AgentFailure
from fogbench.isolation import limits, private_copy
from fogbench.worlds.wumpus import Action

# Each is bounded, so that it cannot hurt the machine even if its guard fails.
FAULTS = {
    "sys.exit": ("sys.exit(0)", "exit", "SystemExit"),
    "os._exit": ("os._exit(3)", "exit", "exited with status 3"),
    "segfault": ("ctypes.string_at(0)", "exit", "SIGSEGV"),
    "abort": ("os.abort()", "exit", "SIGABRT"),
    "kills itself": ("os.kill(os.getpid(), 9)", "exit", "SIGKILL"),
    "raises": ("1 / 0", "exception", 'File "agent.py", line 5, in act\n    1 / 0'),
    "interrupts": ("raise KeyboardInterrupt", "exception", "KeyboardInterrupt"),
    "blames the referee": (
        "import fogbench; raise fogbench.WorkError('stop')",
        "exception",
        "stop",
    ),
    "no action": ("return 'dance'", "invalid_action", "'dance' is not an action"),
    "reads input": ("input()", "exception", "EOFError"),
    "hoards": ("self.hoard = [b'x' * 2**20 for _ in range(300)]", "memory", "128 MB"),
    "hoards in children": (
        """
        for _ in range(4):
            if os.fork() == 0:
                hoard = b"x" * (60 * 2**20)
                time.sleep(15)
                os._exit(0)
        time.sleep(15)
        """,
        "memory",
        "128 MB",
    ),
    "forks": (
        """
        for _ in range(90):
            os.posix_spawn("/bin/sleep", ["sleep", "15"], {})
        time.sleep(15)
        """,
        "memory",
        "more than 64 processes",
    ),
}
TOO_SLOW = {
    "sleeps": "time.sleep(60)",
    "loops": "while time.process_time() < 60: pass",
    "swallows": """
        for _ in range(60):
            try: time.sleep(1)
            except BaseException: pass
        """,
    "waits for a child": "subprocess.run(['sleep', '60'])",
}


def failure_of(action):
    with pytest.raises(AgentFailure) as caught:
        action()
    return caught.value


@pytest.mark.parametrize(("act", "kind", "words"), FAULTS.values(), ids=FAULTS)
@pytest.mark.slow
def test_fault(seat, team, act, kind, words):
    seated = seat(team(act), memory_mb=128)
    failure = failure_of(lambda: seated.act(None))
    assert failure.kind == kind
    assert words in failure.message


@pytest.mark.parametrize("act", TOO_SLOW.values(), ids=TOO_SLOW)
@pytest.mark.slow
def test_a_timeout_says_where_the_agent_was(seat, team, act):
    seated = seat(team(act), move_seconds=0.3)
    failure = failure_of(lambda: seated.act(None))
    assert failure.kind == "timeout"
    assert failure.message.startswith("No answer within the limit of 0.3 s.")
    assert failure.message.splitlines()[-1].strip() in textwrap.dedent(act)
    assert 'File "agent.py"' in failure.message
    assert seated.end().slowest_move > 0.3


@pytest.mark.parametrize(
    "act",
    [
        "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()); time.sleep(60)",
        "os.kill(os.getpid(), signal.SIGSTOP)",
    ],
)
@pytest.mark.parametrize("tier", ["plain"], indirect=True)
@pytest.mark.slow
def test_an_agent_that_will_not_say_where_it_is_still_loses(seat, team, act):
    seated = seat(team(act), move_seconds=0.1)
    assert failure_of(lambda: seated.act(None)).kind == "timeout"


@pytest.mark.parametrize(
    ("top", "kind"), [("import absent_module", "load"), ("def (", "load"), ("os._exit(0)", "exit")]
)
@pytest.mark.slow
def test_failing_to_load(seat, team, top, kind):
    assert failure_of(lambda: seat(team(top=top))).kind == kind


@pytest.mark.parametrize("tier", ["plain"], indirect=True)
@pytest.mark.slow
class TestInAnyTier:
    def test_loading_has_its_own_limit(self, seat, team):
        assert seat(team(top="time.sleep(0.5)"), move_seconds=0.2).act(None) == Action.LEFT

    def test_an_agent_that_never_loads_is_not_awaited_a_third_time(
        self, seat, team, monkeypatch, tmp_path
    ):
        monkeypatch.setattr("fogbench.core.player.LOAD_SECONDS", 0.5)
        tries = tmp_path / "tries"
        folder = team(top=f"print(file=open({str(tries)!r}, 'a', 1)); time.sleep(60)")
        for _ in range(3):
            failure = failure_of(lambda: seat(folder, move_seconds=0.1))
            assert failure.kind == "timeout"
            assert failure.message.startswith("Loading did not finish")
        assert tries.read_text() == "\n\n"

    def test_a_submission_without_an_agent_has_a_load_fault(self, seat, write):
        failure = failure_of(lambda: seat(write("empty/notes.txt", "").parent))
        assert failure.kind == "load"
        assert failure.message.startswith("The submission has no agent.py.")

    def test_an_enormous_submission_has_a_load_fault(self, seat, team, monkeypatch):
        monkeypatch.setattr(private_copy, "SUBMISSION_BYTES", limits.MB)
        folder = team()
        (folder / "weights.npy").write_bytes(bytes(limits.MB))
        assert "over the limit" in failure_of(lambda: seat(folder)).message

    def test_a_single_file_brings_its_modules_and_nothing_else(self, seat, team):
        folder = team("open('table.txt')", top="import sibling")
        (folder / "sibling.py").touch()
        (folder / "table.txt").touch()
        assert seat(folder).act(None) == Action.LEFT
        alone = seat(folder / "agent.py")
        assert "give its folder" in failure_of(lambda: alone.act(None)).message

    def test_a_slow_explanation_is_no_fault(self, seat, team):
        seated = seat(team(methods="def explain(self): time.sleep(60)"), move_seconds=1)
        assert "longer than a move" in seated.explain()["error"]
        assert seated.act(None) == Action.LEFT

    def test_explanations_counters_and_questions_come_back(self, seat, team):
        methods = """
            def explain(self): return {"why": [1, 2]}
            def counters(self): return {"nodes": 7}
            colour = "red"
            """
        seated = seat(team(methods=methods))
        assert seated.explain() == {"why": [1, 2]}
        assert seated.ask(getattr, "colour") == "red"
        assert seated.end().counters == {"nodes": 7}

    def test_an_observation_may_be_larger_than_the_channel(self, seat, team):
        seated = seat(team("assert len(percept) == 5_000_000"))
        assert seated.act("x" * 5_000_000) == Action.LEFT

    def test_an_agent_that_stops_listening_cannot_block_the_referee(self, seat, team):
        seated = seat(team("import fogbench.isolation.python.child as c; c.os.write = None"), 0.2)
        assert failure_of(lambda: seated.act("x" * 5_000_000)).kind == "exit"

    def test_too_many_threads(self, seat, team):
        act = """
            threading.stack_size(2**16)
            for _ in range(600):
                threading.Thread(target=time.sleep, args=[15]).start()
            time.sleep(15)
            """
        seated = seat(team(act))
        assert "512 threads" in failure_of(lambda: seated.act(None)).message

    def test_killing_its_supervisor_is_the_agents_own_end(self, seat, team):
        seated = seat(team("os.kill(os.getppid(), 9); time.sleep(15)"))
        assert failure_of(lambda: seated.act(None)).kind == "exit"


def test_a_fork_does_not_answer_twice(seat, team):
    seated = seat(team("if os.fork() == 0: return 'right'\nos.wait()"))
    assert [seated.act(None) for _ in range(3)] == [Action.LEFT] * 3


def test_a_death_is_seen_although_a_fork_lives_on(seat, team):
    seated = seat(team("if os.fork() == 0: time.sleep(60)\nos._exit(4)"))
    assert "status 4" in failure_of(lambda: seated.act(None)).message


def test_garbage_on_every_descriptor_is_the_agents_fault_alone(seat, team):
    act = """
        for descriptor in range(1, 30):
            try: os.write(descriptor, b"\\x80\\x04 not an answer\\n")
            except OSError: pass
        time.sleep(15)
        """
    seated = seat(team(act))
    assert failure_of(lambda: seated.act(None)).kind == "invalid_action"


def test_output_is_captured_capped_and_harmless(seat, team, capfd):
    act = """
        print("first \\x1b[2J \\udc80 Việt")
        os.write(1, b'[null, 1]\\n\\xff')
        for _ in range(200): os.write(2, b"x" * 100_000)
        print("last", end="", flush=True)
        """
    seated = seat(team(act))
    assert seated.act(None) == Action.LEFT
    output = seated.end().output
    assert output.startswith("first \\x1b[2J \\udc80 Việt\n[null, 1]")
    assert output.endswith("last")
    assert "bytes of output left out" in output
    assert len(output) < limits.OUTPUT_BYTES + 100
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
def test_peak_memory_and_slowest_move_are_reported(seat, team):
    seated = seat(team("hoard = b'x' * (100 * 2**20); time.sleep(0.3)"))
    seated.act(None)
    usage = seated.end()
    assert 100 < usage.peak_memory / limits.MB < 200
    assert usage.slowest_move > 0.1


def test_teams_may_share_a_module_name(seat, team):
    folders = {action: team("return utils.ACTION", "import utils") for action in ("grab", "shoot")}
    for action, folder in folders.items():
        (folder / "utils.py").write_text(f"ACTION = {action!r}")
    players = [seat(folder) for folder in folders.values()]
    assert [seated.act(None) for seated in players] == [Action.GRAB, Action.SHOOT]


def test_nothing_is_carried_from_one_episode_to_the_next(seat, team):
    act = """
        import builtins, tempfile
        places = ["note", "weights", os.path.expanduser("~/note"), tempfile.gettempdir() + "/n"]
        found = [os.path.exists(place) and open(place).read() for place in places]
        print(found, hasattr(builtins, "note"), hash("fog"))
        for place in places: open(place, "w").write("seen")
        builtins.note = 1
        """
    folder = team(act)
    (folder / "weights").write_text("original")
    seated = seat(folder)
    outputs = []
    for _ in range(2):
        seated.act(None)
        outputs.append(seated.end().output)
        seated.begin(Briefing("agent", None, 1, 20))
    assert outputs == ["[False, 'original', False, False] False -283065705502210648\n"] * 2
    assert sorted(os.listdir(folder)) == ["agent.py", "weights"]  # noqa: PTH208
    assert (folder / "weights").read_text() == "original"
