"""Find the separator and the header, from the first rows of a file."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from course_lm.errors import CourseError
from course_lm.reading.separator import (
    HEAD_ROWS,
    Record,
    commonest,
    filled,
    find_separator,
    is_comment,
)
from course_lm.reading.source import SPACES, UNCLOSED_QUOTE, Source
from course_lm.reading.spellings import is_number, needs_mark, tidy


@dataclass(frozen=True)
class Layout:
    sep: str
    names: list[str]
    first_record: int
    """How many records stand above the data."""
    sample: list[Record]
    """The first rows of data."""

    @property
    def groups(self) -> list[int]:
        """The columns that seem to repeat a few words. This too decides only the speed."""
        found = []
        for i, cells in enumerate(itertools.zip_longest(*self.sample, fillvalue="")):
            runs = [cell for cell, _ in itertools.groupby(cells) if cell]  # an id comes in one run
            if len(set(runs)) < 0.95 * len(runs) and not any(map(is_number, set(runs))):
                found.append(i)
        return found

    @property
    def decimal(self) -> str:
        """A guess, which only decides how quickly the file is read."""
        commas = any(needs_mark(cell, ",") for row in self.sample for cell in row if "," in cell)
        return "," if commas and self.sep != "," else "."


def find_layout(
    source: Source, sep: str | None, header: int | None, names: Sequence[str] | None
) -> Layout:
    sep = "\t" if source.is_workbook else sep or find_separator(source, header or 1)
    head = list(itertools.islice(source.records(sep), HEAD_ROWS + (header or 0)))
    lines, records = [line for line, _ in head], [cells for _, cells in head]
    if not any(cell.strip(",;| ") for cells in records for cell in cells):
        raise CourseError(f"{source.name} is empty: it holds no table.")
    if header is not None and header not in lines:
        raise CourseError(f"{source.name} has no line {header} to take as the header.")
    top = find_header(records, sep) if header is None else lines.index(header)
    if names is not None:
        start = top + (header is not None)
        return Layout(sep, [str(name) for name in names], start, records[start:])

    if header is None and top and is_data(records[top]) and is_comment(records[top - 1], sep):
        top -= len(names_in(records[top - 1], sep)) == len(records[top])  # as in "# of eggs,site"
    found, sample = names_in(records[top], sep), records[top + 1 :]
    if not sample and source.utf8.count(b'"') % 2:
        raise source.error(lines[top], UNCLOSED_QUOTE)
    if header is None and is_data(found):
        raise source.error(
            lines[top],
            "this should be the header, but it holds numbers. Add a line with the columns' names.",
            "Or give names=[...], or the header's line as header=, and check sep=.",
        )
    if repeated := [name for name, count in Counter(found).items() if name and count > 1]:
        raise source.error(
            lines[top],
            f"the header has duplicate columns named {repeated[0]!r}. Rename one.",
            f"Or give header={lines[top]} and names=[...].",
        )
    numbered = [(row[:1], len(row)) for row in sample]
    if len(sample) > 1 and numbered == [([str(n + 1)], len(found) + 1) for n in range(len(sample))]:
        found = [""] * all(
            row[-1] for row in sample
        ) + found  # R's write.table leaves this name out
    return Layout(sep, found, top + 1, sample)


def names_in(row: Record, sep: str) -> list[str]:
    names = [" ".join(tidy(cell).split()) for cell in row]
    return names[1:] if names[:1] == ["#"] and sep == SPACES else names  # as numpy.savetxt has it


def is_data(row: Record) -> bool:
    return any(map(is_number, row)) and not is_header_of_years(row)


def find_header(records: list[Record], sep: str) -> int:
    """Pass over empty rows, comments and titles. A row in doubt is taken as the header."""
    rows = [(i, row) for i, row in enumerate(records) if filled(row) and not is_comment(row, sep)]
    width = commonest(filled(row) for _, row in rows[len(rows) // 3 :])
    has_numbers = any(is_data(row) for _, row in rows[len(rows) // 3 :])
    for place, (i, row) in enumerate(rows):
        size = filled(row)
        later = (
            (j, r)
            for j, r in rows[place + 1 :]
            if filled(r) >= max(size + (size < width), width - 1)
        )
        j, rival = next(later, (i, row))
        set_apart = not all(map(filled, records[i:j]))
        if size >= width:  # "Author,Ann" can stand above a table of two columns
            is_title = (
                set_apart and width <= 2 and all(is_data(r) for k, r in rows if j < k < j + 3)
            )
            is_title &= has_numbers and not is_data(row)
        elif size == width - 1 > 1 and len(row) >= width and not set_apart:  # one name is lacking
            is_title = False
        else:
            is_title = set_apart or has_numbers or size == 1 < width - 1
        if j == i or is_data(rival) or not is_title:
            return i
    return 0


def is_header_of_years(row: Record) -> bool:
    years = [cell for cell in row if is_number(cell)]
    plausible = all(re.fullmatch(r"(19|20)\d\d", year) for year in years)
    return plausible and len(years) > 2 and years == sorted(set(years))
