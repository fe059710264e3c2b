"""How people write numbers and gaps."""

import re
import unicodedata

MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".")
MISSING_AMONG_NUMBERS = {"na", "n.a.", "nan", "n/a", "null", "none", "missing", "?", "..", "..."}
MISSING_AMONG_NUMBERS |= {"-", "--", "---", "–", "—"}
"""In small letters. Among words these may be real values, such as the treatment ``None``."""


def number_pattern(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+"
    digits = rf"(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:e[-+]?\d+)?"
    return re.compile(rf"[-+−]?(?:{digits}|inf|infinity)", re.IGNORECASE)


NUMBER = {".": number_pattern(".", ","), ",": number_pattern(",", ".")}
"""By decimal mark. Some cells, such as 1.500, match both."""
WITH_A_SIGN = re.compile(r"[-+]?[$€£] ?-?[\d.,]+|[-+]?[\d.,]+ ?[%$€£]")
IDENTIFIER = re.compile(r"0\d+|\d{16,}")
"""Digits that a number would not keep: leading zeros, or more than float64 holds."""


def tidy(cell: str) -> str:
    """Drop stray spaces, and give each accented letter one spelling."""
    if cell.isascii():
        return cell.strip()
    cell = unicodedata.normalize("NFC", cell)
    return re.sub("[\u00a0\u202f\u2009]", " ", re.sub("[\u200b\ufeff]", "", cell)).strip()


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def needs_mark(cell: str, mark: str) -> bool:
    """Tell whether a cell is a number with this decimal mark, and with no other."""
    other = "," if mark == "." else "."
    return bool(NUMBER[mark].fullmatch(cell)) and not NUMBER[other].fullmatch(cell)


def to_number(cell: str, mark: str) -> float:
    digits = re.sub("[, '’]" if mark == "." else "[. '’]", "", cell)
    return float(digits.replace(",", ".").replace("−", "-"))
