"""What a grade sheet's columns mean: Moodle's worksheet, Canvas's gradebook or a class list."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from fogbench.core.errors import InputError
from fogbench.core.text import shortened
from fogbench.course.grading.sheet_files import SheetFile, SheetRow, read_sheet_file
from fogbench.course.grading.workbooks import Worksheet, is_workbook, read_worksheets
from fogbench.course.intake.platforms import CANVAS, MOODLE
from fogbench.loading.group_ids import folded

# As `folded` gives them, the likeliest first. Other languages need the column's flag.
_HEADERS = {
    "id": "identifier|canvas user id|id|identifiant|identificador|identificativo|dinh danh",
    "group": "group|group name|team|group id|groupe|gruppe|grupo|gruppo|groep|nhom",
    "name": "full name|student|name|nom complet|vollstandiger name|nombre completo|nome completo"
    "|volledige naam|ho va ten|ten day du",
    "grade": "grade|mark|marks|score|note|bewertung|calificacion|nota|valutazione|cijfer|diem",
    "maximum": "maximum grade",
    "status": "status|statut|estado|stato|trang thai",
    "feedback": "feedback comments|feedback|feedback par commentaires|feedback als kommentar"
    "|comentarios de retroalimentacion|comentarios de feedback",
}
_ID = re.compile(r"(?P<word>\D{0,40})(?P<id>[0-9]+)(?:[.,]0+)?")
_SCHOOLS_PREFIX = re.compile(r"[A-Za-z]{1,4}[-_]?")
_ASSIGNMENT = re.compile(r"(?P<name>.*\S) \([0-9]+\)", re.S)
_NUMBER = re.compile(r"(?P<whole>[0-9][0-9.,'’\s]{0,11}?)(?:(?P<point>[.,])(?P<part>[0-9]{1,5}))?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?P<again>\1[0-9]{3})*")
_DECIMALS = re.compile(r"[0-9]+([.,])[0-9]{1,2}")
_SECONDS = {"year": 365 * 86_400, "day": 86_400, "hour": 3_600, "min": 60, "sec": 1}
_DURATION = rf"([0-9]{{1,5}}) ({'|'.join(_SECONDS)})s? "
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Columns:
    """The headers that the instructor has chosen. The rest are found."""

    grade: str | None = None
    id: str | None = None
    group: str | None = None


@dataclass(frozen=True)
class Person:
    row: SheetRow
    id: str
    name: str
    group: str

    def __str__(self) -> str:
        details = ", ".join(filter(None, [self.name, self.group])) or self.id
        return (
            f"line {self.row.line} ({shortened(details)})" if details else f"line {self.row.line}"
        )


class Sheet:
    """A sheet with a row for each student or team."""

    def __init__(self, path: Path, chosen: Columns, what: str = "grade sheet") -> None:
        self.tabs = read_worksheets(path, what) if is_workbook(path) else []
        self.file: SheetFile | Worksheet = (
            max(self.tabs, key=lambda tab: min(2, _known_headers(_header(tab, chosen), chosen)))
            if self.tabs
            else read_sheet_file(path, what)
        )
        self.header = _header(self.file, chosen)
        self._chosen = chosen
        self._body = [row for row in self.file.rows if row.line > self.header.line]
        self._id = self._column("id", chosen.id)
        self._group = self._column("group", chosen.group)
        first_is_known = 0 in (self._group, self._column("name"))
        if self._id is None and not first_is_known and _is_participant(self._body[:1]):
            self._id = 0
        self.platform = _platform([row.cell(self._id) for row in self._body])
        if self._id is None and self._group is None:
            raise self.choose("says whose each row is", "--id-column or --group-column")

    def people(self) -> list[Person]:
        name = self._column("name")
        people: list[Person] = []
        for row in self._body:
            found = _ID.fullmatch(row.cell(self._id))
            # Canvas has rows of its own above the students, such as Points Possible.
            if found or people or self.platform != CANVAS or row.cell(self._group):
                id_ = found["id"] if found else ""
                # A spreadsheet or pandas may have turned team 1 into 1.0.
                group = re.sub(r"^([0-9]+)[.,]0{1,2}$", r"\1", row.cell(self._group))
                people.append(Person(row, id_, row.cell(name), group))
        return people

    def people_in_presumed_groups(self) -> list[Person]:
        """Guesses the groups in a worksheet of unknown language, from a column before the grade."""
        if self.platform != MOODLE or self._group is not None or self._column("status"):
            return []
        column = self.grade_column() - 1
        if column in (self._id, self._column("name")):
            return []
        return [replace(person, group=person.row.cell(column)) for person in self.people()]

    def grade_column(self) -> int:
        cells = self.header.cells
        assignments = [n for n, cell in enumerate(cells) if _ASSIGNMENT.fullmatch(cell.strip())]
        if self._chosen.grade is None and assignments and self.platform == CANVAS:
            if len(assignments) > 1:
                raise self.choose("is this assignment's", "--column", assignments)
            return assignments[0]
        column = self._column("grade", self._chosen.grade)
        if column is None:
            raise self.choose("takes the grade", "--column")
        if column in (self._id, self._group):
            raise InputError(
                f"{self.file.path}: {cells[column]!r} says whose a row is. Choose another."
            )
        return column

    def feedback_column(self) -> int:
        column = self._column("feedback")
        if column is None:
            raise InputError(
                f"{self.file.path} has no column Feedback comments. Drop --feedback, or turn on "
                "feedback comments in Moodle's assignment and download the worksheet again."
            )
        return column

    def maximum(self) -> str:
        """The most that the platform allows for the grade, as it is written, or nothing."""
        grade, column = self.grade_column(), self._column("maximum")
        if column is None and self.platform == MOODLE:
            # In every language it follows the grade, and is the same for everyone.
            following = {person.row.cell(grade + 1) for person in self.people() if person.id}
            column = grade + 1 if len(following) == 1 else None
        if column is not None:
            cells = [row.cell(column) for row in self._body]
        else:
            first = next((person.row.line for person in self.people()), 0)
            cells = [row.cell(grade) for row in self._body if row.line < first]
        return next((cell for cell in cells if _read_number(cell)), "")

    @property
    def should_have_maximum(self) -> bool:
        return self.platform is not None or self._column("maximum") is not None

    def number(self, cell: str) -> Fraction | None:
        """Reads a number. The sheet's other numbers tell whether `1,000` is a thousand or one."""
        grouped = _THOUSANDS.fullmatch(cell)
        if not grouped:
            return _read_number(cell)
        mark = grouped[1]
        point = self._point_in_use or ("." if (mark, self.file.delimiter) == (".", ",") else None)
        large, small = cell.replace(mark, ""), cell.replace(mark, ".")
        if point is None and not grouped["again"]:
            raise InputError(
                f"{self.file.path}: {cell} is ambiguous, since it may be {large} or "
                f"{float(small):g}. Write it as one of these."
            )
        return Fraction(small if mark == point and not grouped["again"] else large)

    @cached_property
    def _point_in_use(self) -> str | None:
        """The decimal mark, if all the numbers that leave no doubt have the same one."""
        cells = (cell.strip() for row in self._body for cell in row.cells)
        points = {found[1] for cell in cells if (found := _DECIMALS.fullmatch(cell))}
        return points.pop() if len(points) == 1 else None

    def decimal_mark(self) -> str:
        """As the sheet writes its maximum or its grades. Excel pairs commas with semicolons."""
        grade = self.grade_column()
        written = [self.maximum(), *(row.cell(grade) for row in self._body)]
        clear = (cell for cell in written if not _THOUSANDS.fullmatch(cell))
        points = (found["point"] for cell in clear if (found := _NUMBER.fullmatch(cell)))
        usual = "," if self.file.delimiter == ";" else "."
        return next(filter(None, points), self._point_in_use or usual)

    def status(self, person: Person) -> str:
        return person.row.cell(self._column("status"))

    def choose(self, purpose: str, flag: str, among: Sequence[int] = ()) -> InputError:
        cells = [self.header.cell(n) for n in among or range(len(self.header.cells))]
        names = ", ".join(repr(shortened(cell)) for cell in cells[:60] if cell)
        return InputError(
            f"{self.file.path}, line {self.header.line}: which column {purpose}? "
            f"Name it with {flag}. The choices are {names}."
        )

    def _column(self, meaning: str, chosen: str | None = None) -> int | None:
        flag = "--column" if meaning == "grade" else f"--{meaning}-column"
        found = _columns_named(self.header, meaning, chosen)
        if chosen is not None and not found:
            raise self.choose(f"is {chosen!r}", flag)
        if len(found) > 1 and meaning in ("grade", "id", "group"):
            raise InputError(
                f"{self.file.path}, line {self.header.line}: several columns are called "
                f"{self.header.cell(found[0])!r}. Name one in full with {flag}, or rename the rest."
            )
        return found[0] if found else None


def _platform(ids: Sequence[str]) -> str | None:
    """Moodle writes `Participant 7`, and Canvas `7`. A school's own `s1234` is neither's."""
    first = next(filter(None, map(_ID.fullmatch, ids)), None)
    if first is None or _SCHOOLS_PREFIX.fullmatch(first["word"]):
        return None
    return MOODLE if first["word"] else CANVAS


def _read_number(cell: str) -> Fraction | None:
    """`1,000.50` or `1.000,50`: the last point or comma marks the decimals."""
    found = _NUMBER.fullmatch(cell)
    return found and Fraction(f"{re.sub('[^0-9]', '', found['whole'])}.{found['part'] or 0}")


def days_late(status: str) -> int | None:
    """Each day begun, from Moodle's `Submitted for grading - 1 day 3 hours late`."""
    late = re.search(rf"(?:{_DURATION}){{1,5}}late", status)
    if late is None:
        return None
    seconds = sum(int(count) * _SECONDS[unit] for count, unit in re.findall(_DURATION, late[0]))
    return math.ceil(seconds / _SECONDS["day"])


def _columns_named(header: SheetRow, meaning: str, chosen: str | None) -> list[int]:
    cells = [_plain(cell) for cell in header.cells]
    for name in [_plain(chosen)] if chosen is not None else _HEADERS[meaning].split("|"):
        short = [(found["name"] if (found := _ASSIGNMENT.fullmatch(c)) else c) for c in cells]
        for names in (cells, short) if chosen is not None else (cells,):
            if name in names:
                return [column for column, cell in enumerate(names) if cell == name]
    return []


def _plain(header: str) -> str:
    return folded(header[:500].replace("_", " "))


def _known_headers(row: SheetRow, chosen: Columns) -> int:
    """Counts the meanings that a row has a header for."""
    known = sum(bool(_columns_named(row, m, getattr(chosen, m, None))) for m in _HEADERS)
    return known + any(_ASSIGNMENT.fullmatch(cell.strip()) for cell in row.cells)


def _header(file: SheetFile | Worksheet, chosen: Columns) -> SheetRow:
    """The row that names the columns. Titles may stand above it."""
    rows = [row for row in file.rows[:_TITLE_ROWS] if sum(map(bool, row.cells)) > 1]
    rows = rows or file.rows[:1]
    candidates = [
        row
        for place, row in enumerate(rows)
        if _columns_named(row, "id", chosen.id)
        or _columns_named(row, "group", chosen.group)
        or (_is_participant(rows[place + 1 : place + 2]) and sum(map(bool, row.cells)) > 3)
    ]
    if candidates:
        # A title such as `Group,AI-2` looks like a header too, but like less of one.
        headers = [row for row in candidates if not _is_participant([row])] or candidates
        return max(headers, key=lambda row: _known_headers(row, chosen) + len(set(row.cells)) / 2)
    return max(rows, key=lambda row: sum(map(bool, row.cells)))


def _is_participant(rows: Sequence[SheetRow]) -> bool:
    """Whether a row starts as Moodle's do in any language: with a word and a number."""
    return any((found := _ID.fullmatch(row.cell(0))) and found["word"] for row in rows)
