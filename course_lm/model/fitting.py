"""Solve a prepared design, and say what deserves a second look."""

from dataclasses import replace
from typing import TypeVar

from course_lm.errors import CourseError, list_some, warn
from course_lm.formula.recipe import Recipe, Sample
from course_lm.model.fit import Fit, aliased_labels, is_perfect
from course_lm.solver.least_squares import solve

NEARLY_ALIASED = 1e-7  # where R gives the column up

AnyFit = TypeVar("AnyFit", bound=Fit)


def fit_design(kind: type[AnyFit], recipe: Recipe, sample: Sample) -> AnyFit:
    counted = without_zero_weights(sample)
    solution = solve(counted.xy, counted.weights, recipe.formula.has_intercept)
    fit = kind(recipe, sample, counted, solution)
    n_columns = len(recipe.layout.labels)
    if fit.df_residual <= 0 and n_columns > fit.nobs:
        dropped = f", after {fit.n_dropped:,} with missing values" if fit.n_dropped else ""
        raise CourseError(
            f"The model has more parameters ({n_columns:,}) than rows ({fit.nobs:,}{dropped}). "
            + (blame_names(fit) or "Use fewer terms or more rows.")
        )
    warn_of_doubts(fit)
    return fit


def blame_names(fit: Fit) -> str:
    """Point to a factor that has a level for most of the rows, as a column of names has."""
    for label, levels in fit.recipe.levels.items():
        if len(levels) > max(2, fit.nobs / 2):
            return (
                f"{label} has {len(levels):,} levels, each with its own parameter. If it holds "
                f"names or ids, leave it out: after a dot, write . - {label}"
            )
    return ""


def without_zero_weights(sample: Sample) -> Sample:
    if sample.weights is None or sample.weights.all():
        return sample
    if not sample.weights.any():
        raise CourseError("The weights are all zero, so no rows count.")
    rows = sample.weights.nonzero()[0]
    return replace(
        sample,
        xy=sample.xy.T[:, rows].T,
        weights=sample.weights[rows],
        index=sample.index[rows],
        columns={name: column.take(rows) for name, column in sample.columns.items()},
    )


def warn_of_doubts(fit: Fit) -> None:
    labels, factor = fit.recipe.layout.labels, fit.solution.factor
    if fit.rank < len(labels):
        warn(
            f"Aliased, so its coefficient is NaN: {list_some(aliased_labels(fit))}. "
            "An aliased column is a linear combination of earlier columns."
        )
    if nearly := [labels[column] for column in factor.kept[factor.new_share < NEARLY_ALIASED]]:
        warn(
            f"Nearly a linear combination of earlier columns: {list_some(nearly)}. It is kept, "
            "though R would drop it. Centring the predictors, or poly(), may help."
        )
    if not fit.df_residual:
        warn(
            "There are no residual degrees of freedom: the model passes through every row, "
            f"and has no standard errors. {blame_names(fit)}".strip()
        )
    elif is_perfect(fit):
        cause = "The response is constant, so this" if not fit.ss_total else "This"
        warn(f"{cause} is a perfect fit: its standard errors and tests mean nothing.")
