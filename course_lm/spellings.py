"""How people write numbers, dates and gaps. The reader and the formula layer both go by these."""

import re
import unicodedata

MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".")
MISSING_AMONG_NUMBERS = {"na", "n.a.", "nan", "n/a", "null", "none", "missing", "?", "..", "..."}
MISSING_AMONG_NUMBERS |= {"-", "--", "---", "–", "—"}
"""In small letters. Among words these may be real values, such as the treatment ``None``."""
SIGNS = "$€£¥₹%"
IDENTIFIER = re.compile(r"0\d+|\d{16,}")
"""Digits that a number would not keep: leading zeros, or more than float64 holds."""


def number_pattern(point: str, thousands: str) -> re.Pattern[str]:
    """Match 1,200.5 and 1e-3, and money and shares: -$5, ($5.00), 5 € and 12.5%."""
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+"
    digits = rf"(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)"
    money, sign = f"[{SIGNS[:-1]}] *", "[-+−]?"
    return re.compile(
        rf"{sign}(?:{digits}(?:e[-+]?\d+| ?[{SIGNS}])?|{money}{digits}|inf|infinity)"
        rf"|{money}[-−]{digits}|(?:\({money}|{money}\(){digits}\)",
        re.IGNORECASE | re.ASCII,
    )


NUMBER = {".": number_pattern(".", ","), ",": number_pattern(",", ".")}
"""By decimal mark. Some cells, such as 1.500, match both."""
OTHER_MARK = {".": ",", ",": "."}


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def shows_mark(cell: str, mark: str) -> bool:
    """Tell whether a number shows this decimal mark: 2.5 does, but 2.500 could have either."""
    return bool(NUMBER[mark].fullmatch(cell)) and not NUMBER[OTHER_MARK[mark]].fullmatch(cell)


def to_number(cell: str, mark: str) -> float:
    """Return the value of a cell that matches ``NUMBER[mark]``."""
    digits = re.sub(f"[{OTHER_MARK[mark]}{SIGNS} '’)]", "", cell)
    digits = digits.replace(",", ".").replace("−", "-").replace("(", "-")
    return float(digits + "e-2" if cell.endswith("%") else digits)


def tidy(cell: str) -> str:
    """Drop stray spaces, and give each accented letter one spelling."""
    if not cell.isascii():
        cell = re.sub("[\u00a0\u202f\u2009]", " ", unicodedata.normalize("NFC", cell))
        cell = re.sub("[\u200b\ufeff]", "", cell)
    return cell.replace("\r", "").strip()


MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*\.?"
DAY = (
    r"\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d{4}"
    r"|\d\d?/\d\d?/\d\d|\d\d([-.])\d\d\4\d\d"  # but not a version such as 1.2.10
    rf"|\d\d?[- ]{MONTH}[- ](?:\d\d)?\d\d|{MONTH} \d\d?,? \d{{4}}"
)
DATE = re.compile(rf"(?P<day>{DAY})(?:(?:[ T]|, )(?P<time>\d\d?:\d\d.*))?", re.IGNORECASE)
DURATION = re.compile(r"(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)")
"""Hours, minutes and seconds. A time of day looks the same."""
WITH_UNIT = re.compile(r"(?P<number>[-+−]?\d[\d.,]*)(?P<space> ?)(?P<unit>(?:°|[^\W\d_])\S{0,11})")
"""``10 kg``, ``3,5cm`` or ``21 °C``."""
