"""The syntax tree of a formula. Every node knows its place and how R would print it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from course_lm.errors import CourseError

NAME_PATTERN = r"(?:[^\W\d]|\.(?!\d))[\w.]*"
RESERVED = {
    *("if", "else", "repeat", "while", "function", "for", "in", "next", "break"),
    *("TRUE", "FALSE", "NULL", "NA", "Inf", "NaN"),
}


@dataclass(frozen=True)
class Place:
    """A stretch of a formula's text."""

    formula: str
    start: int
    end: int

    def to(self, last: "Place") -> "Place":
        """Return the stretch from the start of this place to the end of another."""
        return Place(self.formula, self.start, last.end)

    def error(self, message: str) -> CourseError:
        """Return an error that underlines this place."""
        first = max(0, self.start - 60)
        line = re.sub(r"\s", " ", self.formula[first : first + 120])
        marks = " " * (self.start - first) + "^" * max(1, self.end - self.start)
        return CourseError(f"{message}\n  {line}\n  {marks[:120]}")


@dataclass(frozen=True)
class Node:
    """A part of a formula. ``label`` is how R prints it, and names its coefficients."""

    label: str
    place: Place


@dataclass(frozen=True)
class Name(Node):
    """A column's name, without backticks."""

    name: str


@dataclass(frozen=True)
class Dot(Node):
    """The ``.`` that stands for every other column."""


@dataclass(frozen=True)
class Literal(Node):
    """A value that is written out: a number, TRUE or FALSE, or a text in quotes."""

    value: float | bool | str


@dataclass(frozen=True)
class Brackets(Node):
    """Something in brackets. They are kept so that the label shows them."""

    inside: Node


@dataclass(frozen=True)
class Prefix(Node):
    """A sign before its operand: ``-x``, ``+x`` or ``!x``."""

    operator: str
    operand: Node


@dataclass(frozen=True)
class Chain(Node):
    """Operators of one precedence, applied from left to right: ``a + b - c``."""

    first: Node
    rest: tuple[tuple[str, Node], ...]


@dataclass(frozen=True)
class Call(Node):
    """A function with its arguments. Each argument is a keyword, or None, and a value."""

    function: str
    arguments: tuple[tuple[str | None, Node], ...]


def spell_name(name: str) -> str:
    """Put backticks round a column's name where R would."""
    plain = re.fullmatch(NAME_PATTERN, name) and name not in RESERVED and name[0] != "_"
    return name if plain and name != "." else "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"


@lru_cache(maxsize=4096)
def spell_number(number: float) -> str:
    """Write a number as R does: 15 digits at most, in the shorter of the two notations."""
    if abs(number) == float("inf"):
        return "Inf" if number > 0 else "-Inf"
    if 1e15 <= abs(number) < 1e18 and float(f"{number:.14e}") != number:
        return f"{number:.0f}"  # a long id, which R would merge with its neighbours
    mantissa, exponent = f"{number + 0.0:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(0, len(mantissa.partition(".")[2]) - int(exponent))
    return min(f"{number + 0.0:.{decimals}f}", f"{mantissa}e{exponent}", key=len)
