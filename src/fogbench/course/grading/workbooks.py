"""Reading an Excel workbook, and changing some of its cells while all the rest stays as it is."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar
from xml.dom import minidom

from fogbench.core.errors import InputError
from fogbench.core.text import at_home, read_bytes
from fogbench.course.grading.sheet_files import MAX_CELLS, SHEET_LIMIT, Changes, SheetRow

SUFFIXES = (".xlsx", ".xlsm")
MAX_UNPACKED_BYTES = 60_000_000


@dataclass(frozen=True)
class Worksheet:
    """One tab of a workbook."""

    path: Path
    content: bytes
    """The whole workbook."""
    title: str
    part: str
    """The name of the tab's XML file in the workbook, which is a zip."""
    workbook_part: str
    rows: list[SheetRow]
    """Without the blank ones."""
    delimiter: ClassVar[str] = ","
    """Its numbers are read as those of a file with commas are, with a decimal point."""

    def with_cells(self, changes: Changes, point: str = ".") -> bytes:
        """The workbook with these cells changed, by line and column."""
        # Saving through openpyxl would drop shapes, parts of charts and the formulas' results.
        written = io.BytesIO()
        with (
            zipfile.ZipFile(io.BytesIO(self.content)) as old,
            zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            for name in old.namelist():
                part = old.read(name)
                if name == self.part:
                    part = self._changed(part, changes)
                elif name == self.workbook_part:
                    part = _recalculated_on_opening(part)
                new.writestr(name, part)
        return written.getvalue()

    def _changed(self, part: bytes, changes: Changes) -> bytes:
        document = minidom.parseString(part)
        line = 0
        for row in _children(_children(document.documentElement, "sheetData")[0], "row"):
            line = int(row.getAttribute("r") or line + 1)
            for column, value in changes.get(line, {}).items():
                cell = _cell(row, line, column + 1)
                if _children(cell, "f"):
                    raise InputError(
                        f"{self.path}: cell {cell.getAttribute('r')} holds a formula, which would "
                        "be lost. Clear it, or choose another column with --column."
                    )
                _set_value(cell, value)
        return document.toxml("utf-8")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def check_workbook_path(filled: Path, sheet: Path, keep: Iterable[Path | None]) -> None:
    """Refuses a place where the filled copy of a workbook should not go."""
    if filled.suffix.lower() != sheet.suffix.lower():
        raise InputError(f"{filled} is no name for a copy of {sheet}. End it in {sheet.suffix}.")
    for other in map(at_home, filter(None, keep)):
        if at_home(filled).exists() and other.exists() and other.samefile(at_home(filled)):
            raise InputError(f"{other} would be overwritten. Name another file to write.")


def read_worksheets(path: Path, what: str) -> list[Worksheet]:
    """Returns the visible tabs that hold anything, starting with the one that was left open."""
    content = read_bytes(path, what, SHEET_LIMIT)
    try:
        with warnings.catch_warnings(action="ignore"):
            tabs = [tab for tab in _worksheets(path, content) if tab.rows]
    except InputError:
        raise
    except Exception:  # openpyxl raises whatever the damage happens to cause.
        raise InputError(
            f"{path}: this is not an Excel workbook, or it is damaged or has a password. "
            "Save it again as .xlsx."
        ) from None
    if not tabs:
        raise InputError(f"{path}: this {what} is empty. Download it again.")
    return tabs


def _worksheets(path: Path, content: bytes) -> Iterator[Worksheet]:
    from openpyxl.reader.excel import ExcelReader

    too_large = InputError(
        f"{path}: this workbook has more than {MAX_CELLS:,} cells, or unpacks to more than "
        f"{MAX_UNPACKED_BYTES:,} bytes. Copy the grades' tab into a workbook of its own."
    )
    reader: Any = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
    if sum(info.file_size for info in reader.archive.infolist()) > MAX_UNPACKED_BYTES:
        raise too_large
    reader.read()
    parts: Mapping[str, str] = {tab.name: link.target for tab, link in reader.parser.find_sheets()}
    visible = [tab for tab in reader.wb.worksheets if tab.sheet_state == "visible"]
    cells = 0
    for tab in sorted(visible, key=lambda tab: tab is not reader.wb.active):
        tab.reset_dimensions()  # Some programs declare too few rows.
        rows = []
        for line, values in enumerate(tab.iter_rows(values_only=True), 1):
            cells += len(values)
            if cells > MAX_CELLS or line > 2 * MAX_CELLS:
                raise too_large
            texts = ["" if value is None else str(value) for value in values]
            if any(map(str.strip, texts)):
                rows.append(SheetRow(line, texts, []))
        main = reader.parser.workbook_part_name
        yield Worksheet(path, content, tab.title, parts[tab.title], main, rows)


def _cell(row: Any, line: int, column: int) -> Any:
    """Finds the row's cell in a column, counted from 1, or adds it in its place."""
    from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

    place, following = 0, None
    for cell in _children(row, "c"):
        address = cell.getAttribute("r")
        place = coordinate_to_tuple(address)[1] if address else place + 1
        if place == column:
            return cell
        if place > column:
            following = cell
            break
    cell = row.insertBefore(_element(row, "c"), following)
    cell.setAttribute("r", f"{get_column_letter(column)}{line}")
    return cell


def _set_value(cell: Any, value: str | float) -> None:
    for old in list(cell.childNodes):
        cell.removeChild(old)
    cell.setAttribute("t", "inlineStr" if isinstance(value, str) else "n")
    for name in ("is", "t") if isinstance(value, str) else ("v",):
        cell = cell.appendChild(_element(cell, name))
    cell.appendChild(cell.ownerDocument.createTextNode(str(value)))


def _recalculated_on_opening(part: bytes) -> bytes:
    document = minidom.parseString(part)
    for settings in _children(document.documentElement, "calcPr"):
        settings.setAttribute("fullCalcOnLoad", "1")
    return document.toxml("utf-8")


def _children(parent: Any, name: str) -> list[Any]:
    return [child for child in parent.childNodes if child.localName == name]


def _element(parent: Any, name: str) -> Any:
    full_name = f"{parent.prefix}:{name}" if parent.prefix else name
    return parent.ownerDocument.createElementNS(parent.namespaceURI, full_name)
