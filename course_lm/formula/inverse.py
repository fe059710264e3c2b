"""Undo the transform of a response, to get from ``log(y)`` back to ``y``."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import special

from course_lm.arrays import Vector
from course_lm.formula.arguments import numeric, single
from course_lm.formula.expressions import Evaluator
from course_lm.formula.syntax import Brackets, Call, Chain, Literal, Name, Node, Prefix
from course_lm.formula.terms import names_in

UNDO: dict[str, Callable[[Vector], Vector]] = {
    "I": lambda values: values,
    "log": np.exp,
    "log2": np.exp2,
    "log10": lambda values: 10**values,
    "log1p": np.expm1,
    "exp": lambda values: np.log(values.clip(0)),
    "sqrt": lambda values: values.clip(0) ** 2,  # no root is negative, so such a limit means 0
    "asin": lambda values: np.sin(values.clip(-np.pi / 2, np.pi / 2)),
    "qlogis": special.expit,
}
LOG_BASES = {"log": np.e, "log2": 2.0, "log10": 10.0}


def undo(node: Node, values: Vector, evaluator: Evaluator) -> Vector:
    """Return the values of the one column in ``node`` that would give these values of ``node``.

    A square or a reciprocal is undone on the side of zero where the data lie.
    """

    def varies(part: Node) -> bool:
        """Tell whether a part differs from row to row, as ``y`` does and ``mean(y)`` does not."""
        is_summary = isinstance(part, Call) and "value" in evaluator.memories.get(part.label, {})
        return not is_summary and bool(set(names_in(part)) - evaluator.constants)

    def constant(part: Node) -> float:
        """Return the value of a part that is the same in every row."""
        return single(evaluator.evaluate(part), part.label)

    def side(part: Node) -> int:
        """Return 1 if the data never make a part negative, and -1 if never positive."""
        observed = numeric(evaluator.evaluate(part))
        if observed.min() < 0 < observed.max():
            raise node.place.error(
                f"There is no one way to undo {node.label}: the data lie on both sides of zero."
            )
        return -1 if observed.min() < 0 else 1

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
            if operator == "^" and not varies(right):
                power = constant(right)
                keeps_sign = power > 0 and power % 2 == 1  # as a cube does
                sign = np.sign(values) if keeps_sign else side(left)
                return undo(left, root(values, power, sign), evaluator)
            if operator == "/" and not varies(left):
                return undo(right, root(values / constant(left), -1, side(right)), evaluator)
            if not varies(right):
                return undo(left, left_operand(operator, values, constant(right)), evaluator)
            if not varies(left):
                return undo(right, right_operand(operator, constant(left), values), evaluator)
    raise node.place.error(f"There is no one way to turn {node.label} back into a column.")


def root(result: Vector, power: float, sign: Vector | int) -> Vector:
    """Solve ``x ^ power = result`` for an x of this sign. Out of reach, x is 0 or infinite."""
    size = result * sign if power % 2 == 1 else result
    return sign * np.abs(size.clip(0)) ** (1 / power)


def left_operand(operator: str, result: Vector, right: float) -> Vector:
    """Solve ``x operator right = result``."""
    opposite = {"+": np.subtract, "-": np.add, "*": np.divide, "/": np.multiply}[operator]
    return opposite(result, right)


def right_operand(operator: str, left: float, result: Vector) -> Vector:
    """Solve ``left operator x = result``."""
    if operator in "+*":
        return left_operand(operator, result, left)
    return left - result if operator == "-" else np.log(result.clip(0)) / np.log(left)


def log_base(node: Node, evaluator: Evaluator) -> float | None:
    """Return the base, if a difference in ``node`` is a ratio's log. In log(y + 1) it is not."""
    match node:
        case Brackets(inside=inner) | Call(function="I", arguments=[(None, inner)]):
            return log_base(inner, evaluator)
        case Call(arguments=[(None, inner), *base]) if node.function in LOG_BASES:
            if is_product(inner):
                given = [single(evaluator.evaluate(value), "base") for _, value in base]
                return given[0] if given else LOG_BASES[node.function]
    return None


def is_product(node: Node) -> bool:
    """Tell whether an expression only multiplies and divides, as a new unit or a rate does."""
    match node:
        case Brackets(inside=inner) | Prefix(operator="-", operand=inner):
            return is_product(inner)
        case Chain(rest=[("*" | "/", _), *_]):
            return is_product(node.first) and all(is_product(part) for _, part in node.rest)
    return isinstance(node, Name | Literal)
