"""Say where the data do not support an estimate, its error, or its usual meaning."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from course_lm.arrays import Vector
from course_lm.errors import list_some, name_rows, warn
from course_lm.formula.values import EVERY_ROW, Rows
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit
from course_lm.model.tables import table, with_notes

TOLERANCE = 1e-6


def described(
    estimates: Estimates, index: pd.Index, columns: dict[str, Vector], notes: Sequence[str]
) -> pd.DataFrame:
    """Return a table about some estimates, with notes on how to read it."""
    warn_of_gaps(estimates, index)
    return with_notes(table(index, **columns), [*notes, *doubts_about_errors(estimates, index)])


def warn_of_gaps(
    estimates: Estimates, index: pd.Index, what: str = "an estimate of", among: Rows = EVERY_ROW
) -> None:
    """Name the rows that cannot be estimated, such as the mean of a cell with no observations."""
    if len(labels := index[among][np.isnan(estimates.value[among])]):
        named = name_rows(labels) if what.endswith("for") else list_some(list(map(repr, labels)))
        warn(
            f"The data cannot support {what} {named}: it is NaN, because it depends on an aliased "
            "coefficient, or on a level or combination of levels that has no rows."
        )


def doubts_about_errors(
    estimates: Estimates, index: pd.Index, among: Rows | list[int] = EVERY_ROW
) -> list[str]:
    """Return notes on what is amiss with robust standard errors. A missing one also warns."""
    covariance = estimates.covariance
    notes = [covariance.doubt] if covariance.doubt else []
    if covariance.meat is None:
        return notes
    is_lost = np.isnan(estimates.std_error) & ~np.isnan(estimates.value)
    if len(labels := index[among][is_lost[among]]):
        two_ways = " Two-way variances can also be negative." if covariance.clusters[1:] else ""
        notes.append(
            f"The standard error ({covariance.name}) cannot be estimated for "
            f"{list_some(list(map(repr, labels)))}, and is NaN. The residuals say nothing of it "
            f"when the model has a parameter for each cluster, or for a single row.{two_ways}"
        )
        warn(notes[-1])
    if len(labels := index[among][estimates.is_understated[among]]):
        notes.append(
            f"Do not use the standard error of {list_some(list(map(repr, labels)), 3)}. Clusters "
            "have parameters of their own, so it leaves out how they vary."
        )
    return notes


def warn_of_extrapolation(estimates: Estimates, index: pd.Index) -> None:
    """Name the new rows whose leverage exceeds that of every observed row."""
    beyond = estimates.unit_error > estimates.solution.unit_errors_of_x.max() * (1 + TOLERANCE)
    if beyond.any():
        warn(
            f"Extrapolation in {name_rows(index[beyond])}: the data say less about the mean there "
            "than at any observed row. No interval allows for the model being wrong there."
        )


def arbitrary_labels(fit: Fit) -> list[str]:
    """Return the coefficients that would change if another aliased column had been dropped."""
    solution = fit.solution
    if fit.rank == solution.width:
        return []
    is_decided = solution.can_estimate(np.eye(solution.width)[solution.kept])
    return [fit.recipe.layout.labels[column] for column in solution.kept[~is_decided]]


def confounding(fit: Fit) -> str:
    """Name the terms whose columns take part in a dependence, if there are several."""
    involved, spans = fit.solution.aliasing.involved(), fit.recipe.layout.columns
    terms = [":".join(term) for term, columns in spans.items() if involved[columns].any()]
    return f"These terms are confounded: {list_some(terms, 8)}. " if len(terms) > 1 else ""


def note_on_arbitrary(fit: Fit) -> str:
    """Explain the mark that a table puts on ``arbitrary_labels``."""
    return (
        f"† {confounding(fit)}A marked coefficient depends on which aliased column was dropped, "
        "so neither it nor its test says anything of that predictor alone."
    )
