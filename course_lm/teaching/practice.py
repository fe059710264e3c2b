"""Practise an exercise in a notebook: its data, a check, a hint and the solution."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from course_lm.errors import CourseError, suggest
from course_lm.teaching.answers import is_blank, read_answer, spell_answer
from course_lm.teaching.catalogue import bank_exercises
from course_lm.teaching.check_table import Row, look_up
from course_lm.teaching.kinds import Exercise, Written

MARKS = {"right": "✓ ", "slip": "✗ ", "close": "✗ ", "wrong": "✗ "}


@dataclass(frozen=True, repr=False)
class Feedback:
    """Markdown that a notebook shows formatted. It is true only for a right answer."""

    text: str
    verdict: str = "none"

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def __repr__(self) -> str:
        return MARKS.get(self.verdict, "") + self.text

    def _repr_markdown_(self) -> str:
        return repr(self)


class Practice:
    """One exercise, with the book's data."""

    def __init__(self, source: Exercise) -> None:
        self._source = source

    @property
    def data(self) -> pd.DataFrame:
        """A fresh copy of the exercise's data."""
        return self._source.practice_data()

    @cached_property
    def _rows(self) -> list[Row]:
        return self._source.check_table(self.data)

    def check(self, answer: Any) -> Feedback:
        """Say whether the answer is right, and if not, which slip would explain it."""
        if is_blank(answer):
            return Feedback("No answer yet.", "blank")
        try:
            value = read_answer(self._source.form, answer)
        except CourseError as error:
            return Feedback(str(error), "unreadable")
        if isinstance(self._source, Written):
            return Feedback("Words cannot be checked here. Compare with `exercise.solution()`.")
        verdict, message = look_up(self._rows, value, self._source.hint)
        return Feedback(message, verdict)

    def hint(self) -> Feedback:
        """Give a nudge."""
        return Feedback(self._source.hint)

    def solution(self) -> Feedback:
        """Show the worked solution."""
        return Feedback(worked_solution(self._source, self._rows))

    def __repr__(self) -> str:
        return f"**{self._source.title}**\n\n{self._source.prompt}"

    _repr_markdown_ = __repr__


def exercise(name: str) -> Practice:
    """Return an exercise, with its ``data`` and its ``check``, ``hint`` and ``solution``.

    Parameters
    ----------
    name : str
        The exercise's id. ``course-lm exercises`` lists them.

    Examples
    --------
    >>> exercise = clm.exercise("rse-by-hand")
    >>> fit = clm.lm("bodyfat ~ triceps + midarm", exercise.data)
    >>> exercise.check((fit.ss_residual / fit.nobs) ** 0.5)
    ✗ You divided by n, not n − p. ...
    """
    known = bank_exercises()
    if name not in known:
        raise CourseError(f"There is no exercise {name!r}. {suggest(name, known)}")
    return Practice(known[name])


def worked_solution(source: Exercise, rows: list[Row]) -> str:
    code = source.solution_code()
    parts = [f"```python\n{code}\n```"] if code else []
    if isinstance(source, Written):
        points = "\n".join(f"- {point}" for point in source.rubric)
        figures = source.spell_figures(source.practice_data())
        parts += [source.explanation, "A full answer:", points]
        return "\n\n".join([*parts, f"**Figures.** {figures}"] if figures else parts)
    digits = getattr(source, "digits", 3) + 1
    answer = f"**Answer:** {spell_answer(source.form, rows[0]['value'], digits)}"
    return "\n\n".join([*parts, answer, source.explanation])
