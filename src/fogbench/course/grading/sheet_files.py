"""Reading a CSV file, and changing some of its cells while every other byte stays as it is."""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from fogbench.core.errors import InputError
from fogbench.core.text import decode, read_bytes

SHEET_LIMIT = 10_000_000
MAX_CELLS = 1_000_000
_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 40

Changes: TypeAlias = Mapping[int, Mapping[int, str | float]]
"""New values by line and column."""


class SheetRow(NamedTuple):
    line: int
    cells: list[str]
    spans: list[tuple[int, int]]
    """Where each cell stands in the file's text."""

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class SheetFile:
    path: Path
    text: str
    encoding: str
    delimiter: str
    rows: list[SheetRow]
    """Without the blank ones."""

    def with_cells(self, changes: Changes, point: str = ".") -> bytes:
        """The file's content with these cells changed. `point` is the decimal mark."""
        pieces, done = [], 0
        for row in self.rows:
            width = len(row.cells)
            for column, value in sorted(changes.get(row.line, {}).items()):
                # Some programs drop the empty cells at the end of a row.
                start, stop = (
                    row.spans[column] if column < len(row.spans) else row.spans[-1][1:] * 2
                )
                padding = self.delimiter * (column + 1 - width)
                width = max(width, column + 1)
                text = value if isinstance(value, str) else f"{value:.2f}".replace(".", point)
                pieces += [self.text[done:start], padding, self._quoted(text)]
                done = stop
        return "".join([*pieces, self.text[done:]]).encode(self.encoding, "xmlcharrefreplace")

    def _quoted(self, value: str) -> str:
        needs_quotes = any(special in value for special in f'{self.delimiter}"\r\n')
        return '"' + value.replace('"', '""') + '"' if needs_quotes else value


def read_sheet_file(path: Path, what: str) -> SheetFile:
    decoded = decode(read_bytes(path, what, SHEET_LIMIT))
    if decoded is None or "\0" in str(decoded):
        raise InputError(
            f"{path}: this is not a CSV file. In the spreadsheet, save it as CSV UTF-8 or .xlsx."
        )
    # The filled sheet must keep the file's byte-order mark and its byte order.
    text, encoding = "\ufeff" * decoded.bom + str(decoded), decoded.encoding
    if encoding == "utf_16":
        encoding += "_be" if decoded.raw.startswith(codecs.BOM_UTF16_BE) else "_le"
    if sum(map(text.count, f"{_DELIMITERS}\n\r")) > MAX_CELLS:
        raise InputError(f"{path}: this {what} has more than {MAX_CELLS:,} cells. Export fewer.")
    delimiter = _delimiter(text)
    rows = [row for row in _rows(text, delimiter, path) if any(map(str.strip, row.cells))]
    if not rows:
        raise InputError(f"{path}: this {what} is empty. Download it again.")
    return SheetFile(path, text, encoding, delimiter, rows)


def _delimiter(text: str) -> str:
    """Finds the delimiter: the candidate that most lines have most often outside quotes."""
    lines = re.sub('"[^"]*"', "", text[:100_000]).splitlines()
    lines = [line for line in lines if line.strip()][:_SAMPLE_LINES] or [""]

    def usual_count(delimiter: str) -> int:
        counts = [line.count(delimiter) for line in lines]
        return max(count * counts.count(count) ** 2 for count in counts)

    return max(_DELIMITERS, key=usual_count)


def _rows(text: str, delimiter: str, path: Path) -> Iterator[SheetRow]:
    # The csv module does not say where a cell stands, and would write others back differently.
    cell = re.compile(
        rf'(?: *"(?P<quoted>[^"]*(?:""[^"]*)*)" *|(?! *")(?P<plain>[^{delimiter}\r\n]*))'
        rf"(?P<end>[{delimiter}]|\r{{0,2}}\n|\r|\Z)"
    )
    place, line = int(text.startswith("\ufeff")), 1
    row = SheetRow(line, [], [])
    while place < len(text) or row.cells:
        found = cell.match(text, place)
        if found is None:
            raise InputError(
                f"{path}, line {line}: a quotation mark is not closed where its cell ends. "
                "Mend it, or download the file again."
            )
        quoted = found["quoted"]
        row.cells.append(found["plain"] if quoted is None else quoted.replace('""', '"'))
        row.spans.append((place, found.start("end")))
        place, line = found.end(), line + (quoted or "").count("\n")
        if found["end"] != delimiter:
            yield row
            line += 1
            row = SheetRow(line, [], [])
