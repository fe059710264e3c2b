"""Exercises on the sums of squares, R² and adjusted R²."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import Choice, Number, Numbers, Remeasured, Sampled, Written

PENGUIN_SIZES = ["body_mass_g", "flipper_length_mm", "bill_length_mm", "bill_depth_mm"]


class SplitTheVariability(Numbers):
    """`data` holds body fat and three easier measurements for 20 people. Fit
    `bodyfat ~ triceps + midarm`. From `fit.fitted` and the response, compute the regression,
    residual and total sums of squares.
    """

    id = "split-the-variability"
    title = "Three sums of squares"
    section = "Three sums of squares"
    data = Remeasured("body_fat", "bodyfat ~ triceps + midarm")
    labels = ("SSR", "SSE", "SST")
    hint = "Each sum compares two of these: the observed values, the fitted values, the mean."
    explanation = (
        "SSR compares the fitted values with the mean, SSE the observations with the fitted "
        "values, and SST the observations with the mean. The model has an intercept, so the "
        "first two add up to the third, which is a useful check."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("bodyfat ~ triceps + midarm", data)
        y = data["bodyfat"]
        ssr = np.sum((fit.fitted - y.mean()) ** 2)
        sse = np.sum((y - fit.fitted) ** 2)
        sst = np.sum((y - y.mean()) ** 2)
        return [ssr, sse, sst]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        (ssr, sse, sst), n = self.solve(data), len(data)
        level = n * data["bodyfat"].mean() ** 2
        return {
            "The first two are swapped. The R in SSR is for regression, not residual.": (
                [sse, ssr, sst]
            ),
            "You squared the values themselves. Subtract the mean first.": (
                [ssr + level, sse, sst + level]
            ),
            "Those are averages of squares. Add the squares up, and do not divide.": (
                [ssr / n, sse / n, sst / n]
            ),
        }


class AdjustedRSquaredByHand(Number):
    """`data` holds 12 penguins. Fit
    `body_mass_g ~ flipper_length_mm + bill_length_mm + bill_depth_mm`, and work out the adjusted
    R² from `fit.r_squared`, as a share rather than a percentage.
    """

    id = "adjusted-r-squared-by-hand"
    title = "Adjusted R² for a dozen penguins"
    section = "Adjusted R²"
    data = Sampled("penguins", PENGUIN_SIZES, 12)
    hint = "Enlarge the unexplained share, 1 − R², by the ratio of two degrees of freedom."
    explanation = (
        "Three slopes and the intercept make four parameters. With so few birds, three "
        "predictors would explain a fair share by luck, so the unexplained share is enlarged by "
        "more than a third."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("body_mass_g ~ flipper_length_mm + bill_length_mm + bill_depth_mm", data)
        n, p = len(data), 4
        return 1 - (n - 1) / (n - p) * (1 - fit.r_squared)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        n, left = len(data), 1 - clm.lm("body_mass_g ~ .", data).r_squared
        return {
            "That is R² itself, before any adjustment.": 1 - left,
            "You counted the slopes only. The intercept is one of the p parameters.": (
                1 - (n - 1) / (n - 3) * left
            ),
            "You counted the intercept twice. It is in p already.": 1 - (n - 1) / (n - 5) * left,
            "The ratio is upside down: adjusting cannot raise R².": 1 - (n - 4) / (n - 1) * left,
        }


class RSquaredOnOneScale(Number):
    """`data` holds the lakes, where `CABIN` counts cabins per km of shore. A classmate compares
    two models:

    ```python
    plain = clm.lm("CWD.BASA ~ CABIN", data)
    logged = clm.lm("log(CWD.BASA) ~ CABIN", data)
    print(plain.r_squared, logged.r_squared)
    ```

    "Whichever has the higher R² predicts basal area better." The comparison is not fair. Compute
    the value of 1 − SSE/SST for `logged` that can be set beside `plain.r_squared`. To undo a
    logarithm, use `np.exp` and nothing more.
    """

    id = "r-squared-on-one-scale"
    title = "An unfair contest"
    section = "When it fails"
    skill = "find the mistake"
    data = Remeasured("lakes", "log(CWD.BASA) ~ CABIN")
    hint = "What does each model's SST measure? Put predictions and observations in one unit."
    explanation = (
        "The two printed values are shares of different totals: one of the variability in basal "
        "area, the other of that in its logarithm. Transform the fitted values back, and judge "
        "them against basal area. They are then no longer a least-squares fit, so SSR/SST and "
        "the squared correlation stop agreeing with 1 − SSE/SST, which can even be negative."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        logged = clm.lm("log(CWD.BASA) ~ CABIN", data)
        y, predicted = data["CWD.BASA"], np.exp(logged.fitted)
        return 1 - np.sum((y - predicted) ** 2) / np.sum((y - y.mean()) ** 2)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        logged, y = clm.lm("log(CWD.BASA) ~ CABIN", data), data["CWD.BASA"].to_numpy()
        fitted, sst = logged.fitted.to_numpy(), np.sum((y - y.mean()) ** 2)
        return {
            "That is a share of the variability in the logarithm, not in basal area.": (
                logged.r_squared
            ),
            "You compared basal areas with fitted logarithms. Transform those back first.": (
                1 - np.sum((y - fitted) ** 2) / sst
            ),
            "That is SSR/SST. After transforming back, SSR and SSE no longer add up to SST.": (
                np.sum((np.exp(fitted) - y.mean()) ** 2) / sst
            ),
            "That is a squared correlation, which forgives a constant bias in the predictions.": (
                np.corrcoef(y, np.exp(fitted))[0, 1] ** 2
            ),
        }


class RSquaredInANarrowRange(Number):
    """`data` holds 30 penguins. Fit `body_mass_g ~ flipper_length_mm`, and take that model as the
    truth. Simulate a colony of 40,000 birds whose flipper lengths are uniform between 190 and
    210 mm. Each bird's mass is its predicted mass plus normal noise, with the RSE as the standard
    deviation. What is R², between 0 and 1, for mass on flipper length in this colony?
    """

    id = "r-squared-narrow-range"
    title = "The same law, a narrower range"
    section = "When it fails"
    skill = "simulate"
    data = Sampled("penguins", ["body_mass_g", "flipper_length_mm"], 30)
    within = 0.025
    hint = "Draw the flippers with `rng.uniform` and the noise with `rng.normal`, then fit again."
    explanation = (
        "The slope and the scatter are unchanged, and so is the size of a typical miss. But these "
        "birds differ less in flipper length, so the line has less to explain and R² falls. R² "
        "describes the sample as well as the relationship."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
        intercept, slope = fit.coef
        rng = np.random.default_rng(1)
        flipper = rng.uniform(190, 210, 40_000)
        mass = intercept + slope * flipper + rng.normal(0, fit.rse, 40_000)
        return np.corrcoef(flipper, mass)[0, 1] ** 2

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "That is R² for the birds in the table. The colony's flippers vary less.": (
                clm.lm("body_mass_g ~ flipper_length_mm", data).r_squared
            ),
            "Your birds lie exactly on the line. Add the noise.": 1.0,
            "That is the correlation, r. Square it.": np.sqrt(self.solve(data)),
        }


class LowRSquaredInATrial(Choice):
    """In a trial, 4,000 patients are given doses of a drug at random. The regression of blood
    pressure on dose has a slope of −0.30 mmHg per mg, with a 95% interval from −0.37 to −0.23, and
    R² = 0.02. What can you conclude?
    """

    id = "low-r-squared-trial"
    title = "A trial with a tiny R²"
    section = "How high must R² be?"
    options = {
        "a": "The drug lowers pressure in about 2% of patients, but does nothing for the others.",
        "b": "The drug lowers average pressure. Dose tells you little about any one patient.",
        "c": "The slope cannot be trusted until more predictors have brought R² nearer to 1.",
        "d": "The relationship must be curved, since a straight line explains so little of it.",
    }
    correct = "b"
    why_not = {
        "a": "R² is a share of a sum of squares, not a share of the patients.",
        "c": "The interval says how well the slope is known, and it allows for the scatter.",
        "d": "A true straight line with much scatter has a low R² too. Only a plot shows a curve.",
    }
    hint = "Which of the numbers is about the average effect, and which about single patients?"
    explanation = (
        "The interval is narrow and far from zero, and the doses were given at random, so the "
        "drug does lower the average. Patients differ for many other reasons, which keeps R² low "
        "and would make a prediction interval wide."
    )


class CorrectThePlantReport(Written):
    """`data` holds 21 days at a chemical plant. `stack_loss` is the ammonia that escapes, in tenths
    of a percent, and `air_flow` is the rate of operation. Fit `stack_loss ~ air_flow`. A draft
    report says: "R² is high, so the model is right on most days, and a straight line is the true
    relationship." Say what is wrong, and write what the report could claim.
    """

    id = "correct-the-plant-report"
    title = "Correct the report"
    section = "R², the share explained"
    data = Remeasured("stackloss", "stack_loss ~ air_flow", decimals=0)
    hint = "What is R² a share of? Which number gives the size of a miss, and what shows a shape?"
    rubric = (
        "quotes R² as a share of the variability in stack loss on these days, not of the days",
        "gives the size of a typical miss by the RSE, with its unit",
        "says that R² cannot show that the relationship is straight, and that a plot is needed",
    )
    explanation = (
        "R² is the share of the squared deviations from mean stack loss that the line accounts "
        "for on these days. It counts no days as right or wrong: the line misses a little on "
        "nearly all of them, and the RSE says by how much. A gentle curve would give a high R² "
        "too, so the claim of a straight line needs a plot of the data or of the residuals."
    )

    def figures(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("stack_loss ~ air_flow", data)
        return {"R²": fit.r_squared, "RSE": fit.rse}
