"""Reduce whatever a student hands over (a float, an array, a table, a model) to plain values."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from course_lm.errors import CourseError
from course_lm.model.fit import Fit
from course_lm.teaching.check_table import Answer, Form

MAX_TEXT = 20_000
MODEL_LABELS = ["residual degrees of freedom", "RSE", "R²"]
"""A model is judged by these, so every way of writing the same model is right."""


def is_blank(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(is_blank(item) for item in value)
    return value is ... or value is None or (isinstance(value, str) and not value.strip(". \n\t"))


def read_answer(form: Form, value: Any) -> Answer:
    """Return the answer in the form's shape, or raise an error that says what was expected."""
    kind, labels = form["kind"], form["labels"]
    if kind == "written":
        if not isinstance(value, str) or len(value) > MAX_TEXT:
            raise CourseError(f"Write the answer in quotes, in {MAX_TEXT:,} characters at most.")
        return value.strip()
    if kind == "choice":
        letter = value.strip(" ().").lower() if isinstance(value, str) else None
        if letter is None or letter not in labels:
            raise CourseError(f"Give one letter in quotes, from {', '.join(map(repr, labels))}.")
        return letter
    if kind == "model":
        if not isinstance(value, Fit):
            raise CourseError("Give the fitted model itself: what clm.lm(...) returns.")
        value = [value.df_residual, value.rse, value.r_squared]
    return read_numbers(labels, value)


def read_numbers(labels: list[str], value: Any) -> list[float]:
    wanted = "one number" if len(labels) == 1 else f"{len(labels)} numbers ({', '.join(labels)})"
    if isinstance(value, Mapping | pd.Series | pd.DataFrame) and set(labels) <= set(value.keys()):
        value = [value[label] for label in labels]
    elif isinstance(value, Mapping):
        value = list(value.values())
    try:
        parts = value if isinstance(value, list | tuple) else [value]
        numbers = np.concatenate([np.asarray(part, dtype=float).ravel() for part in parts])
    except (TypeError, ValueError, OverflowError):
        raise CourseError(f"Give {wanted}. This {type(value).__name__} is not that.") from None
    if len(numbers) != len(labels):
        raise CourseError(f"Give {wanted}. This has {len(numbers):,}.")
    if not np.isfinite(numbers).all():
        raise CourseError(f"Give {wanted}. This holds NaN or infinity: check each step.")
    return numbers.tolist()


def spell_number(number: float, digits: int) -> str:
    return f"{float(f'{number:.{digits}g}'):.12g}"


def spell_answer(form: Form, answer: Answer, digits: int = 7) -> str:
    if isinstance(answer, str):
        return f"({answer})" if form["kind"] == "choice" else answer
    texts = [spell_number(number, digits) for number in answer]
    if len(texts) == 1:
        return texts[0]
    return ", ".join(
        f"{label} = {text}" for label, text in zip(form["labels"], texts, strict=False)
    )
