"""The kinds of exercise. Write an exercise as a subclass; its docstring is the prompt."""

import inspect
import math
import re
import textwrap
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from course_lm.errors import CourseError
from course_lm.teaching.answers import MODEL_LABELS, read_answer, spell_number
from course_lm.teaching.check_table import Form, Row, Verdict, overlap
from course_lm.teaching.variants import Simulated

SKILLS = ("compute", "interpret", "find the mistake", "simulate")
MAX_DRAWS = 200
CLOSE = "Close, but not to the precision asked. Keep every digit until the last step."


class Exercise:
    """What every kind shares."""

    id: ClassVar[str]
    title: ClassVar[str]
    skill: ClassVar[str] = "compute"
    data: ClassVar[Simulated | None] = None
    hint: ClassVar[str]
    explanation: ClassVar[str]
    """The worked solution in words. The code of ``solve``, and its answer, are shown with it."""

    kind: ClassVar[str]
    labels: ClassVar[tuple[str, ...]] = ()
    blank: ClassVar[str] = "..."

    def solve(self, data: pd.DataFrame) -> Any:
        """Return the right answer. Students read this code as the worked solution."""
        raise NotImplementedError

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        """Return, for each known mistake, its feedback and the answer that it leads to."""
        return {}

    def shows_feature(self, data: pd.DataFrame) -> bool:
        """Tell whether these data show what the question is about. If not, others are drawn."""
        return True

    def instruction(self) -> str:
        raise NotImplementedError

    def tolerance(self, numbers: list[float]) -> list[float]:
        return []

    @property
    def form(self) -> Form:
        return {"kind": self.kind, "labels": list(self.labels)}

    @property
    def prompt(self) -> str:
        return f"{inspect.cleandoc(type(self).__doc__ or '')}\n\n{self.instruction()}"

    def practice_data(self) -> pd.DataFrame:
        return self.data.practice() if self.data else pd.DataFrame()

    def solution_code(self) -> str:
        """Return the body of ``solve`` as a student would type it."""
        if type(self).solve.__module__ == __name__:
            return ""
        body = textwrap.dedent(inspect.getsource(self.solve)).split(":\n", 1)[1]
        return re.sub(r"(?m)^return ", "answer = ", textwrap.dedent(body)).strip()

    def check_table(self, data: pd.DataFrame) -> list[Row]:
        """Return the right answer, then the slips, then the margin that counts as close."""
        rows = [self.row(self.solve(data.copy()), "right", "Right.")]
        rows += [self.row(value, "slip", why) for why, value in self.slips(data.copy()).items()]
        if any(rows[0]["tolerance"]) and self.kind != "model":
            wider = [5 * tolerance for tolerance in rows[0]["tolerance"]]
            rows.append({**rows[0], "tolerance": wider, "verdict": "close", "message": CLOSE})
        return rows

    def row(self, value: Any, verdict: Verdict, message: str) -> Row:
        answer = read_answer(self.form, value)
        tolerance = [] if isinstance(answer, str) else self.tolerance(answer)
        return {"value": answer, "tolerance": tolerance, "verdict": verdict, "message": message}

    def variant(self, rng: np.random.Generator) -> tuple[pd.DataFrame, list[Row]]:
        """Draw data until it shows the feature and keeps every slip apart from the others."""
        for _ in range(MAX_DRAWS):
            data = self.data.draw(rng) if self.data else pd.DataFrame()
            if self.shows_feature(data) and are_distinct(rows := self.check_table(data)):
                return data, rows
        raise CourseError(
            f"No data for the exercise {self.id!r} showed its feature and kept its slips apart "
            f"from the answer in {MAX_DRAWS} draws. Ask for more digits, or change its data."
        )


def are_distinct(rows: list[Row]) -> bool:
    exact = [row for row in rows if row["verdict"] != "close"]
    return not any(overlap(one, other) for one, other in combinations(exact, 2))


class Number(Exercise):
    """One number, to ``digits`` significant digits, or ``within`` a margin (0 for a count)."""

    kind = "number"
    labels: ClassVar[tuple[str, ...]] = ("answer",)
    digits: ClassVar[int] = 3
    within: ClassVar[float | None] = None

    def precision(self) -> str:
        if self.within is None:
            return f"to at least {self.digits} significant digits"
        return f"to within {self.within:g}" if self.within else "exactly"

    def instruction(self) -> str:
        return f"*Give one number, {self.precision()}.*"

    def tolerance(self, numbers: list[float]) -> list[float]:
        if self.within is not None:
            return [self.within * 1.000001] * len(numbers)
        # One unit in the last digit asked for, which forgives a little rounding on the way.
        powers = [math.floor(math.log10(abs(number) or 1) + 1e-9) for number in numbers]
        return [1.000001 * 10.0 ** (power + 1 - self.digits) for power in powers]


class Numbers(Number):
    """Several numbers, named by ``labels``."""

    kind = "numbers"

    def instruction(self) -> str:
        return f"*Give a list, `[{', '.join(self.labels)}]`, with each {self.precision()}.*"


class Interval(Numbers):
    """The two ends of an interval. A row from ``predict`` or ``confint`` is accepted as it is."""

    labels = ("lower", "upper")


class Model(Number):
    """A fitted model. Any formula that gives the same fit is right."""

    kind = "model"
    labels = tuple(MODEL_LABELS)
    digits = 4

    def instruction(self) -> str:
        return "*Give the fitted model.*"

    def tolerance(self, numbers: list[float]) -> list[float]:
        return [0, *super().tolerance(numbers[1:])]


class Choice(Exercise):
    """One of several ``options``: the letter ``correct``, or what ``solve`` finds in the data."""

    kind = "choice"
    skill = "interpret"
    blank = '"..."'
    options: ClassVar[dict[str, str]]
    correct: ClassVar[str]
    why_not: ClassVar[dict[str, str]]
    """The feedback for each letter that can be wrong."""

    @property
    def form(self) -> Form:
        return {"kind": self.kind, "labels": list(self.options)}

    def instruction(self) -> str:
        listed = "\n".join(f"- **{letter}.** {text}" for letter, text in self.options.items())
        return f"{listed}\n\n*Give one letter.*"

    def solve(self, data: pd.DataFrame) -> str:
        return self.correct

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        right = self.solve(data)
        return {self.why_not[letter]: letter for letter in self.options if letter != right}


class Written(Exercise):
    """A few sentences, marked by a person against the ``rubric``."""

    kind = "written"
    skill = "interpret"
    blank = '"""\n...\n"""'
    rubric: ClassVar[tuple[str, ...]]

    def instruction(self) -> str:
        return "*Answer in a few sentences.*"

    def figures(self, data: pd.DataFrame) -> dict[str, Any]:
        """Return the numbers that an answer should quote, for whoever marks it."""
        return {}

    def spell_figures(self, data: pd.DataFrame) -> str:
        return "; ".join(
            f"{name}: {', '.join(spell_number(n, 4) for n in np.ravel(values))}"
            for name, values in self.figures(data).items()
        )

    def check_table(self, data: pd.DataFrame) -> list[Row]:
        return []
