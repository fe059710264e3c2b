"""Find the separator and the header, from the first rows of a file."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from course_lm.data.source import SPACES, Source
from course_lm.data.spellings import is_number, needs_mark, tidy
from course_lm.errors import CourseError

HEAD_ROWS = 300
COMMENT = re.compile(r"#(?:\s|#|$).*|```\w*|sep=.?", re.DOTALL)
Record = list[str]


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
        return Layout(sep, list(names), start, records[start:])

    found = [" ".join(tidy(cell).split()) for cell in records[top]]
    if header is not None and found[:1] == ["#"] and sep == SPACES:  # as numpy.savetxt writes it
        found = found[1:]
    numbers = [name for name in found if is_number(name)]
    if header is None and numbers and not is_header_of_years(found):
        raise source.error(
            lines[top],
            f"this should be the header, but {numbers[0]} is a number. If the file has no header, "
            "give names=[...]. Otherwise give its line as header=, and check sep=.",
        )
    if repeated := [name for name, count in Counter(found).items() if name and count > 1]:
        raise source.error(
            lines[top],
            f"the header has duplicate columns named {repeated[0]!r}. Rename one, or give "
            f"header={lines[top]} and names=[...].",
        )
    return Layout(sep, found, top + 1, records[top + 1 :])


def find_separator(source: Source, first_line: int) -> str:
    """Choose the separator that cuts the most rows into the same number of cells."""
    if stated := re.match(rb'"?sep=([ -~\t])', source.utf8):
        return stated[1].decode()
    scores = {"\x1f": 0.0}  # a character that never occurs: one column
    for sep in ("\t", ";", ",", "|", SPACES):
        head = itertools.islice(source.records(sep), first_line - 1, first_line + HEAD_ROWS)
        rows = [cells for _, cells in head if filled(cells) and not is_comment(cells, sep)]
        width = commonest(map(len, rows))
        if width > 1 and is_plausible(sep, rows):
            scores[sep] = sum(len(row) == width for row in rows) / len(rows)
    return max(scores, key=scores.__getitem__)


def is_plausible(sep: str, rows: list[Record]) -> bool:
    if sep == ",":  # unless it is one column, with decimal commas
        return len(rows[0]) > 1 or not all(is_number(",".join(r)) for r in rows[1:] if len(r) > 1)
    if sep == SPACES:  # unless it is words, or another separator with a space beside it
        cells = [cell for row in rows[len(rows) // 2 :] for cell in row]
        return any(map(is_number, cells)) and not any(c.strip(",;|") != c for c in cells)
    return True


def find_header(records: list[Record], sep: str) -> int:
    """Pass over empty rows, comments, and titles, which are narrower than the table."""
    rows = [(i, row) for i, row in enumerate(records) if filled(row) and not is_comment(row, sep)]
    width = commonest(filled(row) for _, row in rows[len(rows) // 3 :])
    for place, (i, row) in enumerate(rows):
        if filled(row) >= width:
            return i
        wider = next((r for _, r in rows[place:] if filled(r) > max(filled(row), width - 2)), row)
        is_title = not any(map(is_number, wider)) or is_header_of_years(wider)
        lacks_only_row_names = not row[0] and filled(row) == width - 1 > 1
        if not is_title or lacks_only_row_names:
            return i
    return 0


def is_header_of_years(row: Record) -> bool:
    years = [cell for cell in row if is_number(cell)]
    plausible = all(re.fullmatch(r"(19|20)\d\d", year) for year in years)
    return plausible and len(years) > 2 and years == sorted(set(years))


def is_comment(row: Record, sep: str) -> bool:
    is_column_name = row[0] == "#" and filled(row) > 1 and sep != SPACES
    return bool(COMMENT.fullmatch(row[0])) and not is_column_name


def filled(row: Record) -> int:
    return sum(map(bool, row))


def commonest(counts: Iterable[int]) -> int:
    return max(((times, count) for count, times in Counter(counts).items()), default=(0, 0))[1]
