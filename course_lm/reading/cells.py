"""Have pandas cut the rows into cells, and refuse rows that do not fit under the header."""

import io
import itertools
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from course_lm.arrays import Positions, Vector
from course_lm.errors import CourseError
from course_lm.reading.layout import Layout
from course_lm.reading.source import SPACES, UNCLOSED_QUOTE, Source
from course_lm.reading.spellings import tidy

MAX_CELLS = 300_000_000


@dataclass(frozen=True)
class Grid:
    """The rows under the header. A row's label counts records from the first of them."""

    source: Source
    layout: Layout
    free_text: Collection[str] = ()
    """Columns whose cells may hold anything, whole lines of separators included."""

    def records(self) -> Iterator[tuple[int, list[str]]]:
        return itertools.islice(
            self.source.records(self.layout.sep), self.layout.first_record, None
        )

    def as_typed(self, rows: Collection[int]) -> dict[int, list[str]]:
        """Return some rows' cells as they stand in the file."""
        wanted, early = set(rows), itertools.islice(self.records(), max(rows, default=-1) + 1)
        return {row: cells for row, (_, cells) in enumerate(early) if row in wanted}

    def line(self, row: int) -> int:
        return max((line for line, _ in itertools.islice(self.records(), row + 1)), default=1)

    def rows_at(self, lines: Collection[int]) -> list[int]:
        last = max(lines, default=0)
        early = itertools.takewhile(lambda record: record[0] <= last, self.records())
        return [row for row, (line, _) in enumerate(early) if line in lines]

    def error(self, row: int, message: str, options: str = "") -> CourseError:
        return self.source.error(self.line(row), message, options)

    def parse(
        self,
        as_text: Collection[int] | None,
        missing: Collection[str] = (),
        decimal: str = ".",
        skip: Sequence[int] = (),
    ) -> tuple[pd.DataFrame, int]:
        """Return tidy columns numbered from 0, and a count of the zero-padded cells in their text.

        ``as_text`` is the columns to leave as text, or None for all of them.
        """
        table, padded = self.split(as_text, missing, decimal, skip), 0
        # pandas types a long file piece by piece, and the pieces of a column can disagree.
        if mixed := {i for i, column in table.items() if is_mixed(column)}:
            table = self.split({*mixed, *(as_text or ())}, missing, decimal, skip)
        if skip:
            table.index = np.delete(np.arange(len(table) + len(skip)), skip)
        for position, column in table.items():
            if is_text(column):
                table[position], count = tidy_column(column, missing, self)
                padded += count
        return table, padded

    def split(
        self,
        as_text: Collection[int] | None,
        missing: Collection[str],
        decimal: str,
        skip: Sequence[int],
    ) -> pd.DataFrame:
        layout, source, start = self.layout, self.source, self.first_byte()
        # One spare column, because pandas can drop a value past the last without a word.
        width = max(map(len, [layout.names, *layout.sample])) + 1
        types = dict.fromkeys(layout.groups, "category") | dict.fromkeys(as_text or (), "object")
        from_file = bool(source.path) and layout.first_record <= 1 and not skip
        from_file &= source.utf8.count(b"\n", 0, start) == layout.first_record
        while True:
            if width > 50 and width * source.utf8.count(b"\n") > MAX_CELLS:
                raise CourseError(f"{source.name} has more than the limit of {MAX_CELLS:,} cells.")
            memory = io.BytesIO(source.utf8)
            memory.seek(start)
            try:
                with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                    return pd.read_csv(
                        source.path if from_file else memory,
                        skiprows=layout.first_record if from_file else skip or None,
                        compression=None,
                        sep=r"\s+" if layout.sep == SPACES else layout.sep,
                        header=None,
                        names=range(width),
                        dtype=object if as_text is None else types,
                        na_values=["", *missing],
                        keep_default_na=False,
                        decimal=decimal,
                        skipinitialspace=b'"' in source.utf8,
                        skip_blank_lines=False,
                    )
            except pd.errors.ParserError as error:
                if longer := re.search(r"saw (\d+)", str(error)):  # perhaps only separators
                    width = max(int(longer[1]) + 1, 2 * width)
                elif from_file:  # whose row numbers count the lines above
                    from_file = False
                elif unclosed := re.search(r"starting at row (\d+)", str(error)):
                    raise self.error(int(unclosed[1]), UNCLOSED_QUOTE) from None
                else:
                    raise CourseError(f"{source.name} cannot be read: {error}") from None

    def first_byte(self) -> int:
        data = io.BytesIO(self.source.utf8)
        above = itertools.islice(self.source.records(self.layout.sep), self.layout.first_record)
        for _ in range(sum(1 + "".join(cells).count("\n") for _, cells in above)):
            data.readline()
        return data.tell()


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind == "O"


def is_mixed(column: pd.Series) -> bool:
    cells = column.cat.categories if column.dtype == "category" else column
    return is_text(column) and len(cells) > 0 and infer_dtype(cells) not in ("string", "empty")


def distinct(column: pd.Series) -> list[str]:
    """Text is held as categories, so that each spelling is looked at once."""
    return column.cat.categories.tolist()


def respell(column: pd.Series, spellings: Sequence[str | None]) -> pd.Series:
    """Replace each distinct cell. None makes it a gap."""
    codes, cells = pd.factorize(np.array([*spellings, None], dtype=object))
    return as_categories(codes[column.cat.codes], cells, column)


def as_categories(codes: Positions, cells: Vector, like: pd.Series) -> pd.Series:
    categories = pd.Categorical.from_codes(codes, pd.Index(cells, dtype=object))
    return pd.Series(categories, like.index, name=like.name)


def tidy_column(column: pd.Series, missing: Collection[str], grid: Grid) -> tuple[pd.Series, int]:
    """Tidy each cell of text. Also count the zero-padded numbers in it."""
    if column.dtype != "category":
        codes, found = pd.factorize(column)
        column = as_categories(codes, found, column)
    cells, sep = distinct(column), grid.layout.sep
    joined = "\n".join(cells)
    if joined.count("\n") >= len(cells) > 0 and not grid.source.is_workbook:
        refuse_swallowed_rows(column, grid)
    padded = 0
    if count_padded(joined.encode(), sep):
        padded = count_padded("\n".join(column.dropna().tolist()).encode(), sep)
    if not joined.isascii() or any(gap in f"\n{joined}\n" for gap in (" \n", "\n ", "\t", "\r")):
        tidied = (tidy(cell.replace("\r", "")) for cell in cells)
        column = respell(
            column, [cell if cell and cell not in missing else None for cell in tidied]
        )
    return column, padded


def refuse_swallowed_rows(column: pd.Series, grid: Grid) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    names, sep = grid.layout.names, grid.layout.sep
    name = (names[column.name :] or [""])[0]
    spaced = f"{sep} ".encode() in grid.source.utf8[: grid.first_byte()]
    for cell in distinct(column) if name not in grid.free_text else ():
        breaks = len(re.findall(r"\n\s*", cell))
        is_prose = sep + " " in cell and not spaced
        if cell.count(sep) >= max(1, len(names) - 1) * breaks > 0 and not is_prose:
            options = f"If one cell really spans these lines, give text=[{name!r}]."
            raise grid.error((column == cell).idxmax(), UNCLOSED_QUOTE, options)


def count_padded(text: bytes, sep: str, start: int = 0) -> int:
    """Count the cells that begin like 007. pandas would read them as numbers, zeros lost."""
    total, codes = 0, np.frombuffer(text, np.uint8, offset=start)
    for first in range(0, len(codes), 2**17):  # in pieces that fit the cache
        piece = codes[first : first + 2**17 + 2]
        before = piece[:-2]
        opens = (before <= ord('"')) | (before == ord(sep))  # a newline, a space or a quote
        total += int(
            np.count_nonzero(opens & (piece[1:-1] == ord("0")) & (piece[2:] - ord("0") < 10))
        )
    return total + bool(re.match(rb"0\d", text[start : start + 2]))
