"""The best model of each size, from trying every subset of the terms."""

import numpy as np
import pandas as pd

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError
from course_lm.formula.terms import Term, write_formula
from course_lm.model.fit import Fit, penalised, require_residuals
from course_lm.model.selection import in_the_fits_order
from course_lm.model.submodels import Submodel, keeps_its_coding
from course_lm.solver.householder import column_lengths

MAX_TERMS = 24
MAX_CELLS = 100_000_000
NEARLY_DEPENDENT = 1e-5
"""The search uses cross-products, which lose twice the digits that the triangle does."""


def best_subsets(fit: Fit) -> pd.DataFrame:
    """Return, for each number of terms, the subset of the fit's terms with the smallest SSE.

    A factor stays whole, and an interaction comes only with its parts. Mallows' ``cp`` is
    SSE / MSE - n + 2p, with the MSE of the whole fit. Up to 24 terms can be searched.
    In R: ``leaps::regsubsets``, which counts columns, not terms.

    Parameters
    ----------
    fit : LinearModel

    Examples
    --------
    >>> table = clm.lm("length ~ .", clm.load_data("larches")).best_subsets()
    >>> table.loc[table["bic"].idxmin(), "formula"]
    'length ~ nitrogen + phosphor + potassium'
    """
    require_residuals(fit, "Selection")
    formula, spans = fit.recipe.formula, fit.recipe.layout.columns
    terms = sorted(spans, key=lambda term: -len(spans[term]))  # the widest first takes least memory
    sse = sse_of_every_subset(cross_products(fit, terms), [len(spans[term]) for term in terms])
    sizes = sizes_of_subsets(terms)
    rows = {}
    for size in range(not fit.has_intercept, len(terms) + 1):
        candidates = np.flatnonzero(sizes == size)
        best = candidates[sse[candidates].argmin()]
        chosen = in_the_fits_order(fit, [t for bit, t in enumerate(terms) if best >> bit & 1])
        if not keeps_its_coding(fit, chosen):
            raise CourseError(
                "Dropping terms would change how the factors are coded. Give the model an "
                "intercept, and each interaction its lower terms."
            )
        text = write_formula(formula.response.label, chosen, fit.has_intercept, formula.offsets)
        rows[size] = {"formula": text, **scores(Submodel.of(fit, chosen))}
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="terms"))


def scores(model: Submodel) -> dict[str, float]:
    """Judge one subset in five ways."""
    fit, length, p = model.fit, model.space.residual_length, model.space.rank
    variance_of_y = fit.ss_total / (fit.nobs - fit.has_intercept)
    return {
        "ss_residual": length**2,
        "adj_r_squared": 1 - length**2 / (fit.nobs - p) / variance_of_y
        if p > fit.has_intercept
        else 0.0,
        "cp": (length / fit.rse) ** 2 - fit.nobs + 2 * p,
        "aic": penalised(fit, length, p, "aic"),
        "bic": penalised(fit, length, p, "bic"),
    }


def cross_products(fit: Fit, terms: list[Term]) -> Matrix:
    """Return the correlations of the terms' columns and the response."""
    spans, solution = fit.recipe.layout.columns, fit.solution
    widths = np.cumsum([1, *(len(spans[term]) for term in terms[::-1])])[::-1]
    if len(terms) > MAX_TERMS or (2.0 ** np.arange(len(widths)) * widths**2).max() > MAX_CELLS:
        raise CourseError(
            f"best_subsets takes up to {MAX_TERMS} terms, or fewer with wide factors, and this "
            f"model has {len(terms)}. Use step."
        )
    order = [column for term in terms for column in spans[term]]
    centred = solution.triangle[int(fit.has_intercept) :]
    lengths = column_lengths(centred)
    if (column_lengths(solution.root.T) * lengths[solution.kept])[int(fit.has_intercept) :].max(
        initial=0
    ) > 1 / NEARLY_DEPENDENT:
        raise CourseError(
            "The columns are too nearly dependent to rank the subsets. Centre them, or use poly()."
        )
    scaled = (
        centred / np.where(lengths > 1e-11 * column_lengths(solution.triangle), lengths, np.inf)
    )[:, [*order, -1]]
    return scaled.T @ scaled


def sse_of_every_subset(products: Matrix, widths: list[int]) -> Vector:
    """Return SSE / SST for each subset. Subset number s has term i if bit i of s is 1.

    Each term doubles the list of models: those without it, and those with it. A model is held as
    the cross-products that are left of the later columns, once its own are regressed out.
    """
    models = products[:, :, None]
    for width in widths:
        without = models[width:, width:]
        for _ in range(width):
            pivot, row = models[0, 0], models[0, 1:]
            slopes = row / np.where(
                pivot > NEARLY_DEPENDENT**2 / 10, pivot, np.inf
            )  # or it is aliased
            models = models[1:, 1:] - slopes[:, None] * row
        models = np.concatenate([without, models], axis=2)
    return models[0, 0]


def sizes_of_subsets(terms: list[Term]) -> Vector:
    """Count each subset's terms. One with an interaction that lacks a lower term gets -1."""
    sizes = np.zeros(1, dtype=np.int8)
    for _ in terms:
        sizes = np.concatenate([sizes, sizes + 1])
    by_term = sizes.reshape([2] * len(terms)).T  # an axis for each term: without it, and with it
    for i, term in enumerate(terms):
        for j in (j for j, lower in enumerate(terms) if set(lower) < set(term)):
            np.moveaxis(by_term, (i, j), (0, 1))[1, 0] = -1
    return sizes
