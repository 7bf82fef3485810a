import subprocess
from pathlib import Path

import pytest

from fogbench.worlds.fiction.stories import DOWNLOADS, OWN_FILE, Story
from fogbench.worlds.fiction.zmachine.game import Interpreter
from tests.support.programs import need_program

pytest.importorskip("jericho")

INFORM_LIBRARY = "/usr/share/inform6/library"
REAL_STORIES = {
    **{name: download.sha256 for name, download in DOWNLOADS.items()},
    "zork1-r88": "0ae5ac229e79094ff368b6669356444af0f35e21d862a1baaa546989085c15fd",
}
# Read now, since the tests themselves get an empty cache.
CACHED = {name: Story(sha256).find() for name, sha256 in REAL_STORIES.items()}


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    # Whatever a test asks for, nothing is downloaded from another machine.
    monkeypatch.setenv("FOGBENCH_STORY_MIRROR", "no-mirror:")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    return tmp_path / "cache" / "fogbench" / "stories"


@pytest.fixture
def real_story(tmp_path, request):
    def path_of(name):
        if name == "zork1" and CACHED[name] is None:
            return request.getfixturevalue("reference_data") / "fiction" / "zork1.z3"
        if CACHED[name] is None:
            pytest.skip(f"{name} is not in the cache of stories")
        (path := tmp_path / f"{name}.z").write_bytes(CACHED[name])
        return path

    return path_of


@pytest.fixture(scope="session")
def compile_story(tmp_path_factory):
    def compile_source(source, *switches):
        inform = need_program("inform6", "inform6-compiler inform6-library")
        story = tmp_path_factory.mktemp("story") / "story.z"
        arguments = [inform, *switches, f"+include_path={INFORM_LIBRARY}", source, story]
        subprocess.run(arguments, check=True, capture_output=True)
        return story

    return compile_source


@pytest.fixture(scope="session")
def trouble(compile_story):
    """A story that misbehaves on demand."""
    return compile_story(Path(__file__).with_name("trouble.inf"), "-v5")


@pytest.fixture(scope="session")
def stage(compile_story):
    """A story with an opening question, chance events and a death that is not the end."""
    return compile_story(Path(__file__).with_name("stage.inf"), "-v5")


@pytest.fixture(scope="session")
def beacon():
    return Interpreter(OWN_FILE.read_bytes())


@pytest.fixture
def walkthrough():
    return [
        *("west", "open locker", "take oil", "take crate", "east", "north", "west", "drop crate"),
        *("enter crate", "take key", "out", "east", "unlock door with key", "open door", "north"),
        *("up", "fill beacon", "light beacon"),
    ]
