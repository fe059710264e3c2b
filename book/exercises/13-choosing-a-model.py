"""Exercises on choosing a model: AIC, cross-validation, and what a search does to p-values."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import Choice, Model, Number, Sampled, Simulated

NOT_RECORDED = -99


def flats_for_rent(rng: np.random.Generator) -> pd.DataFrame:
    n = 120
    area = rng.uniform(35, 115, n)
    flats = {
        "area": area,
        "heated_area": 0.8 * area - rng.uniform(0, 3, n),
        "distance": rng.uniform(0.5, 12, n),
        "age": rng.integers(0, 90, n),
        "floor": rng.integers(0, 9, n),
        "ceiling": rng.uniform(2.3, 3.2, n),
        "noise": rng.uniform(40, 70, n),
        "photos": rng.integers(3, 20, n),
    }
    mean = 550 + 8 * area - 25 * flats["distance"] - 0.65 * flats["age"] + 6.5 * flats["floor"]
    return pd.DataFrame(flats | {"rent": rng.normal(mean, 110).round()}).round(1)


def ponds_with_gaps(rng: np.random.Generator) -> pd.DataFrame:
    n = 50
    warmth, depth = rng.uniform(8, 24, n), rng.uniform(0.5, 4, n)
    oxygen = 14 - 0.25 * warmth + rng.normal(0, 1.2, n)
    depth[rng.choice(n, 10, replace=False)] = NOT_RECORDED
    return pd.DataFrame({"temperature": warmth, "depth": depth, "oxygen": oxygen}).round(1)


def related_blood_markers(rng: np.random.Generator) -> pd.DataFrame:
    shared = rng.uniform(1, 3) * rng.standard_normal((20, 1))
    markers = 20 + shared + rng.standard_normal((20, 12))
    return pd.DataFrame(markers.round(1), columns=[f"marker{j}" for j in range(1, 13)])


class AicFromSumsOfSquares(Number):
    """`data` holds 60 penguins of three species. Fit `body_mass_g ~ flipper_length_mm`, and then
    the same model with `species` added. From the two SSEs, and without using `.aic`, find the AIC
    of the larger model minus that of the smaller.
    """

    id = "aic-from-sse"
    title = "A difference in AIC by hand"
    section = "AIC and BIC"
    data = Sampled("penguins", ["body_mass_g", "flipper_length_mm", "species"], 60)
    within = 0.05
    hint = "The constant cancels. Count the coefficients that `species` brings, not the terms."
    explanation = (
        "The first part rewards the fall in SSE, and the second charges two units for each new "
        "coefficient. Three species need two dummies. A negative difference favours the larger "
        "model."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        smaller = clm.lm("body_mass_g ~ flipper_length_mm", data)
        larger = clm.lm("body_mass_g ~ flipper_length_mm + species", data)
        extra = len(larger.coef) - len(smaller.coef)
        return len(data) * np.log(larger.ss_residual / smaller.ss_residual) + 2 * extra

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        difference = self.solve(data)
        reward = difference - 4
        return {
            "You left out the charge for the extra parameters.": reward,
            "Your charge is too small. How many dummies are there, and what does each cost?": (
                reward + 2
            ),
            "The wrong way round: take the smaller model's AIC from the larger's.": -difference,
            "AIC uses the natural logarithm, `np.log`.": reward / np.log(10) + 4,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return data["species"].nunique() == 3


class LeaveOneOutError(Number):
    """`data` holds 20 penguins. Fit
    `body_mass_g ~ flipper_length_mm + bill_length_mm + bill_depth_mm`. From its residuals and the
    leverages in `clm.influence`, find the root mean squared error, in grams, when each bird is
    predicted from the other 19.
    """

    id = "leave-one-out-rmse"
    title = "Twenty fits for the price of one"
    section = "Cross-validation"
    data = Sampled(
        "penguins", ["body_mass_g", "flipper_length_mm", "bill_length_mm", "bill_depth_mm"], 20
    )
    hint = "Turn each residual into a leave-one-out error first. Then square, average and root."
    explanation = (
        "Dividing by 1 − h undoes the pull of each bird on its own fitted value. The squares add "
        "up to PRESS. They are true prediction errors, so their mean is taken over all n birds, "
        "with no allowance for degrees of freedom."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("body_mass_g ~ flipper_length_mm + bill_length_mm + bill_depth_mm", data)
        errors = fit.residuals / (1 - clm.influence(fit)["leverage"])
        return np.sqrt(np.mean(errors**2))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("body_mass_g ~ .", data)
        press = clm.press(fit)
        return {
            "That is the error on the birds that were fitted. Bring in the leverages.": (
                np.sqrt(fit.ss_residual / fit.nobs)
            ),
            "You divided by n − p. Leaving each bird out has already allowed for the fitting.": (
                np.sqrt(press / fit.df_residual)
            ),
            "That is PRESS, a sum of squares. Bring it back to grams per bird.": press,
            "That is the mean squared error. Take its square root.": press / fit.nobs,
        }


class BackwardByBic(Model):
    """`data` holds the monthly `rent` of 120 simulated flats, and eight facts about each. Start
    from `rent ~ .`, the model with all eight, and find the model that backward elimination by
    **BIC** ends with.
    """

    id = "backward-by-bic"
    title = "Backward elimination by BIC"
    section = "Searching backwards"
    data = Simulated(flats_for_rent, seed=2)
    hint = "`clm.step` takes a `criterion`. Hand over the model that it returns."
    explanation = (
        "BIC charges more for a parameter than AIC does, so here it keeps fewer terms. They "
        "must leave one at a time: `area` and `heated_area` are collinear, and each can look "
        "useless until the other has gone. Which of the two survives is largely chance."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        full = clm.lm("rent ~ .", data)
        return clm.step(full, criterion="bic")

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        full = clm.lm("rent ~ .", data)
        significant = [name for name, p in full.p_value.iloc[1:].items() if p < 0.05]
        return {
            "That is where AIC stops. Set the criterion.": clm.step(full),
            "That is the starting model. `step` returns a new one, and leaves it unchanged.": full,
            "You removed every term with a large p-value at once. Refit after each removal.": (
                clm.lm("rent ~ " + " + ".join(["1", *significant]), data)
            ),
        }


class AicOnDifferentRows(Number):
    """`data` holds the dissolved `oxygen`, `temperature` and `depth` of 50 simulated ponds. A depth
    of -99 means that none was recorded. A classmate runs this, gets a large negative number, and
    concludes that depth matters a great deal:

    ```python
    ponds = data.replace(-99, np.nan)
    smaller = clm.lm("oxygen ~ temperature", ponds)
    larger = clm.lm("oxygen ~ temperature + depth", ponds)
    larger.aic - smaller.aic
    ```

    Repair the comparison. What is the AIC of the larger model minus that of the smaller?
    """

    id = "aic-on-different-rows"
    title = "Does depth matter so much?"
    section = "When it fails: different rows"
    skill = "find the mistake"
    data = Simulated(ponds_with_gaps, seed=2)
    within = 0.02
    hint = "Look at `nobs` for each of the two fits."
    explanation = (
        "The larger model lost the ponds with no depth, and AIC is a sum over rows, so most of "
        "its advantage came from having fewer ponds to explain. On the ponds that both models can "
        "use, there is little to choose between them."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        ponds = data.replace(-99, np.nan).dropna()
        smaller = clm.lm("oxygen ~ temperature", ponds)
        larger = clm.lm("oxygen ~ temperature + depth", ponds)
        return larger.aic - smaller.aic

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        recorded = data[data["depth"] != NOT_RECORDED]
        smaller = clm.lm("oxygen ~ temperature", data).aic
        larger = "oxygen ~ temperature + depth"
        on_recorded = clm.lm(larger, recorded).aic
        return {
            "That is the classmate's number. Did the two models see the same ponds?": (
                on_recorded - smaller
            ),
            "You treated -99 as a real depth. It marks a missing one.": (
                clm.lm(larger, data).aic - smaller
            ),
            "The wrong way round: take the smaller model's AIC from the larger's.": (
                clm.lm("oxygen ~ temperature", recorded).aic - on_recorded
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return self.solve(data) > -2


class BestOfTwelve(Number):
    """`data` holds 12 simulated blood markers for 20 patients. A researcher will regress a response
    on each marker in turn, and report the best. Simulate 10,000 responses that have nothing to do
    with the markers, each made of 20 standard normal values. For what share of them, between 0 and
    1, does at least one marker have a p-value below 0.05? You need not fit any model: with 20 rows,
    a slope has such a p-value when the correlation is beyond ±0.4438.
    """

    id = "best-of-twelve-markers"
    title = "The best of twelve"
    section = "When it fails: p-values after a search"
    skill = "simulate"
    data = Simulated(related_blood_markers)
    within = 0.03
    hint = (
        "For each response, find its twelve correlations with `np.corrcoef`, and keep the "
        "largest in absolute value. A loop over the responses is fast enough."
    )
    explanation = (
        "Each test alone raises a false alarm in one study of twenty, but the researcher has "
        "twelve tries. The markers are correlated, so their tests tend to agree, and the share is "
        "lower than twelve independent tries would give."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        def unit_columns(values: np.ndarray) -> np.ndarray:
            centred = values - values.mean(axis=0)
            return centred / np.linalg.norm(centred, axis=0)

        responses = np.random.default_rng(1).standard_normal((20, 10_000))
        # With centred columns of length 1, a matrix product gives all the correlations.
        correlations = unit_columns(data.to_numpy()).T @ unit_columns(responses)
        return np.mean(np.abs(correlations).max(axis=0) > 0.4438)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "That is the rate for one marker named in advance. Take the best of all twelve.": 0.05,
            "That would hold for independent tests. Use these markers, which are correlated.": (
                1 - 0.95**12
            ),
            "You added up the twelve rates, which counts some studies several times.": 12 * 0.05,
        }


class ATermWithASmallT(Choice):
    """You add one numeric predictor to a straight-line model fitted to 200 rows, none of them with
    a missing value. The new t value is 1.2. Which of adjusted R², AIC and BIC prefer the larger
    model?
    """

    id = "criteria-at-small-t"
    title = "Three judges, one term"
    section = "AIC and BIC"
    options = {
        "a": "Adjusted R², but neither AIC nor BIC.",
        "b": "Adjusted R² and AIC, but not BIC.",
        "c": "All three of them.",
        "d": "None of the three.",
    }
    correct = "a"
    why_not = {
        "b": "AIC needs t² above roughly its charge for one parameter. Square the t value.",
        "c": "The SSE falls for almost any new term. Each criterion asks whether it fell enough.",
        "d": "None of the three is a test at the usual level. Each has its own bar for t.",
    }
    hint = "Each criterion keeps one extra column when t² passes a bar. What are the three bars?"
    explanation = (
        "Adjusted R² rises whenever t² is above 1. AIC needs t² above about 2, and BIC above about "
        "log n, which is more than 5 here. This term clears only the first bar."
    )
