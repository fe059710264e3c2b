"""Exercises on prediction, the residual standard error, and the two intervals."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import course_lm as clm
from course_lm.teaching import Choice, Interval, Number, Remeasured, Sampled, Written

BODY_FAT = Remeasured("body_fat", "bodyfat ~ triceps + midarm")
LAKES = Remeasured("lakes", "log(CWD.BASA) ~ RIP.DENS + I(RIP.DENS^2)")
LARCHES = Remeasured("larches", "length ~ nitrogen * phosphor + potassium", decimals=0)


class PredictByHand(Number):
    """`data` holds the larches. Fit `length ~ nitrogen * potassium`. From its coefficients, and
    without calling `predict`, work out the expected height in cm of a tree whose needles hold
    2.2% nitrogen and 0.9% potassium.
    """

    id = "predict-by-hand"
    title = "A prediction by hand"
    section = "A prediction by hand"
    data = LARCHES
    digits = 4
    hint = "There are four coefficients. The last multiplies the product of the two percentages."
    explanation = (
        "Each coefficient multiplies its own column of the design: 1 for the intercept, the two "
        "percentages, and their product. The percentages go in as they stand in the data. (The "
        "synthetic twin does not match this product, so the real trees would give another fit.)"
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("length ~ nitrogen * potassium", data)
        return fit.coef.to_numpy() @ [1, 2.2, 0.9, 2.2 * 0.9]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        b = clm.lm("length ~ nitrogen * potassium", data).coef.to_numpy()
        return {
            "You left out the interaction. Its coefficient multiplies nitrogen × potassium.": (
                b @ [1, 2.2, 0.9, 0]
            ),
            "You left out the intercept.": b @ [0, 2.2, 0.9, 2.2 * 0.9],
            "The data are in percent already, so 2.2% goes in as 2.2, not as 0.022.": (
                b @ [1, 0.022, 0.009, 0.022 * 0.009]
            ),
        }


class RseByHand(Number):
    """`data` holds body fat and three easier measurements for 20 people. Fit
    `bodyfat ~ triceps + midarm`, and compute the residual standard error from `fit.residuals`.
    """

    id = "rse-by-hand"
    title = "The RSE from the residuals"
    section = "The residual standard error"
    data = BODY_FAT
    hint = "Square the residuals, add them up, divide by n − p, and take the square root."
    explanation = (
        "The model has three parameters: two slopes and the intercept. The square root brings "
        "the result back to the response's own unit, percentage points of body fat."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("bodyfat ~ triceps + midarm", data)
        sse = np.sum(fit.residuals**2)
        return np.sqrt(sse / (len(data) - 3))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        sse, n = clm.lm("bodyfat ~ triceps + midarm", data).ss_residual, len(data)
        return {
            "You divided by n, not n − p. Each parameter uses up a degree of freedom.": (
                np.sqrt(sse / n)
            ),
            "You divided by n − 1, as for a standard deviation. Divide by n − p.": (
                np.sqrt(sse / (n - 1))
            ),
            "You counted the slopes only. The intercept is a parameter too.": np.sqrt(
                sse / (n - 2)
            ),
            "That is the MSE. Take its square root.": sse / (n - 3),
        }


class IntervalForOnePerson(Interval):
    """`data` holds the body fat measurements. A new client has a `triceps` of 27 mm and a `midarm`
    of 29 cm. With the model `bodyfat ~ triceps + midarm`, find the 90% interval for this client's
    body fat.
    """

    id = "interval-for-one"
    title = "An interval for one person"
    section = "Two intervals for two questions"
    data = BODY_FAT
    hint = "Decide first whether the question is about one person or an average. Check the level."
    explanation = (
        "One person differs from the average of people with the same measurements, so the "
        "interval must allow for that scatter as well as for the uncertain coefficients."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("bodyfat ~ triceps + midarm", data)
        client = {"triceps": 27, "midarm": 29}
        return fit.predict(client, interval="prediction", level=0.9)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit, client = clm.lm("bodyfat ~ triceps + midarm", data), {"triceps": 27, "midarm": 29}
        return {
            "That is the interval for the mean of all such people. The client is one person.": (
                fit.predict(client, interval="confidence", level=0.9)
            ),
            "That is a 95% interval. Set the level.": fit.predict(client, interval="prediction"),
        }


class IntervalOnTheLogScale(Interval):
    """`data` holds the lakes. A classmate wants a 95% prediction interval for the basal area of
    debris, in m² per km, at a lake with 1500 trees per km:

    ```python
    fit = clm.lm("log(CWD.BASA) ~ RIP.DENS + I(RIP.DENS^2)", data)
    fit.predict({"RIP.DENS": 1500}, interval="confidence")
    ```

    There are two things wrong with reporting this output. Find the interval that was wanted.
    """

    id = "interval-log-scale"
    title = "Two slips in two lines"
    section = "Bands for the lakes"
    skill = "find the mistake"
    data = LAKES
    hint = "Look at the kind of interval, and at what stands to the left of the `~`."
    explanation = (
        "One lake calls for a prediction interval. The model predicts the log of basal area, so "
        "both ends must go through `exp`. That keeps the coverage, because a value lies between "
        "two limits exactly when its log lies between their logs."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("log(CWD.BASA) ~ RIP.DENS + I(RIP.DENS^2)", data)
        return np.exp(fit.predict({"RIP.DENS": 1500}, interval="prediction"))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit, lake = clm.lm(LAKES.formula, data), {"RIP.DENS": 1500}
        for_one = fit.predict(lake, interval="prediction").to_numpy()[0, 1:]
        for_mean = fit.predict(lake, interval="confidence").to_numpy()[0, 1:]
        return {
            "The right kind of interval, but still on the log scale.": for_one,
            "The right scale, but that is the interval for the typical lake, not for one.": (
                np.exp(for_mean)
            ),
            "That is the classmate's output. Both slips are still in it.": for_mean,
            "`log` is the natural logarithm, so undo it with `np.exp`.": 10**for_one,
        }


class CoverageOfTheWrongInterval(Number):
    """`data` holds 15 penguins. Fit `body_mass_g ~ flipper_length_mm`, and take the 95%
    *confidence* interval at a flipper length of 210 mm. Now treat the fitted model as the truth,
    and simulate 100,000 penguins with such flippers: normal, with the predicted mass as their mean
    and the RSE as their standard deviation. What share of them, between 0 and 1, fall inside the
    interval?
    """

    id = "wrong-interval-coverage"
    title = "How many penguins does a confidence interval hold?"
    section = "Do the intervals keep their promise?"
    skill = "simulate"
    data = Sampled("penguins", ["body_mass_g", "flipper_length_mm"], 15)
    within = 0.01
    hint = "`rng.normal(mean, sd, size)` makes the birds. The mean of True and False is a share."
    explanation = (
        "Far fewer than 95%. A confidence interval is built to catch the mean, and with more data "
        "it would shrink until it held almost no bird."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
        mean, lower, upper = fit.predict({"flipper_length_mm": 210}, interval="confidence").iloc[0]
        birds = np.random.default_rng(1).normal(mean, fit.rse, 100_000)
        return np.mean((lower < birds) & (birds < upper))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
        mean, lower, _ = fit.predict({"flipper_length_mm": 210}, interval="confidence").iloc[0]
        return {
            "That is the level. It says how often the interval holds the mean, not a bird.": 0.95,
            "That is the share outside the interval.": 2 * special.ndtr((lower - mean) / fit.rse),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        flippers = data["flipper_length_mm"]
        return flippers.min() < 210 < flippers.max()


class MoreTrees(Choice):
    """A forester repeats the larch study with a hundred times as many trees from the same stands.
    What happens to the two 95% intervals for a tree with typical needles?
    """

    id = "more-trees"
    title = "A hundred times as many trees"
    section = "Two intervals for two questions"
    options = {
        "a": "The confidence interval shrinks to about a tenth, and so does the other.",
        "b": "The confidence interval shrinks to about a hundredth; the other only a little.",
        "c": "The confidence interval shrinks to about a tenth; the other only a little.",
        "d": "The confidence interval shrinks to about a hundredth, and so does the other.",
    }
    correct = "c"
    why_not = {
        "a": "Measuring more trees does not make trees more alike. Which interval holds that part?",
        "b": "The variance of the fitted value falls as 1/n, but a width follows its square root.",
        "d": "A width follows the square root of a variance. And can more data remove scatter?",
    }
    hint = "In the formulas, h falls roughly as 1/n. Which interval has a 1 beside it?"
    explanation = (
        "The confidence interval's width follows √h, which falls tenfold. The prediction "
        "interval's follows √(1 + h), which can never fall below 1."
    )


class AdviseTheNursery(Written):
    """`data` holds the larches. A nursery wants to promise buyers that a larch with 2.1% nitrogen,
    0.3% phosphorus and 0.9% potassium in its needles "will be within 25 cm of the predicted
    height". Use `length ~ nitrogen * phosphor + potassium` to advise them.
    """

    id = "advise-the-nursery"
    title = "Advise the nursery"
    section = "Two intervals for two questions"
    data = LARCHES
    hint = "Compare 25 cm with the RSE, and with the half-width of each interval."
    rubric = (
        "says that a promise about one tree needs the prediction interval",
        "quotes that interval, or its half-width, in cm and with its level",
        "concludes that the promise would often be broken",
    )
    explanation = (
        "The promise would be broken about half the time, since 25 cm is less than one RSE. Only "
        "the average of many such trees is known that closely. An honest promise quotes the "
        "prediction interval, which reaches about three times as far."
    )

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return 30 < clm.lm(LARCHES.formula, data).rse < 42

    def figures(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm(LARCHES.formula, data)
        tree = fit.predict(
            {"nitrogen": 2.1, "phosphor": 0.3, "potassium": 0.9}, interval="prediction"
        )
        return {"prediction and 95% interval": tree, "RSE": fit.rse}
