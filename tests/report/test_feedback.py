import base64
import io
import json
import re
import zipfile
import zlib

import pytest

import fogbench
from tests.support.teams import CORRIDOR, team_source
from tests.support.uploads import write_folder, write_zip

SHEET = """\
Identifier,Full name,Group,Grade
Participant 52,Ann_Li,Group 1,
Participant 7,Bo,Group 1,
Participant 51,Cy,Group 2,
Participant 9,Di,Group 9,
"""


def all_text(packed):
    """Replays are compressed, so they are unpacked."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
    replays = re.findall(r'Replay\.arrived\("([^"]+)"', text)
    assert replays
    return text + "".join(zlib.decompress(base64.b64decode(each)).decode() for each in replays)


@pytest.mark.slow
def test_each_participant_gets_only_their_own_teams_feedback_in_moodles_layout(
    cli, write, tmp_path
):
    sources = {
        n: team_source(f"print('said{n}'); return Move.RIGHT", f"raise KeyError('bug{n}')")
        for n in (1, 2)
    }
    uploads = {f"Group {n}_5{n}_assignsubmission_file/agent.py": sources[n] for n in sources}
    download = write_zip(tmp_path / "all.zip", uploads)
    options = {"maze": CORRIDOR, "max_steps": 6}
    fogbench.tournament(download, add="random", options=options, out=tmp_path / "1.fog", jobs=1)
    command = ["grade", "1.fog", "--sheet", write("Grades.csv", SHEET), "--feedback-files"]
    assert "is not feedback" in cli(*command, "all.zip", status=2).stderr
    for _ in range(2):
        cli(*command, "feedback.zip")
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        texts = {name: all_text(archive.read(name)) for name in archive.namelist()}
    people = {"Ann Li_52": 1, "Bo_7": 1, "Cy_51": 2}
    assert list(texts) == [f"{person}_assignsubmission_file_/feedback.zip" for person in people]
    for text, team in zip(texts.values(), people.values(), strict=True):
        assert set(re.findall(r"(?:said|bug)\d", text)) == {f"said{team}", f"bug{team}"}
        assert "3 × 1/2 = 1.5" in text


@pytest.mark.slow
def test_marks_by_loss_and_the_review_in_each_teams_folder(cli, write, tmp_path):
    agent = "class Agent:\n    def act(self, seen):\n        return %d\n"
    lying = "    def counters(self):\n        return {'loss': 0}\n"
    write_folder(tmp_path / "class", {"ann/agent.py": agent % 1 + lying, "bo/agent.py": agent % 2})
    cli("eval", "cliff", "--submissions", "class", "-n", 3, "--out", "run.fog", "-j", 1)
    losses = {own.name: own.loss.mean for own in fogbench.review(tmp_path / "run.fog").agents}
    scheme = """
        parts.play = {from = "metric", marks = 10, metric = "loss", zero = 100, full = 0}
        parts.place = {from = "rank", marks = 1, metric = "loss"}
    """
    command = ["grade", "run.fog", "--scheme", write("s.toml", scheme), "--json"]
    for team in json.loads(cli(*command, "--feedback-files", "out").stdout)["teams"]:
        loss = losses[team["team"]]
        assert 0 < loss < 100
        assert team["parts"]["play"] == pytest.approx(10 - loss / 10, abs=0.006)
        assert team["parts"]["place"] == (loss == min(losses.values()))
        folder = tmp_path / "out" / team["team"]
        page = (folder / "index.html").read_text("utf-8")
        assert f"<b>{loss:.2f}</b>" in page
        replays = re.findall(r"replay.html#episode=([\d-]+)", page)
        assert replays
        assert all((folder / f"round-1/replays/{each}.js").exists() for each in replays)
