"""Exercises on hinges, splines, partial residuals, and how flexible a curve should be."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import (
    Choice,
    Model,
    Number,
    Numbers,
    Sampled,
    Simulated,
    Sketch,
    Worth,
    Written,
)

IN_2002 = clm.load_data("gapminder").query("year == 2002")
COUNTRIES = Sampled(
    pd.DataFrame({"income": (IN_2002["gdp"] / 1000).round(2), "life": IN_2002["life_expectancy"]}),
    ["income", "life"],
    70,
    seed=4,
)
WEATHER = Sampled("flights", ["month", "hour", "temperature"], 100)
HINGE = "life ~ income + pmax(income - 5, 0)"


class SlopeAfterTheKnot(Number):
    """`data` holds 70 countries in 2002: `income` per person in thousands of dollars, and `life`
    expectancy in years. Fit two straight pieces that meet at an income of 5 thousand dollars.
    What is the slope above the knot, in years per thousand dollars?
    """

    id = "slope-after-the-knot"
    title = "The slope of the second piece"
    section = "A line with a hinge"
    difficulty = "easy"
    data = COUNTRIES
    hint = "Use `income` and a hinge. Above the knot, both columns rise with income."
    explanation = (
        "The hinge's coefficient is the change in slope at the knot. Add it to the slope before "
        "the knot. `marginal_slopes` gives the same number, with an interval."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        _, before, change = clm.lm("life ~ income + pmax(income - 5, 0)", data).coef
        return before + change

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        _, before, change = clm.lm(HINGE, data).coef
        return {
            "That is the change in slope, not the slope.": change,
            "That is the slope below the knot.": before,
            "You fitted the richer countries alone. Then the pieces need not meet.": (
                clm.lm("life ~ income", data[data["income"] > 5]).coef["income"]
            ),
        }


class PredictPastTheKnot(Number):
    """The output is for a hinge model of `life` expectancy, in years, in 70 countries. `income` is
    in thousands of dollars per person. Predict the life expectancy of a country whose `income`
    is 12.
    """

    id = "predict-past-the-knot"
    title = "A prediction from a hinge"
    section = "A line with a hinge"
    skill = "read output"
    difficulty = "easy"
    data = COUNTRIES
    hint = "Work out the value of each column for this country. The knot is in the hinge's label."
    explanation = (
        "Above the knot both columns count. The first is the whole income, and the hinge is only "
        "the part of it above the knot."
    )

    def show(self, data: pd.DataFrame) -> Any:
        return clm.coef_table(clm.lm(HINGE, data))[["estimate", "std_error"]].round(3)

    def solve(self, data: pd.DataFrame) -> Any:
        return clm.lm(HINGE, data).coef.round(3) @ np.array([1, 12, 12 - 5])

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        b = clm.lm(HINGE, data).coef.round(3).to_numpy()
        return {
            "You left out the hinge. This income is above the knot.": b @ [1, 12, 0],
            "The hinge is the income minus the knot, not the whole income.": b @ [1, 12, 12],
            "You stopped the `income` column at the knot. It holds the whole income.": b
            @ [1, 5, 7],
        }

    def working(self, data: pd.DataFrame) -> str:
        intercept, slope, change = clm.lm(HINGE, data).coef.round(3)
        return (
            f"The hinge is 12 − 5 = 7. The prediction is {intercept} + {slope} × 12 + "
            f"({change}) × 7 = {self.solve(data):.1f} years."
        )


def heating_days(rng: np.random.Generator) -> pd.DataFrame:
    temperature, knot = np.linspace(0, 30, 70), rng.uniform(9, 21)
    gas = 8 + rng.uniform(2, 4) * np.maximum(knot - temperature, 0) + rng.normal(0, 1, 70)
    return pd.DataFrame({"temperature": temperature, "gas": gas}).round(1)


class ReadAHingeFromAPlot(Numbers):
    """The plot shows a simulated house's daily use of gas against the temperature outside, with
    the fitted model `gas ~ temperature + pmax(temperature - k, 0)`. Read from the plot the knot
    `k`, in °C, and the hinge's coefficient, in kWh per °C.
    """

    id = "read-a-hinge-from-a-plot"
    title = "When does the heating start?"
    section = "A line with a hinge"
    skill = "read a plot"
    difficulty = "medium"
    data = Simulated(heating_days)
    labels = ("knot", "coefficient")
    within = 0.8
    hint = "Estimate each piece's slope from its two ends. Then find the change from left to right."
    explanation = (
        "The knot is the temperature at the corner. The hinge's coefficient is the second slope "
        "minus the first. It is positive, although no part of the line rises much: the slope "
        "changes from negative to about zero."
    )

    def best_fit(self, data: pd.DataFrame) -> tuple[float, np.ndarray]:
        x, y = data["temperature"].to_numpy(), data["gas"].to_numpy()
        fits = {
            knot: np.linalg.lstsq(np.column_stack([x**0, x, np.maximum(x - knot, 0)]), y, None)
            for knot in range(8, 23)
        }
        knot = min(fits, key=lambda knot: fits[knot][1][0])
        return knot, fits[knot][0]

    def show(self, data: pd.DataFrame) -> Any:
        knot, b = self.best_fit(data)
        x = np.array([0, knot, 30])
        top = max(b[0], data["gas"].max()) + 3
        sketch = Sketch("Temperature (°C)", (-1, 31), "Gas (kWh)", (0, top))
        sketch.segments(range(31), [0] * 31, range(31), [top / 50] * 31, "data", width=1)
        sketch.points(data["temperature"], data["gas"], "reference", size=5)
        sketch.line(x, b[0] + b[1] * x + b[2] * np.maximum(x - knot, 0), "data")
        return sketch

    def solve(self, data: pd.DataFrame) -> Any:
        knot, b = self.best_fit(data)
        return [knot, b[2]]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        knot, b = self.best_fit(data)
        return {
            "Check the sign. The change is the second slope minus the first.": [knot, b[1]],
            "You gave the second slope. The coefficient is the change in slope.": [
                knot,
                b[1] + b[2],
            ],
        }

    def working(self, data: pd.DataFrame) -> str:
        knot, b = self.best_fit(data)
        return (
            f"The corner is at {knot} °C. Before it the line falls from {b[0]:.0f} to "
            f"{b[0] + b[1] * knot:.0f} kWh, a slope of {b[1]:.1f}. After it the line is nearly "
            f"flat. So the slope changes by about {b[2]:.1f}."
        )


class AHingeAlone(Model):
    """`data` holds the `income`, in thousands of dollars, and the `life` expectancy of 70
    countries. A classmate wants two straight pieces that meet at an income of 4, each with its own
    slope:

    ```python
    clm.lm("life ~ pmax(income - 4, 0)", data)
    ```

    Draw this fit with `plot_fit`, find the mistake, and fit the model that was wanted.
    """

    id = "a-hinge-alone"
    title = "One slope is missing"
    section = "A line with a hinge"
    skill = "find the mistake"
    difficulty = "medium"
    data = COUNTRIES
    hint = "What is the hinge's value for every country below the knot?"
    explanation = (
        "The hinge is zero below the knot, so alone it forces the first piece to be flat. That "
        "is where the real slope is steepest. The model needs `income` itself too."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        return clm.lm("life ~ income + pmax(income - 4, 0)", data)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        formulas = {
            "That is the classmate's model. Its first piece is flat.": "pmax(income - 4, 0)",
            "Now the second piece is flat. Each piece needs a slope.": "pmin(income, 4)",
            "Those two lines need not meet at the knot.": "income * I(income > 4)",
        }
        return {why: clm.lm(f"life ~ {terms}", data) for why, terms in formulas.items()}


class SplineByAic(Numbers):
    """`data` holds the `income` and `life` expectancy of 70 countries. Fit
    `life ~ ns(income, df = d)` for each `d` from 1 to 6. Among the models whose AIC is within 2 of
    the lowest, take the simplest. Give its `d` and its AIC.
    """

    id = "simplest-spline-by-aic"
    title = "Simple, and nearly the best"
    section = "Choosing the flexibility"
    difficulty = "medium"
    data = COUNTRIES
    labels = ("d", "AIC")
    within = 0.1
    hint = "Put each `d` into the formula with an f-string, and keep each `fit.aic`."
    explanation = (
        "A difference in AIC of less than 2 is weak evidence, so the simpler curve is a reasonable "
        "choice. Try `log(income)` too: it often does as well with one column."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fits = {d: clm.lm(f"life ~ ns(income, df = {d})", data) for d in range(1, 7)}
        aic = pd.Series({d: fit.aic for d, fit in fits.items()})
        d = aic[aic <= aic.min() + 2].index.min()
        return [d, aic[d]]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        aic = pd.Series({d: clm.lm(f"life ~ ns(income, df = {d})", data).aic for d in range(1, 7)})
        return {
            "That is the lowest AIC. A simpler model is within 2 of it.": [aic.idxmin(), aic.min()],
            "That is the highest AIC. Lower is better.": [aic.idxmax(), aic.max()],
        }


def one_curved_predictor(rng: np.random.Generator) -> pd.DataFrame:
    x = rng.uniform(0, 10, (80, 4))
    bend = rng.choice([-0.2, 0.2]) * (x[:, rng.integers(4)] - 5) ** 2
    y = x @ rng.uniform(-1, 1, 4) + bend + rng.normal(0, 0.6, 80)
    return pd.DataFrame(x, columns=list("abcd")).assign(y=y).round(2)


class WhichPredictorBends(Choice):
    """The model `y ~ a + b + c + d` was fitted to simulated rows. These are the partial residual
    plots of its four predictors, each with the model's line. Which predictor most needs a spline?
    """

    id = "which-predictor-bends"
    title = "Four partial residual plots"
    section = "Partial residuals"
    skill = "read a plot"
    difficulty = "easy"
    data = Simulated(one_curved_predictor)
    options = {name: f"`{name}`, in plot {name.upper()}" for name in "abcd"}
    why_not = {
        name: f"In plot {name.upper()} the points lie on both sides of the line all along it. A "
        "steep line or a wide scatter is not a curve."
        for name in "abcd"
    }
    hint = "Look for points on one side of the line at both ends, and on the other side between."
    explanation = (
        "The slope of a partial residual plot is already in the model. Only a pattern around the "
        "line needs a curve. The missed curve also adds scatter to the other three plots."
    )

    def bends(self, data: pd.DataFrame) -> pd.Series:
        residuals = clm.lm("y ~ a + b + c + d", data).residuals
        return ((data[list("abcd")] - 5) ** 2).corrwith(residuals)

    def show(self, data: pd.DataFrame) -> Any:
        fit, sketches = clm.lm("y ~ a + b + c + d", data), []
        for name in "abcd":
            x = data[name]
            part = fit.coef[name] * (x - x.mean())
            partial = part + fit.residuals
            sketch = Sketch.around(name, x, "Partial residual", [part, partial], name.upper())
            ends = [x.idxmin(), x.idxmax()]
            sketch.line(x[ends], part[ends], "fit")
            sketch.points(x, partial, "residual", size=6)
            sketches.append(sketch)
        return sketches

    def solve(self, data: pd.DataFrame) -> Any:
        return self.bends(data).abs().idxmax()

    def shows_feature(self, data: pd.DataFrame) -> bool:
        *_, second, first = sorted(self.bends(data).abs())
        return first > 0.85 and second < 0.15

    def working(self, data: pd.DataFrame) -> str:
        name = self.solve(data)
        ends, middle = ("above", "below") if self.bends(data)[name] > 0 else ("below", "above")
        return (
            f"In plot {name.upper()} the points are {ends} the line at both ends, and {middle} it "
            f"in the middle. So `{name}` needs a curve."
        )


class FTestForACurve(Number):
    """Two models of the temperature at New York's airports were fitted to the same 100 rows. Each
    has an intercept. From the output, work out the F statistic for the null hypothesis that a
    straight line in `month` is enough.
    """

    id = "f-test-for-a-spline"
    title = "Is a line enough?"
    section = "Partial residuals"
    skill = "read output"
    difficulty = "hard"
    data = WEATHER
    formulas = ("temperature ~ hour + month", "temperature ~ hour + ns(month, df = 4)")
    hint = "Count each model's coefficients. The spline's columns replace the column `month`."
    explanation = (
        "The spline has four columns, but it contains the straight line, so it adds only three. "
        "The larger model has six coefficients. F is large, because the temperature rises until "
        "summer and then falls."
    )

    def sums(self, data: pd.DataFrame) -> list[int]:
        return [round(clm.lm(formula, data).ss_residual) for formula in self.formulas]

    def show(self, data: pd.DataFrame) -> Any:
        return pd.DataFrame({"SSE": self.sums(data)}, index=list(self.formulas))

    def solve(self, data: pd.DataFrame) -> Any:
        line, spline = self.sums(data)
        return ((line - spline) / 3) / (spline / (len(data) - 6))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        (line, spline), f = self.sums(data), self.solve(data)
        return {
            "You counted four extra columns. The line already had one of them.": f * 3 / 4,
            "You did not divide the fall in SSE by the number of extra columns.": f * 3,
            "You divided by the line's mean square. Use the larger model's.": (
                ((line - spline) / 3) / (line / (len(data) - 3))
            ),
        }

    def working(self, data: pd.DataFrame) -> str:
        line, spline = self.sums(data)
        return (
            "The models have 3 and 6 coefficients, so the spline adds 3 and leaves 94 degrees of "
            f"freedom. F = (({line} − {spline}) / 3) / ({spline} / 94) = {self.solve(data):.1f}."
        )


class SeasonsAtTheAirport(Numbers):
    """`data` holds the `temperature`, in °F, at the departure of 100 flights from New York in
    2013, with the `month` and the `hour`. Fit `temperature ~ ns(month, df = 4) + hour`.

    (a) Predict the temperature in month 7 at hour 14.

    (b) At the same hour, how much warmer is month 7 than month 4, by this model?

    (c) What is the curve's slope at month 10, in °F per month?
    """

    id = "seasons-at-the-airport"
    title = "A year of temperatures"
    section = "Splines"
    skill = "case study"
    difficulty = "medium"
    data = WEATHER
    labels = ("a", "b", "c")
    hint = "Use `predict` and `marginal_slopes`. No single coefficient answers any part."
    explanation = (
        "A difference along a curve is the difference of two predictions. The slope changes from "
        "month to month, so it must be asked for at one place. The model has no interaction, so "
        "(b) and (c) are the same at every hour."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("temperature ~ ns(month, df = 4) + hour", data)
        july, april = fit.predict({"month": [7, 4], "hour": [14, 14]})["fit"]
        slope = clm.marginal_slopes(fit, "month", at={"month": 10})["estimate"].iloc[0]
        return [july, july - april, slope]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        line = clm.lm("temperature ~ month + hour", data)
        last = clm.lm("temperature ~ ns(month, df = 4) + hour", data).coef.iloc[4]
        (a, b, c), (intercept, month, hour) = self.solve(data), line.coef
        return {
            "You fitted a straight line in `month`.": [
                intercept + 7 * month + 14 * hour,
                3 * month,
                month,
            ],
            Worth(5 / 6, "In (b) you subtracted in the wrong order."): [a, -b, c],
            "In (c) you gave the spline's last coefficient. That is not a slope.": [a, b, last],
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return data["month"].nunique() == 12


class CheckAForecast(Choice):
    """An analyst fits `bs(year, df = 8)` to 40 yearly values. Cross-validation with ten random
    groups gives a very small error. The analyst concludes that a forecast ten years ahead will be
    accurate too. Which reply is best?
    """

    id = "check-a-spline-forecast"
    title = "A small error, and a long forecast"
    section = "When it fails: beyond the data"
    difficulty = "medium"
    options = {
        "a": "The conclusion is sound, because each error came from a row that was left out.",
        "b": "Leave out one year at a time instead. That tests the forecast more exactly.",
        "c": "Fit the first 30 years and predict the last ten. That is more like the task.",
        "d": "Raise `df` until the error is smallest. The forecast then improves as well.",
    }
    correct = "c"
    why_not = {
        "a": "The rows were left out, but most had neighbours on both sides. A forecast does not.",
        "b": "One left-out year is even nearer to the years in the fit.",
        "d": "More knots make the last piece depend on fewer years, so the forecast is unstable.",
    }
    hint = "Where do the left-out years lie, compared with the years in the fit?"
    explanation = (
        "A test should be like the task. The task is to predict far beyond the last row, where "
        "`bs` continues its last cubic piece. Only leaving out the last years tests that."
    )


class EveryBentLineIsAHinge(Written):
    r"""A function equals $a + b x$ for $x \le k$, and $c + d x$ for $x > k$. The two pieces meet
    at $k$. Prove that it can be written as $\beta_0 + \beta_1 x + \beta_2 (x - k)_+$, and give the
    three coefficients. Explain why four numbers have become three. Which null hypothesis says
    that one straight line is enough?
    """

    id = "every-bent-line-is-a-hinge"
    title = "Four numbers become three"
    section = "A line with a hinge"
    skill = "prove"
    difficulty = "hard"
    hint = "Write down what it means for the pieces to meet, and solve that equation for $c$."
    rubric = (
        "writes the condition a + bk = c + dk, and says that it removes one free number",
        "gives the coefficients a, b and d − b",
        "checks the formula on both sides of the knot",
        "says that one line is enough when the hinge's coefficient is zero",
    )
    explanation = (
        r"The pieces meet, so $a + bk = c + dk$. Then $c = a - (d - b)k$, so only three numbers "
        r"are free. Take $\beta_0 = a$, $\beta_1 = b$ and $\beta_2 = d - b$. For $x \le k$ the "
        r"hinge is zero, and the formula gives $a + bx$. For $x > k$ it gives "
        r"$a + bx + (d - b)(x - k)$. This is $a - (d - b)k + dx$, which equals $c + dx$. One line "
        r"is enough when $d = b$, so the null hypothesis is $\beta_2 = 0$."
    )
