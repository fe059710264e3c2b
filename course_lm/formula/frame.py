"""The model frame: each variable of a formula, computed from the data, and the complete rows."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from course_lm.arrays import Mask, Vector
from course_lm.errors import list_some
from course_lm.formula.checks import check_levels, how_to_convert, incomplete_rows
from course_lm.formula.design import Levels
from course_lm.formula.expressions import Evaluator
from course_lm.formula.syntax import Node
from course_lm.formula.values import (
    EVERY_ROW,
    MAX_LEVELS,
    Factor,
    Numeric,
    Rows,
    Value,
    as_factor,
    too_many_levels,
)


@dataclass(frozen=True)
class Frame:
    """Variables by label, with a value for every row of the data, and which rows are complete."""

    nodes: dict[str, Node]
    variables: dict[str, Value]
    rows: Rows
    n_rows: int

    def numbers(self, node: Node, role: str) -> Vector:
        """Return a variable that must be one numeric column, such as the response."""
        value = self.variables[node.label]
        if isinstance(value, Factor) or value.values.ndim > 1:
            message = f"The {role} {node.label} must be one numeric column."
            if isinstance(value, Factor):
                message += f" It is text. {how_to_convert(value.levels)}"
            raise node.place.error(message)
        return value.values[self.rows]

    def total(self, offsets: tuple[Node, ...]) -> Vector | None:
        """Add up the offsets, if there are any."""
        return (
            np.sum([self.numbers(node, "offset") for node in offsets], 0, float)
            if offsets
            else None
        )


def model_frame(nodes: Iterable[Node], evaluator: Evaluator, skip: Mask) -> Frame:
    """Compute the variables, and leave out the rows that lack one, and those in ``skip``."""
    by_label = {node.label: node for node in nodes}
    variables = {label: read_variable(node, evaluator) for label, node in by_label.items()}
    pairs = zip(by_label.values(), variables.values(), strict=True)
    skip = incomplete_rows(pairs, evaluator.table, skip)
    if not skip.any():
        return Frame(by_label, variables, EVERY_ROW, len(skip))
    rows = np.flatnonzero(~skip)
    return Frame(by_label, variables, rows, len(rows))


def read_variable(node: Node, evaluator: Evaluator) -> Value:
    """Compute one variable, which must have a value for each row."""
    value = evaluator.evaluate(node)
    if isinstance(value, Factor) or (
        isinstance(value, Numeric) and value.values.shape[:1] == (len(evaluator.table.index),)
    ):
        return value
    raise node.place.error(f"{node.label} is a single value, not a column of the data.")


def learn_levels(frame: Frame, labels: Iterable[str]) -> Levels:
    """Find the levels that each factor has in the complete rows."""
    levels = {}
    for label in labels:
        value, node = frame.variables[label], frame.nodes[label]
        if isinstance(value, Factor):
            if len(value.levels) > MAX_LEVELS:
                raise node.place.error(too_many_levels(len(value.levels)))
            levels[label] = value.take(frame.rows).used_levels()
            check_levels(node, value, levels[label])
        elif value.kind == "logical":
            levels[label] = ("FALSE", "TRUE")
    return levels


def by_the_models_levels(frame: Frame, labels: Iterable[str], levels: Levels) -> dict[str, Value]:
    """Number every factor by the model's levels, and refuse what the model has not seen."""
    coded = {label: frame.variables[label] for label in labels}
    for label, value in coded.items():
        if label in levels:
            factor = as_factor(value)
            coded[label] = factor.with_levels(levels[label])
            unseen = coded[label].take(frame.rows).missing()
            if unseen.any():
                new = factor.take(frame.rows).take(np.flatnonzero(unseen)).used_levels()
                raise frame.nodes[label].place.error(
                    f"The model has not seen the level {list_some([repr(n) for n in new])} of "
                    f"{label}. It knows {list_some([repr(n) for n in levels[label]], 10)}."
                )
        elif isinstance(value, Factor):
            raise frame.nodes[label].place.error(
                f"{label} was numeric in the fit, but here it is text."
            )
    return coded
