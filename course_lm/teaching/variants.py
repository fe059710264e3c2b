"""Where an exercise's data comes from: one table for practice, and a new one for each student."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from course_lm.arrays import Vector
from course_lm.data.bundled import load_data
from course_lm.errors import CourseError
from course_lm.linear_model import lm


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
    """``n`` complete rows of a course data set, drawn at random and kept in their order."""

    def __init__(self, name: str, columns: Sequence[str], n: int, seed: int = 1) -> None:
        self.name, self.columns, self.n, self.seed = name, list(columns), n, seed
        self.note = f"Your data are your own sample of {n} rows from `{name}`."

    @cached_property
    def complete(self) -> pd.DataFrame:
        return load_data(self.name)[self.columns].dropna()

    def draw(self, rng: np.random.Generator) -> pd.DataFrame:
        rows = np.sort(rng.choice(len(self.complete), self.n, replace=False))
        return self.complete.take(rows).reset_index(drop=True)


class Remeasured(Simulated):
    """A course data set. Each student gets new responses, simulated from ``formula``.

    The formula's response is a column or its ``log``. Only complete rows are kept.
    """

    def __init__(self, name: str, formula: str, decimals: int = 1) -> None:
        self.name, self.formula, self.decimals = name, formula, decimals
        response = formula.partition("~")[0].strip()
        self.is_logged = response.startswith("log(")
        self.response = response[4:-1] if self.is_logged else response
        self.note = f"Your data are `{name}`, with simulated values of `{self.response}`."

    @cached_property
    def real(self) -> pd.DataFrame:
        return load_data(self.name).dropna().reset_index(drop=True)

    @cached_property
    def mean_and_spread(self) -> tuple[Vector, float]:
        fit = lm(self.formula, self.real)
        return fit.fitted.to_numpy(), fit.rse

    def practice(self) -> pd.DataFrame:
        return self.real.copy()

    def draw(self, rng: np.random.Generator) -> pd.DataFrame:
        for _ in range(1000):
            values = rng.normal(*self.mean_and_spread)
            values = (np.exp(values) if self.is_logged else values).round(self.decimals)
            if values.min() > 0:  # every response in the course's data is a positive amount
                return self.real.assign(**{self.response: values})
        raise CourseError(f"{self.formula!r} keeps giving negative responses. Model their log.")
