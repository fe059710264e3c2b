"""A check as plain data: rows of value, tolerance and message. The first row that matches wins."""

from typing import Literal, TypedDict

Answer = list[float] | str
"""Numbers, a choice's letter, or written text."""

Verdict = Literal["right", "slip", "close", "wrong"]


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


def matches(row: Row, answer: Answer) -> bool:
    if isinstance(answer, str) or isinstance(row["value"], str):
        return answer == row["value"]
    return len(answer) == len(row["value"]) and all(
        abs(given - value) <= tolerance
        for given, value, tolerance in zip(answer, row["value"], row["tolerance"], strict=True)
    )


def look_up(rows: list[Row], answer: Answer, hint: str) -> tuple[Verdict, str]:
    """Return the verdict and the message for an answer."""
    for row in rows:
        if matches(row, answer):
            return row["verdict"], row["message"]
    return "wrong", otherwise(hint)


def otherwise(hint: str) -> str:
    return f"Not right, and not a slip that we know. {hint}"


def overlap(one: Row, other: Row) -> bool:
    """Tell whether some answer would match both rows."""
    reach = [a + b for a, b in zip(one["tolerance"], other["tolerance"], strict=True)]
    return matches({**one, "tolerance": reach}, other["value"])
