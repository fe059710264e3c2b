"""How people write numbers, dates and gaps."""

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


TIME = r"(?P<time>(?:[ T]|, )\d\d?:\d\d.*)?"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
YEAR_FIRST = re.compile(rf"\d{{4}}([-/.])\d\d?\1\d\d?{TIME}")
NAMED_MONTH = re.compile(
    rf"(?:\d\d?[- ]{MONTH}[- ](?:\d\d)?|{MONTH} \d\d?,? \d\d)\d\d{TIME}", re.IGNORECASE
)
YEAR_LAST = re.compile(
    rf"(?=\d+[-/.]\d+[-/.]\d{{4}}|\d+/|\d\d[-.]\d\d[-.])"  # not a version such as 1.2.10
    rf"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<year>\d{{4}}|\d\d){TIME}"
)


def is_date(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in (YEAR_FIRST, YEAR_LAST, NAMED_MONTH))
