"""Fogbench's own modules stand in for students' code."""

import json
import re
from pathlib import Path

import pytest

import fogbench
from fogbench.core.registry import world_spec
from fogbench.course.intake.teams import take_in
from fogbench.course.similarity.fingerprints import NO_RUN, read_source
from fogbench.course.similarity.pairs import find_similar
from tests.support.disguises import disguised
from tests.support.uploads import write_folder

SPEC = world_spec("wumpus")
PACKAGE = Path(fogbench.__file__).parent
NAMES = ["tournament/standings", "ladder/pairing", "grading/roster", "intake/platforms"]
A, B, C, GIVEN = ((PACKAGE / f"course/{name}.py").read_text("utf-8") for name in NAMES)
STARTER = (PACKAGE / "worlds/wumpus/starter/agent.py").read_text("utf-8")


@pytest.fixture
def similar(tmp_path):
    def find(agents, others={}, given=()):  # noqa: B006
        files = {f"class/{team}/agent.py": text for team, text in enumerate(agents, 1)}
        write_folder(tmp_path, files | others)
        return find_similar(SPEC, take_in(SPEC, tmp_path / "class"), [tmp_path / g for g in given])

    return find


def named(found):
    return [(pair.a, pair.b) for pair in found.pairs]


def test_a_disguised_copy_is_found_even_inside_a_larger_submission(similar):
    found = similar([A, B, C], {"class/3/lib/aid.py": disguised(A, swap_statements=True)})
    (pair,) = found.pairs
    assert (pair.a, pair.b, pair.identical) == ("1", "3", False)
    assert pair.share > 0.8
    own, copied = pair.passages[0]
    assert (own.file, copied.file) == ("agent.py", "lib/aid.py")
    assert own.text.split("\n") == A.split("\n")[own.first - 1 : own.last]


def test_the_starter_and_what_most_teams_share_do_not_count(similar):
    found = similar([STARTER, STARTER + "\n", A + GIVEN, B + GIVEN, C + GIVEN, GIVEN])
    assert named(found) == []
    assert found.notices[0].endswith("1, 2 and 6.")


@pytest.mark.parametrize(
    ("place", "given", "pairs"),
    [("x.txt", [], [("1", "2")]), ("class/template.py", [], []), ("kit/a.py", ["kit"], [])],
)
def test_the_courses_own_files_do_not_count(similar, place, given, pairs):
    assert named(similar([GIVEN, GIVEN + A, B, C], {place: GIVEN}, given)) == pairs


def test_three_copies_in_a_small_class_are_not_taken_for_common_code(similar):
    assert named(similar([A, A, disguised(A), B])) == [("1", "2"), ("1", "3"), ("2", "3")]


C_LIKE = """
// Sums the path.
int aa(int bb, int cc) { int dd = 0; /* so far */
  for (int ee = bb; ee < cc; ee++) { if (ff(ee, "gg")) dd += ee*-2; }
  return dd; }
"""
PROLOG = """
% Sums the path.
aa([], Bb, Bb). /* so far */
aa([cc(Dd, Ee)|Ff], Bb, Gg) :- Hh is Bb+Dd*Ee, \\+ ii(Dd), aa(Ff, Hh, Gg).
"""


@pytest.mark.parametrize("name", ["a.java", "a.cpp", "a.cjs", "a.pl"])
def test_names_comments_and_layout_do_not_change_the_fingerprints(write, name):
    def runs(text):
        file = write(name, text)
        return read_source([file], file.parent).runs.tolist()

    text = PROLOG if name == "a.pl" else C_LIKE
    changed = re.sub(r"\b([A-Ia-i])([a-i])\b", lambda m: m[0] + "_x" * (m[0] != "if"), text)
    changed = changed.replace("so far", "mine").replace("*-", " * -").replace(", ", " ,\n ")
    assert runs(changed) == runs(text) != runs(text.replace("+", "-"))
    assert len(set(runs(text)) - {NO_RUN}) > 20


def test_the_command(cli, tmp_path):
    marked = A + "\nx = '<script>'\n" + GIVEN
    files = {"1/agent.py": marked, "2.zip": {"agent.py": marked}, "3/agent.py": B, "4.rar": ""}
    write_folder(tmp_path / "class", files)
    (pair,) = json.loads(cli("similar", "wumpus", "class", "--json").stdout)["pairs"]
    assert (pair["a"], pair["b"], pair["share"], pair["identical"]) == ("1", "2", 1, True)
    shown = cli("similar", "wumpus", "class", "--out", "pages").stdout
    assert all(words in shown for words in ("1 pair is", "2: agent.py, lines", "refused: 4."))
    assert (tmp_path / "pages/pages/1.html").read_text("utf-8").count("&lt;script&gt;") == 2
    assert "no such file" in cli("similar", "wumpus", "class", "--given", "x", status=2).stderr
