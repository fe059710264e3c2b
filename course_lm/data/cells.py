"""Have pandas cut the rows into cells, and refuse rows that do not fit under the header."""

import io
import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_lm.data.layout import Layout
from course_lm.data.source import SPACES, UNCLOSED_QUOTE, Source
from course_lm.data.spellings import tidy
from course_lm.errors import CourseError

MAX_CELLS = 300_000_000


@dataclass(frozen=True)
class Grid:
    """The rows under the header. A row's label counts records from the first of them."""

    source: Source
    layout: Layout

    def records(self) -> Iterator[tuple[int, list[str]]]:
        return itertools.islice(
            self.source.records(self.layout.sep), self.layout.first_record, None
        )

    def as_typed(self, rows: Collection[int]) -> dict[int, list[str]]:
        """Return some rows' cells as they stand in the file."""
        wanted, early = set(rows), itertools.islice(self.records(), max(rows, default=-1) + 1)
        return {row: cells for row, (_, cells) in enumerate(early) if row in wanted}

    def line(self, row: int) -> int:
        return next(itertools.islice(self.records(), row, None))[0]

    def rows_at(self, lines: Collection[int]) -> list[int]:
        last = max(lines, default=0)
        early = itertools.takewhile(lambda record: record[0] <= last, self.records())
        return [row for row, (line, _) in enumerate(early) if line in lines]

    def error(self, row: int, message: str) -> CourseError:
        return self.source.error(self.line(row), message)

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
        layout, data = self.layout, io.BytesIO(self.source.utf8)
        width = max(map(len, [layout.names, *layout.sample]))
        start = self.first_byte()
        while True:
            if width > 50 and width * self.source.utf8.count(b"\n") > MAX_CELLS:
                raise CourseError(
                    f"{self.source.name} has more than the limit of {MAX_CELLS:,} cells."
                )
            data.seek(start)
            try:
                return pd.read_csv(
                    data,
                    sep=r"\s+" if layout.sep == SPACES else layout.sep,
                    header=None,
                    names=range(width),
                    dtype=object if as_text is None else dict.fromkeys(as_text, object),
                    na_values=["", *missing],
                    keep_default_na=False,
                    decimal=decimal,
                    skipinitialspace=True,
                    skiprows=skip or None,
                    skip_blank_lines=False,
                    low_memory=False,
                )
            except pd.errors.ParserError as error:
                if longer := re.search(r"saw (\d+)", str(error)):  # perhaps only separators
                    width = max(int(longer[1]), 2 * width)
                elif unclosed := re.search(r"starting at row (\d+)", str(error)):
                    raise self.error(int(unclosed[1]), UNCLOSED_QUOTE) from None
                else:
                    raise CourseError(f"{self.source.name} cannot be read: {error}") from None

    def first_byte(self) -> int:
        data = io.BytesIO(self.source.utf8)
        above = itertools.islice(self.source.records(self.layout.sep), self.layout.first_record)
        for _ in range(sum(1 + "".join(cells).count("\n") for _, cells in above)):
            data.readline()
        return data.tell()


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind == "O"


def tidy_column(column: pd.Series, missing: Collection[str], grid: Grid) -> tuple[pd.Series, int]:
    """Tidy each cell of text. Also count the zero-padded numbers in it."""
    if pd.api.types.infer_dtype(column) != "string":  # True and False, or very long integers
        return column.map(str, na_action="ignore").astype(object), 0
    cells = column.dropna().to_numpy().tolist()
    joined = "\n".join(cells)
    if joined.count("\n") >= len(cells) > 0 and not grid.source.is_workbook:
        # Two stray quotes swallow the rows between them.
        separators, sep = max(1, len(grid.layout.names) - 1), grid.layout.sep
        for row, cell in column.dropna().items():
            if (
                "\n" in cell
                and cell.count(sep) >= separators * cell.count("\n")
                and sep + " " not in cell
            ):
                raise grid.error(row, UNCLOSED_QUOTE)
    padded = count_padded(joined.encode(), grid.layout.sep)
    if not joined.isascii() or any(gap in f"\n{joined}\n" for gap in (" \n", "\n ", "\t", "\n\n")):
        tidied = {cell: tidy(cell) for cell in set(cells)}
        column = column.map({old: new for old, new in tidied.items() if new and new not in missing})
    return column if is_text(column) else column.astype(object), padded


def count_padded(text: bytes, sep: str, start: int = 0) -> int:
    """Count the cells that begin like 007. pandas would read them as numbers, zeros lost."""
    total, opens_cell = 0, np.zeros(256, bool)
    opens_cell[list(f'\n "{sep}'.encode())] = True
    codes = np.frombuffer(text, np.uint8, offset=start)
    for first in range(0, len(codes), 2**18):  # in pieces that fit the cache
        piece = codes[first : first + 2**18 + 1]
        zeros = first + np.flatnonzero((piece[:-1] == 48) & (piece[1:] - 48 < 10))
        total += int((opens_cell[codes[zeros - 1]] | (zeros == 0)).sum())
    return total
