"""Turn a formula and data into a design matrix, and keep the recipe to repeat on new data."""

import difflib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Mask, Matrix, Vector
from course_lm.errors import CourseError, list_some
from course_lm.formula.advice import advising
from course_lm.formula.checks import as_in_the_fit, check_levels, incomplete_rows, read_weights
from course_lm.formula.design import Layout, Levels, build_matrix, lay_out
from course_lm.formula.expressions import CONSTANTS, Evaluator
from course_lm.formula.functions import Memory
from course_lm.formula.syntax import Node
from course_lm.formula.table import Data, Table
from course_lm.formula.terms import Formula, expand, names_in
from course_lm.formula.values import (
    EVERY_ROW,
    MAX_LEVELS,
    Factor,
    Numbers,
    Rows,
    Value,
    as_factor,
    too_many_levels,
)


@dataclass(frozen=True)
class Recipe:
    """Everything needed to build the same columns from other rows."""

    formula: Formula
    layout: Layout
    levels: Levels
    memories: dict[str, Memory]
    constants: set[str]
    """Those of ``pi``, ``T`` and ``F`` that were not columns of the data."""
    array_columns: tuple[str, ...] = ()
    """For a fit to an array, the names given to its columns."""


@dataclass(frozen=True)
class Sample:
    """The complete rows of the data, copied, so that the caller may change theirs."""

    xy: Matrix
    """The design matrix, with the response as one more column."""
    weights: Vector | None
    index: pd.Index
    columns: dict[str, Value]
    """The columns that the formula reads, before any transform."""
    n_dropped: int


def prepare(
    text: str, data: Data, weights: Any = None, memories: dict[str, Memory] | None = None
) -> tuple[Recipe, Sample]:
    """Build the design. ``memories`` hands on what an earlier fit's transforms learned."""
    if not isinstance(text, str):
        raise CourseError(f"The formula comes first, as text like 'y ~ x', not {type(text)}.")
    table = Table(data)
    with advising(text, table.names):
        return build_design(expand(text, table.names), table, weights, memories)


def build_design(
    formula: Formula, table: Table, weights: Any, memories: dict[str, Memory] | None
) -> tuple[Recipe, Sample]:
    if not len(table.index):
        raise CourseError("The data has no rows.")
    evaluator = Evaluator(table, dict(memories or {}), CONSTANTS.keys() - table.keys)
    weight_values = None if weights is None else read_weights(weights, table)
    with np.errstate(all="ignore"):  # what numpy would warn of is refused by name instead
        response = read_response(formula.response, evaluator)
        variables = {
            label: read_variable(node, evaluator) for label, node in formula.variables.items()
        }
        used = {label: variables[label] for term in formula.terms for label in term}
        skip = (
            np.zeros(len(table.index), bool) if weight_values is None else np.isnan(weight_values)
        )
        for label in variables.keys() - used.keys():  # as in R, y ~ . - x drops x's gaps too
            skip |= variables[label].missing()
        needed = [(formula.response, response), *((formula.variables[v], used[v]) for v in used)]
        skip = incomplete_rows(needed, table, skip)
        if skip.all():
            gaps = [name for name, column in table.columns.items() if column.missing().any()]
            raise CourseError(
                f"No rows are left: each has a missing value in {list_some(gaps or ['weights'])}."
            )
        rows = rows_left(skip)
        index = table.index if rows is EVERY_ROW else table.index[rows]
        levels = learn_levels(formula, used, rows)
        coded = code_variables(formula, used, levels, rows)
        layout = lay_out(formula, levels, {label: width(value) for label, value in coded.items()})
        xy = build_matrix(layout, coded, rows, len(index), spare_columns=1)
    xy[:, -1] = response.values[rows]
    xy.flags.writeable = False
    recipe = Recipe(formula, layout, levels, evaluator.memories, evaluator.constants)
    kept_weights = None if weight_values is None else weight_values[rows]
    columns = copy_columns(table, rows, recipe, xy)
    return recipe, Sample(xy, kept_weights, index, columns, len(skip) - len(index))


def repeat(recipe: Recipe, sample: Sample, table: Table) -> tuple[Matrix, Rows]:
    """Return the design for the complete rows of new data, and which rows those are."""
    formula = recipe.formula
    evaluator = Evaluator(table, recipe.memories, recipe.constants)
    nodes = {label: formula.variables[label] for term in formula.terms for label in term}
    names = {name for node in nodes.values() for name in names_in(node)}
    if absent := sorted(names - table.keys.keys() - recipe.constants):
        raise lacking(absent, sample, table)
    for name in names & sample.columns.keys():
        table.columns[name] = as_in_the_fit(table.column(name), sample.columns[name].kind, name)
    with np.errstate(all="ignore"):
        used = {label: read_variable(node, evaluator) for label, node in nodes.items()}
        needed = zip(nodes.values(), used.values(), strict=True)
        skip = incomplete_rows(needed, table, np.zeros(len(table.index), bool))
        rows = rows_left(skip)
        coded = code_variables(formula, used, recipe.levels, rows)
        return build_matrix(recipe.layout, coded, rows, int((~skip).sum())), rows


def lacking(absent: list[str], sample: Sample, table: Table) -> CourseError:
    """Say what new data must add. Its other columns are no substitute, unless one is a typo."""
    name, column = absent[0], sample.columns[absent[0]]
    spare = [other for other in table.names if other not in sample.columns]
    advice = f"The model needs a value of {list_some(absent)} for each new row."
    if isinstance(column, Factor):
        advice += f" The levels of {name} are {list_some([repr(n) for n in column.used_levels()])}."
    if typos := difflib.get_close_matches(name, spare, n=1):
        advice += f" Is {typos[0]!r} meant to be {name!r}?"
    return CourseError(f"The new data has no column {name!r}. {advice}")


def rows_left(skip: Mask) -> Rows:
    return np.flatnonzero(~skip) if skip.any() else EVERY_ROW


def read_variable(node: Node, evaluator: Evaluator) -> Value:
    value = evaluator.evaluate(node)
    if isinstance(value, str) or (
        isinstance(value, Numbers) and value.values.shape[:1] != (len(evaluator.table.index),)
    ):
        raise node.place.error(f"{node.label} is a single value, not a column of the data.")
    return value


def read_response(node: Node, evaluator: Evaluator) -> Numbers:
    value = read_variable(node, evaluator)
    if isinstance(value, Factor) or value.values.ndim > 1:
        raise node.place.error(
            f"The response {node.label} must be one numeric column. "
            "If it holds numbers stored as text, convert it with pd.to_numeric."
        )
    return value


def learn_levels(formula: Formula, variables: dict[str, Value], rows: Rows) -> Levels:
    levels = {}
    for label, value in variables.items():
        if isinstance(value, Factor):
            if len(value.levels) > MAX_LEVELS:
                raise formula.variables[label].place.error(too_many_levels(len(value.levels)))
            levels[label] = value.take(rows).used_levels()
            check_levels(formula.variables[label], value, levels[label])
        elif value.kind == "logical":
            levels[label] = ("FALSE", "TRUE")
    return levels


def code_variables(
    formula: Formula, variables: dict[str, Value], levels: Levels, rows: Rows
) -> dict[str, Value]:
    """Number every factor by the model's levels, and refuse what the model has not seen."""
    coded = dict(variables)
    for label, value in variables.items():
        place = formula.variables[label].place
        if label in levels:
            factor = as_factor(value)
            coded[label] = factor.with_levels(levels[label])
            unseen = coded[label].take(rows).missing()
            if unseen.any():
                new = factor.take(rows).take(np.flatnonzero(unseen)).used_levels()
                raise place.error(
                    f"The model has not seen the level {list_some([repr(n) for n in new])} of "
                    f"{label}. It knows {list_some([repr(n) for n in levels[label]], 10)}."
                )
        elif isinstance(value, Factor):
            raise place.error(f"{label} was numeric in the fit, but here it is text.")
    return coded


def width(value: Value) -> int:
    if isinstance(value, Factor):
        return len(value.levels)
    return 1 if value.values.ndim == 1 else value.values.shape[1]


def copy_columns(table: Table, rows: Rows, recipe: Recipe, xy: Matrix) -> dict[str, Value]:
    """Copy the columns that were read. One that already stands in ``xy`` is not stored twice."""
    formula = recipe.formula
    in_matrix = {
        getattr(formula.variables[term[0]], "name", None): columns.start
        for term, columns in recipe.layout.columns.items()
        if len(term) == 1 and term[0] not in recipe.levels
    }
    in_matrix[getattr(formula.response, "name", None)] = -1
    return {
        name: replace(column, values=xy[:, in_matrix[name]])
        if name in in_matrix and isinstance(column, Numbers)
        else column.take(rows).copy()
        for name, column in table.columns.items()
    }
