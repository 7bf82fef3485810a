import os
import subprocess
import sys

import pytest

from fogbench.core.registry import world_spec
from fogbench.loading.group_ids import group_id
from fogbench.loading.resolve import resolve_entrant
from tests.support.uploads import IDLER, write_folder, write_zip

SPEC = world_spec("wumpus")
FILES = {"agent.py": IDLER, "lib/utils.py": "X = 1"}


def under(prefix, files=FILES):
    return {prefix + name: content for name, content in files.items()}


@pytest.mark.parametrize(
    ("files", "note"),
    [
        (under("7/"), None),
        (under("7\\"), None),
        (under("7/") | under("__MACOSX/7/._"), None),
        (FILES, "no folder around it"),
        (under("lab/7/src/"), "further down, at lab/7/src/agent.py"),
        ({"final/7.zip": under("7/")}, "a zip inside"),
        (under("7/") | {"report.pdf": ""}, "outside the agent's folder: report.pdf"),
        (under("7/") | {"7/.venv/pyvenv.cfg": "", "7/.venv/agent.py": ""}, "Left out 7/.venv"),
        (under("7/") | {"7/site-packages/x/agent.py": ""}, "Left out 7/site-packages"),
    ],
)
def test_however_it_is_packed_a_zip_is_the_same_entrant_as_its_folder(tmp_path, files, note):
    plain = resolve_entrant(SPEC, write_folder(tmp_path / "7", FILES))
    packed = resolve_entrant(SPEC, write_zip(tmp_path / "7.zip", files))
    assert (packed.name, packed.source) == ("7", str(tmp_path / "7.zip"))
    assert packed.content_hash == plain.content_hash
    assert packed.file.read_text() == IDLER
    assert packed.isolated
    assert note in " ".join(packed.notes) if note else packed.notes == packed.misnamed == ()


def test_a_folder_loses_the_same_bundled_libraries(tmp_path):
    plain = resolve_entrant(SPEC, write_folder(tmp_path / "a", FILES))
    bundled = FILES | {"env/conda-meta/history": "", "env/agent.py": "", "site-packages/x.py": ""}
    entrant = resolve_entrant(SPEC, write_folder(tmp_path / "b", bundled))
    assert entrant.content_hash == plain.content_hash
    assert len(entrant.notes) == 2


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a/agent.py": "", "b/agent.py": ""}, "ambiguous which agent is meant: a/agent.py and b/"),
        ({"agent.py": "", "7/agent.py": ""}, "ambiguous"),
        ({"7/agent.py": "", "7/Agent.py": ""}, "ambiguous"),
        ({"a.zip": FILES, "b.zip": FILES}, "several archives in it: a.zip and b.zip"),
        ({"1.zip": FILES, "2.zip": FILES}, "download goes to `fogbench tournament FILE --dry-run`"),
        ({"7.rar": ""}, "7.rar is not a zip"),
        ({"7/main.py": ""}, "no agent.py. It holds 7/main.py"),
        ({}, "It is empty"),
        ({"7/agent.py": "", "7/pyvenv.cfg": ""}, "Left out 7: bundled libraries"),
        ({"a.zip": {"b.zip": {"c.zip": {"d.zip": FILES}}}}, "nested more than 3"),
        (FILES | {"../x": ""}, "7.zip is refused: ../x would land outside"),
    ],
)
def test_what_cannot_be_used_becomes_a_load_error(tmp_path, files, reason):
    entrant = resolve_entrant(SPEC, write_zip(tmp_path / "7.zip", files))
    assert reason in entrant.load_error
    assert entrant.files() == []


def test_an_agent_keeps_its_own_zips_and_namesakes(tmp_path):
    files = {"7/agent.py": IDLER, "7/model.zip": {"agent.py": ""}, "7/rl/agent.py": ""}
    entrant = resolve_entrant(SPEC, write_zip(tmp_path / "7.zip", files))
    assert entrant.file.read_text() == IDLER
    assert len(entrant.files()) == 3
    assert entrant.notes == ("The agent is 7/agent.py, not 7/rl/agent.py below it.",)


def test_departures_from_the_statement_are_spelled_out(tmp_path):
    entrant = resolve_entrant(SPEC, write_zip(tmp_path / "group 01.zip", {"Agent.py": IDLER}))
    assert entrant.name == "1"
    assert "Took Agent.py for agent.py." in entrant.notes
    assert entrant.misnamed == (
        "group 01.zip must be named 1.zip: the group's number and nothing else.",
        "group 01.zip must hold 1/agent.py, not Agent.py.",
    )


@pytest.mark.parametrize(
    "name", ["7", "07", "group 07", "Group_7", "Nhóm 7", "team-7", "G7", "7 (1)", "7_v2", "7-1"]
)
def test_a_groups_number_is_read(name):
    assert group_id(name) == "7"


@pytest.mark.parametrize("name", ["", "lab7", "hw 7", "7a", "2201_2202", "Participant 7", "7.5"])
def test_other_names_are_no_groups(name):
    assert group_id(name) is None


@pytest.mark.skipif(os.name != "posix", reason="reads POSIX permissions")
def test_unpacked_copies_are_private_and_go_even_after_a_kill(tmp_path):
    temporary = tmp_path / "tmp"
    temporary.mkdir()

    def run(ending):
        code = f"from fogbench.loading.scratch import *; scratch_folder(); {ending}"
        environment = os.environ | {"TMPDIR": str(temporary)}
        subprocess.run([sys.executable, "-c", code], env=environment, check=True)
        return [folder.stat().st_mode & 0o777 for folder in temporary.iterdir()]

    assert run("os._exit(0)") == [0o700]
    assert run("pass") == []
