"""The data sets that come with the course."""

from pathlib import Path

import pandas as pd

from course_lm.errors import CourseError, suggest

PACKAGE = Path(__file__).resolve().parents[1]
COURSE_FOLDER = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent
"""Where ``book/`` and ``datasets/`` are: in an installed package, or beside it in a checkout."""


def load_data(name: str) -> pd.DataFrame:
    """Return one of the course's data sets. The book's data cards give sources and units.

    Parameters
    ----------
    name : str
        ``body_fat``, ``engel``, ``lakes``, ``larches``, ``longley``, ``nile``, ``penguins``,
        ``stackloss`` or ``streamflow``.

    Examples
    --------
    >>> clm.load_data("lakes").shape
    (16, 7)
    """
    files = {path.stem: path for path in sorted((COURSE_FOLDER / "datasets").glob("*.csv"))}
    if not isinstance(name, str) or name not in files:
        own_file = " To open a file of your own, use read_data." if "." in str(name) else ""
        raise CourseError(f"There is no data set {name!r}. {suggest(name, files)}{own_file}")
    return pd.read_csv(files[name], encoding="utf-8")
