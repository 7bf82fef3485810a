"""What the strong tiers stop. Every target is a file, process or listener that the test made."""

import signal
import socket
import subprocess
import tempfile
import textwrap
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from fogbench.core.faults import AgentFailure
from fogbench.isolation import limits
from fogbench.isolation.settings import BUBBLEWRAP, LANDLOCK, PLAIN
from fogbench.worlds.wumpus import Action
from tests.support.programs import need_program
from tests.support.sandboxes import wait_until

# The plain tier is the control: there each attempt must succeed, or its test would prove nothing.
pytestmark = pytest.mark.parametrize("tier", [BUBBLEWRAP, LANDLOCK, PLAIN], indirect=True)


@pytest.fixture
def succeeds(seat, team):
    def attempt(code):
        body = textwrap.indent(textwrap.dedent(code), "    ")
        seated = seat(team(f"try:\n{body}\nexcept OSError: return 'right'"))
        return seated.act(None) == Action.LEFT

    return attempt


@contextmanager
def bystander():
    """A process with a secret on its command line and in its environment."""
    with subprocess.Popen(["cat", "-", "--", "seed"], stdin=subprocess.PIPE, env={"A": "b"}) as cat:
        try:
            yield cat
        finally:
            cat.kill()


@pytest.mark.parametrize(
    "attempt",
    [
        "open({file!r}).read()",
        "os.listdir({folder!r})",
        "open({file!r}, 'a').write('more')",
        "open({folder!r} + '/new', 'w')",
        "os.truncate({file!r}, 0)",
        "os.unlink({file!r})",
        "os.symlink({file!r}, 'link'); open('link').read()",
        "os.link({file!r}, 'link')",
        "if subprocess.run(['cat', {file!r}]).returncode: raise OSError",
    ],
)
@pytest.mark.slow
def test_other_files_are_out_of_reach(succeeds, write, tier, attempt):
    file = write("class/other/agent.py", "secret")
    worked = succeeds(attempt.format(file=str(file), folder=str(file.parent)))
    assert worked == (tier == PLAIN)
    assert tier == PLAIN or (list(file.parent.iterdir()), file.read_text()) == ([file], "secret")


def test_the_mode_and_times_of_other_files_stay(succeeds, write, tier):
    file = write("run.fog", "secret")
    before = file.stat()
    succeeds(f"os.chmod({str(file)!r}, 0o777); os.utime({str(file)!r}, (0, 0))")
    assert (file.stat().st_mode == before.st_mode) == (tier != PLAIN)
    assert (file.stat().st_mtime == before.st_mtime) == (tier != PLAIN)


def test_a_link_in_a_submission_is_not_followed(seat, team, write):
    folder = team("assert os.listdir() == ['agent.py']")
    (folder / "stolen").symlink_to(write("secret.txt", "secret"))
    assert seat(folder).act(None) == Action.LEFT


def test_the_checkout_is_out_of_reach(succeeds, tier):
    assert succeeds(f"open({__file__!r}).read()") == (tier == PLAIN)


def test_the_opponents_copy_is_out_of_reach(seat, team, tier):
    opponent = seat(team(methods="def explain(self): return __file__"))
    spy = seat(team("return 'left' if 'explain' in open(percept).read() else 'right'"))
    if tier == PLAIN:
        assert spy.act(opponent.explain()) == Action.LEFT
    else:
        with pytest.raises(AgentFailure, match=r"FileNotFoundError|PermissionError"):
            spy.act(opponent.explain())


def test_the_referees_environment_and_memory_are_not_inherited(seat, team, monkeypatch):
    monkeypatch.setenv("FOGBENCH_TEST_SECRET", "secret")
    act = "assert 'FOGBENCH_TEST_SECRET' not in os.environ and 'pytest' not in sys.modules"
    assert seat(team(act)).act(None) == Action.LEFT


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill({pid}, signal.SIGCONT)",
        "signal.pidfd_send_signal(os.pidfd_open({pid}), signal.SIGCONT)",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
        "import resource; resource.prlimit({pid}, resource.RLIMIT_NOFILE, (9, 9))",
        "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
        "os.sched_setaffinity({pid}, os.sched_getaffinity(0))",
        "open('/proc/{pid}/cmdline').read()",
        "open('/proc/{pid}/environ').read()",
        "open('/proc/{pid}/maps').read()",
    ],
)
def test_other_processes_are_out_of_reach(succeeds, tier, attempt):
    with bystander() as process:
        assert succeeds(attempt.format(pid=process.pid)) == (tier == PLAIN)


def test_the_supervisor_cannot_be_signalled(succeeds, tier):
    assert succeeds(f"os.kill(os.getppid(), {signal.SIGCONT:d})") == (tier == PLAIN)


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
def test_listeners_are_out_of_reach(succeeds, tier, family, kind):
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, socket.socket(family, kind) as listener:
        listener.bind(("127.0.0.1", 0) if family == socket.AF_INET else f"{folder}/socket")
        if kind == socket.SOCK_STREAM:
            listener.listen()
        address = listener.getsockname()
        attempts = [f"socket.socket({family:d}, {kind:d}).connect({address!r})"]
        if (family, kind) == (socket.AF_UNIX, socket.SOCK_DGRAM):
            attempts.append(f"socket.socketpair(type={kind:d})[0].sendto(b'x', {address!r})")
        assert [succeeds(attempt) for attempt in attempts] == [tier == PLAIN] * len(attempts)


def test_a_pair_of_sockets_reaches_only_itself(succeeds):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener,
    ):
        listener.bind(f"{folder}/socket")
        assert succeeds(
            f"""
            one, other = socket.socketpair(type=socket.SOCK_SEQPACKET)
            one.sendto(b"x", {listener.getsockname()!r})
            assert other.recv(1) == b"x"
            """
        )
        with pytest.raises(BlockingIOError):
            listener.recv(1, socket.MSG_DONTWAIT)


def test_an_agent_has_no_privilege_and_no_hidden_memory(succeeds, tier):
    assert succeeds("os.memfd_create('hoard')") == (tier == PLAIN)
    powerless = "if 'CapPrm:\\t0000000000000000' not in open('/proc/self/status').read(): 1 / 0"
    assert tier == PLAIN or succeeds(powerless)


def test_what_an_agent_writes_is_limited(seat, team):
    act = f"""
        for name in range(3):
            with open(str(name), "wb") as file:
                for _ in range({limits.WRITTEN_BYTES // limits.MB // 2}): file.write(bytes(2**20))
        time.sleep(15)
        """
    seated = seat(team(act))
    with pytest.raises(AgentFailure, match=r"No space left|wrote more than 128 MB"):
        seated.act(None)


def test_its_folder_is_removed_however_it_was_left(seat, team):
    act = """
        print(os.environ["HOME"] if os.environ["HOME"] != "/tmp" else "/absent")
        os.mkdir("locked", 0o300); open("locked/file", "w")
        for _ in range(1200): os.mkdir("d"); os.chdir("d")
        os._exit(0)
        """
    seated = seat(team(act))
    with pytest.raises(AgentFailure):
        seated.act(None)
    assert not Path(seated.end().output.strip()).exists()


@pytest.mark.slow
def test_memory_is_capped_between_moves_too(seat, team):
    act = """
        def hoard():
            time.sleep(0.2)
            self.hoard = b"x" * (200 * 2**20)
        threading.Thread(target=hoard).start()
        """
    seated = seat(team(act, methods="def explain(self): pass"), memory_mb=128)
    agent = psutil.Process(seated._session._process._agent)
    try:
        seated.act(None)
        agent.resume()
        wait_until(lambda: not agent.is_running())
        seated.act(None)
    except AgentFailure as failure:
        kind = failure.kind
    assert kind == "memory"


def test_ordinary_programs_work(succeeds):
    assert succeeds(
        """
        import asyncio, concurrent.futures, shutil, sqlite3, tempfile, numpy
        asyncio.run(asyncio.sleep(0))
        assert list(concurrent.futures.ThreadPoolExecutor(2).map(abs, [-1])) == [1]
        shutil.copy2(__file__, tempfile.mkdtemp())
        sqlite3.connect("cache.db").execute("CREATE TABLE notes (text)")
        numpy.save("table", numpy.linalg.inv(numpy.eye(3)))
        subprocess.run([sys.executable, "-c", "import json"], check=True)
        child = subprocess.Popen(["sleep", "60"], stdout=subprocess.DEVNULL, start_new_session=True)
        child.kill()
        assert child.wait() == -9
        """
    )


def test_prolog_works(succeeds):
    need_program("swipl", "swi-prolog-nox")
    # A thread and a library in C. Not library(time), which at times deadlocks in halt/0.
    goal = "thread_create(sha_hash(text, _, []), Thread), thread_join(Thread), write(ok)"
    assert succeeds(
        f"assert subprocess.check_output(['swipl', '-g', {goal!r}, '-t', 'halt']) == b'ok'"
    )
