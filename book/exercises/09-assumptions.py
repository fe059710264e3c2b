"""Exercises on the four assumptions, and on what plots and tests of the residuals can show."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import Choice, Number, Sampled, Simulated, Written


def at_most_one_fault(rng: np.random.Generator) -> pd.DataFrame:
    x = rng.uniform(1, 10, 200).round(2)
    noise = rng.normal(size=200)
    errors = [noise + 0.2 * (x - 5.5) ** 2, noise * x / 4, rng.exponential(size=200) - 1, noise]
    return pd.DataFrame({"x": x, "y": (10 + 2 * x + errors[rng.integers(4)]).round(2)})


def one_misread_standard(rng: np.random.Generator) -> pd.DataFrame:
    concentration = np.arange(1, 10) * 5
    signal = 20 + 8 * concentration + rng.normal(0, 4, 9)
    signal[rng.integers(1, 8)] += rng.uniform(40, 70)
    return pd.DataFrame({"concentration": concentration, "signal": signal.round(1)})


def well_sorted_by_rain(rng: np.random.Generator) -> pd.DataFrame:
    rain = rng.uniform(20, 140, 60).round(1)
    errors = np.convolve(rng.normal(0, 10, 69), 0.7 ** np.arange(10), mode="valid")
    level = (300 + 0.6 * rain + errors).round(1)
    well = pd.DataFrame({"month": np.arange(1, 61), "rain": rain, "level": level})
    return well.sort_values(["rain", "month"], ignore_index=True)


class NameTheFault(Choice):
    """`data` holds 200 simulated pairs, `x` and `y`, with independent errors. Fit `y ~ x` and draw
    its diagnostic plots. Which description fits best?
    """

    id = "name-the-fault"
    title = "Name the fault"
    section = "Healthy plots first"
    data = Simulated(at_most_one_fault)
    options = {
        "a": "The mean of `y` is not a straight line in `x`.",
        "b": "The line is right, but the errors' variance changes along it.",
        "c": "The line is right and the variance constant, but the errors are skewed.",
        "d": "The plots show no clear fault.",
    }
    why_not = {
        "a": "A wrong mean would bend the whole band of residuals. Does it bend?",
        "b": "Unequal variance would make a fan. Compare the band's width at its two ends.",
        "c": "Judge the Q-Q plot last: is the band level and even, and is only one tail long?",
        "d": "There is a clear fault. Look at the band's shape, its width, and then the Q-Q plot.",
    }
    hint = "Use `fit.plot()`. Look for a curve first, then for a fan, and only then for skew."
    explanation = (
        "The order matters, because a curve or a fan can also bend the Q-Q plot. Your eye is "
        "enough here. The code asks the same three questions with tests, and a strict cut-off."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("y ~ x", data)
        p_values = {
            "a": clm.lm("y ~ x + I(x^2)", data).p_value["I(x^2)"],
            "b": clm.breusch_pagan_test(fit).p_value,
            "c": clm.shapiro_test(fit).p_value,
        }
        return next((letter for letter, p in p_values.items() if p < 1e-5), "d")

    def shows_feature(self, data: pd.DataFrame) -> bool:
        # The first test that sees anything must leave no doubt.
        fit = clm.lm("y ~ x", data)
        p_values = [
            clm.lm("y ~ x + I(x^2)", data).p_value["I(x^2)"],
            clm.breusch_pagan_test(fit).p_value,
            clm.shapiro_test(fit).p_value,
        ]
        return next((p for p in p_values if p < 0.1), 0) < 1e-6


class BreuschPaganByHand(Number):
    """`data` holds the `income` and spending on `food` of 60 Belgian households. Fit
    `food ~ income`. Compute the Breusch-Pagan statistic, in the n × R² form, from a second
    regression of your own. You can check it with `clm.breusch_pagan_test`.
    """

    id = "breusch-pagan-by-hand"
    title = "Breusch-Pagan by hand"
    section = "Tests of the residuals"
    data = Sampled("engel", ["income", "food"], 60)
    hint = "Put the squared residuals in a new column, with `assign`, and regress on income."
    explanation = (
        "A squared residual is a rough estimate of its row's variance. If income predicts it, the "
        "variance is not constant. With one predictor, a statistic above about 4 is significant "
        "at the 5% level: richer households differ more in what they spend."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        squares = clm.lm("food ~ income", data).residuals ** 2
        second = clm.lm("squares ~ income", data.assign(squares=squares))
        return len(data) * second.r_squared

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit, n, statistic = clm.lm("food ~ income", data), len(data), self.solve(data)
        return {
            "You did not square the residuals. As they stand, no line in income can fit them.": 0,
            "That is the second regression's R². One step remains.": statistic / n,
            "You used the R² of the model itself, not of the second regression.": n * fit.r_squared,
            "You multiplied by the degrees of freedom, not by n.": statistic * (n - 2) / n,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return self.solve(data) > 4


class OutlierThatHides(Number):
    """`data` holds a simulated calibration: the `signal` of an instrument for nine standards of
    known `concentration`. A classmate finds no residual beyond three times the RSE, and reports
    that there are no outliers:

    ```python
    fit = clm.lm("signal ~ concentration", data)
    (fit.residuals.abs() / fit.rse > 3).any()
    ```

    This check could not have found one. Put each residual on a scale that its own row cannot
    inflate, and give the largest absolute value.
    """

    id = "outlier-that-hides"
    title = "The outlier that hides itself"
    section = "Healthy plots first"
    skill = "find the mistake"
    data = Simulated(one_misread_standard)
    hint = "One column of `clm.influence(fit)` uses the RSE of the fit without the row in question."
    explanation = (
        "With seven degrees of freedom no residual can exceed √7 times the RSE, which is less "
        "than 3. The studentized residual measures each row against the scatter of the others, "
        "and one standard then stands far out."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("signal ~ concentration", data)
        return clm.influence(fit)["rstudent"].abs().max()

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("signal ~ concentration", data)
        largest = fit.residuals.abs().max()
        return {
            "That is the classmate's ratio. The outlier is part of its own yardstick.": (
                largest / fit.rse
            ),
            "That is the standardized residual, whose RSE still includes the outlier.": (
                clm.influence(fit)["rstandard"].abs().max()
            ),
            "That is the raw residual, in the signal's own unit.": largest,
        }


class LjungBoxInTheRightOrder(Number):
    """`data` holds simulated records of a well for 60 months: the `month`'s number, its `rain` in
    mm, and the water `level` in cm. A classmate asks whether one month's error carries over into
    the following months:

    ```python
    clm.ljung_box_test(clm.lm("level ~ rain", data), lags=3)
    ```

    Look at the first rows of `data`. Put the mistake right, keeping the formula and the three
    lags, and give the test's statistic.
    """

    id = "ljung-box-row-order"
    title = "Neighbours in what?"
    section = "Independence needs an order"
    skill = "find the mistake"
    data = Simulated(well_sorted_by_rain, seed=2)
    hint = "The test compares each row with the rows just above it. `sort_values` changes those."
    explanation = (
        "The table was sorted by rainfall, so neighbouring rows were not neighbouring months. "
        "Sorting by month leaves every coefficient as it was, but now the test sees the "
        "dependence."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("level ~ rain", data.sort_values("month"))
        return clm.ljung_box_test(fit, lags=3).statistic

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        as_stored = clm.lm("level ~ rain", data)
        in_time = clm.lm("level ~ rain", data.sort_values("month"))
        return {
            "That is the classmate's statistic. Sort the rows before you fit.": (
                clm.ljung_box_test(as_stored, lags=3).statistic
            ),
            "The right order, but only one lag.": clm.ljung_box_test(in_time, lags=1).statistic,
            "That is the p-value. Give the statistic.": clm.ljung_box_test(in_time, lags=3).p_value,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        as_stored = clm.ljung_box_test(clm.lm("level ~ rain", data), lags=3)
        return as_stored.p_value > 0.1 and self.solve(data) > 15


class CoverageUnderAFan(Number):
    """`data` holds the `area` of 10 synthetic watersheds. What does a fan do to the 95% confidence
    interval for a slope? Simulate 20,000 studies of these watersheds in which the true intercept
    and slope are both 0, and each error is normal with a standard deviation *equal to the
    watershed's area*. In what share of them, between 0 and 1, does the usual interval for the
    slope of `y ~ area` contain 0?

    A loop over `clm.lm` will do. It is quicker to make one row of responses per study and use
    the formulas for the slope and its standard error.
    """

    id = "coverage-under-a-fan"
    title = "What a fan costs"
    section = "Four assumptions"
    skill = "simulate"
    data = Sampled("streamflow", ["area"], 10)
    within = 0.02
    hint = "`rng.normal(0, area)` draws one study. Count the studies whose slope has p > 0.05."
    explanation = (
        "Clearly fewer than 95%. The largest watersheds have the most say in the slope and also "
        "the largest errors, while the usual standard error gives every row the same variance. "
        "The slope is still right on average, but it looks more precise than it is."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        from scipy import stats

        area = data["area"].to_numpy()
        y = np.random.default_rng(1).normal(size=(20_000, 10)) * area
        x = area - area.mean()
        slopes = y @ x / (x @ x)
        sse = 10 * y.var(axis=1) - slopes**2 * (x @ x)  # SST - SSR
        std_errors = np.sqrt(sse / 8 / (x @ x))
        return np.mean(np.abs(slopes) < stats.t.ppf(0.975, 8) * std_errors)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "That is the coverage with equal variances. Give each error its own spread.": 0.95,
            "That is the share of intervals that miss.": 1 - self.solve(data),
        }


class ReviewTheResidualCheck(Written):
    """A report fits a straight line to 11 river gauges, and says: "The mean residual is zero, no
    residual exceeds three times the RSE, and the Jarque-Bera test gives p = 0.71. The assumptions
    of the regression are therefore met." Say what each of the three findings shows, and what you
    would ask to see.
    """

    id = "review-the-residual-check"
    title = "Review a residual analysis"
    section = "Two checks that cannot fail here"
    hint = "For each finding, ask how it would have come out if the model had been badly wrong."
    rubric = (
        "says that the mean residual is zero for any fit with an intercept",
        "says that with nine degrees of freedom no residual can exceed three times the RSE",
        "says that Jarque-Bera seldom detects non-normal errors in so few rows",
        "asks for a plot of the residuals, or about linearity, variance or independence",
    )
    explanation = (
        "The first two findings would hold for any 11 points, and the third for most, so together "
        "they show next to nothing. None addresses linearity, equal variance or independence. Ask "
        "for the residuals against the fitted values, for studentized residuals, and whether any "
        "of the gauges stand on the same river."
    )
