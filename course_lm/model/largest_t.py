"""The distribution of the largest of several t values, behind Tukey's and Dunnett's methods.

scipy has both distributions, but integrates afresh for each value, which takes seconds for a table.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy import special

from course_lm.arrays import Matrix, Vector

Tail = Callable[[Vector], Vector]
"""Gives, for each t, the chance that the largest |t| exceeds it when there are no differences."""
WIDEST_RANGE = 20
DIRECTIONS = 2**16


def critical_value(tail: Tail, level: float, low: float, high: float) -> float:
    """Return the t, known to lie between two bounds, that the largest stays below at this level."""
    from scipy.optimize import brentq  # slow to import

    def excess(t: float) -> float:
        """Return how far the chance of a false alarm is above what the level allows."""
        return tail(np.array([t]))[0] - (1 - level)

    if excess(low) <= 0:
        return low
    return high if excess(high) >= 0 else brentq(excess, low, high)


def tukey_tail(n_means: int, df: int) -> Tail:
    """For all pairs of means, the largest t is their range / (√2 s). Average over s = σ̂ / σ."""
    lowest, highest = (
        np.log(2 * quantile(df / 2, 1e-25) / df) / 2
        for quantile in (special.gammaincinv, special.gammainccinv)
    )
    log_s = np.arange(lowest, highest, min(0.04, 0.4 / np.sqrt(df)))
    s, chances = np.exp(log_s), special.softmax(df * (log_s - np.exp(2 * log_s) / 2))
    log_tail = log_tail_of_range(n_means)

    def tail(t: Vector) -> Vector:
        """Return the chance of a larger t."""
        ranges = np.minimum(np.sqrt(2) * np.outer(t, s), WIDEST_RANGE)
        return np.exp(log_tail(ranges)) @ chances

    return tail


@lru_cache(maxsize=64)
def log_tail_of_range(count: int) -> Callable[[Matrix], Matrix]:
    """Return the log of the chance that so many standard normals span more than a given range."""
    from scipy.interpolate import CubicSpline  # slow to import

    ranges = WIDEST_RANGE * np.linspace(0, 1, 400) ** 1.5
    z = np.arange(-8, 18, 0.1)  # the largest of them
    chances = special.softmax((count - 1) * special.log_ndtr(z) - z**2 / 2)
    one_is_far_below = special.ndtr(z - ranges[1:, None]) / special.ndtr(z)
    any_is_far_below = -special.expm1(special.xlog1py(count - 1, -one_is_far_below.clip(max=1)))
    return CubicSpline(ranges, np.log([1, *(any_is_far_below @ chances)]))


def dunnett_tail(correlation: Matrix, df: int) -> Tail:
    """A multivariate t is a direction times a length, and length² / rank has an F distribution.

    So in each direction the chance is exact, and is averaged over evenly scattered directions.
    """
    from scipy.stats import qmc  # slow to import

    variances, axes = np.linalg.eigh(correlation)
    is_used = variances > 1e-10
    root, rank = axes[:, is_used] * np.sqrt(variances[is_used]), int(is_used.sum())
    root = np.linalg.qr(root.T)[1]  # a triangle, unlike the axes, has no arbitrary turn
    root *= np.where(root.diagonal() < 0, -1, 1)[:, None]
    points = special.ndtri(qmc.Sobol(rank, seed=0).random(DIRECTIONS).clip(1e-12))
    reach = np.abs(points @ root).max(axis=1) / np.linalg.norm(points, axis=1)
    # Directions in which the largest t is nearly the same share of the length count as one.
    bins = (1000 * reach).astype(int)
    counts = np.bincount(bins)
    reach = np.bincount(bins, reach)[counts > 0] / counts[counts > 0]
    chances = counts[counts > 0] / DIRECTIONS
    return lambda t: special.fdtrc(rank, df, (t[:, None] / reach) ** 2 / rank) @ chances
