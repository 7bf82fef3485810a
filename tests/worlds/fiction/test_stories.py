import shutil
from hashlib import sha256

import pytest

import fogbench
from fogbench import InputError, WorkError
from fogbench.worlds.fiction.stories import DOWNLOADS, OWN_FILE, STORY, Download
from tests.support.models import serving

OWN = OWN_FILE.read_bytes()
PADDED = OWN + bytes(512)


def blorb(**chunks):
    body = b"IFRS"
    for kind, data in {"RIdx": bytes(4), **chunks}.items():
        body += kind.encode() + len(data).to_bytes(4) + data + bytes(len(data) % 2)
    return b"FORM" + len(body).to_bytes(4) + body


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"", "an empty file"),
        (b"Once upon a time" * 99, "not a Z-machine story"),
        (b"\x05" + bytes(999), "not a Z-machine story"),
        (OWN[:30], "cut short"),
        (OWN[:40_000], "cut short: it has 40,000 of"),
        (b"\x06" + OWN[1:], "version 6"),
        (b"Glul" + bytes(99), "Glulx"),
        (blorb(PNG_=b"ZCOD"), "Blorb package with no Z-machine story"),
        (blorb(ZCOD=OWN)[:40_000], "cut short"),
        (blorb(GLUL=b"Glul"), "Blorb package with a Glulx"),
        (b"PK\x03\x04", "zip"),
        (b"\n<!DOCTYPE html>", "web page"),
        (OWN + bytes(3_000_000), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_story_is_named_for_what_it_is(tmp_path, content, named):
    (tmp_path / "game.z5").write_bytes(content)
    with pytest.raises(InputError, match=f"game.z5: .*{named}"):
        STORY.read(tmp_path / "game.z5")


def test_the_story_in_a_blorb_package_is_the_story_itself(tmp_path):
    (package := tmp_path / "game.zblorb").write_bytes(blorb(JPEG=bytes(3_000_001), ZCOD=PADDED))
    story = STORY.read(package)
    assert (story.sha256, story.content()) == (sha256(PADDED).hexdigest(), PADDED)


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'zork1'"):
        STORY.read("zork")


def test_a_run_replays_after_its_story_has_gone_or_says_what_it_needs(tmp_path, empty_cache):
    (story := tmp_path / "mine.z5").write_bytes(PADDED)
    out = tmp_path / "run.fog"
    played = fogbench.play("fiction", "random", options={"story": story, "max_steps": 2}, out=out)
    story.unlink()
    with fogbench.open_run(out) as run:
        assert run.settings.options["story"] == f"story@{sha256(PADDED).hexdigest()}"
        assert run.replay(run.lineups()[0], 0) == played.frames
        shutil.rmtree(empty_cache)
        with pytest.raises(InputError, match="not on this machine"):
            run.replay(run.lineups()[0], 0)


@pytest.fixture
def download(monkeypatch):
    """Gives `zork1` the hash of a story that we may serve."""
    stand_in = Download("zork1.z3", "", sha256(PADDED).hexdigest(), DOWNLOADS["zork1"].licence)
    monkeypatch.setitem(DOWNLOADS, "zork1", stand_in)

    def from_server(status, content):
        asked = []
        with serving(lambda path, *_: asked.append(path) or (status, content)) as url:
            monkeypatch.setenv("FOGBENCH_STORY_MIRROR", url)
            assert STORY.read("zork1").content() == PADDED
        return asked

    return from_server


def test_a_story_is_downloaded_once_with_its_licence_shown(download, capsys, empty_cache):
    assert download(200, PADDED) == ["/zork1.z3"]
    assert "MIT licence" in capsys.readouterr().err
    assert download(200, PADDED) == []
    (empty_cache / "zork1.z3").write_bytes(b"spoilt")
    assert download(200, PADDED) == ["/zork1.z3"]


@pytest.mark.parametrize(("status", "message"), [(200, "hash differs"), (404, "Cannot download")])
def test_a_bad_download_is_not_kept(download, empty_cache, status, message):
    with pytest.raises(WorkError, match=message):
        download(status, OWN)
    assert not list(empty_cache.iterdir())
