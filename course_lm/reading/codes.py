"""Find numbers such as -999 or 99 that stand for a missing value."""

import re

import numpy as np

from course_lm.arrays import Vector
from course_lm.reading.doubts import Doubts

NINES = re.compile(r"-?9{2,}(\.9+)?|-9\.9+")
"""99, -999 or 999.9: so common as codes that one is enough to ask."""
OTHER_CODES = re.compile(r"-?(9+[678]|8{2,}|7{2,})|-[1789]|9")
"""98, -88, -1 or 9: as often real, so they count only if they repeat, or stand beside nines."""
FEWEST_OTHERS = 3


def query_codes(name: str, values: Vector, keep: list[float], doubts: Doubts) -> None:
    is_observed = np.isfinite(values)
    is_observed[list(doubts.other_rows)] = False  # a total would hide a code below it
    for code in codes_in(values[is_observed]):
        if code not in keep:
            number = int(code) if code.is_integer() else code
            doubts.add(
                int(np.argmax(is_observed & (values == code))),
                f"{number} in the column {name!r} is far from the other values, and looks like a "
                f"code for a gap. If it is a real value, give keep={ ({name: [number]}) }.",
                missing={name: [number]},
            )


def codes_in(values: Vector) -> list[float]:
    """Return the values that are spelled like codes, and lie apart from all the rest."""
    if not len(values) or not (is_like_a_code(values.min()) or is_like_a_code(values.max())):
        return []
    distinct, counts = np.unique(values, return_counts=True)
    low, high = 0, len(distinct)  # the others lie between these places
    while low < high and distinct[low] < 0 and is_like_a_code(distinct[low]):
        low += 1
    while low < high and distinct[high - 1] > 0 and is_like_a_code(distinct[high - 1]):
        high -= 1
    if counts[low:high].sum() < FEWEST_OTHERS:
        return []
    ends = [(float(distinct[i]), counts[i] > 1) for i in [*range(low), *range(high, len(distinct))]]
    apart = [end for end in ends if lies_apart(*end, others=distinct[low:high])]
    has_nines = any(NINES.fullmatch(f"{code:.15g}") for code, _ in apart)
    return [code for code, repeats in apart if repeats or has_nines]


def is_like_a_code(value: float) -> bool:
    return bool(NINES.fullmatch(f"{value:.15g}") or OTHER_CODES.fullmatch(f"{value:.15g}"))


def lies_apart(code: float, repeats: bool, others: Vector) -> bool:
    """Judge a value by its gap to the other distinct values, which are in order.

    -999 lies apart from incomes, which are never negative, but not from balances of -2,600 to
    4,400. 9 lies apart from answers of 1 to 5, but not from doses of 0, 1 and 3.
    """
    gap, width = max(others[0] - code, code - others[-1]), others[-1] - others[0]
    is_whole = bool((others % 1 == 0).all())
    if code == 9:
        return is_whole and 0 < width == len(others) - 1 and gap > 2
    if -9 <= code < 0:
        return is_whole and others[0] >= 0 and gap > 1 and width > 0
    if code < 0 <= others[0]:
        return True
    return bool(gap > (width / 2 if repeats else width))
