"""Where an exercise's data comes from: one table for practice, and a new one for each student."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from course_lm.arrays import Vector
from course_lm.course import load_data
from course_lm.errors import CourseError, require_count, suggest
from course_lm.formula.parser import parse
from course_lm.formula.syntax import Call, Name
from course_lm.linear_model import lm

Source: TypeAlias = str | pd.DataFrame
"""The name of one of the course's data sets, or a table of one's own."""
UNDO: dict[str, Callable[[Vector], Vector]] = {
    "I": lambda values: values,
    "log": np.exp,
    "log2": np.exp2,
    "log10": lambda values: 10**values,
    "log1p": np.expm1,
    "sqrt": lambda values: values * np.abs(values),  # a negative root is then drawn again
}


class Simulated:
    """Data from a function of a random generator. The function should round its values."""

    note = "Your data are simulated."

    def __init__(self, make: Callable[[np.random.Generator], pd.DataFrame], seed: int = 1) -> None:
        self.make = make
        self.seed = seed

    def practice(self) -> pd.DataFrame:
        return self.draw(np.random.default_rng(self.seed))

    def draw(self, rng: np.random.Generator) -> pd.DataFrame:
        return self.make(rng)


class Sampled(Simulated):
    """``n`` complete rows of a real table, drawn at random and kept in their order."""

    def __init__(self, name: Source, columns: Sequence[str], n: int, seed: int = 1) -> None:
        self.source, self.columns, self.n, self.seed = name, list(columns), n, seed
        self.note = f"Your data are your own sample of {n} rows from {in_words(name)}."

    @cached_property
    def complete(self) -> pd.DataFrame:
        table = table_of(self.source)
        for name in set(self.columns) - set(table):
            raise CourseError(f"There is no column {name!r}. {suggest(name, map(str, table))}")
        complete = table[self.columns].dropna()
        require_count("n, the number of complete rows to draw,", self.n, 1, len(complete))
        return complete

    def draw(self, rng: np.random.Generator) -> pd.DataFrame:
        rows = np.sort(rng.choice(len(self.complete), self.n, replace=False))
        return self.complete.take(rows).reset_index(drop=True)


class Remeasured(Simulated):
    """A real table. Each student gets new responses, simulated from ``formula``.

    The formula's response is a column, or its logarithm or square root. Only complete rows are
    kept.
    """

    def __init__(self, name: Source, formula: str, decimals: int = 1) -> None:
        self.source, self.formula, self.decimals = name, formula, decimals
        match parse(formula)[0]:
            case Name(name=response):
                self.response, self.undo = response, UNDO["I"]
            case Call(function=function, arguments=[(None, Name(name=response))]) if (
                function in UNDO
            ):
                self.response, self.undo = response, UNDO[function]
            case other:
                raise other.place.error(
                    f"Remeasured cannot turn {other.label} back into a column. The response must "
                    "be a column, or log, log2, log10, log1p or sqrt of one."
                )
        self.note = f"Your data are {in_words(name)}, with simulated values of `{self.response}`."

    @cached_property
    def real(self) -> pd.DataFrame:
        return table_of(self.source).dropna().reset_index(drop=True)

    @cached_property
    def mean_and_spread(self) -> tuple[Vector, float]:
        fit = lm(self.formula, self.real)
        return fit.fitted.to_numpy(), fit.rse

    def practice(self) -> pd.DataFrame:
        return self.real.copy()

    def draw(self, rng: np.random.Generator) -> pd.DataFrame:
        for _ in range(1000):
            values = self.undo(rng.normal(*self.mean_and_spread)).round(self.decimals)
            if self.is_possible(values.min()):
                return self.real.assign(**{self.response: values})
        raise CourseError(
            f"{self.formula!r} keeps giving responses of zero or less, unlike the real ones. "
            "Model their log, or keep more decimals."
        )

    def is_possible(self, lowest: float) -> bool:
        """An amount that is positive in the real data stays so, and a count stays at 0 or more."""
        return lowest > 0 or np.sign(lowest) >= np.sign(self.real[self.response].min())


def table_of(source: Source) -> pd.DataFrame:
    return source if isinstance(source, pd.DataFrame) else load_data(source)


def in_words(source: Source) -> str:
    return f"`{source}`" if isinstance(source, str) else "a real data set"
