"""Keep the rows that are data, and fit them under the header."""

import numpy as np
import pandas as pd

from course_lm.errors import CourseError
from course_lm.reading.cells import Grid, is_text
from course_lm.reading.separator import COMMENT
from course_lm.reading.source import SPACES


def keep_data_rows(table: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """Drop empty rows and comments, and name the columns. A row of NA is not empty."""
    bare = np.arange(len(table))  # the rows with nothing past their first cell
    for _, column in table.iloc[:, 1:].items():
        bare = bare[column.array.isna()[bare]] if len(bare) else bare
    first = table[0].iloc[bare]
    empty = [
        row for row, cells in grid.as_typed(first.index[first.isna()]).items() if not any(cells)
    ]
    words = first.dropna() if is_text(first) else first.iloc[:0]
    if dropped := empty + [row for row, cell in words.items() if COMMENT.fullmatch(cell)]:
        table = table.drop(index=dropped)
        if is_text(table[0]):
            table[0] = table[0].cat.remove_unused_categories()
    if not len(table):
        raise CourseError(f"{grid.source.name} has a header, but no rows of data under it.")
    if grid.layout.sep == SPACES:
        require_full_rows(table, grid)

    names = {column: name for column, name in enumerate(grid.layout.names) if name}
    for column in table.columns.difference(list(names)):
        if (row := table[column].first_valid_index()) is None:
            continue
        if column > min(names, default=0) or "row" in names.values():
            raise grid.error(
                row,
                f"the value {table.at[row, column]} is in column {column + 1}, which has no name "
                "in the header. Name the column, or put quotes round a cell that holds the "
                "separator.",
                "If the wrong header or separator was found, give header= or sep=.",
            )
        if not counts_rows(table[column]):  # R and pandas save their row labels under no name
            names = {column: "row"} | names
    return table[list(names)].set_axis(list(names.values()), axis=1)


def counts_rows(column: pd.Series) -> bool:
    offsets = pd.to_numeric(column.astype(object), errors="coerce").to_numpy() - np.arange(
        len(column)
    )
    return bool((offsets == 0).all() or (offsets == 1).all())


def require_full_rows(table: pd.DataFrame, grid: Grid) -> None:
    width = len(grid.layout.names)
    for row, cells in grid.as_typed(table.index[table[width - 1].isna()]).items():
        if len(cells) < width:
            raise grid.error(
                row,
                f"there are {len(cells)} values for {width} columns, and spaces do not show which "
                "is missing. Write NA in the gap, and put quotes round names that have spaces.",
            )
