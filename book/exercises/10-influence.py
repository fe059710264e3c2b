"""Exercises on leverage, studentized residuals, Cook's distance and DFBETAS."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import Choice, Number, Sampled, Written

PENGUIN_COLUMNS = ["body_mass_g", "flipper_length_mm"]
PENGUIN_MODEL = "body_mass_g ~ flipper_length_mm"


class LeverageOfTheRichest(Number):
    """`data` holds the yearly `income` and spending on `food` of 20 Belgian households. In the
    model `food ~ income`, what is the leverage of the richest household? Work it out from the
    incomes, without fitting anything.
    """

    id = "leverage-of-the-richest"
    title = "Leverage without a fit"
    section = "Leverage"
    data = Sampled("engel", ["income", "food"], 20)
    hint = "Find this household's share of the squared distances from the mean income. Add 1/n."
    explanation = (
        "Spending on food never enters. Leverage belongs to the predictors, so you could have "
        "known which household had most power to move the line before asking what any spent. "
        "Whether it does move the line depends on its spending too."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        squares = (data["income"] - data["income"].mean()) ** 2
        richest = data["income"].idxmax()
        return 1 / len(data) + squares[richest] / squares.sum()

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        n, income = len(data), data["income"].to_numpy()
        share = self.solve(data) - 1 / n
        return {
            "You left out 1/n, which every row has because it helps to set the mean.": share,
            "You divided by the variance. Divide by the sum of squares: h cannot exceed 1.": (
                1 / n + share * (n - 1)
            ),
            "Subtract the mean income before you square.": (
                1 / n + income.max() ** 2 / np.sum(income**2)
            ),
            "That is the average leverage, p/n. This household is not average.": 2 / n,
        }


class StudentizeByRefitting(Number):
    """`data` holds 12 penguins. Fit `body_mass_g ~ flipper_length_mm`, and find the bird whose
    residual is largest in absolute value. Compute its studentized residual, with its sign. Take
    the leverage from `clm.influence`, but get the RSE without the bird by refitting.
    """

    id = "studentize-by-refitting"
    title = "Studentize a residual"
    section = "Studentized residuals"
    data = Sampled("penguins", PENGUIN_COLUMNS, 12)
    hint = "The residual and the leverage come from the full fit, and only the RSE from the refit."
    explanation = (
        "Leaving the bird out stops its own miss from inflating the RSE that it is judged by. "
        "The result agrees with the `rstudent` column, which needs no refit."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
        bird = fit.residuals.abs().idxmax()
        h = clm.influence(fit).loc[bird, "leverage"]
        rse_without = clm.lm(fit.formula, data.drop(bird)).rse
        return fit.residuals[bird] / (rse_without * np.sqrt(1 - h))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm(PENGUIN_MODEL, data)
        bird = fit.residuals.abs().idxmax()
        h, standardized, studentized = clm.influence(fit).loc[bird].iloc[:3]
        return {
            "That is the standardized residual: its RSE still includes this bird.": standardized,
            "You left out √(1 − h). A residual varies less than an error does.": (
                studentized * np.sqrt(1 - h)
            ),
            "You divided by 1 − h. Take its square root first.": studentized / np.sqrt(1 - h),
            "Check the sign. A residual is observed minus fitted.": -studentized,
        }


class TheWrongBirdLeftOut(Number):
    """`data` holds 15 penguins. A classmate wants the slope of `body_mass_g ~ flipper_length_mm`
    without the most influential bird, the one whose removal moves the fitted values most:

    ```python
    fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
    bird = fit.residuals.abs().idxmax()
    clm.lm(fit.formula, data.drop(bird)).coef["flipper_length_mm"]
    ```

    The code leaves out the wrong bird. Find the slope that was wanted, in g per mm.
    """

    id = "wrong-bird-left-out"
    title = "The wrong bird"
    section = "Cook's distance"
    skill = "find the mistake"
    data = Sampled("penguins", PENGUIN_COLUMNS, 15, seed=2)
    digits = 4
    hint = "Which column of `clm.influence(fit)` measures the movement of all the fitted values?"
    explanation = (
        "Cook's distance combines the residual with the leverage. Here the most influential bird "
        "has neither the largest residual nor the highest leverage, but enough of both."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
        bird = clm.influence(fit)["cooks_distance"].idxmax()
        return clm.lm(fit.formula, data.drop(bird)).coef["flipper_length_mm"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        def slope(rows: pd.DataFrame) -> float:
            return clm.lm(PENGUIN_MODEL, rows).coef.iloc[1]

        worst_miss, farthest, _ = self.suspects(data)
        return {
            "That is the classmate's slope. A large residual alone need not move the line.": (
                slope(data.drop(worst_miss))
            ),
            "You left out the bird of highest leverage. It could move the line, but does it?": (
                slope(data.drop(farthest))
            ),
            "That is the slope with every bird. `drop` returns a new table: fit to that.": (
                slope(data)
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return len(set(self.suspects(data))) == 3

    def suspects(self, data: pd.DataFrame) -> list[Any]:
        """Return the rows with the largest residual, leverage and Cook's distance."""
        values = data[PENGUIN_COLUMNS].to_numpy()
        y, x = (values - values.mean(axis=0)).T
        e, h = y - x * (x @ y) / (x @ x), 1 / len(x) + x**2 / (x @ x)
        sizes = [np.abs(e), h.round(9), e**2 * h / (1 - h) ** 2]
        return [data.index[size.argmax()] for size in sizes]


class ReadADfbetas(Choice):
    """In a study of lakes, the slope for tree density is positive. One lake has a DFBETAS of −1.5
    for that slope. What happens to the slope if this lake is left out?
    """

    id = "read-a-dfbetas"
    title = "Read a DFBETAS"
    section = "Which coefficient moves?"
    options = {
        "a": "It falls by about one and a half standard errors.",
        "b": "It rises by about one and a half standard errors.",
        "c": "It rises by 1.5, in the slope's own unit.",
        "d": "It falls by 1.5, in the slope's own unit.",
    }
    correct = "b"
    why_not = {
        "a": "The sign says which way the lake pulls while it is in the data. Now take it out.",
        "c": "DFBETAS has no unit. What is the change divided by?",
        "d": "Check two things: what the change is divided by, and which fit is taken from which.",
    }
    hint = "DFBETAS starts from the estimate with the row, minus the estimate without it."
    explanation = (
        "A negative value means that the lake pulls the slope down, so the slope rises when the "
        "lake goes. The change is counted in standard errors, so that coefficients with different "
        "units can be compared."
    )


class CooksDistanceByChance(Number):
    """`data` holds the `income` and spending on `food` of 12 households. Fit `food ~ income` and
    treat it as the truth, with normal errors whose standard deviation is the RSE. Simulate 4,000
    studies at these same incomes. In what share of them, between 0 and 1, does at least one
    household have a Cook's distance above 1?
    """

    id = "cooks-distance-by-chance"
    title = "Influence when nothing is wrong"
    section = "Cook's distance"
    skill = "simulate"
    data = Sampled("engel", ["income", "food"], 12, seed=7)
    within = 0.05
    hint = (
        "`clm.simulate` makes the responses. Refit each in a loop, or get all the residuals at "
        "once from the hat matrix, which is the same in every study."
    )
    explanation = (
        "Every simulated household obeys the model, yet the cut-off is often passed. A household "
        "of high leverage needs only an ordinary error to move the line. A large Cook's distance "
        "shows that a row matters, not that it is wrong."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("food ~ income", data)
        X = clm.model_matrix(fit).to_numpy()
        H = X @ np.linalg.solve(X.T @ X, X.T)
        h = np.diag(H)
        y = np.random.default_rng(1).normal(fit.fitted, fit.rse, (4000, len(data)))
        e = y - y @ H  # one study in each row
        mse = np.sum(e**2, axis=1, keepdims=True) / fit.df_residual
        cooks = e**2 / (2 * mse) * h / (1 - h) ** 2
        return np.mean(cooks.max(axis=1) > 1)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        share = self.solve(data)
        return {
            "That is the share of households. Count studies with at least one such household.": (
                share / len(data)
            ),
            "That is the share of studies in which no household passes the cut-off.": 1 - share,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        squares = (data["income"] - data["income"].mean()) ** 2
        return squares.max() > 0.4 * squares.sum()


class DeleteTheLargestBasin(Written):
    """Fit `peak_flow ~ area` to the ten synthetic watersheds in
    `clm.load_data("streamflow").head(10)`. A classmate sees that one has a Cook's distance far
    above 1, calls it "a bad measurement", and wants to delete it. Look at the influence measures
    and the residual plot, with and without that watershed, and advise them.
    """

    id = "delete-the-largest-basin"
    title = "Should the watershed go?"
    section = "What to do next"
    hint = "Where does it lie among the areas? Is the residual plot healthy without it?"
    rubric = (
        "identifies the largest watershed, and notes its high leverage and its negative residual",
        "says that influence does not show a measurement to be wrong",
        "notices that the residuals still curve without it",
        "advises a curved model, or reporting both fits, in place of silent deletion",
    )
    explanation = (
        "The largest watershed lies far from the others and below the line, so it pulls the slope "
        "down. But the residuals of the other nine form an arch too. The fault is the straight "
        "line, and the largest watershed is where that shows most. Keep it, model the curve, and "
        "say that predictions for large watersheds rest on very little data."
    )
