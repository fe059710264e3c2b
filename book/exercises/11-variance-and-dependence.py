"""Exercises on weights, robust standard errors and correlated errors."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import Choice, Interval, Number, Sampled, Simulated

HOUSEHOLDS = Sampled("engel", ["income", "food"], 40, seed=7)


def tray_means(rng: np.random.Generator) -> pd.DataFrame:
    dose, plants = np.arange(12), rng.integers(2, 41, 12)
    height = rng.normal(20 + 1.5 * dose, 8 / np.sqrt(plants))
    return pd.DataFrame({"dose": dose, "plants": plants, "height": height.round(1)})


def well_sorted_by_depth(rng: np.random.Generator) -> pd.DataFrame:
    week, errors = np.arange(1, 41), rng.normal(0, 10, 40)
    for i in range(1, 40):
        errors[i] += 0.6 * errors[i - 1]
    well = pd.DataFrame({"week": week, "depth": (300 + 1.5 * week + errors).round(1)})
    return well.sort_values(["depth", "week"], ignore_index=True)


def river_with_a_step(rng: np.random.Generator) -> pd.DataFrame:
    year = np.arange(1, 41)
    flow = rng.normal(500 - rng.uniform(80, 200) * (year > 20), 30)
    return pd.DataFrame({"year": year, "flow": flow.round()})


def durbin_watson_of(values: np.ndarray) -> float:
    return np.sum(np.diff(values) ** 2) / np.sum(values**2)


class WeightsForAverages(Number):
    """`data` holds 12 trays of seedlings. Each tray had its own `dose` of fertiliser, in g, and
    `height` is the mean height in cm of its `plants` seedlings. Single seedlings vary
    independently, with the same variance in every tray. Fit `height ~ dose` with the weights that
    this calls for, and give the slope.
    """

    id = "weights-for-averages"
    title = "Weights for averages"
    section = "Weights"
    data = Simulated(tray_means, seed=3)
    digits = 4
    hint = "What is the variance of a mean of m values? A weight is one over a variance."
    explanation = (
        "A mean of m seedlings has variance σ²/m, so its weight is m. The slope is the one you "
        "would get from the single seedlings, had their heights been kept."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        return clm.lm("height ~ dose", data, weights="plants").coef["dose"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        def slope(power: float) -> float:
            return clm.lm("height ~ dose", data, weights=data["plants"] ** power).coef["dose"]

        return {
            "That is the unweighted slope. A mean of many plants deserves more say.": slope(0.0),
            "Your weights follow the variance, so the noisiest trays count most.": slope(-1.0),
            "You used one over the standard deviation. Use one over the variance.": slope(0.5),
        }


class RobustIntervalForFood(Interval):
    """`data` holds the yearly `income` and spending on `food` of 40 households, in francs. Fit
    `food ~ income` without weights. Find the 90% HC3 confidence interval for the extra francs
    spent on food per extra 100 francs of income.
    """

    id = "robust-interval-for-food"
    title = "A robust interval"
    section = "Robust standard errors"
    data = HOUSEHOLDS
    hint = "`confint` takes both `level` and `cov`. The slope is per single franc."
    explanation = (
        "The robust interval has the same centre as the classical one, since the line is the "
        "same. Only the standard error changes. Rescaling a slope rescales both ends alike."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("food ~ income", data)
        return 100 * fit.confint(level=0.9, cov="HC3").loc["income"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("food ~ income", data)

        def ends(level: float, cov: str) -> np.ndarray:
            return 100 * fit.confint(level=level, cov=cov).to_numpy()[1]

        return {
            "That is the classical interval, which assumes equal variance.": ends(0.9, "classical"),
            "That is HC0, which does not allow for leverage.": ends(0.9, "HC0"),
            "That is a 95% interval. Set the level.": ends(0.95, "HC3"),
            "That is per franc of income. Rescale it.": ends(0.9, "HC3") / 100,
        }


class WeightsInAPrediction(Interval):
    """`data` holds the `income` and spending on `food` of 40 households, in francs. A classmate
    takes the errors' *standard deviation* to be proportional to income, and wants a 95% prediction
    interval for a household with an income of 700 francs:

    ```python
    fit = clm.lm("food ~ income", data, weights=1 / data["income"])
    fit.predict({"income": 700}, interval="prediction", weights=1)
    ```

    Each line has a mistake. Find the interval that was wanted.
    """

    id = "weights-in-a-prediction"
    title = "Two wrong weights"
    section = "Weights"
    skill = "find the mistake"
    data = HOUSEHOLDS
    hint = "A weight is one over a variance. The new household needs one by the same rule."
    explanation = (
        "If the standard deviation follows income, the variance follows its square. The new "
        "household's weight tells `predict` how much it scatters, so it must come from the same "
        "rule. A weight of 1 would describe a household with an income of one franc."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("food ~ income", data, weights=1 / data["income"] ** 2)
        return fit.predict({"income": 700}, interval="prediction", weights=1 / 700**2)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        by_sd, by_variance = (
            clm.lm("food ~ income", data, weights=1 / data["income"] ** power) for power in (1, 2)
        )

        def interval(fit: Any, weight: float) -> pd.DataFrame:
            return fit.predict({"income": 700}, interval="prediction", weights=weight)

        return {
            "That is the classmate's output. Both mistakes are still in it.": interval(by_sd, 1),
            "The fit is right, but the new household's weight must follow the same rule.": (
                interval(by_variance, 1)
            ),
            "The two lines now agree, but both use one over the standard deviation.": (
                interval(by_sd, 1 / 700)
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return data["income"].min() < 600


class DurbinWatsonInTimeOrder(Number):
    """`data` holds the `depth` to the water in a well, in cm, and the `week`, from 1 to 40.
    Someone has sorted the table by depth. For the model `depth ~ week`, compute from the residuals
    the Durbin-Watson statistic that tells whether one week's error resembles the next week's.
    """

    id = "durbin-watson-in-time-order"
    title = "Neighbours in time"
    section = "The Nile: errors that remember"
    data = Simulated(well_sorted_by_depth)
    hint = "`np.diff` subtracts neighbouring rows. Which rows ought to be neighbours?"
    explanation = (
        "Sorting changes no coefficient and no residual, but it changes which residuals are "
        "neighbours. In time order the statistic is well below 2, so the classical standard "
        "error of the trend is probably too small."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        e = clm.lm("depth ~ week", data.sort_values("week")).residuals.to_numpy()
        return np.sum(np.diff(e) ** 2) / np.sum(e**2)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        as_given = clm.lm("depth ~ week", data).residuals.to_numpy()
        order = np.argsort(data["week"].to_numpy())
        e, depth = as_given[order], data["depth"].to_numpy()[order]
        return {
            "Your rows are still sorted by depth, not by time.": durbin_watson_of(as_given),
            "That is the autocorrelation at lag 1, a different statistic.": e[1:]
            @ e[:-1]
            / (e @ e),
            "You took out the mean but not the trend. Use the model's residuals.": (
                durbin_watson_of(depth - depth.mean())
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return self.solve(data) < 1.3


class AStepPosesAsDependence(Number):
    """`data` holds a river's `flow` in each `year` from 1 to 40. Fit `flow ~ I(year > 20)`, a step
    between two levels, and treat it as the truth, with independent normal errors whose standard
    deviation is the RSE. Simulate 1,000 such records. Fit the wrong model, `flow ~ year`, to each.
    What is the mean of the Durbin-Watson statistics?
    """

    id = "step-poses-as-dependence"
    title = "Make autocorrelation out of nothing"
    section = "When it fails: the wrong mean"
    skill = "simulate"
    data = Simulated(river_with_a_step)
    within = 0.07
    hint = "Simulate from the step, with `clm.simulate` or `rng.normal`. Refit with the line."
    explanation = (
        "The errors are independent by construction, yet the statistic is well below 2. A line "
        "cannot follow a step, so it misses on the same side for years together. A low statistic "
        "can come from a wrong mean as well as from dependent errors."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        step = clm.lm("flow ~ I(year > 20)", data)
        flows = np.random.default_rng(1).normal(step.fitted, step.rse, (1000, len(data)))
        X = clm.model_matrix(clm.lm("flow ~ year", data)).to_numpy()
        H = X @ np.linalg.solve(X.T @ X, X.T)
        e = flows - flows @ H  # the line's residuals, one record in each row
        return np.mean(np.sum(np.diff(e) ** 2, axis=1) / np.sum(e**2, axis=1))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        step = clm.lm("flow ~ I(year > 20)", data)
        flows = np.random.default_rng(1).normal(step.fitted, step.rse, (300, len(data)))
        e = flows - flows.mean(axis=1, keepdims=True)
        return {
            "You simulated from the model that you refitted. Use the step, then the line.": 2.06,
            "You took out each record's mean only. Take out its fitted line.": np.mean(
                np.sum(np.diff(e) ** 2, axis=1) / np.sum(e**2, axis=1)
            ),
        }


class ThreeErrorsThatAgree(Choice):
    """A classmate regresses a lake's daily temperature on the date. The residuals run above zero
    for a week or so, then below. The classical, HC3 and bootstrap standard errors of the slope
    are nearly equal, so the classmate trusts them. What should you say?
    """

    id = "three-errors-that-agree"
    title = "Three standard errors that agree"
    section = "Robust standard errors"
    options = {
        "a": "All three are probably sound, since different methods would not agree by chance.",
        "b": "Only the bootstrap is sound, since it assumes nothing about the errors.",
        "c": "All three are probably too large, since neighbouring days confirm each other.",
        "d": "All three are probably too small, since neighbouring days repeat each other.",
    }
    correct = "d"
    why_not = {
        "a": "Methods that share an assumption can be wrong together. What do these three share?",
        "b": "Drawing rows one at a time assumes something about how the rows are related.",
        "c": "A day that partly repeats the day before brings less new information, not more.",
    }
    hint = "Does any of the three change if you shuffle the rows?"
    explanation = (
        "All three treat the days as independent. Their agreement suggests only that unequal "
        "variance is no problem. Check the shape of the trend first, and if the runs remain, use "
        "Newey-West standard errors with enough lags to span them."
    )
