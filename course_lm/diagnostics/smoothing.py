"""Cleveland's lowess, the smooth trend in a residual plot, with R's settings."""

import numpy as np

from course_lm.arrays import Positions, Vector

SHARE = 2 / 3
ROUNDS = 3
MOST_ROWS = 5_000


def smooth(x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """Trace y's trend by lines through the nearest two thirds of the rows. In R: ``lowess(x, y)``.

    Rows far from the trend then lose weight, and the lines are fitted again, three times. Of more
    than 5,000 rows, evenly spaced ones are used.
    """
    order = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(order) < 6 or not np.ptp(x[order]):
        return np.empty(0), np.empty(0)
    order = order[np.argsort(x[order], kind="stable")]
    order = order[np.linspace(0, len(order) - 1, min(len(order), MOST_ROWS)).round().astype(int)]
    x, y = x[order], y[order]
    anchors = anchor_rows(x)
    offset = (x - x[anchors, None]) / (x[-1] - x[0])
    reach = np.sort(np.abs(offset), axis=1)[:, [int(SHARE * len(x) + 1e-7) - 1]]
    closeness = tapered(np.abs(offset), reach, power=3)
    trust = np.ones(len(x))
    for _ in range(ROUNDS + 1):
        heights = local_lines(offset, y, closeness * trust, otherwise=y[anchors])
        misses = np.abs(y - np.interp(x, x[anchors], heights))
        if (limit := 6 * np.median(misses)) <= 1e-7 * misses.mean():
            break
        trust = tapered(misses, limit, power=2)
    return x[anchors], heights


def anchor_rows(x: Vector) -> Positions:
    """Choose where to fit a line: about every hundredth of the range. The rest is joined up."""
    rows, gap = [0], (x[-1] - x[0]) / 100
    while x[rows[-1]] < x[-1]:
        after_ties, after_gap = x.searchsorted([x[rows[-1]], x[rows[-1]] + gap], side="right")
        rows.append(max(after_ties, after_gap - 1))
    return np.array(rows)


def tapered(distance: Vector, reach: Vector, power: int) -> Vector:
    """Return weights that fall smoothly from 1 nearby to 0 at the reach."""
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = np.where(distance <= 0.999 * reach, (1 - (distance / reach) ** power) ** power, 0)
    return np.where(distance <= 0.001 * reach, 1, weights)


def local_lines(offset: Vector, y: Vector, weights: Vector, otherwise: Vector) -> Vector:
    """Fit a weighted line for each row of offsets, and return its height at offset 0."""
    totals = weights.sum(axis=1, keepdims=True)
    weights = weights / np.where(totals > 0, totals, 1)
    middle = (weights * offset).sum(axis=1)
    centred = offset - middle[:, None]
    variance = (weights * centred**2).sum(axis=1)
    slope = (weights * centred) @ y / np.where(variance > 1e-6, variance, np.inf)
    return np.where(totals[:, 0] > 0, weights @ y - slope * middle, otherwise)
