"""Recognise what a beginner meant by a formula that cannot be used, and say how to write it."""

import difflib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from course_lm.errors import CourseError, list_some
from course_lm.formula.expressions import CONSTANTS
from course_lm.formula.parser import MAX_LENGTH
from course_lm.formula.syntax import Place, spell_name
from course_lm.formula.terms import expand, names_in
from course_lm.formula.values import Factor, Value

RANDOM_EFFECT = re.compile(r"(?:^|[~+])\s*(\([^()|]*\|\|?\s*([^()|]*?)\s*\))")
"""``(1 | school)``, as lme4 has it."""
FROM_A_TABLE = re.compile(r"""\b\w+(?:\$([\w.]+)|\[\[?["']([^"']+)["']\]\]?)""")
"""``d$y`` or ``d["y"]``."""


@contextmanager
def advising(text: str, columns: tuple[str, ...]) -> Iterator[None]:
    """Replace an error about the formula with a better one, where its cause can be told."""
    try:
        yield
    except CourseError:
        if len(text) <= MAX_LENGTH and not can_be_read(text, columns):
            better = (
                lacks_backticks(text, columns) or names_the_table(text) or has_random_effect(text)
            )
            if better:
                raise better from None
        raise
    except RecursionError:
        raise CourseError("The formula is nested too deep. Use fewer brackets.") from None


def can_be_read(text: str, columns: tuple[str, ...]) -> bool:
    """Tell whether the text is a formula that names only these columns."""
    try:
        formula = expand(text, columns)
    except CourseError:
        return False
    nodes = [formula.response, *formula.variables.values()]
    return {name for node in nodes for name in names_in(node)} <= {*columns, *CONSTANTS}


def lacks_backticks(text: str, columns: tuple[str, ...]) -> CourseError | None:
    """Find a name such as ``Height (cm)``, bare or in quotes, that backticks would put right."""
    unusual = [name for name in columns if name.strip() and name in text]
    unusual = sorted((n for n in unusual if spell_name(n) != n), key=len, reverse=True)
    names = "|".join(map(re.escape, unusual))
    bare = re.compile(rf"""`[^`]*`|(?<![\w.])(["']?)(?P<name>{names})\1(?![\w.])""")
    found = [match for match in bare.finditer(text) if match["name"]]
    mended = bare.sub(lambda m: spell_name(m["name"]) if m["name"] else m[0], text)
    if not found or not can_be_read(mended, columns):
        return None
    return Place(text, *found[0].span()).error(
        f"The column {found[0]['name']!r} needs backticks round its name: {mended[:200]}"
    )


def names_the_table(text: str) -> CourseError | None:
    """Find R's ``d$y`` or Python's ``d['y']``, where the column's name alone is needed."""
    if not (match := FROM_A_TABLE.search(text)):
        return None
    return Place(text, *match.span()).error(
        f"Write the column's name alone: {spell_name(match[1] or match[2])}. "
        'The table goes after the formula, as in lm("y ~ x", data).'
    )


def has_random_effect(text: str) -> CourseError | None:
    """Find a term of a mixed model, such as ``(1 | school)``."""
    if not (match := RANDOM_EFFECT.search(text)):
        return None
    return Place(text, *match.span(1)).error(
        "This is a random effect, and course_lm does not fit mixed models: statsmodels' mixedlm "
        f"does. For a fixed intercept in each group, write factor({match[2]})."
    )


def lacking(absent: list[str], fitted: Mapping[str, Value], given: tuple[str, ...]) -> CourseError:
    """Say what new data must add. Its other columns are no substitute, unless one is a typo."""
    name, column = absent[0], fitted[absent[0]]
    advice = f"The model needs a value of {list_some(absent)} for each new row."
    if isinstance(column, Factor):
        advice += f" The levels of {name} are {list_some([repr(n) for n in column.used_levels()])}."
    if typos := difflib.get_close_matches(name, [n for n in given if n not in fitted], n=1):
        advice += f" Is {typos[0]!r} meant to be {name!r}?"
    return CourseError(f"The new data has no column {name!r}. {advice}")
