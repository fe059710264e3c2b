"""Find the best subset of each size by branch and bound.

The terms are decided one at a time, and each open branch splits in two: with the term, and without.
A branch is held as the triangle R of the undecided columns and y, once the columns that it took are
regressed out. So the length of R's last column is what the branch leaves of y now, and R's corner
is what it would leave with every undecided term too. If even that loses to a smaller model, the
branch is closed.
"""

from typing import NamedTuple

import numpy as np

from course_lm.arrays import Matrix, Positions, Vector
from course_lm.errors import CourseError
from course_lm.solver.householder import column_lengths, triangularise
from course_lm.solver.rank import ALIASED
from course_lm.solver.solution import Solution

MAX_CELLS = 100_000_000
TIE = 1e-12
"""Branches are kept open when they lose by less than this share of y, which may be rounding."""


class Winner(NamedTuple):
    """The best subset of one size: the places of its terms, its √SSE and its rank."""

    terms: Positions
    residual_length: float
    rank: int


def search(
    solution: Solution, has_intercept: bool, spans: list[range], parts: list[list[int]]
) -> list[Winner]:
    """Return a winner for each size from 0. A term needs its ``parts``, which come before it."""
    columns = [column for span in spans for column in span]
    triangles = first_triangle(solution, has_intercept, columns)[None]
    negligible = ALIASED * column_lengths(solution.triangle)
    taken, ranks = np.zeros((1, len(spans)), dtype=bool), np.array([int(has_intercept)])
    total = column_lengths(triangles[0, :, -1])
    least = np.append(total, np.full(len(spans), np.inf))
    best = {0: (taken[0], ranks[0])}
    for term, span in enumerate(spans):
        if triangles.size > MAX_CELLS:
            raise CourseError("Too many subsets fit nearly alike to search them all. Use step.")
        can_take = taken[:, parts[term]].all(axis=1)
        larger, now_taken, now_ranks = triangles[can_take], taken[can_take], ranks[can_take]
        now_taken[:, term] = True
        for column in span:
            is_new = np.abs(larger[:, 0, 0]) > negligible[column]
            larger, now_ranks = with_first_column(larger, is_new), now_ranks + is_new

        sizes, left = now_taken.sum(axis=1), np.linalg.norm(larger[:, :, -1], axis=1)
        for i in least_of_each_size(sizes, left):
            if left[i] < least[sizes[i]]:
                least[sizes[i]], best[sizes[i]] = left[i], (now_taken[i], now_ranks[i])

        triangles = np.concatenate([larger, without_first_columns(triangles, len(span))])
        taken, ranks = np.concatenate([now_taken, taken]), np.concatenate([now_ranks, ranks])
        to_beat = least[np.minimum(taken.sum(axis=1) + 1, len(spans))]
        is_open = np.abs(triangles[:, -1, -1]) <= to_beat + TIE * total
        triangles, taken, ranks = triangles[is_open], taken[is_open], ranks[is_open]
    lengths = np.hypot(least, solution.residual_length)
    return [Winner(best[n][0].nonzero()[0], lengths[n], best[n][1]) for n in range(len(least))]


def first_triangle(solution: Solution, has_intercept: bool, columns: list[int]) -> Matrix:
    """Return R for these columns and for the part of y that all the columns together explain."""
    aliased = np.setdiff1d(np.arange(solution.width), solution.kept)
    order = np.concatenate([solution.kept, aliased, [solution.width]])
    rows = triangularise(solution.triangle[:, order])[int(has_intercept) : len(solution.kept)]
    return triangularise(rows[:, np.argsort(order)[[*columns, -1]]])


def with_first_column(triangles: Matrix, is_new: Vector) -> Matrix:
    """Regress the first column out, which leaves the rest of R. An aliased one explains nothing."""
    rest = triangles[:, 1:, 1:]
    if not is_new.all():
        rest[~is_new] = without_first_columns(triangles[~is_new], 1)
    return rest


def without_first_columns(triangles: Matrix, count: int) -> Matrix:
    """Return the triangles that the other columns have by themselves."""
    return np.asarray(np.linalg.qr(triangles[:, :, count:], mode="r"))


def least_of_each_size(sizes: Positions, left: Vector) -> Positions:
    """Return, for each size that occurs, the place of the subset that leaves least."""
    order = np.argsort(left, kind="stable")
    return order[np.unique(sizes[order], return_index=True)[1]]
