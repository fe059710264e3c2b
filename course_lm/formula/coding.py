"""How a factor becomes columns: a matrix with a row for each level, as R's contrasts are."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from course_lm.arrays import Matrix
from course_lm.errors import CourseError
from course_lm.formula.bases import orthogonal_polynomials

MAX_POLY_LEVELS = 95


@dataclass(frozen=True)
class Coding:
    """An observation at level i gets row i of ``matrix``. ``endings`` label the columns."""

    matrix: Matrix
    endings: tuple[str, ...]


def indicators(levels: tuple[str, ...]) -> Coding:
    """Give every level a column, for a term in which no level is redundant."""
    return Coding(np.eye(len(levels), order="F"), levels)


def treatment(levels: tuple[str, ...]) -> Coding:
    """Compare each level with the first. In R: ``contr.treatment``."""
    return Coding(indicators(levels).matrix[:, 1:], levels[1:])


def sum_to_zero(levels: tuple[str, ...]) -> Coding:
    """Compare each level but the last with the mean of the levels. In R: ``contr.sum``."""
    matrix = indicators(levels).matrix[:, :-1]
    matrix[-1] = -1
    return Coding(matrix, numbered(levels))


def helmert(levels: tuple[str, ...]) -> Coding:
    """Compare each level with the mean of those before it. In R: ``contr.helmert``."""
    level, column = np.ogrid[: len(levels), 1 : len(levels)]
    return Coding(np.where(level == column, column, 0.0) - (level < column), numbered(levels))


def polynomial(levels: tuple[str, ...]) -> Coding:
    """Find a line, a parabola and so on across evenly spaced levels. In R: ``contr.poly``."""
    if len(levels) > MAX_POLY_LEVELS:
        raise CourseError(f"Polynomial contrasts take {MAX_POLY_LEVELS} levels at most.")
    matrix = orthogonal_polynomials({}, np.arange(float(len(levels))), len(levels) - 1)
    endings = (".L", ".Q", ".C", *(f"^{power}" for power in range(4, len(levels))))
    return Coding(matrix, endings[: len(levels) - 1])


def numbered(levels: tuple[str, ...]) -> tuple[str, ...]:
    """Label the columns 1, 2 and so on, as R does where they are not the levels' own."""
    return tuple(map(str, range(1, len(levels))))


CONTRASTS: dict[str, Callable[[tuple[str, ...]], Coding]] = {
    "treatment": treatment,
    "sum": sum_to_zero,
    "helmert": helmert,
    "poly": polynomial,
}
