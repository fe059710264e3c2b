"""Fit a model. Start reading the source here."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from course_lm.display.report import describe
from course_lm.errors import CourseError
from course_lm.formula.recipe import prepare
from course_lm.formula.syntax import spell_name
from course_lm.formula.table import Data, Table, array_columns
from course_lm.formula.terms import write_formula
from course_lm.model.fit import Fit
from course_lm.model.fitting import fit_design
from course_lm.verbs import Verbs


class LinearModel(Fit, Verbs):
    """A fitted linear model, from ``lm`` or ``lm_fit``. It never changes, and can be pickled.

    Every function that takes a fit first is also a method: ``fit.anova()`` is ``anova(fit)``.

    Examples
    --------
    >>> fit = clm.lm("length ~ nitrogen * phosphor + potassium", clm.load_data("larches"))
    >>> round(fit.rse, 2), fit.df_residual, round(fit.r_squared, 4)
    (35.55, 21, 0.8836)
    """

    __repr__ = describe

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A fitted model cannot be changed. Fit a new one.")


def lm(
    formula: str,
    data: Data,
    *,
    weights: Any = None,
    contrasts: Mapping[str, str] | None = None,
    cov: str | None = None,
    lags: int | None = None,
    cluster: Any = None,
) -> LinearModel:
    """Fit a linear model by least squares, from a formula written as in R.

    Rows with a missing value are dropped and counted. In R: ``lm(formula, data)``.

    Parameters
    ----------
    formula : str
        Such as ``"log(y) ~ x + I(x^2) + group"``. Names come from ``data`` only.
    data : pandas or polars DataFrame, or dict of columns
    weights : column name or array, optional
        Inversely proportional to each row's error variance.
    contrasts : dict, optional
        For a factor as the formula spells it: ``"treatment"``, ``"sum"``, ``"helmert"`` or
        ``"poly"``. They change what its coefficients mean, but not the fit.
    cov : {"classical", "HC0", "HC1", "HC2", "HC3", "newey-west", "cluster"}, optional
        The covariance for every standard error, test and interval of this fit. HC0 to HC3 allow
        unequal variance. Newey-West also allows correlation between nearby rows; it has no
        prewhitening and no small-sample factor, and closes up dropped rows.
    lags : int, optional
        For Newey-West: how many rows apart errors may be correlated.
    cluster : column name or array, or a list of two, optional
        Errors may be correlated within each group, or within the groups of either column. As
        ``sandwich::vcovCL``, with t on one degree of freedom fewer than the (fewer) clusters.

    Examples
    --------
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> fit.coef.round(4).to_dict()
    {'(Intercept)': -77.0991, 'RIP.DENS': 0.1155}
    """
    recipe, sample = prepare(formula, data, weights, contrasts, also_keep=cluster)
    return fit_design(LinearModel, recipe, sample, cov, lags, cluster)


def lm_fit(X: Any, y: Any, *, intercept: bool = True, weights: Any = None) -> LinearModel:
    """Fit a linear model to arrays or lists. ``predict`` then takes rows of X.

    Parameters
    ----------
    X : array of shape (n, k), or of length n for one predictor
        No column of ones. The columns are named x1, x2, ... unless X is a DataFrame.
    y : array of length n
    intercept : bool
    weights : array, optional

    Examples
    --------
    >>> fit = clm.lm_fit([1, 2, 3, 4, 5], [2.1, 4.0, 5.8, 8.1, 9.9])
    >>> fit.coef.round(2).to_dict()
    {'(Intercept)': 0.07, 'x1': 1.97}
    >>> fit.predict([2.5, 3.5])["fit"].round(3).tolist()
    [4.995, 6.965]
    """
    if not isinstance(intercept, bool | np.bool_):
        raise CourseError(f"intercept must be True or False, not {intercept!r}.")
    columns = named_columns(X)
    names, response = tuple(columns), "y"
    while response in columns:
        response += "_"
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    elif getattr(y, "shape", ())[1:] == (1,):
        y = np.asarray(y)[:, 0]
    if not pd.api.types.is_list_like(y):
        raise CourseError(f"y must have one value for each row of X, not be {y!r}.")
    formula = write_formula(response, [(spell_name(name),) for name in names], bool(intercept))
    recipe, sample = prepare(formula, columns | {response: y}, weights)
    return fit_design(LinearModel, replace(recipe, array_columns=names), sample)


def named_columns(X: Any) -> dict[str, Any]:
    """Return the columns of X under their own names, or as x1, x2 and so on."""
    if isinstance(X, pd.Series):
        X = X.to_frame("x1" if X.name is None else X.name)
    if not hasattr(X, "columns"):
        return {f"x{number}": column for number, column in enumerate(array_columns(X), start=1)}
    table = Table(X)
    if len(table.keys) < len(table.names):
        raise CourseError("X has duplicate column names. Rename them.")
    return {name: X[key] for name, key in table.keys.items()}
