"""Exercises on logarithms, polynomials, and the way back to the original scale."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import course_lm as clm
from course_lm.teaching import Choice, Model, Number, Remeasured, Sampled, Simulated

HOUSEHOLDS = Sampled("engel", ["income", "food"], 40)


def fertiliser_trial(rng: np.random.Generator) -> pd.DataFrame:
    dose = np.repeat(np.arange(0, 241, 30), 3)
    grain = 8 - 4 * (1 - dose / rng.uniform(140, 190)) ** 2 + rng.normal(0, 0.3, len(dose))
    return pd.DataFrame({"dose": dose, "grain": grain.round(2)})


class FitAPowerLaw(Model):
    """`data` holds the annual `income` and spending on `food` of 40 Belgian households, in francs.
    An economist believes that each doubling of income goes with the same *percentage* rise in
    spending on food, and that households stray from this rule by a percentage too. Fit the model
    that says so. Use natural logarithms wherever you need one.
    """

    id = "power-law-for-food"
    title = "From words to a formula"
    section = "Logarithms turn factors into steps"
    data = HOUSEHOLDS
    hint = "Ask of each variable whether the claim is about its differences or about its ratios."
    explanation = (
        "A doubling and a percentage rise are both ratios, so both variables are logged. That is "
        "a power law. Nearly every sample gives a slope between 0 and 1, which means that richer "
        "households spend more on food, but a smaller share of their income."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        return clm.lm("log(food) ~ log(income)", data)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        formulas = {
            "That model links extra francs to extra francs. The claim is about ratios.": (
                "food ~ income"
            ),
            "In that model each extra franc of income, not each doubling, brings a percentage.": (
                "log(food) ~ income"
            ),
            "In that model a doubling brings a fixed number of francs, not a percentage.": (
                "food ~ log(income)"
            ),
            "You have made income the response.": "log(income) ~ log(food)",
            "The right curve, but in base 10. Use natural logarithms.": "log10(food) ~ log(income)",
        }
        return {why: clm.lm(formula, data) for why, formula in formulas.items()}


class PercentFromALogSlope(Number):
    """`data` holds 30 penguins. Fit `log(body_mass_g) ~ flipper_length_mm`. By what percentage is
    the median mass higher among birds whose flippers are 25 mm longer? For a rise of 12%, you
    would answer 12.
    """

    id = "percent-from-log-slope"
    title = "A slope as a percentage"
    section = "Logarithms turn factors into steps"
    data = Sampled("penguins", ["body_mass_g", "flipper_length_mm"], 30)
    digits = 4
    hint = "Find the change in log mass over the whole 25 mm. Turn it into a factor, then a rise."
    explanation = (
        "Changes add on the log scale, so multiply the slope by 25 first. Then `exp` gives the "
        "ratio of the two medians, and its excess over 1 is the rise."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("log(body_mass_g) ~ flipper_length_mm", data)
        factor = np.exp(25 * fit.coef["flipper_length_mm"])
        return 100 * (factor - 1)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        slope = clm.lm("log(body_mass_g) ~ flipper_length_mm", data).coef["flipper_length_mm"]
        return {
            "You read the change in the log as a percentage. That works only for small changes.": (
                2500 * slope
            ),
            "That is the factor. Turn it into a percentage rise.": np.exp(25 * slope),
            "That is one mass as a percentage of the other. The question asks for the rise.": (
                100 * np.exp(25 * slope)
            ),
            "That is the rise as a fraction. Give it in percent.": np.expm1(25 * slope),
            "You found the rise for 1 mm and multiplied by 25. Percentages compound.": (
                2500 * np.expm1(slope)
            ),
        }


class TopOfTheParabola(Number):
    """`data` holds a simulated field trial: the `dose` of fertiliser in kg per hectare, and the
    harvest of `grain` in tonnes per hectare. A classmate looks for the dose at which the fitted
    parabola peaks, and gets an absurdly small one:

    ```python
    b = clm.lm("grain ~ poly(dose, 2)", data).coef.to_numpy()
    -b[1] / (2 * b[2])
    ```

    Find the dose at the peak.
    """

    id = "top-of-the-parabola"
    title = "Where is the peak?"
    section = "Polynomials"
    skill = "find the mistake"
    data = Simulated(fertiliser_trial)
    digits = 4
    hint = "The formula for the peak needs the coefficients of the dose itself and of its square."
    explanation = (
        "`poly` draws the same parabola from other columns, centred and rescaled, so its "
        "coefficients do not multiply the dose and its square. Refit with `I(dose^2)`, and the "
        "formula for the peak applies."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        b = clm.lm("grain ~ dose + I(dose^2)", data).coef.to_numpy()
        return -b[1] / (2 * b[2])

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        b, peak = clm.lm("grain ~ poly(dose, 2)", data).coef.to_numpy(), self.solve(data)
        return {
            "That is the classmate's answer. Which columns does `poly` make?": -b[1] / (2 * b[2]),
            "You lost the 2 in the denominator.": 2 * peak,
            "You lost the minus sign. A dose cannot be negative.": -peak,
        }


class RSquaredInFrancs(Number):
    """`data` holds the `income` and spending on `food` of 40 households, in francs. A classmate
    fits `food ~ income` and `log(food) ~ log(income)`, and means to keep whichever has the larger
    `r_squared`. But the first model predicts *mean* spending in francs, and the second does not.
    Turn the second model's fitted values into estimates of mean spending, taking its errors to be
    normal. Give their 1 − SSE/SST in francs, as a share and not a percentage.
    """

    id = "r-squared-in-francs"
    title = "Two R² that do not compare"
    section = "Which model explains more?"
    skill = "find the mistake"
    data = HOUSEHOLDS
    digits = 4
    hint = "`exp` alone gives medians. Correct them, then take new residuals from `food` itself."
    explanation = (
        "Each `r_squared` is a share of its own response's variability, and `log(food)` is not "
        "`food`. `exp` brings the fitted values back as medians, and the factor exp(RSE² / 2) "
        "makes them means. Then the two models' misses can be compared. The factor is close to 1 "
        "here, because these households scatter far less than the lakes do."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("log(food) ~ log(income)", data)
        predicted = np.exp(fit.fitted) * np.exp(fit.rse**2 / 2)
        sse = np.sum((data["food"] - predicted) ** 2)
        sst = np.sum((data["food"] - data["food"].mean()) ** 2)
        return 1 - sse / sst

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit, food = clm.lm("log(food) ~ log(income)", data), data["food"].to_numpy()
        medians = np.exp(fit.fitted.to_numpy())
        predicted = medians * np.exp(fit.rse**2 / 2)
        return {
            "You scored the medians. A mean lies above its median, by a factor.": (
                1 - np.mean((food - medians) ** 2) / food.var()
            ),
            "That is still the share of the variability in log spending.": fit.r_squared,
            "That is the straight line's own R².": clm.lm("food ~ income", data).r_squared,
            "You used SSR/SST. After transforming back, SSR and SSE no longer add up to SST.": (
                np.mean((predicted - food.mean()) ** 2) / food.var()
            ),
        }


class LakesBelowTheMean(Number):
    """`data` holds the lakes. Fit `log(CWD.BASA) ~ log(RIP.DENS)` and treat it as the truth.
    Simulate 100,000 lakes with 1200 trees per km: draw their log basal areas from a normal
    distribution, with the prediction as its mean and the RSE as its standard deviation, and
    transform back. What share of them, between 0 and 1, have a basal area below the mean
    basal area of all 100,000?
    """

    id = "lakes-below-the-mean"
    title = "Most lakes are below average"
    section = "Transforming back"
    skill = "simulate"
    data = Remeasured("lakes", "log(CWD.BASA) ~ log(RIP.DENS)")
    within = 0.015
    hint = "Apply `np.exp` to every simulated lake first, and take the mean afterwards."
    explanation = (
        "Well over half. The logs are symmetric, but `exp` stretches the upper tail, and a few "
        "lakes with a great deal of debris pull the mean above the median. The larger the RSE, "
        "the larger the share."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("log(CWD.BASA) ~ log(RIP.DENS)", data)
        centre = fit.predict({"RIP.DENS": 1200})["fit"].iloc[0]
        debris = np.exp(np.random.default_rng(1).normal(centre, fit.rse, 100_000))
        return np.mean(debris < debris.mean())

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        rse = clm.lm("log(CWD.BASA) ~ log(RIP.DENS)", data).rse
        return {
            "You averaged before transforming back, which gives the median, not the mean.": 0.5,
            "That is the share above the mean.": special.ndtr(-rse / 2),
        }


class ChangeOfUnitUnderALog(Choice):
    """You fit `log(CWD.BASA) ~ RIP.DENS` to the lakes, with the basal area of debris in m² per km.
    A colleague fits the same formula with basal area in cm² per km, so that every value is 10,000
    times as large. How does the colleague's fit differ from yours?
    """

    id = "unit-under-a-log"
    title = "A change of unit under a log"
    section = "Logarithms turn factors into steps"
    options = {
        "a": "The intercept and the slope are both 10,000 times as large.",
        "b": "The intercept rises by log(10,000), and the slope is the same.",
        "c": "The intercept is the same, and the slope rises by log(10,000).",
        "d": "The intercept and the slope are both the same as yours.",
    }
    correct = "b"
    why_not = {
        "a": "That is what happens without the log. What does a log do to a product?",
        "c": "The slope compares lakes with each other. Does the unit alter the ratio of two?",
        "d": "The logs themselves do change. Work out by how much, for any one lake.",
    }
    hint = "log(10,000 × y) = log(10,000) + log(y)."
    explanation = (
        "Every response rises by the same amount, which the intercept absorbs. The slope and the "
        "RSE describe ratios between lakes, and a ratio is the same in any unit."
    )
