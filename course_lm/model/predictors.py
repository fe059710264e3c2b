"""What each predictor of a fit is: a number, a factor, a threshold, or a factor within another."""

from collections.abc import Mapping

import numpy as np

from course_lm.arrays import Positions
from course_lm.formula.expressions import Evaluator
from course_lm.formula.syntax import Call, Name, Node
from course_lm.formula.table import Table
from course_lm.formula.terms import names_in
from course_lm.formula.values import Factor, Numeric, Value
from course_lm.model.fit import Fit

MAKE_GROUPS = ("factor", "as.factor", "relevel", "interaction")
MOST_LEVELS_SHOWN = 20


def predictors_of(fit: Fit) -> dict[str, bool]:
    """Return the columns that the model's right side reads, and whether each acts as groups."""
    formula, columns, found = fit.recipe.formula, fit.sample.columns, dict[str, bool]()
    for node in [*formula.predictors.values(), *formula.offsets]:
        for name in filter(columns.__contains__, names_in(node)):
            is_group = columns[name].kind in ("text", "logical") or name in grouped_by(node)
            found[name] = found.get(name, False) or is_group
    return found


def grouped_by(node: Node) -> set[str]:
    """Return the columns that ``factor(x)`` or the like takes as they are."""
    if not isinstance(node, Call) or node.function not in MAKE_GROUPS:
        return set()
    inside = [child for keyword, child in node.arguments if keyword in (None, "x")]
    return {n for c in inside for n in ({c.name} if isinstance(c, Name) else grouped_by(c))}


def thresholds_of(fit: Fit) -> dict[str, set[str]]:
    """Return each factor that is cut from numbers, as ``I(x > 0)`` is, with those columns."""
    numbers = {name for name, is_group in predictors_of(fit).items() if not is_group}
    variables = fit.recipe.formula.variables
    read = {label: numbers.intersection(names_in(variables[label])) for label in fit.recipe.levels}
    return {label: columns for label, columns in read.items() if columns}


def fixed_effects(fit: Fit) -> dict[str, range]:
    """Return the terms with so many levels that nobody would read a line for each."""
    layout = fit.recipe.layout
    return {
        ":".join(term): columns
        for term, columns in layout.columns.items()
        if len(columns) >= MOST_LEVELS_SHOWN and layout.codings[term]
    }


def usual(fit: Fit, name: str, is_group: bool) -> Value:
    """Return a column's mean or, for groups, one value for each level, in the model's order."""
    column, recipe = fit.counted.columns[name], fit.recipe
    if isinstance(column, Numeric) and not is_group:
        mean = column.floats.mean()
        return Numeric(
            np.array([np.nanmean(column.floats) if np.isnan(mean) else mean]), column.kind
        )
    if isinstance(column, Factor):
        levels: Value = Factor(
            np.array(list(map(column.levels.index, column.used_levels()))), column.levels
        )
    else:
        levels = Numeric(np.unique(column.floats[~column.missing()]), column.kind)
    for label, node in recipe.formula.predictors.items():
        if grouped_by(node) == set(names_in(node)) == {name}:  # relevel() and levels= set an order
            table = Table.of_values({name: levels}, len(levels.missing()))
            made = Evaluator(table, recipe.memories, recipe.constants).evaluate(node)
            if isinstance(made, Factor) and label in recipe.levels:
                order = made.with_levels(recipe.levels[label]).codes.argsort(kind="stable")
                return levels.take(order)
    return levels


def nests_of(factors: Mapping[str, Positions], terms: list[set[str]]) -> dict[str, list[str]]:
    """Return each nested factor with those that it lies within, given each row's levels.

    ``b`` lies within ``a`` if each of its levels occurs in only one level of ``a``, or if the
    formula says so, as ``a / b`` does.
    """

    def by_the_data(inner: str, outer: str) -> bool:
        """Tell whether a row's inner level decides its outer one."""
        outer_of = np.zeros(factors[inner].max() + 2, dtype=int)
        outer_of[factors[inner]] = factors[outer]
        return bool((outer_of[factors[inner]] == factors[outer]).all())

    def by_the_formula(inner: str, outer: str) -> bool:
        """Tell whether the inner factor stands only beside the outer, which also stands alone."""
        with_inner = [term for term in terms if inner in term]
        with_outer = [term for term in terms if outer in term]
        return all(outer in term for term in with_inner) and len(with_outer) > len(with_inner)

    nests: dict[str, list[str]] = {}
    for inner in reversed(list(factors)):  # of two with the same levels, the later is inside
        outers = [name for name in factors if name != inner and inner not in nests.get(name, ())]
        if found := [o for o in outers if by_the_formula(inner, o) or by_the_data(inner, o)]:
            nests[inner] = found
    return nests
