"""Fit a model again with a changed formula or other data."""

from typing import Any

import pandas as pd

from course_lm.errors import CourseError
from course_lm.formula.advice import advising
from course_lm.formula.parser import tokenize
from course_lm.formula.recipe import prepare
from course_lm.formula.table import Data, Table
from course_lm.formula.terms import Formula, expand, write_formula
from course_lm.model.fit import require_fit
from course_lm.model.fitting import AnyFit, fit_design


def update(fit: AnyFit, formula: str, data: Data) -> AnyFit:
    """Return the model with a changed formula, and the same weights and contrasts.

    In R: ``update(fit, . ~ . - age, data = data)``.

    Parameters
    ----------
    fit : LinearModel
    formula : str
        A dot on either side stands for what the model has there.
    data : DataFrame or dict of columns
        A fit keeps only the rows and columns that it used, so give the table again.

    Examples
    --------
    >>> larches = clm.load_data("larches")
    >>> clm.lm("length ~ .", larches).update("log(.) ~ . - residu", larches).formula
    'log(length) ~ nitrogen + phosphor + potassium'
    """
    require_fit(fit)
    if not isinstance(formula, str):
        raise CourseError(f'Give the change as text, such as ". ~ . - x", not {type(formula)}.')
    table, text = Table(data), without_dots(formula, fit.recipe.formula)
    with advising(text, table.names):
        new = expand(text, table.names)
    text = write_formula(new.response.label, new.terms, new.has_intercept, new.offsets)
    contrasts = {k: v for k, v in fit.recipe.contrasts.items() if k in new.predictors}
    return fit_design(type(fit), *prepare(text, table, weights_for(fit, table), contrasts))


def without_dots(change: str, old: Formula) -> str:
    """Write the old response and terms where the dots stand."""
    tokens = tokenize(change)
    tilde = next((token.place.start for token in tokens if token.text == "~"), None)
    if tilde is None:
        raise CourseError(f'The change needs a ~, as in ". ~ . - x", but is {change!r}.')
    left, right = change[:tilde], change[tilde + 1 :]
    dots = [token.place.start for token in reversed(tokens) if token.text == "."]
    terms = " + ".join(map(":".join, old.terms)) or str(int(old.has_intercept))
    for dot in (dot for dot in dots if dot < tilde):
        is_alone = left.strip() == "." or (
            left[:dot].endswith("(") and left[dot + 1 :].startswith(")")
        )
        left = (
            left[:dot]
            + (old.response.label if is_alone else f"({old.response.label})")
            + left[dot + 1 :]
        )
    for dot in (dot - tilde - 1 for dot in dots if dot > tilde):
        right = f"{right[:dot]}({terms}){right[dot + 1 :]}"
    if dots and dots[0] > tilde:  # the intercept and the offsets stay, and join no interaction
        right = " + ".join([str(int(old.has_intercept)), *(o.label for o in old.offsets), right])
    return f"{left.strip() or old.response.label} ~ {right}"


def weights_for(fit: AnyFit, table: Table) -> Any:
    """Return the fit's weights: a column's name, or a value for each row, matched by its label."""
    source = fit.sample.source
    if source.weights is None or isinstance(source.weights, str):
        return source.weights
    return pd.Series(source.weights, source.index)
