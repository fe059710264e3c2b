"""Turn a formula and data into a design matrix, and keep the recipe to repeat on new data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lm.arrays import Vector
from course_lm.errors import CourseError, list_some
from course_lm.formula.advice import advising, lacking
from course_lm.formula.arguments import Memory
from course_lm.formula.checks import as_in_the_fit, read_contrasts, read_weights
from course_lm.formula.design import Layout, Levels, lay_out
from course_lm.formula.expressions import CONSTANTS, Evaluator
from course_lm.formula.frame import (
    Frame,
    by_the_models_levels,
    learn_levels,
    model_frame,
    read_variable,
)
from course_lm.formula.sample import Sample, Source
from course_lm.formula.storage import build_matrix
from course_lm.formula.table import Data, Table
from course_lm.formula.terms import Formula, expand, names_in
from course_lm.formula.values import Numeric, Rows, Value
from course_lm.solver.grouped import Tall, column_of


@dataclass(frozen=True)
class Recipe:
    """Everything needed to build the same columns from other rows."""

    formula: Formula
    layout: Layout
    levels: Levels
    contrasts: dict[str, str]
    memories: dict[str, Memory]
    """What each call, such as ``scale(x)``, learned from the data."""
    constants: set[str]
    """Those of ``pi``, ``T`` and the like that were not columns of the data."""
    array_columns: tuple[str, ...] = ()
    """For a fit to an array, the names given to its columns."""


def prepare(
    text: str,
    data: Data,
    weights: Any = None,
    contrasts: Mapping[str, str] | None = None,
    memories: dict[str, Memory] | None = None,
    also_keep: Any = None,
) -> tuple[Recipe, Sample]:
    """Build the model frame, and from it the design.

    ``memories`` come from an earlier fit. ``also_keep`` may name more columns for the sample.
    """
    if not isinstance(text, str):
        raise CourseError(f"The formula comes first, as text like 'y ~ x', not {type(text)}.")
    table = data if isinstance(data, Table) else Table(data)
    # What numpy would warn of is refused by name instead.
    with advising(text, table.names), np.errstate(all="ignore"):
        formula = expand(text, table.names)
        evaluator = Evaluator(table, dict(memories or {}), CONSTANTS.keys() - table.keys)
        weight_values = None if weights is None else read_weights(weights, table)
        frame = frame_to_fit(formula, evaluator, weight_values)
        response, offset = frame.numbers(formula.response, "response"), frame.total(formula.offsets)

        levels = learn_levels(frame, formula.predictors)
        chosen = read_contrasts(contrasts, levels)
        variables = by_the_models_levels(frame, formula.predictors, levels)
        layout = lay_out(formula.terms, formula.has_intercept, variables, levels, chosen)
        last = response if offset is None else response - offset
        xy = build_matrix(layout, variables, frame.rows, frame.n_rows, last)

    names = also_keep if isinstance(also_keep, list | tuple) else [also_keep]
    if len(names) < frame.n_rows:  # or else it is one column's values
        for name in names:
            if isinstance(name, str):
                table.column(name)
    recipe = Recipe(formula, layout, levels, chosen, evaluator.memories, evaluator.constants)
    rows = frame.rows
    return recipe, Sample(
        xy,
        column_of(xy, -1) if offset is None else np.array(response, dtype=float),
        offset,
        None if weight_values is None else weight_values[rows],
        table.index if isinstance(rows, slice) else table.index[rows],
        copy_columns(table, rows, recipe, xy),
        Source(table.index, weights if isinstance(weights, str) else weight_values),
        rows,
    )


def frame_to_fit(formula: Formula, evaluator: Evaluator, weights: Vector | None) -> Frame:
    """Return the frame of the response and the predictors, with at least one complete row."""
    table = evaluator.table
    if not len(table.index):
        raise CourseError("The data has no rows.")
    skip = np.zeros(len(table.index), bool) if weights is None else np.isnan(weights)
    for label in formula.variables.keys() - formula.predictors.keys():
        # As in R, y ~ . - x drops the rows that lack x too.
        skip |= read_variable(formula.variables[label], evaluator).missing()
    nodes = [formula.response, *formula.predictors.values(), *formula.offsets]
    frame = model_frame(nodes, evaluator, skip)
    if not frame.n_rows:
        gaps = [name for name, column in table.columns.items() if column.missing().any()]
        raise CourseError(
            f"No rows are left: each has a missing value in {list_some(gaps or ['weights'])}."
        )
    return frame


def repeat(recipe: Recipe, sample: Sample, table: Table) -> tuple[Tall, Vector | None, Rows]:
    """Return the design and offset for the complete rows of new data, and which those are."""
    formula = recipe.formula
    nodes = [*formula.predictors.values(), *formula.offsets]
    names = {name for node in nodes for name in names_in(node)} - recipe.constants
    if absent := sorted(names - table.keys.keys()):
        raise lacking(absent, sample.columns, table.names)
    for name in names:
        table.columns[name] = as_in_the_fit(table.column(name), sample.columns[name].kind, name)
    with np.errstate(all="ignore"):
        evaluator = Evaluator(table, recipe.memories, recipe.constants)
        frame = model_frame(nodes, evaluator, np.zeros(len(table.index), bool))
        variables = by_the_models_levels(frame, formula.predictors, recipe.levels)
        x = build_matrix(recipe.layout, variables, frame.rows, frame.n_rows)
    return x, frame.total(formula.offsets), frame.rows


def copy_columns(table: Table, rows: Rows, recipe: Recipe, xy: Tall) -> dict[str, Value]:
    """Copy the columns that were read. One that already stands in ``xy`` is not stored twice."""
    formula = recipe.formula
    in_matrix = {
        getattr(formula.variables[term[0]], "name", None): columns.start
        for term, columns in recipe.layout.columns.items()
        if len(term) == 1 and term[0] not in recipe.levels
    }
    if not formula.offsets:
        in_matrix[getattr(formula.response, "name", None)] = -1
    return {
        name: Numeric(column_of(xy, in_matrix[name]), column.kind)
        if name in in_matrix and isinstance(column, Numeric)
        else column.take(rows).copy()
        for name, column in table.columns.items()
    }
