"""Work out a part of an answer from the student's own earlier parts, in the formula language."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import product

import numpy as np

from course_lm.arrays import Vector
from course_lm.errors import CourseError
from course_lm.formula.arguments import numeric
from course_lm.formula.expressions import Evaluator
from course_lm.formula.parser import parse_equation
from course_lm.formula.syntax import Brackets, Call, Chain, Literal, Name, Node, Prefix
from course_lm.formula.table import Table
from course_lm.formula.values import Numeric, Value

FUNCTIONS = ("log", "log2", "log10", "exp", "sqrt", "abs", "floor", "ceiling")
"""The site's answer boxes know the same ones."""

Steps = float | str | list["Steps"]
"""An expression as plain data: a number, a part's label, or an operation and its operands."""


@lru_cache(maxsize=256)
def tree_of(expression: str) -> Node:
    return parse_equation(expression, has_sides=False)[0]


def as_steps(node: Node) -> Steps:
    """Refuse whatever is not arithmetic on single numbers."""
    match node:
        case Name():
            return node.name
        case Literal(value=float(number)):
            return number
        case Brackets():
            return as_steps(node.inside)
        case Prefix(operator="+" | "-"):
            return [node.operator, 0.0, as_steps(node.operand)]
        case Chain() if all(operator in "+-*/^" for operator, _ in node.rest):
            steps = as_steps(node.first)
            for operator, operand in node.rest:
                steps = [operator, steps, as_steps(operand)]
            return steps
        case Call(arguments=[(None, argument)]) if node.function in FUNCTIONS:
            return [node.function, as_steps(argument)]
    raise node.place.error(f"Use only numbers, parts, + - * / ^ and {', '.join(FUNCTIONS)}.")


def parts_in(expression: str) -> set[str]:
    def labels(steps: Steps) -> set[str]:
        if isinstance(steps, list):
            return set().union(*map(labels, steps[1:]))
        return {steps} if isinstance(steps, str) else set()

    return labels(as_steps(tree_of(expression)))


def results(expression: str, choices: Mapping[str, Sequence[float]]) -> Vector:
    """Return the expression's value for every combination of the values that its parts may have."""
    cases = np.array(list(product(*choices.values())), dtype=float)
    columns: dict[str, Value] = dict(zip(choices, map(Numeric, cases.T), strict=True))
    evaluator = Evaluator(Table.of_values(columns, len(cases)), {}, set())
    with np.errstate(all="ignore"):
        return numeric(evaluator.evaluate(tree_of(expression)))


def before_rounding(typed: float, tolerance: float) -> list[float]:
    """Return a number, and the ends of what rounds to it. Typing fewer digits gains nothing."""
    last_place = int(Decimal(repr(float(typed))).normalize().as_tuple().exponent)
    reach = min(10.0**last_place / 2, tolerance)
    return [typed - reach, typed, typed + reach]


def require_follows(
    label: str, expression: str, right: Mapping[str, float], tolerance: float
) -> None:
    """Refuse an expression that does not give the right part from the right earlier parts."""
    if label not in right:
        raise CourseError(f"follows names {label!r}, but the labels are {', '.join(right)}.")
    earlier, used = list(right)[: list(right).index(label)], parts_in(expression)
    if not used or not used <= set(earlier):
        raise CourseError(
            f"{label} = {expression} must use an earlier part, and no other name. "
            f"Before {label} there is: {', '.join(earlier) or 'nothing'}."
        )
    (found,) = results(expression, {part: [right[part]] for part in used})
    if not abs(found - right[label]) <= tolerance / 10 + 1e-12 * abs(right[label]):
        raise CourseError(
            f"From the right earlier parts, {label} = {expression} gives {found:.7g}, but solve "
            f"gives {right[label]:.7g}. Correct it, and write its constants with every digit."
        )
