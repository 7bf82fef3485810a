"""Uploads that are not the zip that was asked for, and Canvas's rarer names."""

import gzip
import io
import json
import tarfile

import pytest

from fogbench.core.registry import world_spec
from fogbench.course.intake.teams import take_in
from tests.support.uploads import IDLER, shooter, write_folder

SPEC = world_spec("wumpus")
UUID = "1c8e7d63-2a5f-4b8c-9d4e-6f7a8b9c0d1e"


@pytest.fixture
def teams_in(tmp_path):
    return lambda files: {t.name: t for t in take_in(SPEC, write_folder(tmp_path, files)).teams}


def files_of(team):
    assert team.entrant.load_error is None
    return {file.name: file.read_text() for file in team.entrant.files()}


def tarred(files, compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as tar:
        for name, text in files.items():
            info = tarfile.TarInfo(name)
            info.type, info.size = (tarfile.REGTYPE, len(text)) if text else (tarfile.SYMTYPE, 0)
            tar.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


def header_alone(kind, size):
    info = tarfile.TarInfo("agent.py")
    info.type, info.size = kind, size
    return gzip.compress(info.tobuf())


def notebook(*cells):
    code = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": c} for c in cells]
    text = {"cell_type": "markdown", "metadata": {}, "source": "Our agent"}
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": [text, *code]})


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_a_tar_archive_is_taken_in_with_a_note(teams_in, compression):
    packed = tarred({"./7/agent.py": IDLER, "7/env/site-packages/x": ""}, compression)
    team = teams_in({f"7.tar.{compression}".rstrip("."): packed})["7"]
    assert files_of(team) == {"agent.py": IDLER}
    assert "is a tar archive" in " ".join(team.notes)


@pytest.mark.parametrize(
    ("packed", "reason"),
    [
        (tarred({"../agent.py": IDLER}), "outside its folder"),
        (tarred({"agent.py": IDLER, "x": ""}), "x is a link"),
        (tarred({"agent.py": IDLER})[:-60], "damaged or cut short"),
        (header_alone(tarfile.REGTYPE, 5_000_000_000), "holds too much"),
        (header_alone(tarfile.GNUTYPE_LONGNAME, 5_000_000_000), "too many files"),
    ],
    ids=range(5),
)
def test_a_bad_tar_archive_forfeits(teams_in, packed, reason):
    assert reason in teams_in({"7.tar.gz": packed})["7"].entrant.load_error


def test_a_notebooks_code_is_the_agent(teams_in):
    cells = ["!pip install x\nif True:\n    %cd x", "%%bash\nls -l", "%%time\nn = (7\n% 4)", IDLER]
    team = teams_in({"7/Lab 1.ipynb": notebook(*cells), "7/table.txt": "1"})["7"]
    files, names = files_of(team), {}
    exec(files["agent.py"], names)
    assert (names["n"], names["Agent"].shots, files["table.txt"]) == (3, 0, "1")
    assert "the notebook Lab 1.ipynb" in team.notes[0]


def test_a_notebook_that_writes_the_agent_gives_only_what_it_writes(teams_in):
    cells = ["%%writefile agent.py\nold", "%%writefile agent.py\na", "%%writefile -a agent.py\nb"]
    team = teams_in({"ann.ipynb": notebook(*cells, "%%writefile ../../aid.py\nc", "1 / 0")})["ann"]
    assert files_of(team) == {"agent.py": "a\nb\n", "aid.py": "c\n"}


def test_stand_ins_are_never_guessed_and_never_change_the_upload(teams_in, tmp_path):
    files = {"1/agent.py.txt": IDLER, "1/report.ipynb": notebook(), "2/a.ipynb": "{}"}
    teams = teams_in(files | {"3/a.ipynb": notebook(), "3/b.ipynb": notebook()})
    assert files_of(teams["1"])["agent.py"] == IDLER
    assert teams["1"].notes == ("Took agent.py.txt for agent.py.",)
    assert "must hold agent.py" in teams["1"].entrant.misnamed[0]
    assert not (tmp_path / "1/agent.py").exists()
    assert "a.ipynb is not a notebook" in teams["2"].entrant.load_error
    assert "ambiguous" in teams["3"].entrant.load_error


def test_canvas_names(teams_in):
    reader = "open('book.v3.txt'), open('net-1.pt')"
    teams = teams_in(
        {
            f"ann_1_10_agent-{UUID}.py": IDLER,
            "bo_2_11_agent-1-1.py": "open('net-1.pt')",
            "bo_2_12_map-1.v2.txt": "",
            "bo_2_13_net-1.pt": "",
            "cy_3_14_agent.py": reader,
            "cy_3_15_book-2.v3.txt": "",
            "anon_Zx9Qa_16_agent.py": IDLER,
            "anon_Zx9Qa_17_aid.py": "",
            "LATE_anon_12345_18_agent.py": IDLER,
            "3musketeers_4_19_agent.py": IDLER,
            "8_LATE_5_20_work.zip": {"agent.py": IDLER},
            "di_6_21_9-1.tar.gz": tarred({"agent.py": IDLER}),
        }
    )
    assert {name: list(files_of(team)) for name, team in teams.items()} == {
        **{name: ["agent.py"] for name in ("ann", "anon_12345", "3musketeers", "8", "9")},
        "bo": ["agent.py", "map.v2.txt", "net-1.pt"],
        "cy": ["agent.py", "book.v3.txt"],
        "anon_Zx9Qa": ["agent.py", "aid.py"],
    }
    assert [name for name, team in teams.items() if team.late] == ["8", "anon_12345"]


def test_dated_names_are_not_canvas(teams_in):
    assert len(teams_in({f"{n}_2025_03_lab.zip": {"agent.py": IDLER} for n in (1, 2)})) == 2


def test_identical_submissions_are_mentioned_but_not_refused_ones(cli, tmp_path):
    files = {"1/agent.py": IDLER, "2.zip": {"agent.py": IDLER}, "3/agent.py": shooter(1)}
    write_folder(tmp_path / "class", files | {"4/x": "", "5/x": ""})
    said = cli("tournament", "class", "--dry-run").stdout
    assert (said.count("identical"), "identical files: 1, 2." in said) == (1, True)
