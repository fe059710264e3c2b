"""Read an expression in the coefficients, such as ``typeprof - typewc``, as a row of L."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError, suggest
from course_lm.formula.arguments import Argument, numeric
from course_lm.formula.expressions import CONSTANTS, Evaluator
from course_lm.formula.parser import parse_equation
from course_lm.formula.syntax import Brackets, Chain, Literal, Name, Node, Prefix
from course_lm.formula.table import Table
from course_lm.formula.terms import names_in
from course_lm.formula.values import Numeric


def as_list(expressions: Any) -> list[str]:
    """Accept one expression, or several."""
    texts = [expressions] if isinstance(expressions, str) else expressions
    if not isinstance(texts, Sequence) or not texts or not all(isinstance(t, str) for t in texts):
        raise CourseError(
            'Give text such as "a - b", with the labels of fit.coef, or a list of such.'
        )
    return list(texts)


class Coefficients(Evaluator):
    """Computes an expression in which labels stand for coefficients, at several values of them."""

    def __init__(self, labels: Sequence[str], values: Matrix, noun: str = "coefficient") -> None:
        super().__init__(Table.of_values({}, len(values)), {}, CONSTANTS.keys() - set(labels))
        self.labels, self.values, self.noun = labels, values, noun

    def position(self, node: Node) -> int | None:
        """Find the coefficient that a node spells, with or without backticks."""
        if isinstance(node, Literal) and isinstance(node.value, float):
            return None  # 2 is a number, and only `2` is a level
        if isinstance(node, Chain) and node.rest[0][0] != ":":
            return None  # a - b is a difference, even if a level is spelled so
        spellings = [node.label, *([node.name] if isinstance(node, Name) else [])]
        return next((self.labels.index(s) for s in spellings if s in self.labels), None)

    def evaluate(self, node: Node) -> Argument:
        """Give a coefficient its values, and leave the arithmetic to the formula's own rules."""
        if (position := self.position(node)) is not None:
            return Numeric(self.values[:, position])
        is_label = isinstance(node, Chain) and node.rest[0][0] == ":"
        if is_label or (isinstance(node, Name) and node.name not in self.constants):
            name = getattr(node, "name", node.label)
            raise node.place.error(
                f"The model has no {self.noun} {name!r}. {suggest(name, self.labels)} "
                "Put backticks round a label with spaces or signs."
            )
        return super().evaluate(node)

    def linear(self, node: Node) -> Vector:
        """Return each coefficient's weight in a linear expression and, last, its constant."""
        row = np.zeros(len(self.labels) + 1)
        if (position := self.position(node)) is not None:
            row[position] = 1
            return row
        match node:
            case Brackets(inside=child) | Prefix(operator="+", operand=child):
                return self.linear(child)
            case Prefix(operator="-"):
                return -self.linear(node.operand)
            case Chain(rest=[("+" | "-" | "*" | "/", _), *_]):
                read = self.summand if node.rest[0][0] in "+-" else self.linear
                row = read(node.first)
                for operator, operand in node.rest:
                    row = combine(row, operator, read(operand), node)
                return row
        value = numeric(self.evaluate(node))
        if set(names_in(node)) - self.constants:
            raise not_linear(node)
        row[-1] = value
        return row

    def summand(self, node: Node) -> Vector:
        """Read one part of a sum. Where 0 is a level, to subtract a bare 0 is a slip."""
        row = self.linear(node)
        spelled = [each for each in re.findall(r"-?[\d.]+", node.label) if each in self.labels]
        if spelled and not row[:-1].any():
            raise node.place.error(
                f"{spelled[0]} is read as a number here, but it is also a {self.noun}. "
                f"Put backticks round a label that is a number: `{spelled[0]}`."
            )
        return row


def combine(left: Vector, operator: str, right: Vector, node: Node) -> Vector:
    """Add two linear expressions, or multiply or divide one by a number."""
    if operator in "+-":
        return left + right if operator == "+" else left - right
    if not right[:-1].any():
        return left * right[-1] if operator == "*" else left / right[-1]
    if operator == "*" and not left[:-1].any():
        return left[-1] * right
    raise not_linear(node)


def not_linear(node: Node) -> CourseError:
    """Point to the part that is not linear."""
    return node.place.error("This is not linear in the coefficients. Use delta_method.")


def linear_rows(
    labels: Sequence[str], texts: list[str], has_sides: bool, noun: str = "coefficient"
) -> tuple[Matrix, Vector]:
    """Return L and the constants. In an equation, the right side is taken from the left."""
    reader, rows = Coefficients(labels, np.ones((1, len(labels))), noun), []
    for text in texts:
        left, right = parse_equation(text, has_sides)
        with np.errstate(all="ignore"):
            rows.append(reader.linear(left) - (0 if right is None else reader.linear(right)))
        if not rows[-1][:-1].any() or not np.isfinite(rows[-1]).all():
            raise CourseError(
                f"{text!r} gives no {noun} a weight that is a number and not 0. "
                "Put backticks round a label that is a number."
            )
    return np.array(rows)[:, :-1], np.array(rows)[:, -1]
