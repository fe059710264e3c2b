"""Undo the transform of a response, to get from ``log(y)`` back to ``y``."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from course_lm.arrays import Vector
from course_lm.formula.arguments import single
from course_lm.formula.expressions import Evaluator
from course_lm.formula.syntax import Brackets, Call, Chain, Name, Node, Prefix
from course_lm.formula.terms import names_in

UNDO: dict[str, Callable[[Vector], Vector]] = {
    "I": lambda values: values,
    "log": np.exp,
    "log2": np.exp2,
    "log10": lambda values: 10**values,
    "log1p": np.expm1,
    "exp": lambda values: np.log(values.clip(0)),
    "sqrt": lambda values: values.clip(0) ** 2,  # no root is negative, so such a limit means 0
}


def undo(node: Node, values: Vector, evaluator: Evaluator) -> Vector:
    """Return the values of the one column in ``node`` that would give these values of ``node``.

    A reciprocal or a power is taken to be of a positive amount.
    """

    def varies(part: Node) -> bool:
        """Tell whether a part differs from row to row, as ``y`` does and ``mean(y)`` does not."""
        is_summary = isinstance(part, Call) and "value" in evaluator.memories.get(part.label, {})
        return not is_summary and bool(set(names_in(part)) - evaluator.constants)

    def constant(part: Node) -> float:
        """Return the value of a part that is the same in every row."""
        return single(evaluator.evaluate(part), part.label)

    match node:
        case Name():
            return values
        case Brackets():
            return undo(node.inside, values, evaluator)
        case Prefix(operator="-"):
            return undo(node.operand, -values, evaluator)
        case Call(arguments=[(None, inner)]) if node.function in UNDO:
            return undo(inner, UNDO[node.function](values), evaluator)
        case Call(function="log", arguments=[(None, inner), (_, base)]) if not varies(base):
            return undo(inner, constant(base) ** values, evaluator)
        case Call(function="scale", arguments=[(None, inner), *_]):
            memory = evaluator.memories[node.label]
            return undo(inner, memory["centre"] + memory["spread"] * values, evaluator)
        case Chain(rest=[*earlier, (operator, right)]) if operator in "+-*/^":
            left = replace(node, rest=tuple(earlier)) if earlier else node.first
            if not varies(right):
                return undo(left, left_operand(operator, values, constant(right)), evaluator)
            if not varies(left):
                return undo(right, right_operand(operator, constant(left), values), evaluator)
    raise node.place.error(f"There is no one way to turn {node.label} back into a column.")


def left_operand(operator: str, result: Vector, right: float) -> Vector:
    """Solve ``x operator right = result``."""
    if operator == "^":
        return result.clip(0) ** (1 / right)
    return {"+": np.subtract, "-": np.add, "*": np.divide, "/": np.multiply}[operator](
        result, right
    )


def right_operand(operator: str, left: float, result: Vector) -> Vector:
    """Solve ``left operator x = result``."""
    if operator in "+*":
        return left_operand(operator, result, left)
    if operator == "/":
        return 1 / np.abs((result / left).clip(0))
    return left - result if operator == "-" else np.log(result.clip(0)) / np.log(left)
