"""Exercises on codes, missing values, sensitivity checks and reports."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import (
    Choice,
    Interval,
    Number,
    Numbers,
    Sampled,
    Simulated,
    Sketch,
    Worth,
    Written,
)

FLIGHTS = Sampled("flights", ["air_time", "distance", "wind"], 60)
SMOKERS = Sampled("smokers", ["quit", "age", "weight_1971", "weight_1982"], 100)


def flights_with_a_code(rng: np.random.Generator) -> pd.DataFrame:
    flights = FLIGHTS.draw(rng).round(1)
    flights.loc[rng.choice(len(flights), 8, replace=False), "wind"] = 999
    return flights


CODED_FLIGHTS = Simulated(flights_with_a_code)
CODED_FLIGHTS.note = "Your data are your own sample of the flights, with some values hidden."


def follow_up_counts(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "group": ["continued", "quit"],
            "weighed": [rng.integers(600, 900), rng.integers(150, 260)],
            "missing": [rng.integers(70, 110), rng.integers(40, 66)],
        }
    )


def four_kinds_of_gap(rng: np.random.Generator) -> pd.DataFrame:
    x = rng.uniform(0, 10, 70).round(2)
    y = (10 + 0.5 * x + rng.normal(0, 3, 70)).round(2)
    scores = [y, x, -x, rng.random(70)]
    table = pd.DataFrame({"x": x, "y": y})
    for letter, kind in zip("abcd", rng.permutation(4), strict=True):
        table[letter] = (scores[kind] > np.quantile(scores[kind], 0.7)).astype(int)
    return table


def shifted_estimates(rng: np.random.Generator) -> pd.DataFrame:
    shift = np.array([-40, 0])
    estimate = rng.uniform(2.5, 4) + rng.uniform(0.14, 0.25) * shift
    margin = rng.uniform(1.1, 1.6)
    limits = {"lower": estimate - margin, "upper": estimate + margin}
    return pd.DataFrame({"shift": shift, "estimate": estimate, **limits}).round(2)


class PlanThePredictors(Choice):
    """An observational study asks whether students who joined a study group in October got higher
    marks in the June exam. You are writing the analysis plan. Which rule for the other predictors
    is best?
    """

    id = "plan-the-predictors"
    title = "A rule for the plan"
    section = "A plan before looking"
    difficulty = "easy"
    options = {
        "a": "Use every column that has a small p-value in a first fit.",
        "b": "Use earlier marks, and other possible confounders from before October.",
        "c": "Use earlier marks, and the mark in a practice exam in May, which predicts best.",
        "d": "Try several sets, and use the one that gives the clearest result for the groups.",
    }
    correct = "b"
    why_not = {
        "a": "A confounder can have a large p-value, and a later measurement can have a small one.",
        "c": "The study group may have raised the May mark. Holding it fixed hides that part.",
        "d": "That chooses the model by its result, and the interval does not allow for it.",
    }
    hint = "Ask when each value was measured, and whether the rule can be applied before any fit."
    explanation = (
        "The purpose of the other predictors is to compare students who were alike before they "
        "joined. You can choose them from your knowledge, before you see the response."
    )


class ShareMissingByGroup(Numbers):
    """A simulated study followed smokers for ten years. The table counts the people who were
    weighed at the end, and those whose weight is missing. What percentage of the people who
    continued have a missing weight? What percentage of the people who quit?
    """

    id = "share-missing-by-group"
    title = "Which group has more gaps?"
    section = "Who is missing?"
    skill = "read output"
    difficulty = "easy"
    data = Simulated(follow_up_counts)
    labels = ("continued", "quit")
    within = 0.1
    hint = "Each group consists of its weighed people and its missing people."
    explanation = (
        "Divide by the size of each group. The larger group has more gaps, but the share in each "
        "group decides how far its missing people can move its mean."
    )

    def show(self, data: pd.DataFrame) -> Any:
        return data.set_index("group").rename_axis(None)

    def solve(self, data: pd.DataFrame) -> Any:
        return list(100 * data["missing"] / (data["weighed"] + data["missing"]))

    def working(self, data: pd.DataFrame) -> str:
        return "\n".join(
            f"- {group}: 100 × {missing} / ({weighed} + {missing}) = {share:.1f}%."
            for (group, weighed, missing), share in zip(
                data.to_numpy(), self.solve(data), strict=True
            )
        )

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        missing, weighed = data["missing"], data["weighed"]
        return {
            "You divided by the weighed people only. The group includes its missing people.": (
                list(100 * missing / weighed)
            ),
            "Those are shares of all the missing people. Divide by the size of each group.": (
                list(100 * missing / missing.sum())
            ),
            "Those are shares of the whole study. Divide by the size of each group.": (
                list(100 * missing / (missing + weighed).sum())
            ),
        }


class CodesAreNotAmounts(Number):
    """`data` holds 80 smokers from the raw file. `wt71` and `wt82` are their weights in kg, `qsmk`
    is 1 for those who quit, and `education` holds codes for five categories. A classmate wants to
    compare people of the same age and the same category of education:

    ```python
    data["gain"] = data["wt82"] - data["wt71"]
    clm.lm("gain ~ qsmk + age + education", data).coef["qsmk"]
    ```

    Correct the model, and keep all five categories. What is the coefficient of `qsmk`?
    """

    id = "education-codes-as-amounts"
    title = "Codes are not amounts"
    section = "Tidying"
    skill = "find the mistake"
    difficulty = "easy"
    data = Sampled("smokers_raw", ["qsmk", "age", "education", "wt71", "wt82"], 80)
    hint = "How many coefficients does the classmate's model give to education?"
    explanation = (
        "As a number, education gets one slope, so every step from one code to the next must "
        "have the same difference in gain. As a factor, each category gets its own mean."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        data["gain"] = data["wt82"] - data["wt71"]
        return clm.lm("gain ~ qsmk + age + factor(education)", data).coef["qsmk"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        data = data.assign(gain=data["wt82"] - data["wt71"])
        return {
            "That is the classmate's result. It treats the codes as amounts.": (
                clm.lm("gain ~ qsmk + age + education", data).coef["qsmk"]
            ),
            "You removed education. Keep it, as a factor.": (
                clm.lm("gain ~ qsmk + age", data).coef["qsmk"]
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return data["education"].nunique() == 5


class ACodeForUnknown(Number):
    """`data` holds 60 flights from New York, with `air_time` in minutes, `distance` in miles and
    `wind` in miles per hour. In `wind`, the code 999 means "unknown". Do a complete-case analysis
    of `air_time ~ distance + wind`. What is the coefficient of `wind`?
    """

    id = "wind-code-for-unknown"
    title = "A wind of 999 miles per hour"
    section = "Tidying"
    difficulty = "medium"
    data = CODED_FLIGHTS
    hint = "`replace(999, np.nan)` turns the code into a gap. Use it on one column only."
    explanation = (
        "If the code stays, those rows have very high leverage and force the slope towards zero. "
        "A zero in its place would claim that there was no wind. Replace the code only in `wind`, "
        "because the same number is a possible distance."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        data["wind"] = data["wind"].replace(999, np.nan)
        return clm.lm("air_time ~ distance + wind", data).coef["wind"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        formula, calm = "air_time ~ distance + wind", data["wind"].replace(999, 0)
        return {
            "You used 999 as a wind speed.": clm.lm(formula, data).coef["wind"],
            "You replaced the code by zero. An unknown wind is not the same as no wind.": (
                clm.lm(formula, data.assign(wind=calm)).coef["wind"]
            ),
        }


class WhichGapsBiasTheSlope(Choice):
    """The four plots show the same simulated study, with four different rules for gaps. Small dots
    are rows that were recorded. Large triangles are rows that were lost. The true relationship is a
    straight line. Under which rule is the slope of `y ~ x`, fitted to the recorded rows, biased?
    """

    id = "which-gaps-bias-the-slope"
    title = "Four rules for gaps"
    section = "When it fails: the missing rows are different"
    skill = "read a plot"
    difficulty = "medium"
    data = Simulated(four_kinds_of_gap)
    options = {letter: f"Plot {letter.upper()}." for letter in "abcd"}
    why_not = {
        letter: f"In plot {letter.upper()}, the gaps depend on x or on chance alone. At each x "
        "that remains, the recorded rows are typical."
        for letter in "abcd"
    }
    hint = "Choose a value of x. Are the lost rows there higher or lower than the recorded rows?"
    explanation = (
        "Gaps that depend on x, or on chance alone, only make the slope less precise. When high "
        "values of y are lost, more are lost where the line is high, and the fitted line is too "
        "flat."
    )

    def show(self, data: pd.DataFrame) -> Any:
        sketches = []
        for letter in "abcd":
            kept, lost = data[data[letter] == 0], data[data[letter] == 1]
            sketch = Sketch.around("x", data["x"], "y", data["y"], letter.upper())
            sketch.points(kept["x"], kept["y"], "data", "recorded", size=5)
            sketch.points(lost["x"], lost["y"], 2, "lost", size=12)
            sketches.append(sketch)
        return sketches

    def solve(self, data: pd.DataFrame) -> str:
        return max("abcd", key=lambda letter: data.loc[data[letter] == 1, "y"].min())

    def working(self, data: pd.DataFrame) -> str:
        return (
            f"In plot {self.solve(data).upper()}, every lost row is above every recorded row. "
            "Only there do the gaps depend on the response."
        )


class ReadTheTippingPoint(Number):
    """In a simulated study, some treated people have no recorded response. The plot shows the
    estimated effect of the treatment, and its 95% confidence interval, for each assumed shift of
    those people's responses. Start at no shift, and move to the left. At what shift, in kg, does
    the interval first include zero?
    """

    id = "read-the-tipping-point"
    title = "Read a tipping point"
    section = "How different would the missing people have to be?"
    skill = "read a plot"
    difficulty = "medium"
    data = Simulated(shifted_estimates)
    within = 2
    hint = "Which of the three sloping lines reaches zero first? The shift has a sign."
    explanation = (
        "The interval includes zero as soon as its lower limit reaches zero. That needs a smaller "
        "shift than to bring the estimate itself to zero, so a report must say which tipping "
        "point it gives."
    )

    def show(self, data: pd.DataFrame) -> Any:
        sketch = Sketch("Shift (kg)", (-40, 0), "Estimated effect (kg)", (-10, 6))
        ticks = np.arange(-35, 1, 5)
        sketch.segments(ticks, np.full(8, -10), ticks, np.zeros(8), "reference", width=1)
        sketch.line([-40, 0], [0, 0], "data")
        sketch.line(data["shift"], data["estimate"], "fit", "estimate")
        sketch.line(data["shift"], data["lower"], "fit", "95% limits", dashed=True)
        sketch.line(data["shift"], data["upper"], "fit", dashed=True)
        return sketch

    def crossing(self, data: pd.DataFrame, line: str) -> float:
        return float(np.interp(0, data[line], data["shift"]))

    def solve(self, data: pd.DataFrame) -> Any:
        return self.crossing(data, "lower")

    def working(self, data: pd.DataFrame) -> str:
        return f"The lower dashed line crosses zero at a shift of about {self.solve(data):.0f} kg."

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "There the estimate is zero. The interval includes zero sooner.": (
                self.crossing(data, "estimate")
            ),
            "That is where the upper limit reaches zero. Follow the lower limit.": (
                self.crossing(data, "upper")
            ),
            "The size is right, but the shift is negative.": -self.solve(data),
        }


class IntervalFromAPapersTable(Interval):
    """The table shows two models of weight gain, in kg, for 100 smokers. `quit` is 1 for those who
    quit. Find the 95% confidence interval for the extra gain of people who quit, compared with
    people of the same age and first weight who continued. Use 1.985 as the t quantile.
    """

    id = "interval-from-a-papers-table"
    title = "From a table to a sentence"
    section = "A table for a paper"
    skill = "read output"
    difficulty = "medium"
    data = SMOKERS
    within = 0.05
    hint = "Choose the column first. The note under the table says what the brackets hold."
    explanation = (
        "Only the second model holds age and first weight fixed. The number in brackets is a "
        "standard error, so multiply it by the t quantile to get the margin."
    )

    def fits(self, data: pd.DataFrame) -> list[clm.LinearModel]:
        data = data.assign(gain=data["weight_1982"] - data["weight_1971"])
        return [clm.lm("gain ~ quit", data), clm.lm("gain ~ quit + age + weight_1971", data)]

    def show(self, data: pd.DataFrame) -> Any:
        plain, adjusted = self.fits(data)
        return clm.model_table(plain, adjusted)

    def solve(self, data: pd.DataFrame) -> Any:
        return self.fits(data)[1].confint().loc["quit"]

    def working(self, data: pd.DataFrame) -> str:
        fit = self.fits(data)[1]
        estimate, error = round(fit.coef["quit"], 2), round(fit.std_error["quit"], 2)
        margin = 1.985 * error
        return (
            f"In column (2), the estimate is {estimate:.2f} and its standard error is {error:.2f}. "
            f"The margin is 1.985 × {error:.2f} = {margin:.2f}. The interval runs from "
            f"{estimate - margin:.2f} to {estimate + margin:.2f} kg."
        )

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        plain, adjusted = self.fits(data)
        estimate, error = adjusted.coef["quit"], adjusted.std_error["quit"]
        return {
            "That is from column (1), which holds nothing fixed.": plain.confint().loc["quit"],
            "You went one standard error each way. Multiply it by the t quantile.": (
                [estimate - error, estimate + error]
            ),
        }


class LoseTheHighPressures(Number):
    """`data` holds the `age` and the blood `pressure` of 100 smokers. Fit `pressure ~ age`, and
    take that fit as the truth. Simulate 2,000 new sets of pressures for the same ages, with normal
    errors whose standard deviation is the RSE. In each set, drop every row with a pressure above
    140, and fit the line to the rows that remain. What is the mean of the 2,000 slopes?
    """

    id = "lose-the-high-pressures"
    title = "When the high values are lost"
    section = "When it fails: the missing rows are different"
    skill = "simulate"
    difficulty = "hard"
    data = Sampled("smokers", ["age", "pressure"], 100)
    within = 0.015
    hint = "`clm.simulate(fit, 2000, rng=1)` gives one set in each column. Loop over the columns."
    explanation = (
        "The mean slope is well below the true one. Older people have higher pressures, so more "
        "of them are dropped, and those who remain are lower than is typical for their age."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("pressure ~ age", data)
        pressures = clm.simulate(fit, 2000, rng=1).to_numpy()  # one study in each column
        ages = np.where(pressures <= 140, data[["age"]], np.nan)  # NaN: a dropped row
        centred = ages - np.nanmean(ages, axis=0)
        slopes = np.nansum(centred * pressures, axis=0) / np.nansum(centred**2, axis=0)
        return slopes.mean()

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("pressure ~ age", data)
        capped = np.minimum(clm.simulate(fit, 2000, rng=1).to_numpy(), 140).mean(axis=1)
        return {
            "That is the true slope. Drop the rows by their simulated pressures in each set.": (
                fit.coef["age"]
            ),
            "You replaced the high pressures by 140. Drop those rows.": (
                np.polyfit(data["age"], capped, 1)[0]
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return clm.lm("pressure ~ age", data).coef["age"] > 0.45


class ZeroIsNotMissing(Numbers):
    """`data` holds 100 men from a randomised experiment. `trained` is 1 for those who were offered
    a job programme. `earnings_1975` and `earnings_1978` are their earnings in dollars before and
    after it. A zero means that the man earned nothing. A colleague thinks that the zeros in
    `earnings_1978` are missing values, and drops those rows.

    (a) What percentage of the men with `trained` equal to 0 does the colleague drop?

    (b) Fit `earnings_1978 ~ trained + earnings_1975` to the colleague's rows. What is the
    coefficient of `trained`?

    (c) What is that coefficient on the rows that should be used?
    """

    id = "zero-earnings-are-not-missing"
    title = "Zero is not missing"
    section = "When it fails: the missing rows are different"
    skill = "case study"
    difficulty = "hard"
    data = Sampled("job_training", ["trained", "earnings_1975", "earnings_1978"], 100)
    labels = ("a", "b", "c")
    hint = "Is a zero a gap, or is it a result that the programme could change?"
    explanation = (
        "A zero is a real result, so all the rows should be used. The colleague selects rows by "
        "their response. That ignores any effect on finding work, and the two groups that remain "
        "were no longer formed by chance alone."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        formula = "earnings_1978 ~ trained + earnings_1975"
        controls = data[data["trained"] == 0]
        earners = data[data["earnings_1978"] > 0]
        a = 100 * (controls["earnings_1978"] == 0).mean()
        b = clm.lm(formula, earners).coef["trained"]
        c = clm.lm(formula, data).coef["trained"]
        return [a, b, c]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        a, b, c = self.solve(data)
        return {
            "In (a), you used both groups. Use only the men who were not offered the programme.": (
                [100 * (data["earnings_1978"] == 0).mean(), b, c]
            ),
            Worth(5 / 6, "In (a), that is a share. Give a percentage."): [a / 100, b, c],
            "In (c), you dropped the zeros again. They are real earnings.": [a, b, b],
        }


class GainOrFinalWeight(Written):
    """Let $u$ be the first weight and $y$ the second. One researcher regresses $y$ on a design $X$
    of full rank, one of whose columns is $u$. Another regresses the gain, $y - u$, on the same
    design. Prove that the two fits have the same residuals, and the same coefficients except that
    of $u$. What follows for the confidence interval of `quit`, which is another column of $X$?
    """

    id = "gain-or-final-weight"
    title = "Gain, or final weight?"
    section = "The model and its checks"
    skill = "prove"
    difficulty = "hard"
    hint = "Write $u$ as $Xc$, where the vector $c$ holds a single 1 and otherwise zeros."
    rubric = (
        "writes u as Xc, with c picking out the column of first weights",
        "shows that the coefficients for the gain are those for y, minus c",
        "shows that the residuals are equal",
        "concludes that the standard error and the interval of quit are equal too",
    )
    explanation = (
        r"Let $c$ have a 1 in the place of $u$ and zeros elsewhere, so that $u = Xc$. The first "
        r"fit has coefficients $b = (X^\top X)^{-1} X^\top y$. The second has "
        r"$(X^\top X)^{-1} X^\top (y - Xc) = b - c$. So the coefficient of $u$ is lower by 1, and "
        r"all others are the same. The second fit's residuals are $(y - Xc) - X(b - c) = y - Xb$, "
        "which are the first fit's residuals. Standard errors, classical or robust, depend only "
        "on the design and the residuals. So `quit` has the same estimate, standard error and "
        "interval in both fits. R² can differ, because the responses have different total sums "
        "of squares."
    )


class WriteTheParagraph(Written):
    """`data` holds 100 American smokers, with their `age` in 1971 and their weights in kg in 1971
    and 1982. `quit` is 1 for those who had chosen to stop smoking by 1982. People with no second
    weight have already been removed. The plan says: regress weight gain on `quit`, `age` and
    `weight_1971`, with robust (HC3) intervals. Do this, and write one paragraph for a paper.
    """

    id = "write-the-quitting-paragraph"
    title = "Your own paragraph"
    section = "The paragraph"
    difficulty = "medium"
    data = SMOKERS
    hint = "Say who was studied, what was done, what was found, and what remains in doubt."
    rubric = (
        "gives the size of each group, the response, the other predictors and the kind of interval",
        "gives the coefficient of quit in kg, with its 95% interval, sensibly rounded",
        "says 'associated with', and does not read an interval that includes zero as no difference",
        "names both limits: unmeasured confounders, and the people who were removed",
    )
    explanation = (
        "With so few people the interval is wide. If it includes zero, say which differences "
        "agree with the data, and do not write that there is none. People chose whether to quit, "
        "so confounding is possible. The people who were removed could bias the estimate if their "
        "absence depended on their gain."
    )

    def figures(self, data: pd.DataFrame) -> dict[str, Any]:
        data = data.assign(gain=data["weight_1982"] - data["weight_1971"])
        fit = clm.lm("gain ~ quit + age + weight_1971", data)
        return {
            "people who quit": data["quit"].sum(),
            "coefficient": fit.coef["quit"],
            "95% interval": fit.confint(cov="HC3").loc["quit"],
        }
