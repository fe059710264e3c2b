"""What each term adds to all the others, and backward elimination.

Any subset of the columns can be refitted from the small triangle, so the rows are not read again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from course_lm.arrays import Positions, Vector
from course_lm.errors import require_choice
from course_lm.formula.recipe import prepare
from course_lm.formula.terms import Term, write_formula
from course_lm.model.comparison import f_test
from course_lm.model.fit import Fit, penalised, require_fit, require_residuals
from course_lm.model.fitting import AnyFit, fit_design
from course_lm.model.tables import labels, table
from course_lm.solver.householder import column_lengths, triangularise
from course_lm.solver.rank import Factorisation, factorise


def drop1(fit: Fit) -> pd.DataFrame:
    """Return what it costs to drop each term while keeping all the others.

    A term that is part of an interaction in the model is not offered. ``aic`` is that of the
    model without the term, on the same scale as ``fit.aic``. In R: ``drop1(fit, test = "F")``.

    Parameters
    ----------
    fit : LinearModel

    Examples
    --------
    >>> fit = clm.lm("bodyfat ~ triceps + midarm", clm.load_data("body_fat"))
    >>> clm.drop1(fit)[["df", "sum_sq", "f_value"]].round(2)
              df  sum_sq  f_value
    triceps  1.0  379.40    60.89
    midarm   1.0   37.19     5.97
    """
    require_fit(fit)
    terms, df, added = Submodel(fit, fit.recipe.layout.columns, fit.solution.factor).deletions()
    aic = penalised(fit, np.hypot(fit.solution.residual_length, added), fit.rank - df, "aic")
    index = labels(tuple(":".join(term) for term in terms))
    return table(index, df=df, sum_sq=added**2, aic=aic, **f_test(added**2, df, fit))


def step(fit: AnyFit, *, criterion: str = "aic") -> AnyFit:
    """Drop one term at a time for as long as that lowers the criterion, and return the model.

    Every model uses the rows of the first. The p-values of the result take no account of the
    search, and are too small. In R: ``step(fit)``, or with ``k = log(n)`` for BIC.

    Parameters
    ----------
    fit : LinearModel
    criterion : {"aic", "bic"}

    Examples
    --------
    >>> fit = clm.lm("length ~ .", clm.load_data("larches"))
    >>> clm.step(fit).formula
    'length ~ nitrogen + phosphor + potassium'
    """
    require_choice("criterion", criterion, ("aic", "bic"))
    require_residuals(fit, "Selection")
    model = Submodel(fit, fit.recipe.layout.columns, fit.solution.factor)
    while (term := model.weakest_term(criterion)) is not None:
        model = model.without(term)
        if not model.has_own_coding(term):
            return step(refit(fit, list(model.terms)), criterion=criterion)
    return fit if model.factor is fit.solution.factor else refit(fit, list(model.terms))


def refit(fit: AnyFit, terms: Sequence[Term]) -> AnyFit:
    old = fit.recipe
    text = write_formula(old.formula.response.label, terms, fit.has_intercept)
    columns = {name: column.to_pandas() for name, column in fit.sample.columns.items()}
    data = pd.DataFrame(columns, index=fit.sample.index, copy=False)
    recipe, sample = prepare(text, data, fit.sample.weights, old.memories)
    recipe = replace(recipe, array_columns=old.array_columns)
    return fit_design(type(fit), recipe, replace(sample, n_dropped=fit.n_dropped))


@dataclass(frozen=True)
class Submodel:
    """Some of a fit's terms, with the factorisation of their columns."""

    fit: Fit
    terms: Mapping[Term, range]
    factor: Factorisation

    def columns(self) -> Positions:
        return columns_of(self.fit, self.terms)

    def without(self, dropped: Term) -> "Submodel":
        terms = {term: columns for term, columns in self.terms.items() if term != dropped}
        chosen, solution = np.append(columns_of(self.fit, terms), -1), self.fit.solution
        triangle = triangularise(solution.triangle[:, chosen])
        return Submodel(self.fit, terms, factorise(triangle, solution.centre[chosen]))

    def has_own_coding(self, dropped: Term) -> bool:
        """Losing a term can change how R codes the factors in the terms that are left."""
        levels = self.fit.recipe.levels
        if not self.fit.has_intercept and levels.keys() & dropped:
            return False
        return not any(
            len(term) > 1 and levels.keys() & term and set(term) & set(dropped)
            for term in self.terms
        )

    def deletions(self) -> tuple[list[Term], Vector, Vector]:
        """Return the droppable terms, and the rank and the root sum of squares that each adds."""
        interactions = [set(term) for term in self.terms if len(term) > 1]
        terms = [t for t in self.terms if not any(set(t) < other for other in interactions)]
        factor, columns = self.factor, self.columns()
        df, added = np.empty(len(terms)), np.empty(len(terms))
        directions = factor.inverse / column_lengths(factor.inverse.T)[:, None]
        for i, term in enumerate(terms):
            if len(factor.kept) < len(columns):  # an aliased column may step into the gap
                smaller = self.without(term).factor
                df[i] = len(factor.kept) - len(smaller.kept)
                gain = smaller.residual_length**2 - factor.residual_length**2
                added[i] = np.sqrt(max(gain, 0)) if df[i] else 0
                continue
            # The term's rows of R⁻¹ span the directions that no other column reaches.
            first = columns.searchsorted(self.terms[term].start)
            own = directions[first : first + len(self.terms[term])].T
            basis = own if own.shape[1] == 1 else np.linalg.qr(own)[0]
            df[i], added[i] = own.shape[1], column_lengths(factor.effects @ basis)
        return terms, df, added

    def weakest_term(self, criterion: str) -> Term | None:
        """Return the term whose loss improves the criterion most, if any does."""
        terms, df, added = self.deletions()
        if not terms or (len(self.terms) == 1 and not self.fit.has_intercept):
            return None
        if not df.all():
            return terms[np.flatnonzero(df == 0)[-1]]
        length, rank = self.factor.residual_length, len(self.factor.kept)
        scores = penalised(self.fit, np.hypot(length, added), rank - df, criterion)
        improves = scores.min() < penalised(self.fit, length, rank, criterion)
        return terms[scores.argmin()] if improves else None


def columns_of(fit: Fit, terms: Mapping[Term, range]) -> Positions:
    intercept = [0] * fit.has_intercept
    return np.array(intercept + [column for span in terms.values() for column in span], dtype=int)
