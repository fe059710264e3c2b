"""Exercises on fitting a straight line, reading it, and forcing it through the origin."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import Choice, Number, Numbers, Remeasured, Sampled

PENGUINS = Sampled("penguins", ["body_mass_g", "flipper_length_mm"], 15)


class LineByHand(Numbers):
    """`data` holds measurements of 20 people, among them `bodyfat` (percent) and `thigh`
    (circumference in cm). Without calling `lm` or `lm_fit`, find the least-squares line for
    `bodyfat ~ thigh`.
    """

    id = "line-by-hand"
    title = "A line by hand"
    section = "The line by hand"
    data = Remeasured("body_fat", "bodyfat ~ thigh")
    labels = ("intercept", "slope")
    hint = "Subtract each column's mean. Find the slope first, then the intercept from the means."
    explanation = (
        "The slope is the sum of the products of the deviations, divided by the sum of the "
        "predictor's squared deviations. The intercept then puts the line through the point of "
        "means. It describes a thigh of no size at all, so it need not be a possible body fat."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        x, y = data["thigh"], data["bodyfat"]
        dx, dy = x - x.mean(), y - y.mean()
        slope = np.sum(dx * dy) / np.sum(dx**2)
        return [y.mean() - slope * x.mean(), slope]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        x, y = data["thigh"].to_numpy(), data["bodyfat"].to_numpy()
        intercept, slope = self.solve(data)
        uncentred = x @ y / (x @ x)
        return {
            "Those are the right numbers in the wrong order.": [slope, intercept],
            "You swapped the roles. The response is the column to the left of the `~`.": (
                clm.lm("thigh ~ bodyfat", data).coef.to_numpy()
            ),
            "The slope is right. Check the sign in your formula for the intercept.": [
                y.mean() + slope * x.mean(),
                slope,
            ],
            "You multiplied the raw values. Subtract each column's mean first.": [
                y.mean() - uncentred * x.mean(),
                uncentred,
            ],
        }


class ResidualOfTheHeaviest(Number):
    """`data` holds 15 penguins. Fit `body_mass_g ~ flipper_length_mm`. What is the residual, in
    grams, of the heaviest bird?
    """

    id = "residual-of-the-heaviest"
    title = "The residual of one bird"
    section = "The line with `course_lm`"
    data = PENGUINS
    hint = "A column's `idxmax()` gives the row of its largest value. Observed comes first."
    explanation = (
        "A residual is the observed value minus the fitted one, so it is positive for a bird that "
        "is heavier than its flippers suggest. The heaviest bird need not have the largest "
        "residual, because long flippers may account for much of its mass."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
        heaviest = data["body_mass_g"].idxmax()
        return data["body_mass_g"][heaviest] - fit.fitted[heaviest]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        mass, residual = data["body_mass_g"], self.solve(data)
        return {
            "You subtracted the wrong way round. A point above the line counts as positive.": (
                -residual
            ),
            "That is the bird's fitted value. How far is its real mass from that?": (
                mass.max() - residual
            ),
            "You measured from the mean mass. A residual is measured from the line.": (
                mass.max() - mass.mean()
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        mass = data["body_mass_g"]
        return (mass == mass.max()).sum() == 1


class ReadTheCabinSlope(Choice):
    """In a survey of lakes, the least-squares line for dead wood (m² per km of shore) against
    cabins (per km of shore) has an intercept of 100 and a slope of −6. Which statement does the
    line support?
    """

    id = "read-the-cabin-slope"
    title = "What a slope says"
    section = "What the line means"
    options = {
        "a": "Building one more cabin per km will remove 6 m² of dead wood per km, on average.",
        "b": "Lakes with one more cabin per km have, on average, 6 m² less dead wood per km.",
        "c": "Of any two lakes one cabin per km apart, the busier has 6 m² less dead wood per km.",
        "d": "The average lake has 100 m² of dead wood per km, and busier lakes have less.",
    }
    correct = "b"
    why_not = {
        "a": "Nobody built cabins to see what would happen. What else may differ between lakes?",
        "c": "That would need every lake to lie on the line. What about the residuals?",
        "d": "The intercept is the line's height where the predictor is zero, not at its mean.",
    }
    hint = "Ask of each option: is it about averages or single lakes, comparing or intervening?"
    explanation = (
        "A slope from a survey compares the averages of lakes that differ in the predictor. It "
        "does not fix the difference between two particular lakes, nor say what building would "
        "do. The intercept is the fitted average for lakes with no cabins."
    )


class InvertedSlope(Number):
    """`data` holds 15 penguins. A classmate wants to estimate body mass from flipper length, and
    needs the least-squares slope in grams per mm. The first try came out in mm per gram, so they
    turned it upside down:

    ```python
    fit = clm.lm("flipper_length_mm ~ body_mass_g", data)
    1 / fit.coef["body_mass_g"]
    ```

    The unit is now right, but the number is not. Find the slope that was wanted.
    """

    id = "inverted-slope"
    title = "A slope turned upside down"
    section = "The line by hand"
    skill = "find the mistake"
    data = PENGUINS
    hint = "Least squares makes the misses in the response small. Which column is the response?"
    explanation = (
        "The classmate's line makes the misses in flipper length small, and the line that was "
        "wanted makes the misses in mass small. These are different lines unless every point lies "
        "on one. The inverted slope is too steep, by a factor of one over the squared correlation."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
        return fit.coef["flipper_length_mm"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        backwards = clm.lm("flipper_length_mm ~ body_mass_g", data).coef["body_mass_g"]
        return {
            "That is the classmate's number. Their line makes the wrong misses small.": (
                1 / backwards
            ),
            "That slope is in mm per gram. What you want to estimate goes left of the `~`.": (
                backwards
            ),
            "The right line, but that is its intercept.": (
                clm.lm("body_mass_g ~ flipper_length_mm", data).coef["(Intercept)"]
            ),
        }


class FairScoreThroughTheOrigin(Number):
    """`data` holds 15 penguins. A classmate fits `body_mass_g ~ 0 + flipper_length_mm`, sees R²
    jump to nearly 1, and concludes that the line is better without its intercept. Give this line
    through the origin a fair score: compute 1 − SSE / SST for it, where SST is the sum of the
    squared deviations of the masses from their mean.
    """

    id = "fair-score-through-origin"
    title = "Too good to be true"
    section = "Through the origin?"
    skill = "find the mistake"
    data = PENGUINS
    hint = "Take the SSE from this model's residuals, but work out the SST yourself."
    explanation = (
        "Without an intercept, the reported R² compares the line with guessing that every penguin "
        "weighs nothing, which is easy to beat. Measured against the mean, the line through the "
        "origin scores lower than the ordinary line. It can never score higher."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        origin = clm.lm("body_mass_g ~ 0 + flipper_length_mm", data)
        mass = data["body_mass_g"]
        return 1 - np.sum(origin.residuals**2) / np.sum((mass - mass.mean()) ** 2)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "That is the uncentred R², which measures the masses from zero, not their mean.": (
                clm.lm("body_mass_g ~ 0 + flipper_length_mm", data).r_squared
            ),
            "That is the score of the line with an intercept. Use the classmate's residuals.": (
                clm.lm("body_mass_g ~ flipper_length_mm", data).r_squared
            ),
            "That is SSE / SST, the share that the line leaves. One step remains.": (
                1 - self.solve(data)
            ),
        }


class AverageSlopeThroughTheOrigin(Number):
    """`data` holds 15 penguins; use only their `flipper_length_mm`. Suppose that in truth a bird's
    mass in grams is −5800 + 50 × flipper length, plus a normal error with mean 0 and standard
    deviation 400. Simulate 5,000 studies, each with new masses for these 15 flipper lengths. In
    each, fit a line *through the origin*. What is the average of the fitted slopes?
    """

    id = "average-slope-through-origin"
    title = "Does a missing intercept average out?"
    section = "Through the origin?"
    skill = "simulate"
    data = PENGUINS
    within = 0.05
    hint = (
        "With `rng = np.random.default_rng(1)`, `rng.normal(0, 400, 15)` gives one study's errors. "
        "The slope through the origin is the sum of x × y divided by the sum of x²."
    )
    explanation = (
        "The average is less than half the true slope. Repeating the study averages away the "
        "errors, but every fitted line is pinned to a point that the true line misses, so every "
        "one is too flat. A fault that does not average out is called a bias."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        x = data["flipper_length_mm"].to_numpy()
        errors = np.random.default_rng(1).normal(0, 400, (5000, len(x)))  # one row per study
        masses = -5800 + 50 * x + errors
        return np.mean(np.sum(x * masses, axis=1) / np.sum(x**2))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        x = data["flipper_length_mm"].to_numpy()
        bias = -5800 * x.sum() / (x @ x)
        return {
            "That is the true slope. Simulate with the intercept, but fit without one.": 50,
            "That is how far the average lies from the true slope. Give the average itself.": bias,
            "Check the sign of the true intercept in your simulation.": 50 - bias,
        }
