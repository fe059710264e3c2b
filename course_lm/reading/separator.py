"""Find what separates the cells, from the first rows of a file."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable

from course_lm.errors import CourseError
from course_lm.reading.source import SPACES, Source
from course_lm.reading.spellings import is_date, is_number

HEAD_ROWS = 300
COMMENT = re.compile(r"#(?:\s|#|$).*|```\w*|sep=.?", re.DOTALL)
ONE_COLUMN = "\x1f"  # a character that never occurs
Record = list[str]


def find_separator(source: Source, first_line: int) -> str:
    """Choose the separator that cuts the most rows into the same number of cells."""
    if stated := re.match(rb'"?sep=([ -~\t])', source.utf8):
        return stated[1].decode()
    scores, tables = {ONE_COLUMN: 0.0}, {}
    for sep in ("\t", ";", ",", "|", SPACES, ONE_COLUMN):
        head = itertools.islice(source.records(sep), first_line - 1, first_line + HEAD_ROWS)
        rows = tables[sep] = [row for _, row in head if filled(row) and not is_comment(row, sep)]
        if sep == SPACES and (scores.get("\t", 0) >= 0.7 or not source.has_options):
            continue
        width = commonest(map(len, rows))
        if width > 1 and is_plausible(sep, rows):
            scores[sep] = sum(len(row) == width and not is_uncut(row) for row in rows) / len(rows)
    best = max(scores, key=scores.__getitem__)
    if doubt := doubt_about(best, tables[best]):
        raise CourseError(f"{source.name}: {doubt}")
    return best


def is_plausible(sep: str, rows: list[Record]) -> bool:
    if sep == ",":  # unless it is one column, with decimal commas
        return len(rows[0]) > 1 or not all(is_number(",".join(r)) for r in rows[1:] if len(r) > 1)
    if sep == SPACES:  # unless it is words, dates, or another separator with a space beside it
        cells = [cell for row in rows[len(rows) // 2 :] for cell in row]
        is_other = is_date(" ".join(rows[-1])) or any(c.strip(",;|") != c for c in cells)
        is_other |= len(rows[0]) == 1 and all(any(map(is_number, row)) for row in rows[1:])
        return any(map(is_number, cells)) and not is_other
    return True


def is_uncut(row: Record) -> bool:
    """Two numbers with a semicolon or a tab between them are not one cell."""
    return any(re.fullmatch(r"[-\d.]+[;\t][-\d.;\t]+", cell) for cell in row)


def doubt_about(sep: str, rows: list[Record]) -> str | None:
    if len(rows) < 3:
        return None
    if sep == ONE_COLUMN:
        for mark in ",;":
            if mark + " " not in rows[0][0] and min(row[0].count(mark) for row in rows):
                return (
                    "each whole line is in quotes, as one cell. Split it into columns and save it."
                )
        return None
    data = rows[1:]
    thousands = all(is_number(" ".join(row)) for row in data) and min(len(r[0]) for r in data) < 3
    one_prefix = len({row[0] for row in data}) == 1 and not is_number(data[0][0])
    if sep == SPACES and len(rows[0]) == 2 and (thousands or one_prefix):
        return 'this could be two columns, or one with spaces in it. Give sep=" " or sep=";".'
    return None


def is_comment(row: Record, sep: str) -> bool:
    if not row:
        return False
    is_column_name = row[0] == "#" and filled(row) > 1 and sep != SPACES
    return bool(COMMENT.fullmatch(row[0])) and not is_column_name


def filled(row: Record) -> int:
    return sum(map(bool, row))


def commonest(counts: Iterable[int]) -> int:
    return max(((times, count) for count, times in Counter(counts).items()), default=(0, 0))[1]
