"""Read a formula's text into a syntax tree, by precedence climbing with R's precedences."""

import re
from typing import NamedTuple

from course_lm.errors import CourseError
from course_lm.formula.syntax import (
    NAME_PATTERN,
    Brackets,
    Call,
    Chain,
    Dot,
    Literal,
    Name,
    Node,
    Place,
    Prefix,
    spell_name,
    spell_number,
)

MAX_LENGTH = 50_000
MAX_NESTING = 50

TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
       | (?P<name>(?:(?:splines|stats|base)::)?{NAME_PATTERN})
       | (?P<quoted_name>`(?:[^`\\]|\\[`\\])+`)
       | (?P<text>"[^"\\]*"|'[^'\\]*')
       | (?P<symbol>\*\*|%in%|[<>=!]=|<(?!-)|[-+*/:^~(),=>&|!])
       | (?P<unknown>%\w*%|<-|\S)""",
    re.VERBOSE,
)
# A higher number binds more tightly.
INFIX = {"|": 1, "&": 2, "+": 5, "-": 5, "*": 6, "/": 6, "%in%": 7, ":": 8, "^": 10}
COMPARISONS = dict.fromkeys(["<", ">", "<=", ">=", "==", "!="], 4)
INFIX |= COMPARISONS
PREFIX = {"!": 3, "-": 9, "+": 9}


class Token(NamedTuple):
    """The smallest piece of a formula: a number, a name, a text or a symbol."""

    kind: str
    text: str
    place: Place


def parse(formula: str) -> tuple[Node, Node]:
    """Return the trees to the left and to the right of the ``~``."""
    if len(formula) > MAX_LENGTH:
        raise CourseError(
            f"The formula has {len(formula):,} characters; the limit is {MAX_LENGTH:,}. "
            "Write . for all other columns."
        )
    parser = Parser(tokenize(formula))
    if parser.next.text == "~":
        raise parser.next.place.error("The formula needs a response to the left of the ~.")
    response = parser.expression()
    parser.expect("~", "a ~ between the response and the predictors, as in 'y ~ x'")
    predictors = parser.expression()
    parser.expect("", "an operator such as +. A name with a space needs backticks: `my column`")
    return response, predictors


def parse_equation(text: str, has_sides: bool) -> tuple[Node, Node | None]:
    """Return the tree of an expression or, if it may have an ``=``, of each side."""
    parser = Parser(tokenize(text[: MAX_LENGTH + 1]))
    sides = [parser.expression(INFIX["+"])]
    if has_sides and parser.next.text in ("=", "=="):
        parser.unread.pop()
        sides.append(parser.expression(INFIX["+"]))
    parser.expect("", "an operator such as +. A label with spaces or signs needs `backticks`")
    return sides[0], sides[1] if len(sides) > 1 else None


def tokenize(formula: str) -> list[Token]:
    """Cut the text into tokens, and add an empty one to mark the end."""
    tokens = []
    for match in TOKEN.finditer(formula):
        place = Place(formula, *match.span())
        if match.lastgroup == "unknown":
            fault = "is never closed" if match[0] in "`'\"" else "has no meaning in a formula"
            raise place.error(
                f"This {match[0]} {fault}. Put an unusual column name in `backticks`."
            )
        tokens.append(Token(str(match.lastgroup), "^" if match[0] == "**" else match[0], place))
    return [*tokens, Token("end", "", Place(formula, len(formula), len(formula)))]


class Parser:
    """Reads tokens from left to right, and builds the tree as it goes."""

    def __init__(self, tokens: list[Token]) -> None:
        self.unread = tokens[::-1]
        self.depth = 0

    @property
    def next(self) -> Token:
        """The next token, which stays unread."""
        return self.unread[-1]

    def expect(self, text: str, wanted: str) -> Token:
        """Read the token that must come next, or say what was wanted there."""
        if self.next.text != text:
            found = repr(self.next.text) if self.next.text else "the end of the formula"
            raise self.next.place.error(f"Found {found}, but expected {wanted}.")
        return self.unread.pop()

    def expression(self, weakest: int = 0) -> Node:
        """Read for as long as the operators bind at least as tightly as ``weakest``."""
        node = self.operand()
        while INFIX.get(self.next.text, -1) >= weakest:
            node = self.chain(node, INFIX[self.next.text])
        return node

    def nested(self, weakest: int = 0) -> Node:
        """Read what stands inside brackets, a call or an exponent, or after a sign."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.next.place.error(f"The formula is nested more than {MAX_NESTING} deep.")
        node = self.expression(weakest)
        self.depth -= 1
        return node

    def chain(self, first: Node, strength: int) -> Chain:
        """Read the operators of one precedence that follow ``first``, each with its operand."""
        rest: list[tuple[str, Node]] = []
        while INFIX.get(self.next.text) == strength:
            _, operator, place = self.unread.pop()
            if rest and operator in COMPARISONS:
                raise place.error("Comparisons cannot be chained. Write a < x & x < b.")
            # Powers group from the right, so the exponent may hold another ^.
            right = self.nested(strength) if operator == "^" else self.expression(strength + 1)
            rest.append((operator, right))
        label = first.label + "".join(
            (operator if operator in "/:^" else f" {operator} ") + node.label
            for operator, node in rest
        )
        return Chain(label, first.place.to(rest[-1][1].place), first, tuple(rest))

    def operand(self) -> Node:
        """Read what an operator can act on: a name, a value, a call, brackets or a signed one."""
        kind, text, place = self.unread.pop()
        if text in PREFIX:
            operand = self.nested(PREFIX[text])
            return Prefix(text + operand.label, place.to(operand.place), text, operand)
        if text == "(":
            inside = self.nested()
            end = self.expect(")", "a ) to close the (")
            return Brackets(f"({inside.label})", place.to(end.place), inside)
        if kind == "number":
            return Literal(spell_number(float(text)), place, float(text))
        if kind == "text":
            return Literal('"' + text[1:-1].replace('"', r"\"") + '"', place, text[1:-1])
        if text in ("TRUE", "FALSE"):
            return Literal(text, place, text == "TRUE")
        if text == "Inf":
            return Literal(text, place, float("inf"))
        if text == ".":
            return Dot(text, place)
        if kind == "name" and self.next.text == "(":
            return self.call(text, place)
        if kind in ("name", "quoted_name"):
            name = text if kind == "name" else re.sub(r"\\(.)", r"\1", text[1:-1])
            return Name(spell_name(name), place, name)
        raise place.error("A column's name or a number is missing here.")

    def call(self, function: str, start: Place) -> Call:
        """Read a function's arguments, from its opening bracket to its closing one."""
        arguments: list[tuple[str | None, Node]] = []
        while not arguments or self.next.text == ",":
            self.unread.pop()  # the opening bracket, or a comma
            keyword = None
            if self.next.kind == "name" and self.unread[-2].text == "=":
                keyword = self.unread.pop().text
                self.unread.pop()
            arguments.append((keyword, self.nested()))
        end = self.expect(")", f"a ) to close {function}(")
        inside = ", ".join(
            f"{key} = {node.label}" if key else node.label for key, node in arguments
        )
        name = function.rpartition("::")[2]
        return Call(f"{function}({inside})", start.to(end.place), name, tuple(arguments))
