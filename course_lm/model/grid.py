"""The reference grid: rows of L for chosen values of the predictors, averaged over the rest."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Matrix, Positions, Vector
from course_lm.errors import CourseError, list_some, suggest
from course_lm.formula.arguments import Argument
from course_lm.formula.checks import as_in_the_fit
from course_lm.formula.design import write_terms
from course_lm.formula.expressions import Evaluator
from course_lm.formula.syntax import Call, Name, Node
from course_lm.formula.table import Table, read_column
from course_lm.formula.terms import Term, names_in
from course_lm.formula.values import EVERY_ROW, Factor, Numeric, Value, as_factor
from course_lm.model.fit import Fit

MAX_CELLS = 20_000_000
MAKE_GROUPS = ("factor", "as.factor", "relevel", "interaction")


def predictors_of(fit: Fit) -> dict[str, bool]:
    """Return the columns that the model's right side reads, and whether each acts as groups."""
    formula, columns, found = fit.recipe.formula, fit.sample.columns, dict[str, bool]()
    for node in [*formula.predictors.values(), *formula.offsets]:
        for name in filter(columns.__contains__, names_in(node)):
            is_group = columns[name].kind in ("text", "logical") or name in grouped_by(node)
            found[name] = found.get(name, False) or is_group
    return found


def grouped_by(node: Node) -> set[str]:
    """Return the columns that ``factor(x)`` or the like takes as they are."""
    if not isinstance(node, Call) or node.function not in MAKE_GROUPS:
        return set()
    inside = [child for keyword, child in node.arguments if keyword in (None, "x")]
    return {n for c in inside for n in ({c.name} if isinstance(c, Name) else grouped_by(c))}


@dataclass(frozen=True)
class Grid:
    """The values at which each predictor stands. A factor's levels all count equally."""

    fit: Fit
    values: dict[str, Value]

    @classmethod
    def of(cls, fit: Fit, at: Mapping[str, Any] | None = None) -> "Grid":
        """Put numbers at their means and factors at every level, unless ``at`` says otherwise."""
        if not isinstance(at, Mapping | None):
            raise CourseError('Give at as a dict, such as {"age": 40}.')
        grid = cls(
            fit, {name: usual(fit, name, group) for name, group in predictors_of(fit).items()}
        )
        for given, wanted in (at or {}).items():
            grid, name = grid.knowing(given)
            grid = grid.holding(name, read_values(wanted, name, grid.values[name]))
        return grid

    def knowing(self, given: object) -> tuple["Grid", str]:
        """Find a predictor by its column or its label. A factor such as ``cut(x, 3)`` joins in."""
        recipe, name = self.fit.recipe, str(given)
        if name in self.values:
            return self, name
        if name not in recipe.levels:
            raise CourseError(f"The model has no predictor {given!r}. {suggest(name, self.values)}")
        node = recipe.formula.variables[name]
        if len(columns := {node.name} if isinstance(node, Name) else grouped_by(node)) == 1:
            return self, columns.pop()
        return self.holding(
            name, Factor(np.arange(len(recipe.levels[name])), recipe.levels[name])
        ), name

    def holding(self, name: str, values: Value) -> "Grid":
        """Return the grid with one predictor at other values."""
        return replace(self, values=self.values | {name: values})

    def is_group(self, name: str) -> bool:
        """Tell whether a predictor is a factor, in the data or by the formula."""
        return predictors_of(self.fit).get(name, True)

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

    def describe(self, names: Sequence[str]) -> str:
        """Say where the predictors other than these stand."""
        held, averaged = [], []
        for name in (name for name in self.values if name not in names and self.is_used(name)):
            shown = [f"{v:.4g}" if isinstance(v, float) else str(v) for v in self.labels(name)]
            if len(shown) == 1:
                held.append(f"{name} = {shown[0]}")
            else:
                averaged.append(name if self.is_group(name) else f"{name} = {'/'.join(shown)}")
        parts = [f"at {list_some(held, 6)}"] * bool(held)
        return "; ".join(parts + [f"averaged over {list_some(averaged, 6)}"] * bool(averaged))

    def is_used(self, name: str) -> bool:
        """Tell whether a predictor still matters: ``x`` does not, once ``cut(x, 3)`` is set."""
        formula = self.fit.recipe.formula
        return name in self.inputs([*formula.predictors.values(), *formula.offsets])

    def inputs(self, nodes: Sequence[Node]) -> list[str]:
        """Return the grid's predictors on which these variables depend."""
        read = {n for v in nodes for n in ([v.label] if v.label in self.values else names_in(v))}
        return [name for name in self.values if name in read]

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

    def crossing(self, names: Sequence[str], width: int) -> Positions:
        """Return a row for each predictor: the position of its value in each combination."""
        sizes = [len(self.labels(name)) for name in names]
        if math.prod(sizes) * width > MAX_CELLS:
            raise CourseError(f"{list_some(names)} have too many combinations. Fix some with at=.")
        return np.indices(sizes).reshape(len(sizes), math.prod(sizes))

    def average(self, term: Term, names: Sequence[str], places: Positions) -> Matrix:
        """Return a term's columns for each combination, averaged over its other predictors."""
        recipe = self.fit.recipe
        inputs = self.inputs([recipe.formula.variables[label] for label in term])
        named = [name for name in names if name in inputs]
        order = named + [name for name in inputs if name not in named]
        width = len(recipe.layout.columns.get(term, [0]))
        columns = self.columns_of(term, order, self.crossing(order, width), width)
        sizes = [len(self.labels(name)) for name in named]
        means = columns.reshape(*sizes, -1, width).mean(axis=-2)
        return means[tuple(places[names.index(name)] for name in named)].reshape(-1, width)

    def columns_of(self, term: Term, order: list[str], cells: Positions, width: int) -> Matrix:
        """Write a term's columns on a small grid. A level that the fit has not seen gives NaN."""
        recipe, count = self.fit.recipe, cells.shape[1]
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


def usual(fit: Fit, name: str, is_group: bool) -> Value:
    """Return a column's mean or, for groups, one value for each level, in the model's order."""
    column, recipe = fit.counted.columns[name], fit.recipe
    if isinstance(column, Numeric) and not is_group:
        mean = column.floats.mean()
        return Numeric(
            np.array([np.nanmean(column.floats) if np.isnan(mean) else mean]), column.kind
        )
    if isinstance(column, Factor):
        levels: Value = Factor(
            np.array(list(map(column.levels.index, column.used_levels()))), column.levels
        )
    else:
        levels = Numeric(np.unique(column.floats[~column.missing()]), column.kind)
    for label, node in recipe.formula.predictors.items():
        if grouped_by(node) == set(names_in(node)) == {name}:  # relevel() and levels= set an order
            table = Table.of_values({name: levels}, len(levels.missing()))
            made = Evaluator(table, recipe.memories, recipe.constants).evaluate(node)
            assert isinstance(made, Factor)
            return levels.take(made.with_levels(recipe.levels[label]).codes.argsort(kind="stable"))
    return levels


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
        for level in set(given.levels) - set(levels):
            raise CourseError(f"{name} has no value {level!r}. {suggest(level, levels)}")
        values = (
            usual_values.take(given.with_levels(tuple(levels)).codes.astype(int))
            if items and not given.missing().any()
            else given
        )
    if not items or values.missing().any():
        raise CourseError(f"at gives no value for {name}.")
    return as_in_the_fit(values, usual_values.kind, name)
