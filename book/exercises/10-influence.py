"""Exercises on leverage, studentized residuals, Cook's distance and DFBETAS."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import Choice, Number, Numbers, Sampled, Simulated, Sketch, Worth, Written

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
    difficulty = "easy"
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
    difficulty = "medium"
    data = Sampled("penguins", PENGUIN_COLUMNS, 12)
    hint = "The residual and the leverage come from the full fit, and only the RSE from the refit."
    explanation = (
        "Without the bird, its own residual cannot increase the RSE that we divide by. "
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
    difficulty = "medium"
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
    difficulty = "easy"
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
    difficulty = "hard"
    skill = "simulate"
    data = Sampled("engel", ["income", "food"], 12, seed=7)
    within = 0.05
    hint = (
        "`clm.simulate` makes the responses. Refit each in a loop, or get all the residuals at "
        "once from the hat matrix, which is the same in every study."
    )
    explanation = (
        "Every simulated household obeys the model, yet the cut-off is often exceeded. A household "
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
            "That is the share of studies in which no household exceeds the cut-off.": 1 - share,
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
    difficulty = "medium"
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
        "say that predictions for large watersheds depend on very little data."
    )


def cloud_with_four_marked(rng: np.random.Generator) -> pd.DataFrame:
    """The first four rows: influential, far but on the trend, a central outlier, and ordinary."""
    side, up = rng.choice([-1, 1], 2)
    x = np.r_[
        20 + side * np.array([13, -17, 0, 7]) + rng.uniform(-1, 1, 4), rng.uniform(15, 25, 20)
    ]
    errors = np.r_[up * 9, rng.normal(0, 1) - 4 * up, -up * 12, 0, rng.normal(0, 1, 20)]
    y = 30 + rng.choice([-0.7, 0.7]) * (x - 20) + errors
    marks = [*rng.permutation(list("ABCD")).tolist(), *["-"] * 20]
    return pd.DataFrame({"x": x.round(1), "y": y.round(1), "mark": marks})


class SpotTheInfluentialPoint(Choice):
    """The plot shows a least-squares line, fitted to all the points. Four points have letters.
    Which of them has the largest Cook's distance?
    """

    id = "spot-the-influential-point"
    title = "Which point moves the line?"
    section = "What makes a point influential?"
    skill = "read a plot"
    difficulty = "easy"
    data = Simulated(cloud_with_four_marked, seed=2)
    options = {letter: f"Point {letter.upper()}" for letter in "abcd"}
    hint = "Look for a point that is far from the centre in x, and also far from the line."
    explanation = (
        "Cook's distance multiplies a part for the residual by a part for the leverage. The point "
        "with the largest residual is near the centre in x. The point with the highest leverage "
        "is near the line. The most influential point has a large residual and a high leverage."
    )

    def show(self, data: pd.DataFrame) -> Any:
        fitted = clm.lm("y ~ x", data).fitted
        step = 0.14 * np.ptp([data["y"] + 2, fitted, data["y"]])
        letters = data["y"] - step * (data["y"] < fitted)  # on the side away from the line
        sketch = Sketch.around("x", data["x"], "y", [data["y"] + 2, fitted, letters])
        ends = [data["x"].idxmin(), data["x"].idxmax()]
        sketch.line(data["x"][ends], fitted[ends], "fit")
        sketch.points(data["x"][4:], data["y"][4:], "data", size=5)
        sketch.points(data["x"][:4], data["y"][:4], 1, size=9)
        for x, height, mark in data.assign(y=letters).head(4).to_numpy():
            sketch.text(x, height, mark)
        return sketch

    def solve(self, data: pd.DataFrame) -> str:
        row = clm.influence(clm.lm("y ~ x", data))["cooks_distance"].idxmax()
        return str(data.loc[row, "mark"]).lower()

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        _, far, central, ordinary = data["mark"].head(4).str.lower()
        return {
            "That point has the highest leverage, but it is close to the line.": far,
            "That point has the largest residual, but its leverage is very low.": central,
            "That point has neither a large residual nor a very high leverage.": ordinary,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        fit = clm.lm("y ~ x", data)
        cooks, sizes = clm.influence(fit)["cooks_distance"], fit.residuals.abs()
        return cooks[0] > 2.5 * cooks[1:].max() and sizes.idxmax() == 2 and sizes[1] < 1

    def working(self, data: pd.DataFrame) -> str:
        right, far, central, _ = data["mark"].head(4)
        return (
            f"{far} is furthest from the centre in x, but close to the line. {central} is furthest "
            f"from the line, but central in x. Only **{right}** is far in both ways."
        )


class CooksDistanceFromThePlot(Number):
    """Life expectancy was fitted to the logarithms of income and population, with an intercept,
    for 24 rows of data on countries. The plot shows each row's standardized residual and its
    leverage. Read the two values for the row that is drawn as a large square, and compute its
    Cook's distance.
    """

    id = "cooks-distance-from-the-plot"
    title = "Cook's distance from a plot"
    section = "Cook's distance"
    skill = "read a plot"
    difficulty = "medium"
    data = Sampled("gapminder", ["life_expectancy", "gdp", "population"], 24, seed=5)
    within = 0.05
    hint = "Count the coefficients, including the intercept. Then use the formula without a refit."
    explanation = (
        "Cook's distance depends only on the standardized residual, the leverage and the number "
        "of coefficients. That is why curves of equal distance can be drawn on this plot."
    )

    def measures(self, data: pd.DataFrame) -> pd.DataFrame:
        """Return the rows' measures, the most influential first."""
        fit = clm.lm("life_expectancy ~ log(gdp) + log(population)", data)
        return clm.influence(fit).sort_values("cooks_distance", ascending=False)

    def show(self, data: pd.DataFrame) -> Any:
        h, r = self.measures(data)[["leverage", "rstandard"]].to_numpy().T
        sketch = Sketch("Leverage", (0, 0.35), "Standardized residual", (-3.4, 3.4))
        sketch.segments(
            [0] * 13, np.arange(-6, 7) / 2, [0.35] * 13, np.arange(-6, 7) / 2, "reference", 1
        )
        sketch.segments(
            np.arange(1, 8) / 20, [-3.4] * 7, np.arange(1, 8) / 20, [3.4] * 7, "reference", 1
        )
        sketch.points(h[1:], r[1:], "residual", size=6)
        sketch.points(h[:1], r[:1], 1, size=10)
        return sketch

    def solve(self, data: pd.DataFrame) -> Any:
        return self.measures(data)["cooks_distance"].iloc[0]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        distance = self.solve(data)
        return {
            "You did not divide by p, the number of coefficients.": 3 * distance,
            "You divided by the number of slopes. The intercept counts too.": 1.5 * distance,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        rows = self.measures(data)
        fits_the_axes = rows["leverage"].max() < 0.34 and rows["rstandard"].abs().max() < 3.3
        return fits_the_axes and 0.22 < rows["cooks_distance"].iloc[0] < 0.42

    def working(self, data: pd.DataFrame) -> str:
        h, r = self.measures(data).iloc[0][["leverage", "rstandard"]]
        return (
            f"The square is at about h = {h:.2f} and r = {r:.1f}, and p = 3. So D is about "
            f"({abs(r):.1f}² / 3) × {h:.2f} / {1 - h:.2f}. Exactly, it is {self.solve(data):.3f}."
        )


class TheWorstOfManyFlights(Numbers):
    """The time in the air was fitted to the distance for a sample of flights. The output shows
    the most extreme row of the outlier test, with one value hidden. Find (a) the number of
    degrees of freedom of the t distribution behind `p_value`, and (b) the hidden Bonferroni
    p-value.
    """

    id = "worst-of-many-flights"
    title = "The worst of many flights"
    section = "Studentized residuals"
    skill = "read output"
    difficulty = "medium"
    data = Sampled("flights", ["air_time", "distance"], 40)
    labels = ("a", "b")
    within = 0.002
    hint = "The RSE in a studentized residual comes from a fit with one row fewer."
    explanation = (
        "The fit without the row has n − 1 rows and p coefficients. The row was chosen as the "
        "worst of n, so its p-value is multiplied by n. Use the Bonferroni p-value to judge it."
    )

    def worst(self, data: pd.DataFrame) -> pd.DataFrame:
        return clm.outlier_test(clm.lm("air_time ~ distance", data)).head(1).round(5)

    def show(self, data: pd.DataFrame) -> Any:
        table = self.worst(data).round({"rstudent": 2}).assign(bonferroni="?")
        return f"air_time ~ distance, {len(data)} rows\n\n{table.to_string()}"

    def solve(self, data: pd.DataFrame) -> Any:
        return [len(data) - 3, len(data) * self.worst(data)["p_value"].iloc[0]]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        df, corrected = self.solve(data)
        return {
            "In (a) you used n − p. The row itself is left out, so subtract one more.": [
                df + 1,
                corrected,
            ],
            "In (b) you divided by n. A search makes an extreme row more likely, so multiply.": [
                df,
                corrected / len(data) ** 2,
            ],
            "In (b) you multiplied by the degrees of freedom. Use the number of rows.": [
                df,
                corrected * df / len(data),
            ],
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return 0.06 < self.solve(data)[1] < 0.9

    def working(self, data: pd.DataFrame) -> str:
        n, p_value = len(data), self.worst(data)["p_value"].iloc[0]
        return (
            f"(a) n − p − 1 = {n} − 2 − 1 = {n - 3}.\n\n"
            f"(b) {n} × {p_value:.5f} = {n * p_value:.3f}. This is above 0.05, so chance could "
            "have produced such a flight."
        )


def countries_with_kuwait(rng: np.random.Generator) -> pd.DataFrame:
    table = clm.load_data("gapminder").query("year == 1952")[["country", "life_expectancy", "gdp"]]
    is_kuwait = table["country"] == "Kuwait"
    others = table[~is_kuwait].sample(39, random_state=rng)
    return pd.concat([others, table[is_kuwait]]).sort_index().reset_index(drop=True)


class OneRichCountry(Numbers):
    """`data` holds 40 countries in 1952, from Gapminder: `life_expectancy` in years, and `gdp`,
    the income per person in dollars. One of them is Kuwait, which had a very large income from oil.

    (a) Fit `life_expectancy ~ gdp`. Give the slope in years per 1,000 dollars.

    (b) Give the same slope without the country that has the largest Cook's distance.

    (c) Fit `life_expectancy ~ log(gdp)` to all 40 countries. Give Kuwait's leverage in this model.
    """

    id = "one-rich-country-in-1952"
    title = "One very rich country"
    section = "What to do next"
    skill = "case study"
    difficulty = "medium"
    data = Simulated(countries_with_kuwait)
    labels = ("a", "b", "c")
    hint = "`idxmax()` gives the label of the row with the largest value, and `drop` removes it."
    explanation = (
        "With income in dollars, Kuwait's leverage is close to 1, and it almost decides the slope "
        "alone. On the log scale its leverage is much lower. But it is still the most influential "
        "country, so a report should give the fit with it and without it."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("life_expectancy ~ gdp", data)
        kuwait = clm.influence(fit)["cooks_distance"].idxmax()
        without = clm.lm(fit.formula, data.drop(kuwait))
        logged = clm.lm("life_expectancy ~ log(gdp)", data)
        leverage = clm.influence(logged).loc[kuwait, "leverage"]
        return [1000 * fit.coef["gdp"], 1000 * without.coef["gdp"], leverage]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        a, b, c = self.solve(data)
        in_dollars = clm.influence(clm.lm("life_expectancy ~ gdp", data))["leverage"].max()
        return {
            Worth(2 / 3, "Your slopes are per dollar. Multiply them by 1,000."): (
                [a / 1000, b / 1000, c]
            ),
            "In (c) you used the first model. A log changes the leverages.": [a, b, in_dollars],
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        logged = clm.lm("life_expectancy ~ log(gdp)", data)
        return data["country"][clm.influence(logged)["cooks_distance"].idxmax()] == "Kuwait"


class LeveragesOfALineAddToTwo(Written):
    r"""For a straight line with an intercept, the leverage of row $i$ is
    $h_i = 1/n + (x_i - \bar x)^2 / S$, where $S = \sum_j (x_j - \bar x)^2$. Prove that the
    leverages add up to 2. Then prove that if $y_i$ rises by 1, and nothing else changes, the fitted
    value $\hat y_i$ rises by $h_i$. You may use $\hat y_i = \bar y + \hat\beta_1 (x_i - \bar x)$
    and $\hat\beta_1 = \sum_j (x_j - \bar x) y_j / S$.
    """

    id = "leverages-of-a-line-add-to-two"
    title = "Two facts about leverage"
    section = "Leverage"
    skill = "prove"
    difficulty = "hard"
    hint = "For the second part, find how much the mean and the slope each change."
    rubric = (
        "adds the two parts of the leverage separately, and shows that each sum is 1",
        "shows that the mean response rises by 1/n",
        "finds the change in the slope",
        "combines the two changes to get the leverage",
    )
    explanation = (
        r"The $n$ terms $1/n$ add up to 1. The terms $(x_i - \bar x)^2 / S$ add up to $S/S = 1$. "
        r"So the leverages add up to 2. Now let $y_i$ rise by 1. No $x$ changes, so $\bar x$ and "
        r"$S$ stay the same. The mean $\bar y$ rises by $1/n$. In the sum for the slope only the "
        r"term $j = i$ changes, so the slope changes by $(x_i - \bar x)/S$. The fitted value "
        r"multiplies the slope by $x_i - \bar x$. It therefore rises by "
        r"$1/n + (x_i - \bar x)^2 / S$, which is $h_i$."
    )
