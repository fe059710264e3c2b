"""Exercises that take a prediction from its first fit to a report."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

import course_lm as clm
from course_lm.teaching import Choice, Interval, Number, Numbers, Remeasured, Sampled, Written

FIRST = "peak_flow ~ area + precipitation + elevation"
LOG_CURVE = "log(peak_flow) ~ log(area) + I(log(area)^2) + precipitation + elevation"
COLUMNS = ["area", "precipitation", "elevation", "peak_flow"]
WATERSHEDS = Remeasured("streamflow", LOG_CURVE, decimals=0)
SOME_WATERSHEDS = Sampled("streamflow", COLUMNS, 18)


class IntervalForASmallWatershed(Interval):
    """`data` holds 25 synthetic watersheds. Fit
    `log(peak_flow) ~ log(area) + I(log(area)^2) + precipitation + elevation`. Find the 90% interval
    for the peak flow, in cubic feet a second, of one new watershed with an `area` of 20, a
    `precipitation` of 38 and an `elevation` of 835.
    """

    id = "small-watershed-interval"
    title = "An interval for a small watershed"
    section = "The report"
    data = WATERSHEDS
    digits = 4
    hint = "Check three things: the kind of interval, its level, and its scale."
    explanation = (
        "One watershed needs a prediction interval, and both ends go through `exp`. The log model "
        "has errors in proportion to the flow, so a small watershed gets a narrow interval."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        formula = "log(peak_flow) ~ log(area) + I(log(area)^2) + precipitation + elevation"
        site = {"area": 20, "precipitation": 38, "elevation": 835}
        return np.exp(clm.lm(formula, data).predict(site, interval="prediction", level=0.9))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit, site = clm.lm(LOG_CURVE, data), {"area": 20, "precipitation": 38, "elevation": 835}
        return {
            "That is still on the log scale.": fit.predict(site, interval="prediction", level=0.9),
            "That is the interval for the typical such watershed, not for one.": (
                np.exp(fit.predict(site, interval="confidence", level=0.9))
            ),
            "That is a 95% interval. Set the level.": (
                np.exp(fit.predict(site, interval="prediction"))
            ),
        }


class LeverageOfANewSite(Numbers):
    """`data` holds 18 synthetic watersheds. A new one has an `area` of 40, a `precipitation` of 43
    and an `elevation` of 820, each inside the range of its column. For the model
    `peak_flow ~ area + precipitation + elevation`, find the new watershed's leverage, and the
    largest leverage among the 18.
    """

    id = "leverage-of-a-new-site"
    title = "Inside every range, outside the data"
    section = "Third fault: hidden extrapolation"
    data = SOME_WATERSHEDS
    labels = ("new", "largest")
    hint = "The leverage is x'(X'X)⁻¹x, where x starts with a 1. `clm.influence` has the others."
    explanation = (
        "The new watershed's leverage is far above any that was observed. In these data a wet "
        "watershed is large and low, and this one is small and high, so a prediction for it would "
        "be an extrapolation."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("peak_flow ~ area + precipitation + elevation", data)
        X, x = clm.model_matrix(fit).to_numpy(), np.array([1, 40, 43, 820])
        return [x @ np.linalg.solve(X.T @ X, x), clm.influence(fit)["leverage"].max()]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        new, largest = self.solve(data)
        X, x = data[COLUMNS[:3]].to_numpy(), np.array([40, 43, 820])
        return {
            "You left the intercept out of the new row and of the design.": (
                [x @ np.linalg.solve(X.T @ X, x), largest]
            ),
            "The first is 1 + h. The 1 belongs to a prediction interval, not to the leverage.": (
                [1 + new, largest]
            ),
            "The second is the mean leverage, p/n. Find the largest.": [new, 4 / len(data)],
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        predictors, x = data[COLUMNS[:3]].to_numpy(), [40, 43, 820]
        return bool(np.all((predictors.min(axis=0) < x) & (x < predictors.max(axis=0))))


class ErrorsOnOneScale(Number):
    """`data` holds 18 synthetic watersheds. A classmate compares two models:

    ```python
    line = clm.lm("peak_flow ~ area", data)
    power = clm.lm("log(peak_flow) ~ log(area)", data)
    np.sqrt(clm.press(line) / len(data)), np.sqrt(clm.press(power) / len(data))
    ```

    "The second model predicts thousands of times better," they conclude. Find the number that
    should stand beside the first: the second model's root mean squared leave-one-out error, in
    cubic feet a second. Transform predictions back with `np.exp` alone.
    """

    id = "flow-errors-on-one-scale"
    title = "Thousands of times better?"
    section = "Choosing among the repairs"
    skill = "find the mistake"
    data = SOME_WATERSHEDS
    hint = "A row's leave-one-out prediction is its response minus e / (1 − h), on the log scale."
    explanation = (
        "The classmate compared an error in flow with an error in log flow. Each left-out "
        "prediction must be transformed back before it is subtracted from the observed flow. On "
        "one scale the second model is still ahead, but by a small factor."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        power = clm.lm("log(peak_flow) ~ log(area)", data)
        h = clm.influence(power)["leverage"]
        left_out = np.log(data["peak_flow"]) - power.residuals / (1 - h)
        return np.sqrt(np.mean((data["peak_flow"] - np.exp(left_out)) ** 2))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        power = clm.lm("log(peak_flow) ~ log(area)", data)
        on_log_scale = np.sqrt(clm.press(power) / len(data))
        return {
            "That is the classmate's number, which is on the log scale.": on_log_scale,
            "That is a factor, not a flow. Transform the predictions back, not the error.": (
                np.exp(on_log_scale)
            ),
            "The right scale, but each row helped to make its own prediction. Leave it out.": (
                np.sqrt(np.mean((data["peak_flow"] - np.exp(power.fitted)) ** 2))
            ),
        }


class HowOftenTheLimitIsPassed(Number):
    """`data` holds 25 synthetic watersheds. A site has an `area` of 80, a `precipitation` of 40.8
    and an `elevation` of 790. Find the upper end of its 90% prediction interval from
    `peak_flow ~ area + precipitation + elevation`. Now take the fitted model
    `log(peak_flow) ~ log(area) + I(log(area)^2) + precipitation + elevation` as the truth, and
    simulate 100,000 peak flows at the site: their logs are normal, with that model's prediction as
    mean and its RSE as standard deviation. What share, between 0 and 1, exceed the upper end?
    """

    id = "flow-limit-passed"
    title = "How often is the upper limit passed?"
    section = "The report"
    skill = "simulate"
    data = WATERSHEDS
    within = 0.01
    hint = "Simulate on the log scale with `rng.normal`, and apply `np.exp` before comparing."
    explanation = (
        "Over many studies, a right model's upper end is passed one time in twenty. The straight "
        "model runs too low for a watershed of middling size that is a little dry, so its limit is "
        "passed more often."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        site = {"area": 80, "precipitation": 40.8, "elevation": 790}
        first = clm.lm("peak_flow ~ area + precipitation + elevation", data)
        upper = first.predict(site, interval="prediction", level=0.9)["upper"].iloc[0]
        formula = "log(peak_flow) ~ log(area) + I(log(area)^2) + precipitation + elevation"
        truth = clm.lm(formula, data)
        logs = np.random.default_rng(1).normal(truth.predict(site).iloc[0, 0], truth.rse, 100_000)
        return np.mean(np.exp(logs) > upper)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "That is what the interval promises if its own model is right. Simulate the other.": (
                0.05
            ),
            "That is the share below the upper end.": 1 - self.exact_share(data),
            "No flow passed the limit? You compared log flows with a limit in flow.": 0,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return self.exact_share(data) > 0.08

    def exact_share(self, data: pd.DataFrame) -> float:
        site, truth = {"area": 80, "precipitation": 40.8, "elevation": 790}, clm.lm(LOG_CURVE, data)
        upper = clm.lm(FIRST, data).predict(site, interval="prediction", level=0.9).iloc[0, 2]
        return ndtr((truth.predict(site).iloc[0, 0] - np.log(upper)) / truth.rse)


class WhatTheReportMaySay(Choice):
    """A regression of peak flow on area, precipitation and elevation in 25 watersheds has an R²
    above 0.99, VIFs above 10, and a Jarque-Bera p-value near 0.5. No residual is beyond three times
    the RSE. Which sentence do these facts justify in a report?
    """

    id = "what-the-report-may-say"
    title = "What may the report say?"
    section = "The report"
    options = {
        "a": "The residuals pass both checks, so no single watershed steers the fit.",
        "b": "Little is left unexplained, so a curved term would hardly move a prediction.",
        "c": "The predictors overlap, so predictions for typical watersheds are imprecise.",
        "d": "The predictors overlap, so the standard errors of the slopes are inflated.",
    }
    correct = "d"
    why_not = {
        "a": "Neither check measures influence. A row that steers the fit shrinks its residual.",
        "b": "R² compares the residuals with the total spread. It says nothing of their pattern.",
        "c": "Collinearity does little harm to predictions for cases that resemble the data.",
    }
    hint = "For each sentence, ask whether the same facts could arise if it were false."
    explanation = (
        "A VIF says how much a slope's variance is inflated by the other predictors, and no more. "
        "Curvature needs a residual plot, influence needs Cook's distance, and a test that "
        "finds nothing in a small sample has shown little."
    )


class ReportOnAWatershed(Written):
    """`data` holds 25 synthetic watersheds. An engineer asks for the annual peak flow of one
    with an `area` of 160 square miles, a `precipitation` of 43.6 inches a year and an `elevation`
    of 728 feet. Choose a model, check it, and write a short report with a 90% interval.
    """

    id = "report-on-a-watershed"
    title = "Your own report"
    section = "The report"
    data = WATERSHEDS
    hint = "Give the answer first, then the data, the model and its checks, and the limits."
    rubric = (
        "gives a prediction and a 90% prediction interval in cubic feet a second, sensibly rounded",
        "names the model and the others tried, and shows from the residuals that it fits the curve",
        "checks by leverage, not by ranges alone, that the watershed resembles the data",
        "says that the data are synthetic, and reads no slope as a cause",
    )
    explanation = (
        "A squared term, in area or in log area, takes most of the arch out of the residuals. This "
        "watershed is large, wet and low, like others in the data, so its leverage is ordinary and "
        "the curved models agree closely. The report should still say that the interval assumes "
        "the chosen model, and that synthetic data describe no real river."
    )

    def figures(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("peak_flow ~ area + I(area^2) + precipitation + elevation", data)
        site = {"area": 160, "precipitation": 43.6, "elevation": 728}
        interval = fit.predict(site, interval="prediction", level=0.9)
        return {"prediction and 90% interval, with area² added to all three predictors": interval}
