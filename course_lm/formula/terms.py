"""Expand a formula into its terms: ``a * b`` is ``a + b + a:b``.

A *variable* is something computed from the data, such as ``x`` or ``log(x)``.
A *term* is a set of variables that are multiplied together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from course_lm.formula.parser import parse
from course_lm.formula.syntax import (
    Brackets,
    Call,
    Chain,
    Dot,
    Literal,
    Name,
    Node,
    Prefix,
    spell_name,
)

MAX_TERMS = 2_000
MAX_PRODUCTS = 500_000  # bounds the work, since many products can collapse into few terms

Term = tuple[str, ...]
"""The labels of a term's variables, in the order in which the formula first names them."""

TermSet = dict[frozenset[str], None]
"""A set of terms that remembers its order."""


@dataclass(frozen=True)
class Formula:
    """What a formula asks for: a response, terms, an intercept or none, and any offsets."""

    text: str
    response: Node
    variables: dict[str, Node]
    """Everything named right of the ``~``, by label, even if a minus sign then removes it."""
    terms: tuple[Term, ...]
    has_intercept: bool
    predictors: dict[str, Node]
    """Those of the variables that stand in a term."""
    offsets: tuple[Node, ...]
    """Each ``offset(...)``: a part of the fitted value that has no coefficient."""


@lru_cache(maxsize=256)
def expand(text: str, columns: tuple[str, ...]) -> Formula:
    """Return the formula's terms in R's order: main effects, then pairs, then triples."""
    response, predictors = parse(text)
    in_response = set(names_in(response))
    expander = Expander([name for name in columns if name not in in_response])
    found = expander.terms_of(predictors, sign=+1)
    if any(response.label in term for term in found):
        place = expander.variables[response.label].place
        raise place.error(f"The response {response.label} cannot also be a predictor.")
    offsets = take_out_offsets(found, expander.variables)
    if not found and not expander.has_intercept:
        raise predictors.place.error("The model has no terms and no intercept: nothing to fit.")
    position = {label: i for i, label in enumerate(expander.variables)}
    terms = [tuple(sorted(term, key=position.__getitem__)) for term in sorted(found, key=len)]
    used = {label: expander.variables[label] for term in terms for label in term}
    intercept = expander.has_intercept
    return Formula(text, response, expander.variables, tuple(terms), intercept, used, offsets)


def take_out_offsets(terms: TermSet, variables: dict[str, Node]) -> tuple[Node, ...]:
    """Remove the offsets from the terms, and return them."""
    offsets = []
    for label, node in variables.items():
        if isinstance(node, Call) and node.function == "offset":
            if any(label in term and len(term) > 1 for term in terms):
                raise node.place.error("An offset cannot be part of an interaction.")
            if frozenset([label]) in terms:
                del terms[frozenset([label])]
                offsets.append(node)
    return tuple(offsets)


def write_formula(
    response: str, terms: Sequence[Term], has_intercept: bool, offsets: Sequence[Node] = ()
) -> str:
    """Return the text of the formula that has these terms."""
    right = " + ".join([*map(":".join, terms), *(node.label for node in offsets)]) or "1"
    return f"{response} ~ {right}{'' if has_intercept else ' - 1'}"


def names_in(node: Node) -> Iterator[str]:
    """Yield the column names that an expression mentions."""
    match node:
        case Name():
            yield node.name
        case Brackets(inside=child) | Prefix(operand=child):
            yield from names_in(child)
        case Chain():
            yield from names_in(node.first)
            for _, child in node.rest:
                yield from names_in(child)
        case Call():
            for _, child in node.arguments:
                yield from names_in(child)


class Expander:
    """Turns a tree into terms, and notes the variables and the intercept on the way."""

    def __init__(self, other_columns: list[str]) -> None:
        self.other_columns = other_columns
        self.variables: dict[str, Node] = {}
        self.has_intercept = True
        self.products = 0

    def terms_of(self, node: Node, sign: int) -> TermSet:
        """``sign`` is +1 where terms are added, -1 where removed, 0 inside an interaction."""
        match node:
            case Name() | Call():
                self.variables.setdefault(node.label, node)
                return {frozenset([node.label]): None}
            case Dot():
                names = [Name(spell_name(name), node.place, name) for name in self.other_columns]
                terms = {term: None for name in names for term in self.terms_of(name, sign)}
                return self.within_limit(terms, node)
            case Literal(label="0" | "1") if sign:
                self.has_intercept = (node.value == 1) == (sign > 0)
                return {}
            case Brackets(inside=child) | Prefix(operator="+", operand=child):
                return self.terms_of(child, sign)
            case Prefix(operator="-") if sign:
                self.terms_of(node.operand, -sign)
                return {}
            case Chain(rest=[("+" | "-", _), *_]):
                return self.add_and_remove(node, sign)
            case Chain(rest=[(":" | "*" | "/" | "%in%", _), *_]):
                return self.combine(node)
            case Chain(rest=[("^", exponent)]):
                return self.power(node, exponent)
            case Literal():
                raise node.place.error(
                    f"{node.label} cannot be a term. Add or remove the intercept with + 1 or - 1, "
                    "put arithmetic inside I(), and put an unusual column name in `backticks`."
                )
        raise node.place.error(f"This is not a term. To compute it, write I({node.label}).")

    def add_and_remove(self, chain: Chain, sign: int) -> TermSet:
        """Expand ``a + b - c``, from left to right."""
        terms = self.terms_of(chain.first, sign)
        for operator, node in chain.rest:
            if operator == "+":
                terms |= self.terms_of(node, sign)
            else:
                for term in self.terms_of(node, -sign):
                    terms.pop(term, None)
            self.within_limit(terms, chain)
        return terms

    def combine(self, chain: Chain) -> TermSet:
        """Expand the operators that make interactions: ``:``, ``*``, ``/`` and ``%in%``."""
        left = self.operand(chain.first)
        for operator, node in chain.rest:
            right = self.operand(node)
            if operator == ":":
                left = self.interact(left, right, chain)
            elif operator == "*":
                left = left | right | self.interact(left, right, chain)
            elif operator == "%in%":
                left = self.interact(left, {frozenset().union(*right): None}, chain)
            else:  # a/b nests b within everything in a
                left = left | self.interact({frozenset().union(*left): None}, right, chain)
            self.within_limit(left, chain)
        return left

    def power(self, chain: Chain, exponent: Node) -> TermSet:
        """Expand ``(a + b + c)^2``: the terms, and their interactions up to that order."""
        base = terms = self.operand(chain.first)
        if len(base) == 1 and not isinstance(chain.first, Dot):
            raise chain.place.error(
                f"Outside I(), ^ crosses terms and is not a power. Write I({chain.label})."
            )
        if not exponent.label.isdecimal() or int(exponent.label) < 2:
            raise exponent.place.error("Terms can be crossed only to a whole order of 2 or more.")
        for _ in range(min(int(exponent.label), len(base) + 1) - 1):
            terms = self.interact(base, terms, chain)
        return terms

    def operand(self, node: Node) -> TermSet:
        """Return the terms on one side of an interaction. There must be at least one."""
        terms = self.terms_of(node, sign=0)
        if not terms:
            raise node.place.error("No term is left here to form an interaction with.")
        return terms

    def interact(self, left: TermSet, right: TermSet, node: Node) -> TermSet:
        """Join each term on the left with each term on the right."""
        self.products += len(left) * len(right)
        if self.products > MAX_PRODUCTS:
            raise node.place.error("The formula expands to too many terms. Cross fewer of them.")
        terms: TermSet = {}
        for one in left:
            terms |= {one | other: None for other in right}
            self.within_limit(terms, node)
        return terms

    @staticmethod
    def within_limit(terms: TermSet, node: Node) -> TermSet:
        """Return the terms, unless there are too many."""
        if len(terms) > MAX_TERMS:
            raise node.place.error(f"This expands to more than the limit of {MAX_TERMS:,} terms.")
        return terms
