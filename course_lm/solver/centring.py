"""Find the point to subtract from every row before it is factored."""

import numpy as np

from course_lm.arrays import Vector
from course_lm.solver.grouped import GroupedRows, Tall
from course_lm.solver.householder import BLOCK_ROWS


def find_centre(xy: Tall, weights: Vector | None) -> Vector:
    """Return the column means, and 0 for the intercept.

    Centring keeps a large offset, as in a year or a timestamp, from swamping the variation.
    The intercept stays in the factorisation, where it takes up any error in these means, so a
    few thousand evenly spaced rows are enough to find them.
    """
    if isinstance(xy, GroupedRows):  # whose shared columns code a factor, and have no offset
        centre = np.zeros(xy.shape[1])
        centre[xy.own_columns] = rough_means(xy.own, weights)
    else:
        centre = rough_means(xy, weights)
    centre[0] = 0
    return centre


def rough_means(xy: Vector, weights: Vector | None) -> Vector:
    """Average some of the rows. A constant response is kept exactly, so that it leaves zeros."""
    some = slice(None, None, len(xy) // BLOCK_ROWS + 1)
    shares = np.ones(len(xy[some])) if weights is None else weights[some]
    means = np.einsum("i,ij->j", shares / shares.sum(), xy[some])
    response = xy[:, -1]
    if response[0] == response[-1] and (response == response[0]).all():
        means[-1] = response[0]
    return means
