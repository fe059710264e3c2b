"""A list of people as it was exported: every cell as text, and names that may repeat."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from course_lm.errors import CourseError
from course_lm.reading.cells import records_under
from course_lm.reading.header import find_header
from course_lm.reading.separator import find_separator, is_comment
from course_lm.reading.source import UNCLOSED_QUOTE, open_source
from course_lm.reading.words import swallows_rows
from course_lm.spellings import tidy

MAX_ROWS = 20_000
EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows]

    def place_of(self, *spellings: str) -> int | None:
        name = find_column(self.header, *spellings)
        return None if name is None else self.header.index(name)

    @property
    def name_place(self) -> int | None:
        """The column of whole names."""
        return self.place_of("name", "full name", "student name", "student")

    @property
    def email_place(self) -> int | None:
        """The first column that is mostly email addresses, whatever its name."""
        counts = (sum(map(bool, map(EMAIL.fullmatch, c))) for c in zip(*self.rows, strict=True))
        return next((i for i, count in enumerate(counts) if 2 * count > len(self.rows)), None)

    def details(self, row: list[str], places: Iterable[int]) -> dict[str, str]:
        return {self.header[place]: row[place] for place in places if self.header[place]}


def find_column(columns: Iterable[str], *spellings: str) -> str | None:
    by_letters = {re.sub(r"[\W_]", "", name.casefold()): name for name in columns}
    wanted = (re.sub(r"[\W_]", "", spelling.casefold()) for spelling in spellings)
    return next((by_letters[letters] for letters in wanted if letters in by_letters), None)


def read_table(path: Path, encoding: str | None, sheet: str | None = None) -> Table:
    source = open_source(path, encoding, sheet)
    header = find_header(source, find_separator(source, spaces=False), None, None)
    rows: list[list[str]] = []
    lines, width = [], len(header.names)
    for line, cells in records_under(source, header):
        if not any(cells) or is_comment(cells, header.sep):
            continue
        if any(cells[width:]):
            raise source.error(line, "there are more cells than the header has names.")
        if any("\n" in cell and swallows_rows(cell, header) for cell in cells):
            raise source.error(line, UNCLOSED_QUOTE)
        if len(rows) == MAX_ROWS:
            raise CourseError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")
        rows.append([tidy(cell) for cell in cells[:width]] + [""] * (width - len(cells)))
        lines.append(line)
    if not rows:
        raise CourseError(f"{path} has a header, but no rows under it.")
    return Table(path.name, header.names, rows, lines)
