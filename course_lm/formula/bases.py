"""Functions that turn one column into several, to fit a curve: polynomials and splines."""

import itertools
from typing import Any

import numpy as np

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError
from course_lm.formula.arguments import FALSE, Argument, Memory, numeric, several, single, whole
from course_lm.formula.values import Numeric

MAX_DEGREE = 30
MAX_DF = 200


def poly(
    memory: Memory,
    x: Argument,
    *more: Argument,
    degree: Argument | None = None,
    raw: Argument = FALSE,
) -> Numeric:
    """R's ``poly``: powers up to a degree. With several columns, also their products."""
    columns = [np.atleast_1d(numeric(x))]
    if len(more) == 1 and not numeric(more[0]).ndim and degree is None:
        degree = more[0]
    else:
        columns += map(numeric, more)
    highest = 1 if degree is None else whole(degree, "The degree", 1, MAX_DEGREE)
    if any(column.shape != columns[0].shape for column in columns):
        raise CourseError("With several columns, name the degree: poly(x, z, degree = 2).")
    if (highest + 1) ** len(columns) > 5 * MAX_DF:
        raise CourseError("This is too many columns and powers. Use a lower degree.")
    bases = [
        powers_of(memory.setdefault(f"column {position}", {}), column, highest, single(raw, "raw"))
        for position, column in enumerate(columns)
    ]
    if len(bases) == 1:
        return Numeric(bases[0])
    bases = [np.column_stack([np.ones(len(basis)), basis]) for basis in bases]
    every = (each[::-1] for each in itertools.product(range(highest + 1), repeat=len(bases)))
    powers = [each for each in every if 0 < sum(each) <= highest]
    products = [np.prod([b[:, n] for b, n in zip(bases, each, strict=True)], 0) for each in powers]
    return Numeric(np.array(products).T, names=tuple(".".join(map(str, each)) for each in powers))


def powers_of(memory: Memory, x: Vector, degree: int, is_raw: float) -> Matrix:
    """Return x, x² and so on, or orthogonal columns that span the same."""
    if is_raw:
        return x[:, None] ** np.arange(1, degree + 1)
    if not memory and not np.isfinite(x).all():
        raise CourseError("poly() cannot use missing or infinite values. Drop those rows first.")
    if not memory and degree >= len(np.unique(x)):
        raise CourseError("The degree must be less than the number of distinct values.")
    return orthogonal_polynomials(memory, x, degree)


def orthogonal_polynomials(memory: Memory, x: Vector, degree: int) -> Matrix:
    """Multiply the last column by x, and take out what the earlier columns already hold."""
    x = x - memory.setdefault("centre", x.sum() / np.float64(x.size))
    columns = np.empty((len(x), degree + 1), order="F")
    columns[:, 0] = memory.setdefault("constant", 1 / np.sqrt(len(x)))
    for power in range(1, degree + 1):
        earlier, column = columns[:, :power], x * columns[:, power - 1]
        for sweep in (1, 2):  # the second removes what rounding left of the first
            name = f"overlap {power} {sweep}"
            memory.setdefault(name, column @ earlier)
            column -= earlier @ memory[name]
        columns[:, power] = column / memory.setdefault(f"length {power}", np.hypot.reduce(column))
    return columns[:, 1:]


def bs(
    memory: Memory,
    x: Argument,
    df: Argument | None = None,
    knots: Argument | None = None,
    degree: Argument | None = None,
    intercept: Argument = FALSE,
    Boundary_knots: Argument | None = None,
) -> Numeric:
    """R's ``bs``: pieces of polynomial, joined smoothly at knots. The end pieces go on outside."""
    values = np.atleast_1d(numeric(x))
    if not memory:
        order = 3 if degree is None else whole(degree, "The degree", 1, MAX_DEGREE)
        first = 0 if single(intercept, "intercept") else 1
        places = place_knots(values, df, order + 1 - first, knots, Boundary_knots)
        memory["splines"] = b_splines(*places, order, first)
    return Numeric(memory["splines"](values))


def ns(
    memory: Memory,
    x: Argument,
    df: Argument | None = None,
    knots: Argument | None = None,
    intercept: Argument = FALSE,
    Boundary_knots: Argument | None = None,
) -> Numeric:
    """R's ``ns``: a cubic spline that does not bend at its ends, and is straight beyond them."""
    values = np.atleast_1d(numeric(x))
    if not memory:
        first = 0 if single(intercept, "intercept") else 1
        inner, ends = place_knots(values, df, 2 - first, knots, Boundary_knots)
        if np.isin(inner, ends).any():
            raise CourseError(
                "A knot falls at the end of the data. Use a smaller df, or give knots."
            )
        splines = b_splines(inner, ends, 3, first)
        # Keep the combinations of B-splines whose second derivative is zero at both ends.
        straight = np.linalg.qr(splines(ends, nu=2).T + 0.0, mode="complete")[0][:, 2:]
        splines.c = splines.c @ straight
        memory.update(splines=splines, ends=ends)
    inside = values.clip(*memory["ends"])
    basis, outside = memory["splines"](inside), np.flatnonzero(inside != values)
    basis[outside] += (values - inside)[outside, None] * memory["splines"](inside[outside], nu=1)
    return Numeric(basis)


def place_knots(
    x: Vector, df: Argument | None, df_without: int, knots: Argument | None, ends: Argument | None
) -> tuple[Vector, Vector]:
    """Return the inner knots and the two outer ones. ``df`` puts the inner ones at quantiles."""
    x = x[np.isfinite(x)]
    if not len(x) or not np.ptp(x):
        raise CourseError("A spline needs a column with at least two different values.")
    outer = np.array([x.min(), x.max()]) if ends is None else np.sort(several(ends, "The knots"))
    if len(outer) != 2 or not 0 < outer[1] - outer[0] < np.inf:
        raise CourseError("Boundary.knots must be two different numbers, as in c(0, 10).")
    if knots is not None:
        inner = np.sort(several(knots, "The knots"))
    else:
        count = 0 if df is None else whole(df, "df", df_without, MAX_DF) - df_without
        between = x[(outer[0] <= x) & (x <= outer[1])]
        inner = np.quantile(between if len(between) else x, np.arange(1, count + 1) / (count + 1))
    if len(inner) > MAX_DF or (inner < outer[0]).any() or (inner > outer[1]).any():
        raise CourseError(f"Give up to {MAX_DF} knots, between {outer[0]:g} and {outer[1]:g}.")
    return inner, outer


def b_splines(inner: Vector, ends: Vector, degree: int, first: int) -> Any:
    """Return scipy's function for the B-splines on these knots, from number ``first`` on."""
    from scipy.interpolate import BSpline  # slow to import

    if (inner == ends[1]).any():
        raise CourseError("A knot falls at the end of the data. Use a smaller df, or give knots.")
    knots = np.sort(np.concatenate([inner, ends.repeat(degree + 1)]))
    return BSpline(knots, np.eye(len(knots) - degree - 1)[:, first:], degree)
