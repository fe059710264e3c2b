"""The reference grid: rows of L for chosen values of the predictors, averaged over the rest."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from course_lm.arrays import Mask, Matrix, Positions, Vector
from course_lm.errors import CourseError, list_some, suggest
from course_lm.formula.arguments import Argument
from course_lm.formula.checks import as_in_the_fit
from course_lm.formula.design import write_terms
from course_lm.formula.expressions import Evaluator
from course_lm.formula.frame import read_variable
from course_lm.formula.syntax import Name
from course_lm.formula.table import Table, read_column
from course_lm.formula.terms import Term, names_in
from course_lm.formula.values import EVERY_ROW, Factor, Numeric, Value, as_factor
from course_lm.model.fit import Fit
from course_lm.model.predictors import grouped_by, nests_of, predictors_of, thresholds_of, usual
from course_lm.model.scales import evaluator_of

MAX_CELLS = 20_000_000


@dataclass(frozen=True)
class Grid:
    """The values at which each predictor stands. A factor's levels all count equally."""

    fit: Fit
    values: dict[str, Value]
    numbers: frozenset[str]
    """The predictors that are not factors."""
    thresholds: dict[str, set[str]]
    """Factors such as ``I(x > 0)`` that are averaged over until their columns are given values."""

    @classmethod
    def of(cls, fit: Fit, at: Mapping[str, Any] | None = None) -> "Grid":
        """Put numbers at their means and factors at every level, unless ``at`` says otherwise."""
        if not isinstance(at, Mapping | None):
            raise CourseError('Give at as a dict, such as {"age": 40}.')
        predictors, thresholds = predictors_of(fit), thresholds_of(fit)
        values = {name: usual(fit, name, is_group) for name, is_group in predictors.items()}
        values |= {label: every_level(fit, label) for label in thresholds}
        numbers = frozenset(name for name, is_group in predictors.items() if not is_group)
        grid = cls(fit, values, numbers, thresholds)
        for given, wanted in (at or {}).items():
            grid, name = grid.knowing(given)
            grid = grid.holding(name, read_values(wanted, name, grid.values[name]))
        return grid

    def knowing(self, given: object) -> tuple["Grid", str]:
        """Find a predictor by its column or its label. A factor such as ``cut(x, 3)`` joins in."""
        recipe, name = self.fit.recipe, str(given)
        if name not in self.values:
            labels = {label.replace(" ", ""): label for label in recipe.levels}
            if name.replace(" ", "") not in labels:
                hint = suggest(name, self.values)
                raise CourseError(f"The model has no predictor {given!r}. {hint}")
            name = labels[name.replace(" ", "")]
        if name in self.thresholds or name not in self.values:
            node = recipe.formula.variables[name]
            columns = {node.name} if isinstance(node, Name) else grouped_by(node)
            if len(columns) == 1 and name not in self.thresholds:
                return self, columns.pop()
            return self.holding(name, self.values.get(name) or every_level(self.fit, name)), name
        return self, name

    def holding(self, name: str, values: Value) -> "Grid":
        """Return the grid with one predictor at other values. Its thresholds then follow those."""
        following = {label for label, columns in self.thresholds.items() if name in columns}
        kept = {other: held for other, held in self.values.items() if other not in following}
        free = {k: v for k, v in self.thresholds.items() if k != name and k not in following}
        return replace(self, values=kept | {name: values}, thresholds=free)

    def is_group(self, name: str) -> bool:
        """Tell whether a predictor is a factor, in the data or by the formula."""
        return name not in self.numbers

    def labels(self, name: str) -> list[Any]:
        """Return a predictor's values as a table shows them."""
        values = self.values[name]
        if self.is_group(name):
            factor = as_factor(values)
            return [factor.levels[code] for code in factor.codes]
        return list(values.to_pandas())

    def index(self, names: Sequence[str]) -> pd.Index:
        """Label the combinations of these predictors, the last changing fastest."""
        if len(names) == 1:
            return pd.Index(self.labels(names[0]), name=names[0])
        return pd.MultiIndex.from_product(list(map(self.labels, names)), names=names)

    def observed(self, name: str) -> Value:
        """Return a predictor's value in each row that counts."""
        if name in self.fit.counted.columns:
            return self.fit.counted.columns[name]
        return read_variable(self.fit.recipe.formula.variables[name], evaluator_of(self.fit))

    def places_of_rows(self, name: str) -> Positions:
        """Return where each row's value stands among the grid's, or -1 if it is not there."""
        held = as_factor(self.values[name])
        levels = tuple(held.levels[code] for code in held.codes)
        return as_factor(self.observed(name)).with_levels(levels).codes.astype(int)

    @cached_property
    def terms(self) -> dict[Term, list[str]]:
        """The grid's predictors on which each term, and each offset, depends."""
        formula, found = self.fit.recipe.formula, {}
        place = {name: position for position, name in enumerate(self.values)}
        for term in [*formula.terms, *((node.label,) for node in formula.offsets)]:
            read = {label for label in term if label in self.values}
            read |= {n for label in set(term) - read for n in names_in(formula.variables[label])}
            found[term] = sorted(read & place.keys(), key=place.__getitem__)
        return found

    @cached_property
    def used(self) -> list[str]:
        """The predictors that matter: ``x`` does not, where ``cut(x, 3)`` stands for it."""
        read = {name for inputs in self.terms.values() for name in inputs}
        return [name for name in self.values if name in read]

    @cached_property
    def nests(self) -> dict[str, list[str]]:
        """Each nested factor, with those that it lies within."""
        factors = [name for name in self.used if self.is_group(name)]
        if len(factors) < 2:
            return {}
        codes = {name: as_factor(self.observed(name)).codes for name in factors}
        return nests_of(codes, list(map(set, self.terms.values())))

    def describe(self, names: Sequence[str]) -> str:
        """Say where the predictors other than these stand."""
        held, averaged = [], []
        for name in (name for name in self.used if name not in names):
            shown = [as_shown(value) for value in self.labels(name)]
            if len(shown) == 1:
                held.append(f"{name} = {shown[0]}")
            elif name in self.nests:
                averaged.append(f"{name} within {' and '.join(self.nests[name])}")
            elif not self.is_fixed_by(names, name):
                averaged.append(name if self.is_group(name) else f"{name} = {'/'.join(shown)}")
        parts = [f"at {list_some(held, 6)}"] if held else []
        if averaged:
            parts.append(f"averaged over {list_some(averaged, 6)}")
        return "; ".join(parts)

    def clashing_thresholds(self) -> tuple[str, ...]:
        """Find two cuts of one column whose levels do not all meet: no x is < 5 and > 7."""
        cuts = {k: v for k, v in thresholds_of(self.fit).items() if k in self.used}
        for pair in combinations(cuts, 2):
            if cuts[pair[0]] & cuts[pair[1]]:
                places = np.array([self.places_of_rows(name) for name in pair])
                occurring = np.unique(places[:, (places >= 0).all(axis=0)], axis=1)
                if occurring.shape[1] < np.count_nonzero(self.exists(pair)):
                    return pair
        return ()

    def is_fixed_by(self, names: Sequence[str], outer: str) -> bool:
        """Tell whether one of these factors lies within another, and so decides its level."""
        return any(outer in self.nests.get(name, ()) for name in names)

    def rows(self, names: Sequence[str]) -> tuple[Matrix, Vector]:
        """Return L and the offset for each combination of these predictors.

        A term depends on few predictors, so each is averaged by itself, on a small grid.
        """
        layout, formula = self.fit.recipe.layout, self.fit.recipe.formula
        places = self.crossing(names, len(layout.labels))
        L = np.ones((places.shape[1], len(layout.labels)))
        offset = np.zeros(len(L))
        for term, columns in layout.columns.items():
            L[:, columns] = self.average(term, names, places)
        for node in formula.offsets:
            offset += self.average((node.label,), names, places)[:, 0]
        return L, offset

    def exists(self, names: Sequence[str]) -> Mask:
        """Tell for each combination whether it is possible: a plot is in its own field only."""
        order = [*names, *(name for name in self.with_relatives(names) if name not in names)]
        count = self.crossing(names, 1).shape[1]
        return np.asarray(self.weights(order).reshape(count, -1).any(axis=1))

    def crossing(self, names: Sequence[str], width: int) -> Positions:
        """Return a row for each predictor: the position of its value in each combination."""
        sizes = self.sizes(names)
        if math.prod(sizes) * width > MAX_CELLS:
            raise CourseError(f"{list_some(names)} have too many combinations. Fix some with at=.")
        return np.indices(sizes).reshape(len(sizes), math.prod(sizes))

    def sizes(self, names: Sequence[str]) -> list[int]:
        """Return how many values each of these predictors has."""
        return [len(self.values[name].missing()) for name in names]

    def with_relatives(self, names: Sequence[str]) -> list[str]:
        """Add every factor that is joined to one of these by nesting."""
        found = set(names)
        for _ in self.nests:  # each round follows one more link
            for inner, outers in self.nests.items():
                if found & {inner, *outers}:
                    found |= {inner, *outers}
        return [name for name in self.values if name in found]

    def weights(self, order: Sequence[str]) -> Vector:
        """Weigh each combination, so that an outer level's weight is shared by its own levels."""
        cells = dict(zip(order, self.crossing(order, 1), strict=True))
        weights = np.ones(math.prod(self.sizes(order)))
        for inner in (name for name in order if name in self.nests):
            family = [*self.nests[inner], inner]
            places = np.array([self.places_of_rows(name) for name in family])
            occurs = np.zeros(self.sizes(family))
            occurs[tuple(places[:, (places >= 0).all(axis=0)])] = 1
            occurs[~occurs.any(axis=-1)] = 1  # an empty cell is not skipped: it makes a mean NaN
            shares = occurs / occurs.sum(axis=-1, keepdims=True)
            weights *= shares[tuple(cells[name] for name in family)]
        return weights

    def average(self, term: Term, names: Sequence[str], places: Positions) -> Matrix:
        """Return a term's columns for each combination, averaged over its other predictors."""
        inputs = self.with_relatives(self.terms[term])
        named = [name for name in names if name in inputs]
        order = named + [name for name in inputs if name not in named]
        weights = self.weights(order).reshape(math.prod(self.sizes(named)), -1)
        row, other = weights.nonzero()
        cells = self.crossing(order, 1)[:, row * weights.shape[1] + other]
        shares = weights[row, other] / weights.sum(axis=1)[row]
        averaging = sparse.csr_array((shares, (row, np.arange(len(row)))), (len(weights), len(row)))
        means = averaging @ self.columns_of(term, order, cells)
        means[~weights.any(axis=1)] = np.nan
        means = means.reshape(*self.sizes(named), -1)
        return np.atleast_2d(means[tuple(places[names.index(name)] for name in named)])

    def columns_of(self, term: Term, order: list[str], cells: Positions) -> Matrix:
        """Write a term's columns on a small grid. A level that the fit has not seen gives NaN."""
        recipe, count = self.fit.recipe, cells.shape[1]
        width = len(recipe.layout.columns.get(term, [0]))
        if count * width > MAX_CELLS:
            raise CourseError(f"{list_some(order)} have too many combinations. Fix some with at=.")
        columns = {name: self.values[name].take(at) for name, at in zip(order, cells, strict=True)}
        evaluator = Evaluator(Table.of_values(columns, count), recipe.memories, recipe.constants)
        variables, unseen = {}, np.zeros(count, dtype=bool)
        for label in term:
            with np.errstate(all="ignore"):
                value: Argument = columns.get(label) or evaluator.evaluate(
                    recipe.formula.variables[label]
                )
            assert isinstance(value, Factor | Numeric)  # as it was in the fit
            if label in recipe.levels:
                value = as_factor(value).with_levels(recipe.levels[label])
            variables[label], unseen = value, unseen | value.missing()
        matrix = np.empty((count, width))
        if term in recipe.layout.columns:
            write_terms(matrix, {term: range(width)}, recipe.layout, variables, EVERY_ROW)
        else:  # an offset
            matrix[:, 0] = variables[term[0]].to_pandas()
        matrix[unseen | np.isinf(matrix).any(axis=1)] = np.nan
        return matrix


def every_level(fit: Fit, label: str) -> Factor:
    """Return each level of one of the formula's factors."""
    levels = fit.recipe.levels[label]
    return Factor(np.arange(len(levels)), levels)


def as_shown(value: object) -> str:
    """Write a number with four digits, or with all those before its point."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.4g}"


def read_values(wanted: Any, name: str, usual_values: Value) -> Value:
    """Read one or several values from ``at``, as the kind that the predictor is."""
    items = list(wanted) if pd.api.types.is_list_like(wanted) else [wanted]
    if usual_values.kind == "date":
        items = list(pd.to_datetime(items, errors="coerce"))
    values = read_column(items, name, len(items))
    if isinstance(usual_values, Factor) or isinstance(values, Factor):
        known = as_factor(usual_values)
        levels = [known.levels[code] for code in known.codes]
        given = as_factor(values)
        if unknown := [level for level in given.levels if level not in levels]:
            raise CourseError(f"{name} has no value {unknown[0]!r}. {suggest(unknown[0], levels)}")
        values = (
            usual_values.take(given.with_levels(tuple(levels)).codes.astype(int))
            if items and not given.missing().any()
            else given
        )
    if not items or values.missing().any():
        raise CourseError(f"at gives no value for {name}.")
    return as_in_the_fit(values, usual_values.kind, name)
