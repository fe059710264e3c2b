"""A check as plain data: rows of value, tolerance and message. The first row that matches wins."""

from typing import Literal, TypedDict

Answer = list[float] | str
"""Numbers, a choice's letter, or written text."""

Verdict = Literal["right", "slip", "close", "wrong"]

ROUNDING_ERROR = 0.05
"""The largest share of a number that rounding it to two digits can take away."""
OLD_NEAR_MISS = "Close, but not to the precision asked. Keep every digit until the last step."
"""Keys of releases 0.1 and 0.2 say this within five tolerances, of a plot read by eye as well."""
ANY_NEAR_MISS = "Close, but not to the precision asked. Check each number that you used."


class Row(TypedDict):
    value: Answer
    tolerance: list[float]
    verdict: Verdict
    message: str


class Form(TypedDict):
    """What an answer must look like. Students see this; it gives nothing away."""

    kind: str
    labels: list[str]
    """The names of the numbers, or the letters of the options."""


def right_parts(row: Row, answer: Answer) -> list[bool]:
    """Tell, for each number of the answer, whether it is the row's."""
    if isinstance(answer, str) or isinstance(row["value"], str) or len(answer) != len(row["value"]):
        return [answer == row["value"]]
    parts = zip(answer, row["value"], row["tolerance"], strict=True)
    return [abs(given - value) <= tolerance for given, value, tolerance in parts]


def matches(row: Row, answer: Answer) -> bool:
    return all(right_parts(row, answer))


def near(right: Row, share: float, message: str) -> Row:
    """Return the row for a near miss: within five tolerances, and this share of each number."""
    parts = zip(map(float, right["value"]), right["tolerance"], strict=True)
    reach = [max(tolerance, min(5 * tolerance, share * abs(value))) for value, tolerance in parts]
    return {**right, "tolerance": reach, "verdict": "close", "message": message}


def first_match(rows: list[Row], answer: Answer) -> Row | None:
    mended = (
        near(rows[0], ROUNDING_ERROR, ANY_NEAR_MISS) if row["message"] == OLD_NEAR_MISS else row
        for row in rows
    )
    return next((row for row in mended if matches(row, answer)), None)


def look_up(form: Form, rows: list[Row], answer: Answer, hint: str) -> tuple[Verdict, str]:
    """Return the verdict and the message for an answer. The first row is the right answer."""
    known = first_match(rows, answer)
    verdict, message = (known["verdict"], known["message"]) if known else ("wrong", otherwise(hint))
    if verdict == "right" or form["kind"] != "numbers" or len(answer) != len(form["labels"]):
        return verdict, message
    if not known and matches(rows[0], in_order_of(rows[0], answer)):
        return "slip", out_of_order(form)
    return verdict, message + which_are_right(form["labels"], right_parts(rows[0], answer))


def in_order_of(row: Row, answer: Answer) -> Answer:
    """Put the smallest number where the row has its smallest, and so on."""
    if isinstance(answer, str):
        return answer
    places = sorted(range(len(answer)), key=row["value"].__getitem__)
    return [number for _, number in sorted(zip(places, sorted(answer), strict=True))]


def which_are_right(labels: list[str], right: list[bool]) -> str:
    if not any(right):
        return ""
    good = ", ".join(label for label, is_right in zip(labels, right, strict=True) if is_right)
    bad = ", ".join(label for label, is_right in zip(labels, right, strict=True) if not is_right)
    return f" Right: {good}. Not right: {bad}."


def out_of_order(form: Form) -> str:
    return f"The numbers are right, but swapped. The order is {', '.join(form['labels'])}."


def otherwise(hint: str) -> str:
    return f"Not right, and not a slip that we know. {hint}"


def overlap(one: Row, other: Row) -> bool:
    """Tell whether some answer would match both rows."""
    reach = [a + b for a, b in zip(one["tolerance"], other["tolerance"], strict=True)]
    return matches({**one, "tolerance": reach}, other["value"])
