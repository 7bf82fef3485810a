import errno
import shutil
import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench.core.errors import WorkError
from fogbench.loading import archives
from fogbench.loading.archives import Refusal, open_archive
from tests.support.uploads import link, zipped


def unpack(content, folder):
    (folder / "7.zip").write_bytes(content)
    with open_archive(folder / "7.zip") as archive:
        archive.extract(archive.members, folder / "out")
    files = (file for file in (folder / "out").rglob("*") if file.is_file())
    return {file.relative_to(folder / "out").as_posix(): file.read_bytes() for file in files}


def with_central_field(content, offset, layout, value):
    patched = bytearray(content)
    struct.pack_into(layout, patched, content.index(b"PK\1\2") + offset, value)
    return bytes(patched)


@pytest.mark.parametrize(
    "name", ["../x", "7/../../x", "..\\x", "/x", "C:\\x", "7/C:x", "venv/../../x"]
)
def test_a_path_outside_the_folder_is_refused_before_anything_is_written(tmp_path, name):
    with pytest.raises(Refusal, match="outside its folder"):
        unpack(zipped({"agent.py": "", "venv/pyvenv.cfg": "", name: ""}), tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["7.zip"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (zipped({link("7/data"): "../8"}), "7/data is a link"),
        (zipped({f"{n}": "" for n in range(2_001)}), "2,001 files, and the limit is 2,000"),
        (with_central_field(zipped({"a": "x"}), 24, "<I", 300_000_001), "the limit is 300,000,000"),
        (with_central_field(zipped({"a": "x" * 99}), 24, "<I", 1), "a is damaged"),
        (with_central_field(zipped({"a": "x"}), 8, "<H", 1), "password"),
        (zipped({"a": "x"}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"a/b": "", "a\\b": ""}), "a/b twice"),
        (zipped({"a": "", "a/b": ""}), "a/b twice"),
        (zipped({"x" * 300: ""}), "cannot be unpacked"),
        (zipped({"a/" * 60 + "b": ""}), "folders deep"),
        (zipped({"a": "x" * 99})[:-30], "cut short"),
        (b"Rar!\x1a\x07\x00", "not a zip"),
        (b"", "not a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_with_its_reason(tmp_path, content, reason):
    with pytest.raises(Refusal, match=reason):
        unpack(content, tmp_path)


def test_a_huge_list_of_files_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_LISTING_BYTES", 1_000)
    with pytest.raises(Refusal, match="too many files"):
        unpack(zipped({f"{n}": "" for n in range(100)}), tmp_path)


def test_what_is_left_out_counts_against_no_limit(tmp_path):
    files = {"7/agent.py": "a", "7/env/pyvenv.cfg": "", link("7/env/bin/python"): "python3"}
    files |= {f"7/env/lib/site-packages/{n}.py": "" for n in range(2_001)}
    files |= {"__MACOSX/7/._agent.py": "", "7/.DS_Store": "", "7/.git/HEAD": ""}
    assert unpack(zipped(files), tmp_path) == {"7/agent.py": b"a"}


def test_names_from_windows_and_macos_come_out_as_code_spells_them(tmp_path):
    name = "trọng số.npy"
    stand_in = "x" * len(name.encode())
    content = zipped({f"7\\{stand_in}": "1", "7/Nguye\u0302\u0303n": "2", "7\\empty\\": ""})
    unmarked = content.replace(stand_in.encode(), name.encode())
    assert unpack(unmarked, tmp_path) == {f"7/{name}": b"1", "7/Nguyễn": b"2"}


def test_a_full_disk_is_not_blamed_on_the_team(tmp_path, monkeypatch):
    def no_room(*files):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", no_room)
    with pytest.raises(WorkError, match="no room"):
        unpack(zipped({"a": "x"}), tmp_path)


@given(st.dictionaries(st.integers(0, 10_000), st.integers(0, 255), max_size=6))
def test_any_damage_is_refused_or_harmless(tmp_path_factory, damage):
    content = bytearray(zipped({"7/agent.py": "pass\n" * 9, "7/số": "x"}))
    for place, byte in damage.items():
        content[place % len(content)] = byte
    folder = tmp_path_factory.mktemp("damage")
    try:
        assert set(unpack(bytes(content), folder).values()) <= {b"pass\n" * 9, b"x"}
    except Refusal:
        assert damage
    assert {file.name for file in folder.iterdir()} <= {"7.zip", "out"}
