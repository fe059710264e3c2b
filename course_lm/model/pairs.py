"""Differences between groups' means or slopes, allowing for how many are made."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Positions
from course_lm.errors import CourseError, list_some, require_choice, suggest
from course_lm.formula.table import spell_level
from course_lm.model.covariance import covariance_of
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit
from course_lm.model.grid import MAX_CELLS, Grid
from course_lm.model.means import as_names, cells_of, grid_with, ready_for_slopes, where_held
from course_lm.model.multiplicity import ADJUSTMENTS, adjusted
from course_lm.model.scales import as_ratios
from course_lm.model.support import described


def pairwise(
    fit: Fit,
    factor: str | Sequence[str],
    *,
    by: str | Sequence[str] | None = None,
    against: Any = None,
    slope: str | None = None,
    at: Mapping[str, Any] | None = None,
    adjust: str | None = None,
    original_scale: bool = False,
    level: float = 0.95,
    cov: str | None = None,
    lags: int | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Return the difference between each pair of marginal means, allowing for their number.

    In R: ``pairs(emmeans::emmeans(fit, ~ factor | by), reverse = TRUE)``, or ``TukeyHSD``.

    Parameters
    ----------
    fit : LinearModel
    factor : str or list of str
        With several, their combinations are compared.
    by : str or list of str, optional
        Compare within each level of this. Each level's comparisons are adjusted on their own.
    against : optional
        A control level, or a list with a level of each factor. Every other is compared with it.
    slope : str, optional
        Compare the levels' slopes in this number, not their means.
    adjust : {"tukey", "dunnett", "holm", "bonferroni", "none"}, optional
        By default Tukey's method or, with ``against``, Dunnett's, whose p-values are good to about
        three decimals. Holm's method has no intervals of its own, so it gets Bonferroni's.
    original_scale : bool
        For a logged response: whether to give ratios, ``b / a``.
    at, level, cov, lags, cluster
        As for ``marginal_means``.

    Examples
    --------
    >>> fit = clm.lm("body_mass_g ~ species", clm.load_data("penguins"))
    >>> fit.pairwise("species")[["estimate", "p_value"]].round(2)
                        estimate  p_value
    Chinstrap - Adelie     32.43     0.88
    Gentoo - Adelie      1375.35     0.00
    Gentoo - Chinstrap   1342.93     0.00
    >>> fit.pairwise("species", against="Gentoo").index.tolist()
    ['Adelie - Gentoo', 'Chinstrap - Gentoo']
    """
    covariance = covariance_of(fit, cov, lags, cluster)
    adjust = read_adjust(adjust, against)
    if original_scale and slope is not None:
        raise CourseError("Slopes are compared on the formula's scale. Leave original_scale out.")
    grid, outer = grid_with(fit, by, at)
    grid, names = grid_with(fit, [*outer, *as_names(factor)], at)
    if len(names) == len(outer):
        raise CourseError("Name at least one factor to compare, that is not also in by.")
    if slope is not None:
        grid, slope = ready_for_slopes(grid, slope)
        require_own_slopes(grid, names[len(outer) :], slope)
    cells, L, offset = cells_of(grid, names, slope)
    keys = [cell if len(names) > 1 else (cell,) for cell in cells]
    levels = [" ".join(map(spell_level, key[len(outer) :])) for key in keys]

    families, firsts, seconds, adjustments = families_of(keys, len(outer)), [], [], []
    for family in families:
        first, second = pairs_in([levels[i] for i in family], against, L.shape[1])
        first, second = family[first], family[second]
        some = Estimates(
            fit.solution, covariance, L[second] - L[first], offset[second] - offset[first]
        )
        adjustments.append(adjusted(some, adjust, level, len(family)))
        firsts.append(first)
        seconds.append(second)
    first, second = np.concatenate(firsts), np.concatenate(seconds)
    if not len(first):
        raise CourseError(f"There are too few means to pair: {list_some(names)} has one level.")
    gaps = Estimates(fit.solution, covariance, L[second] - L[first], offset[second] - offset[first])
    columns = gaps.columns()
    for name in ("lower", "upper", "p_value"):
        columns[name] = np.concatenate([each[name] for each in adjustments])

    sign = "/" if original_scale else "-"
    index = pd.Index(
        [f"{levels[b]} {sign} {levels[a]}" for a, b in zip(first, second, strict=True)]
    )
    if outer:
        labelled = [(*keys[a][: len(outer)], label) for a, label in zip(first, index, strict=True)]
        index = pd.MultiIndex.from_tuples(labelled, names=[*outer, None])
    notes = where_held(grid, names) + interactions_passed_over(grid, names, outer, slope)
    return described(gaps, index, as_ratios(fit, columns) if original_scale else columns, notes)


def read_adjust(adjust: str | None, against: Any) -> str:
    """Return the method that suits the comparisons, unless another is asked for."""
    suited, unsuited = ("tukey", "dunnett") if against is None else ("dunnett", "tukey")
    if adjust == unsuited:
        raise CourseError(
            "Tukey's method is for all pairs, and Dunnett's is for against=. Leave adjust out."
        )
    require_choice("adjust", suited if adjust is None else adjust, ADJUSTMENTS)
    return adjust or suited


def require_own_slopes(grid: Grid, compared: list[str], x: str) -> None:
    """Refuse to compare slopes that the formula makes equal."""
    related = set(grid.with_relatives(compared))
    if not any(x in inputs and related & set(inputs) for inputs in grid.terms.values()):
        raise CourseError(
            f"The model gives every level of {list_some(compared)} the same slope in {x}. To "
            f"compare slopes, fit their interaction: {compared[0]} * {x}."
        )


def families_of(keys: list[tuple], depth: int) -> list[Positions]:
    """Gather the cells that agree in their first ``depth`` labels."""
    families: dict[tuple, list[int]] = {}
    for place, key in enumerate(keys):
        families.setdefault(key[:depth], []).append(place)
    return [np.array(places) for places in families.values()]


def pairs_in(levels: list[str], against: Any, width: int) -> tuple[Positions, Positions]:
    """Return the places of the level to subtract, and of the level to subtract it from."""
    if against is None:
        if len(levels) ** 2 / 2 * width > MAX_CELLS:
            raise CourseError(f"There are {len(levels):,} means: too many to pair.")
        first, second = np.triu_indices(len(levels), k=1)
        return first, second
    control = " ".join(map(spell_level, as_names(against)))
    if control not in levels:
        raise CourseError(
            f"There is no level {control!r} to compare with. {suggest(control, levels)}"
        )
    others = np.flatnonzero(np.array(levels) != control)
    return np.full(len(others), levels.index(control)), others


def interactions_passed_over(
    grid: Grid, names: list[str], outer: list[str], slope: str | None
) -> list[str]:
    """Name what the differences depend on, though the table shows only one value or an average."""
    compared = [name for name in names if name not in outer]
    partners = dict.fromkeys(
        name
        for inputs in grid.terms.values()
        if set(compared) & set(inputs) and slope in (None, *inputs)
        for name in inputs
        if name not in (*names, slope) and name not in grid.with_relatives(compared)
    )
    if not partners:
        return []
    return [
        f"The model has an interaction of {' and '.join(compared)} with {list_some(partners)}, so "
        "the differences may vary with it: see by= and at=."
    ]
