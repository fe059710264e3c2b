"""Lay terms out as the columns of a design matrix, with R's coding of factors."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError
from course_lm.formula.terms import Formula, Term
from course_lm.formula.values import Factor, Rows, Value

MAX_COLUMNS = 2_000
MAX_CELLS = 600_000_000  # 4.8 GB
ROWS_AT_ONCE = 32_000  # so that data stored row by row is still in the cache for its next column
INTERCEPT = "(Intercept)"

Levels = Mapping[str, tuple[str, ...]]
"""The levels of each variable that is a factor."""


@dataclass(frozen=True)
class Layout:
    """What each column of the design matrix holds."""

    labels: tuple[str, ...]
    columns: dict[Term, range]
    parts: dict[Term, tuple[range, ...]]
    """For each variable of a term, which of its levels, or of its own columns, are used."""
    has_intercept: bool


def lay_out(formula: Formula, levels: Levels, widths: Mapping[str, int]) -> Layout:
    """Decide the columns. ``widths`` counts each variable's levels, or its own columns."""
    parts = {
        term: tuple(range(label in contrasted, widths[label]) for label in term)
        for term, contrasted in factors_with_a_baseline(formula, levels)
    }
    total = formula.has_intercept + sum(math.prod(map(len, used)) for used in parts.values())
    if total > MAX_COLUMNS:
        widest = max(widths, key=widths.__getitem__)
        cause = f" {widest} alone has {widths[widest]:,} levels: is it an id?"
        raise CourseError(
            f"The design would have {total:,} columns; the limit is {MAX_COLUMNS:,}."
            + (cause if widest in levels else "")
        )

    def name(label: str, part: int) -> str:
        if label in levels:
            return label + levels[label][part]
        return label if widths[label] == 1 else f"{label}{part + 1}"

    labels, columns = [INTERCEPT] * formula.has_intercept, {}
    for term, used in parts.items():
        start = len(labels)
        labels += [":".join(map(name, term, choice)) for choice in combinations(used)]
        columns[term] = range(start, len(labels))
    return Layout(tuple(labels), columns, parts, formula.has_intercept)


def factors_with_a_baseline(formula: Formula, levels: Levels) -> Iterator[tuple[Term, list[str]]]:
    """Yield each term with those of its factors that get no column for their first level.

    That level is redundant when the term without the factor lies within an earlier term.
    """
    earlier: set[frozenset[str]] = {frozenset()}
    needs_constant = not formula.has_intercept
    for term in formula.terms:
        whole = frozenset(term)
        rests = {label: whole - {label} for label in term if label in levels}
        if needs_constant and rests:  # the first factor stands in for the intercept
            del rests[next(iter(rests))]
            needs_constant = False
        contrasted = [
            label
            for label, rest in rests.items()
            if rest in earlier or any(rest <= other for other in earlier)
        ]
        earlier.add(whole)
        yield term, contrasted


def combinations(parts: tuple[range, ...]) -> Iterator[tuple[int, ...]]:
    """Yield every choice of one part per variable, the first variable changing fastest."""
    return (choice[::-1] for choice in itertools.product(*parts[::-1]))


def build_matrix(
    layout: Layout, variables: Mapping[str, Value], rows: Rows, n_rows: int, spare_columns: int = 0
) -> Matrix:
    """Return the design for the chosen rows, stored column by column as LAPACK likes it."""
    width = len(layout.labels)
    if n_rows * width > MAX_CELLS:
        raise CourseError(
            f"The design would have {n_rows:,} rows and {width:,} columns; the limit is "
            f"{MAX_CELLS:,} cells. Use fewer rows, or factors with fewer levels."
        )
    matrix = np.empty((n_rows, width + spare_columns), order="F")
    if layout.has_intercept:
        matrix[:, 0] = 1
    for start in range(0, n_rows, ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        source_rows = block if isinstance(rows, slice) else rows[block]
        for term, columns in layout.columns.items():
            values = [variables[label].take(source_rows) for label in term]
            for column, choice in zip(columns, combinations(layout.parts[term]), strict=True):
                first, *others = map(part_of, values, choice)
                matrix[block, column] = first
                for other in others:
                    matrix[block, column] *= other
    return matrix


def part_of(value: Value, part: int) -> Vector:
    """Return the indicator of one level of a factor, or one column of numbers."""
    if isinstance(value, Factor):
        return value.codes == part
    return value.values if value.values.ndim == 1 else value.values[:, part]
