"""Find the header among the titles and notes at the top of a file."""

import itertools
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from course_lm.errors import CourseError
from course_lm.reading.separator import HEAD_ROWS, Row, is_comment
from course_lm.reading.source import SPACES, Source
from course_lm.spellings import is_number, tidy

YEAR = re.compile(r"(?:1[89]|20)\d\d")


@dataclass(frozen=True)
class Header:
    """The columns' names, and where the data begins."""

    sep: str
    names: list[str]
    line: int
    records_above_data: int
    is_spaced: bool = False
    """Whether a space follows each separator."""


def find_header(source: Source, sep: str, line: int | None, names: Sequence[str] | None) -> Header:
    """Find the header, unless its ``line`` is given. ``names`` replace it, or stand in for it."""
    head = list(itertools.islice(source.records(sep), HEAD_ROWS + (line or 0)))
    lines, rows = [record.line for record in head], [record.cells for record in head]
    if not any(cell.strip(",;| ") for row in rows for cell in row):
        raise CourseError(f"{source.name} is empty: it holds no table.")
    if line is not None and line not in lines:
        raise CourseError(f"{source.name} has no line {line} to take as the header.")
    top = first_after_titles(rows, sep) if line is None else lines.index(line)
    if names is not None:
        return Header(sep, [str(name) for name in names], lines[top], top + 1 if line else top)
    if line is None and is_data(rows, top):
        if not is_commented_header(rows, top - 1, sep):
            raise source.error(
                lines[top],
                "this should be the header, but it holds numbers. Add a line with the columns' "
                f"names, or give names=[...]. If it is the header, give header={lines[top]}.",
            )
        top -= 1
    start = top + 3 if is_survey_header(rows[top : top + 3]) else top + 1
    found = names_in(rows[top], sep)
    if has_row_names(found, rows[start:], sep, source):
        found = ["", *found]
    is_spaced = f"{sep} ".join(rows[top]).encode() in source.utf8[:100_000]
    return Header(sep, found, lines[top], start, is_spaced)


def names_in(row: Row, sep: str) -> list[str]:
    names = [" ".join(tidy(cell).split()) for cell in row]
    return names[1:] if names[:1] == ["#"] and sep == SPACES else names  # as numpy.savetxt has it


def filled(row: Row) -> int:
    return sum(map(bool, row))


def first_after_titles(rows: list[Row], sep: str) -> int:
    """Pass over empty rows, comments and titles. A row in doubt is taken as the header."""
    places = [i for i, row in enumerate(rows) if any(row) and not is_comment(row, sep)]
    lower = places[len(places) // 3 :]
    width = max(statistics.multimode(filled(rows[i]) for i in lower), default=0)
    has_numbers = any(is_data(rows, i) for i in lower)
    for place in places:
        size = filled(rows[place])
        least = max(size + 1, width - 1) if size < width else size
        rival = next((i for i in places if i > place and filled(rows[i]) >= least), None)
        if rival is None or is_data(rows, rival):
            return place
        is_set_apart = not all(map(any, rows[place:rival]))
        if size >= width:  # "Author,Ann" and a gap, over a table of two columns
            is_title = is_set_apart and size <= 2 and has_numbers and not is_data(rows, place)
        elif size == width - 1 > 1 and len(rows[place]) >= width:  # a header that lacks one name
            is_title = is_set_apart
        else:  # "Field trial", over a wider table
            is_title = is_set_apart or has_numbers or size == 1 < width - 1
        if not is_title:
            return place
    return 0


def is_data(rows: list[Row], place: int) -> bool:
    """A row with numbers is data, unless it is like ``Country,2019,2020`` over ``Chile,2.5,3``."""
    numbers = {i: cell for i, cell in enumerate(rows[place]) if is_number(cell)}
    if not numbers or not all(map(YEAR.fullmatch, numbers.values())):
        return bool(numbers)
    years = list(numbers.values())
    below = [row[i] for row in rows[place + 1 : place + 9] for i in numbers if any(row[i : i + 1])]
    in_order = sorted(set(years)) in (years, years[::-1])
    more_years = 2 * sum(bool(YEAR.fullmatch(cell)) for cell in below) >= len(below)
    return not in_order or (more_years and len(years) < 3)


def is_commented_header(rows: list[Row], place: int, sep: str) -> bool:
    """``# of eggs,site`` names the columns, if data of that width comes straight after it."""
    row = rows[place] if place >= 0 else []
    return is_comment(row, sep) and len(names_in(row, sep)) == len(rows[place + 1])


def is_survey_header(rows: list[Row]) -> bool:
    """Qualtrics writes the names, then the questions, then ``{"ImportId":"QID1"}``."""
    return len(rows) == 3 and any(re.match(r"""\{["']ImportId""", cell) for cell in rows[2])


def has_row_names(names: Row, rows: list[Row], sep: str, source: Source) -> bool:
    """R's write.table starts each row with its name, and leaves that column out of the header."""
    rows = [row for row in rows if any(row)]
    labels = [row[0] for row in rows]
    if len(set(labels)) < max(2, len(rows)) or {len(row) for row in rows} != {len(names) + 1}:
        return False
    is_quoted = f'\n"{labels[0]}"'.encode() in source.utf8[:100_000]
    is_counted = sep != "," and labels == [str(n + 1) for n in range(len(rows))]
    return all(row[-1] for row in rows) and (is_quoted or is_counted or sep == "\t")
