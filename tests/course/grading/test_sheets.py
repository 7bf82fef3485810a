import csv
import io
import zipfile
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference

from fogbench.cli.output import console
from fogbench.cli.views.marks import show_filled
from fogbench.core.errors import InputError
from fogbench.course.grading.filling import fill_sheet, late_in_sheet, unread_statuses
from fogbench.course.grading.marking import Marks, TeamMarks
from fogbench.course.grading.roster import match_rows
from fogbench.course.grading.rounds import TeamRecord
from fogbench.course.grading.scheme import STATEMENT
from fogbench.course.grading.scores import Score
from fogbench.course.grading.sheet_files import read_sheet_file
from fogbench.course.grading.sheets import Columns, Sheet, days_late
from fogbench.course.intake.platforms import Uploader

MOODLE = """\
Identifier,"Full name",Status,Grade,"Maximum Grade","Feedback comments"
"Participant 11","Zoé, Ann",Submitted for grading,{},10.00,
"Participant 12",=Bo,"Submitted for grading - 1 day 2 hours late",{},10.00,"two ""quoted""
lines"
"Participant 13",Cy,No submission,,10.00,
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5),Arena (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Zoé, Ann",11,007,ann,A,1.00,{},50
Bo,12,008,bo,A,2.00,{},60
Cy,13,009,cy,A,3.00,,70
"""


def entry(name, *uploaders):
    return TeamRecord(name, {1: name}, [Uploader(*uploader) for uploader in uploaders])


def teams(platform):
    return [entry("1", (platform, "11", "ann")), entry("2", (platform, "12", "bo")), entry("3")]


def marks(reason="why"):
    totals = {"1": Fraction(15, 2), "2": Fraction(10), "3": Fraction(0)}
    scores = {team: Score(total, reason) for team, total in totals.items()}
    return Marks(STATEMENT, [TeamMarks(team, {}, s, []) for team, s in scores.items()], [])


@pytest.fixture
def sheet(tmp_path):
    def read(content, name="sheet.csv", **columns):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Sheet(tmp_path / name, Columns(**columns))

    return read


def fill(sheet, platform="Moodle", feedback=False, reason="why"):
    matches = match_rows(sheet, teams(platform), None)
    return fill_sheet(sheet, matches, marks(reason), feedback=feedback)


def in_german_excel(text):
    rows = [[cell.replace(".", ",") for cell in row] for row in csv.reader(io.StringIO(text))]
    written = io.StringIO()
    csv.writer(written, delimiter=";").writerows(rows)
    return written.getvalue()


SAVINGS = {
    "as it came": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "semicolons": lambda text: in_german_excel(text).encode("cp1252"),
    "title": lambda text: f"Arena, marks of 2024\n,,,\n\n{text}\n,,,,,\n".encode(),
    "title and semicolons": lambda text: f"Arena, 1, 2;;\n{in_german_excel(text)}".encode(),
    "no last line end": lambda text: text.strip().encode(),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_only_the_grades_change_in_a_worksheet(sheet, save):
    filled = fill(sheet(save(MOODLE.format("", ""))))
    assert filled.content == save(MOODLE.format("7.50", "10.00"))
    assert [row.partition(" (")[2] for row in filled.unmatched_rows] == ["Cy)"]
    assert filled.teams_without_row == ["3"]


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_a_gradebook_gets_marks_out_of_its_own_points(sheet, save):
    filled = fill(sheet(save(CANVAS.format("", "3")), grade="arena"), "Canvas")
    assert filled.content == save(CANVAS.format("15.00", "20.00"))
    assert len(filled.unmatched_rows) == 1
    assert "× 20/10" in filled.notices[0]
    assert "had another grade" in filled.notices[1]


def test_of_several_assignments_none_is_guessed(sheet):
    with pytest.raises(InputError, match=r"--column\. The choices are 'Quiz \(5\)', 'Arena"):
        sheet(CANVAS).grade_column()
    assert sheet(CANVAS.replace("Quiz (5)", "Notes")).grade_column() == 6


def test_known_translations_work(sheet):
    text = (
        "ID;Vollständiger Name;Gruppe;Bewertung;Bestwertung\nTeilnehmer/in5;A;Gruppe 1;{};100,00\n"
    )
    assert fill(sheet(text.format(""))).content == text.format("75,00").encode()


def test_other_translations_get_a_message_and_then_work(sheet):
    text = "Tunniste,Koko nimi,Tila,Arvosana,Maksimi\nOsallistuja11,A,x,{},20\n"
    with pytest.raises(InputError, match=r"line 1: which column takes the grade.*'Arvosana'"):
        sheet(text).grade_column()
    assert fill(sheet(text.format(""), grade="Arvosana")).content == text.format("15.00").encode()


def test_a_class_list_with_short_rows(sheet):
    filled = fill(sheet("Name,Team,Room,Mark\nAnn,group 01\nBo,2,5\n"))
    assert filled.content == b"Name,Team,Room,Mark\nAnn,group 01,,7.50\nBo,2,5,10.00\n"


@pytest.mark.parametrize(
    "text",
    [
        "ID,Team,Grade,Year\ns11,2,{},2026\ns12,1,{},2026\n",
        "Team,Grade,Year\nGroup 2,{},2026\nGroup 1,{},2026\n",
        "Name,Team,Grade,Year\nStudent 11,2,{},2026\nStudent 12,1,{},2026\n",
    ],
)
def test_a_class_list_is_not_taken_for_moodles_worksheet(sheet, text):
    filled = fill(sheet(text.format("", "")))
    assert (filled.content.decode(), filled.notices) == (text.format("10.00", "7.50"), [])


def test_feedback_stays_text_on_moodles_page(sheet):
    content = SAVINGS["Windows-1252"](MOODLE.format("", ""))
    filled = fill(sheet(content), feedback=True, reason='<b>"ố",;=1')
    rows = list(csv.reader(io.StringIO(filled.content.decode("cp1252"))))
    assert rows[1][3:] == ["7.50", "10.00", 'total: &lt;b&gt;"&#7889;",;\'=1']


def matched(sheet, entries, groups=None):
    return [match.team or sorted(match.teams) for match in match_rows(sheet, entries, groups)]


def test_a_groups_id_is_not_taken_for_a_participants(sheet):
    entries = [entry("1", ("Moodle", "11", "Owls")), entry("2", ("Moodle", "12", "Group 2"))]
    rows = [
        "Participant 12,Owls",
        "Participant 11,Group 2",
        "Participant 5,Owls",
        "Participant 6,X",
    ]
    assert matched(sheet("\n".join(["Identifier,Group", *rows])), entries) == ["1", "2", "1", []]


def test_nor_is_it_in_an_unknown_language(sheet):
    rows = "Tunniste,Nimi,Tila,Ryhmä,Arvosana\nOsallistuja11,A,x,Cats,\nOsallistuja5,B,x,Owls,"
    assert matched(sheet(rows, grade="Arvosana"), [entry("1", ("Moodle", "11", "Owls"))]) == [
        [],
        "1",
    ]


@pytest.mark.parametrize(
    "text", [CANVAS.replace("20.00", "#REF!").format("", ""), "Team,Arena,Maximum Grade\n1,,#REF!"]
)
def test_a_maximum_that_cannot_be_read_is_pointed_out(sheet, text):
    filled = fill(sheet(text, grade="Arena"), "Canvas")
    assert filled.notices == [
        "The sheet gives no maximum that can be read, so its grades are out of 10."
    ]


def test_a_row_that_fits_two_teams_gets_neither(sheet):
    assert matched(sheet("Identifier,Group\nParticipant 11,2"), teams("Moodle")) == [["1", "2"]]


def test_a_name_counts_only_where_it_is_unique(sheet):
    rows = "Identifier,Full name,Grade\nParticipant 1,Ann\nParticipant 2,Bo\nParticipant 3,Bo"
    assert matched(sheet(rows), teams("Moodle")) == ["1", [], []]


def test_teammates_come_from_a_list_of_groups(sheet):
    groups = sheet("name,canvas_user_id,user_id,group_name\nBo,12,8,Owls\nCy,13,9,Owls", "g.csv")
    assert matched(sheet(CANVAS), teams("Canvas"), groups) == ["1", "2", "2"]


@pytest.mark.parametrize(
    ("status", "days"),
    [
        ("Submitted for grading - 5 mins 2 secs late", 1),
        ("Submitted for grading - 2 days late - Graded", 2),
        ("Submitted for grading - 2 days 1 hour late", 3),
        ("No submission - Assignment is overdue by: 3 days", None),
    ],
)
def test_each_day_begun_is_a_day_late(status, days):
    assert days_late(status) == days


def test_a_status_in_another_language_is_not_taken_for_punctual(sheet):
    english = sheet(MOODLE)
    assert late_in_sheet(english, match_rows(english, teams("Moodle"), None)) == {"2": 2}
    other = sheet(MOODLE.replace("1 day 2 hours late", "Muộn 1 ngày"))
    assert unread_statuses(other, match_rows(other, teams("Moodle"), None)) == ["2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"PK\3\4\0\0", "save it as CSV"),
        (b'ID,Grade\n1,\n"2,\n', "line 3: a quotation mark"),
        (b"Who,Grade\nAnn,\n", "--id-column or --group-column"),
        (b"ID,Grade,Grade\n1,,\n", "several columns"),
        (b"," * 1_000_001, "more than 1,000,000 cells"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_sheet_is_refused(sheet, content, message):
    with pytest.raises(InputError, match=message):
        sheet(content).grade_column()


@given(
    st.lists(st.lists(st.text('a,; "\r\n'), min_size=3, max_size=3), max_size=5), st.text('a,"\n')
)
def test_cells_are_read_and_written_as_the_csv_module_does(tmp_path_factory, rows, new):
    rows = [["id", "x", "y", "z"], *(["1", *row] for row in rows)]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    path = tmp_path_factory.mktemp("sheet") / "a.csv"
    path.write_bytes(text.getvalue().encode())
    file = read_sheet_file(path, "sheet")
    assert [row.cells for row in file.rows] == rows
    rows[-1][2] = new
    changed = file.with_cells({file.rows[-1].line: {2: new}}).decode()
    assert list(csv.reader(io.StringIO(changed, newline=""))) == rows


@pytest.mark.parametrize(("header", "advised"), [("Group", False), ("Room", True)])
def test_groups_are_asked_for_only_if_none_are_in_use(sheet, tmp_path, header, advised):
    rows = "Participant 11,Ann,Submitted,Group 1,\nParticipant 13,Cy,No submission,Group 9,\n"
    filled = fill(sheet(f"Identifier,Full name,Status,{header},Grade\n{rows}"))
    shown = io.StringIO()
    show_filled(console(shown), filled, tmp_path / "filled.csv")
    assert "line 3 (Cy" in shown.getvalue()
    assert ("--group-column" in shown.getvalue()) == advised


THOUSAND = 'Student,ID,Cave (8),Score\nPoints Possible,,"{}",\nAnn,11,{},{}\n'


@pytest.mark.parametrize(
    ("maximum", "other", "grade"),
    [
        ("1,000", "0.00", "750.00"),
        ("1.000", '"0,00"', '"750,00"'),
        ("1,000", '"0,00"', '"0,75"'),
        ("1,000.00", "", "750.00"),
        ("1\u202f000,00", "", '"750,00"'),
        ("1,000,000", "", "750000.00"),
        ("20.000", "", "15.00"),
    ],
)
def test_other_numbers_tell_thousands_from_decimals(sheet, maximum, other, grade):
    filled = fill(sheet(THOUSAND.format(maximum, "", other)), "Canvas")
    assert filled.content.decode() == THOUSAND.format(maximum, grade, other)


def test_with_no_other_number_a_thousand_is_ambiguous(sheet):
    with pytest.raises(InputError, match="1,000 is ambiguous, since it may be 1000 or 1"):
        fill(sheet(THOUSAND.format("1,000", "", "")), "Canvas")


@pytest.mark.parametrize("title", ["Group,B-1", "ID,CS 101,,,,", "Team,4\nGrade,final"])
@pytest.mark.parametrize("text", [MOODLE, "Team,Grade\n1.0,{}\n2.0,{}\n"])
def test_titles_that_look_like_headers_and_teams_as_floats(sheet, title, text):
    filled = fill(sheet(f"{title}\n\n{text}".format("", "")))
    assert filled.content.decode() == f"{title}\n\n{text}".format("7.50", "10.00")


def workbook(grade=None):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "for the staff"])
    tab = book.create_sheet("Marks")
    for row in [["Autumn"], [], ["Team", "Grade", "Twice", "Feedback"], [1, grade, "=B4*2"], [2.0]]:
        tab.append(row)
    tab["B4"].number_format = "0.0"
    chart = BarChart()
    chart.add_data(Reference(tab, 2, 4, 2, 5))
    tab.add_chart(chart)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def test_a_workbook_gets_numbers_and_keeps_all_its_other_parts(sheet):
    given = workbook("old")
    filled = fill(sheet(given, "a.xlsx"), feedback=True)
    tab = openpyxl.load_workbook(io.BytesIO(filled.content))["Marks"]
    assert list(tab.values)[3:] == [(1, 7.5, "=B4*2", "total: why"), (2, 10, None, "total: why")]
    assert tab["B4"].number_format == "0.0"
    old, new = (zipfile.ZipFile(io.BytesIO(content)) for content in (given, filled.content))
    changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed == {"xl/workbook.xml", "xl/worksheets/sheet2.xml"}
    assert "on the tab 'Marks'" in filled.notices[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [(lambda: workbook("=1+1"), "B4 holds a formula"), (lambda: b"PK", "not an Excel workbook")],
)
def test_a_workbook_that_cannot_be_filled(sheet, content, message):
    with pytest.raises(InputError, match=message):
        fill(sheet(content(), "a.xlsx"))
