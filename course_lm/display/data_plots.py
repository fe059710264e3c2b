"""A look at the data before any model."""

import itertools
from typing import TYPE_CHECKING

import numpy as np

from course_lm.display.marks import COLORS, draw_points, plain, show_once_in_notebooks
from course_lm.errors import CourseError
from course_lm.formula.table import Data, Table
from course_lm.formula.values import Numeric

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_COLUMNS = 10


def plot_pairs(data: Data) -> "Figure":
    """Plot each numeric column against each other, with a histogram of each on the diagonal.

    In R: ``pairs(data)``.

    Parameters
    ----------
    data : DataFrame or dict of columns
        With 2 to 10 numeric columns. Other columns are left out.

    Examples
    --------
    >>> len(clm.plot_pairs(clm.load_data("body_fat")).axes)
    10
    """
    from matplotlib import pyplot

    table = Table(data)
    read = {name: table.column(name) for name in table.names}
    columns = {
        n: c.floats for n, c in read.items() if isinstance(c, Numeric) and c.kind == "number"
    }
    if not 2 <= (count := len(columns)) <= MOST_COLUMNS:
        raise CourseError(
            f"plot_pairs takes 2 to {MOST_COLUMNS} numeric columns, and the data has {count}. "
            'Choose some, as in data[["x", "y"]].'
        )
    size = max(5, 1.5 * count + 0.8)
    figure, axes = pyplot.subplots(
        count, count, figsize=(size, size), sharex="col", layout="constrained"
    )
    for (i, (row, y)), (j, (column, x)) in itertools.product(enumerate(columns.items()), repeat=2):
        ax = axes[i, j]
        if j > i:
            ax.remove()
            continue
        if i == j:
            ax.hist(x[np.isfinite(x)], bins=12, color=COLORS["reference"])
            ax.set_yticks([])
        else:
            draw_points(ax, x, y)
            ax.locator_params(nbins=3)
        ax.tick_params(labelsize="small", labelleft=j == 0)
        ax.set_xlabel(plain(column) if i == count - 1 else "", fontsize="small")
        ax.set_ylabel(plain(row) if j == 0 else "", fontsize="small")
    show_once_in_notebooks(figure)
    return figure
