"""Exercises on standard errors, t tests and confidence intervals for a slope."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import course_lm as clm
from course_lm.teaching import Choice, Interval, Number, Remeasured, Sampled, Written

PENGUINS = Sampled("penguins", ["body_mass_g", "flipper_length_mm"], 12)


class SlopeErrorByHand(Number):
    """`data` holds measurements of 20 people. Fit `bodyfat ~ triceps`. From `fit.residuals` and
    the `triceps` column alone, compute the standard error of the slope.
    """

    id = "slope-error-by-hand"
    title = "A standard error by hand"
    section = "The standard error by hand"
    data = Remeasured("body_fat", "bodyfat ~ triceps")
    hint = "Find the RSE first. Then divide by the square root of the predictor's sum of squares."
    explanation = (
        "The RSE estimates the scatter about the line, on n − 2 degrees of freedom. Dividing by "
        "the root of the predictor's squared deviations allows both for how many people there are "
        "and for how much their skinfolds differ. `fit.std_error` gives the same number."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit, x = clm.lm("bodyfat ~ triceps", data), data["triceps"]
        rse = np.sqrt(np.sum(fit.residuals**2) / (len(data) - 2))
        return rse / np.sqrt(np.sum((x - x.mean()) ** 2))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit, x, n = clm.lm("bodyfat ~ triceps", data), data["triceps"].to_numpy(), len(data)
        error = fit.std_error["triceps"]
        return {
            "You divided by √n, as for a mean. A slope also depends on the predictor's spread.": (
                fit.rse / np.sqrt(n)
            ),
            "You divided the SSE by n. The line has used up two degrees of freedom.": (
                error * np.sqrt((n - 2) / n)
            ),
            "You divided the SSE by n − 1, as for a mean. A line has two parameters.": (
                error * np.sqrt((n - 2) / (n - 1))
            ),
            "Subtract the predictor's mean before you square it.": fit.rse / np.sqrt(x @ x),
            "That is the variance of the slope. Take its square root.": error**2,
        }


class IntervalForTenMillimetres(Interval):
    """`data` holds 12 penguins. Fit `body_mass_g ~ flipper_length_mm`. Find the 90% confidence
    interval for the difference in average mass, in grams, between penguins whose flippers differ
    by 10 mm (longer minus shorter).
    """

    id = "slope-interval-ten-mm"
    title = "An interval in useful units"
    section = "Which slopes are plausible?"
    data = PENGUINS
    hint = "`confint` takes a `level`. Its row for the slope is for a difference of 1 mm."
    explanation = (
        "The difference is ten times the slope, so both ends of the slope's interval are "
        "multiplied by ten. The intercept plays no part: it cancels when one average is "
        "subtracted from the other."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
        return 10 * fit.confint(level=0.9).loc["flipper_length_mm"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("body_mass_g ~ flipper_length_mm", data)
        slope, error = fit.coef["flipper_length_mm"], fit.std_error["flipper_length_mm"]
        per_mm = fit.confint(level=0.9).to_numpy()[1]
        return {
            "That is the interval for a difference of 1 mm.": per_mm,
            "That is a 95% interval. Set the level.": 10 * fit.confint().to_numpy()[1],
            "You scaled the estimate but not its margin. The uncertainty scales too.": (
                per_mm + 9 * slope
            ),
            "You took the critical value from the normal distribution. Use the t distribution.": (
                10 * (slope + special.ndtri([0.05, 0.95]) * error)
            ),
        }


class MeaningOfASlopePValue(Choice):
    """In a survey of streams, the slope of trout density on shade has a p-value of 0.03. Suppose
    that the model's assumptions hold. What does that number mean?
    """

    id = "meaning-of-slope-p-value"
    title = "What a p-value says"
    section = "Could the slope be zero?"
    options = {
        "a": "Given the t that this survey found, there is a 3% chance that the true slope is 0.",
        "b": "If the survey were repeated many times, 97% of them would give a significant t.",
        "c": "Shade matters little, since it accounts for only 3% of the variation in trout.",
        "d": "If the true slope were 0, 3% of surveys would give a t at least this far from 0.",
    }
    correct = "d"
    why_not = {
        "a": "The calculation assumes that the slope is zero, so it cannot say how likely that is.",
        "b": "How often a repeat succeeds depends on the true slope, which nobody knows.",
        "c": "A p-value does not measure the size or the importance of an association.",
    }
    hint = "A p-value can be found by simulation. In what kind of world would you simulate?"
    explanation = (
        "A p-value starts by supposing that the null hypothesis is true, and asks how often data "
        "would then look at least as extreme as ours. It is a probability about data, not about "
        "the hypothesis, and it says nothing of how large the slope is."
    )


class SlopeAgainstARule(Number):
    """`data` holds measurements of 20 people. A rule of thumb says that each extra cm of `thigh`
    goes with one more percentage point of `bodyfat`: a true slope of 1. A classmate runs

    ```python
    fit = clm.lm("bodyfat ~ thigh", data)
    fit.p_value["thigh"]
    ```

    and declares the rule refuted, because the p-value is tiny. Find the two-sided p-value that
    does test the rule.
    """

    id = "slope-against-a-rule"
    title = "The wrong null hypothesis"
    section = "Could the slope be zero?"
    skill = "find the mistake"
    data = Remeasured("body_fat", "bodyfat ~ thigh")
    hint = "t counts standard errors from the value under test. Which value does the table test?"
    explanation = (
        "Every p-value in the table tests a true value of zero, so the classmate has found only "
        "that body fat is associated with thigh size. To test the rule, measure the estimate's "
        "distance from 1 in standard errors, and take both tails on n − 2 degrees of freedom."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        from scipy import stats

        fit = clm.lm("bodyfat ~ thigh", data)
        t = (fit.coef["thigh"] - 1) / fit.std_error["thigh"]
        return 2 * stats.t.sf(abs(t), fit.df_residual)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("bodyfat ~ thigh", data)
        t = (fit.coef["thigh"] - 1) / fit.std_error["thigh"]
        return {
            "That is the classmate's p-value, which tests a slope of zero.": fit.p_value["thigh"],
            "That is one tail. The rule could be wrong in either direction.": (
                special.stdtr(fit.df_residual, -abs(t))
            ),
            "You used the normal distribution. The scatter is estimated, so use t.": (
                2 * special.ndtr(-abs(t))
            ),
            "That is the t statistic. Turn it into a probability.": t,
        }


class PowerOfTheSlopeTest(Number):
    """`data` holds 12 penguins; use only their `flipper_length_mm`. Suppose that in truth a bird's
    mass in grams is 1200 + 15 × flipper length, plus a normal error with mean 0 and standard
    deviation 400. Simulate 5,000 studies, each with new masses for these 12 flipper lengths, and
    fit a line with an intercept to each. In what share of them, between 0 and 1, is the slope's
    two-sided p-value below 0.05?
    """

    id = "power-of-the-slope-test"
    title = "How often is a real slope found?"
    section = "No stars is not no slope"
    skill = "simulate"
    data = PENGUINS
    within = 0.04
    hint = (
        "In a loop, make masses with `rng.normal(1200 + 15 * x, 400)`, fit them with "
        "`clm.lm_fit(x, masses)`, and keep the slope's entry of `p_value`."
    )
    explanation = (
        "This share is the test's power. The slope is real in every one of these studies, yet "
        "many of them miss it, so a large p-value from a small study is weak evidence of no "
        "association. A loop of fits works; this code does all the studies at once."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        from scipy import stats

        x = data["flipper_length_mm"].to_numpy()
        y = np.random.default_rng(1).normal(1200 + 15 * x, 400, (5000, len(x)))
        dx, dy = x - x.mean(), y - y.mean(axis=1, keepdims=True)  # dy has one row per study
        slopes = dy @ dx / np.sum(dx**2)
        sse = np.sum((dy - np.outer(slopes, dx)) ** 2, axis=1)
        t = slopes / np.sqrt(sse / (len(x) - 2) / np.sum(dx**2))
        return np.mean(abs(t) > stats.t.ppf(0.975, len(x) - 2))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "That is the share when the true slope is zero. Here it is not zero.": 0.05,
            "That is the share of studies that miss the slope.": 1 - self.solve(data),
        }


class ReportALargePValue(Written):
    """`data` holds the bills of 12 penguins. A classmate fits `bill_depth_mm ~ bill_length_mm` and
    writes: "The slope is not significant, so bill depth is unrelated to bill length." Fit the
    model, say what is wrong with that sentence, and write a better report.
    """

    id = "report-a-large-p-value"
    title = "No stars, no association?"
    section = "No stars is not no slope"
    data = Sampled("penguins", ["bill_depth_mm", "bill_length_mm"], 12, seed=4)
    hint = "Zero is inside the confidence interval. What else is?"
    rubric = (
        "says that failing to reject a slope of zero does not show that the slope is zero",
        "quotes the slope and its confidence interval, with the level and the units",
        "concludes that so few birds leave both the size and the sign of the slope open",
    )
    explanation = (
        "A better report gives the estimate and its interval, in mm of depth per mm of length. "
        "The interval holds zero, but it also holds slopes that would matter over the range of "
        "these bills, so the sample cannot tell. Among all the birds in `penguins` the slope is "
        "clearly negative, though within each species it is positive."
    )

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return clm.lm("bill_depth_mm ~ bill_length_mm", data).p_value["bill_length_mm"] > 0.1

    def figures(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("bill_depth_mm ~ bill_length_mm", data)
        return {"slope": fit.coef.iloc[1], "95% interval": fit.confint().iloc[1]}
