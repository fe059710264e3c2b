"""The course's data sets, by name."""

from functools import lru_cache
from pathlib import Path

import pandas as pd

from course_lm.course.folder import Course, tables_in
from course_lm.course.sources import stamp
from course_lm.errors import CourseError, suggest


def load_data(name: str) -> pd.DataFrame:
    """Return one of the course's data sets. The book's data cards give sources and units.

    Parameters
    ----------
    name : str
        Such as ``lakes`` or ``penguins``: the name of a file in the course's ``datasets``.

    Examples
    --------
    >>> clm.load_data("lakes").shape
    (16, 7)
    """
    course = Course.current()
    files = {path.stem: path for path in tables_in(course.book / "chapters")} | course.datasets
    if not isinstance(name, str) or name not in files:
        is_a_file = "." in str(name) or Path(f"{name}.csv").is_file()
        own_file = " To open a file of your own, use read_data." if is_a_file else ""
        raise CourseError(f"There is no data set {name!r}. {suggest(name, files)}{own_file}")
    return table_as_saved(files[name], stamp(files[name])).copy()


@lru_cache(maxsize=32)
def table_as_saved(path: Path, saved: tuple[int, int]) -> pd.DataFrame:
    from course_lm.reading.reader import read_data

    return read_data(path, check_values=False)  # a course may plant faults for students to find
