"""Exercises on dummies, baselines, tests of a factor, interactions and missing values."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import course_lm as clm
from course_lm.teaching import Choice, Interval, Model, Number, Sampled


def has_every_species(data: pd.DataFrame) -> bool:
    counts = data["species"].value_counts()
    return len(counts) == 3 and counts.min() >= 5


def chance_that_chinstraps_lead(data: pd.DataFrame) -> float:
    """Return the share that the simulation estimates, from the normal distribution."""
    bills, species = data["bill_length_mm"].to_numpy(), data["species"].to_numpy()
    groups = [bills[species == name] for name in ("Adelie", "Chinstrap", "Gentoo")]
    mse = sum(len(group) * group.var() for group in groups) / (len(bills) - 3)
    _, chinstraps, gentoos = groups
    spread = np.sqrt(mse * (1 / len(chinstraps) + 1 / len(gentoos)))
    return float(special.ndtr((chinstraps.mean() - gentoos.mean()) / spread))


class GentooAgainstChinstrap(Interval):
    """`data` holds 45 penguins of three species. With the model `flipper_length_mm ~ species`,
    fitted to all of them, find the 95% confidence interval for the mean flipper length of Gentoos
    minus that of Chinstraps, in mm.
    """

    id = "gentoo-minus-chinstrap"
    title = "A comparison that is not in the table"
    section = "With course_lm"
    data = Sampled("penguins", ["species", "flipper_length_mm"], 45)
    hint = "Each dummy's coefficient is a difference from the baseline, and you may choose that."
    explanation = (
        "With Chinstrap as the baseline, the Gentoo coefficient is the difference that we want. "
        "The Adelies stay in the fit: they do not move that difference, but they help to "
        "estimate the scatter."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm('flipper_length_mm ~ relevel(factor(species), ref="Chinstrap")', data)
        return fit.confint().iloc[2]  # the rows are the intercept, Adelie and Gentoo

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        _, chinstrap, gentoo = clm.lm("flipper_length_mm ~ species", data).confint().to_numpy()
        return {
            "That compares Gentoos with Adelies, the default baseline.": gentoo,
            "You subtracted the ends of two intervals. A difference needs its own margin.": (
                gentoo - chinstrap
            ),
            "That is Chinstraps minus Gentoos.": -self.solve(data).to_numpy()[::-1],
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return has_every_species(data)


class AGapForEachSpecies(Model):
    """`data` holds the `species`, `sex`, `body_mass_g` and `bill_length_mm` of 80 penguins. Fit the
    model in which bill length follows body mass with one slope for all birds, the species may
    differ, and the gap between males and females of the same mass may be different in each species.
    """

    id = "sex-gap-by-species"
    title = "A gap for each species"
    section = "Interactions"
    data = Sampled("penguins", ["species", "sex", "body_mass_g", "bill_length_mm"], 80)
    hint = "When the difference made by one predictor depends on another, the two interact."
    explanation = (
        "The gap between the sexes depends on species, so those two interact. Mass has one "
        "slope, so it is added. The result is six parallel lines, one for each sex of each "
        "species, with seven parameters in all."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        return clm.lm("bill_length_mm ~ body_mass_g + species * sex", data)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        predictors = {
            "Your model forces the same gap between the sexes on every species.": (
                "body_mass_g + species + sex"
            ),
            "You let the slope differ between species. It is the gap that should differ.": (
                "body_mass_g * species + sex"
            ),
            "You gave each of the six groups its own slope. They should share one.": (
                "body_mass_g * species * sex"
            ),
            "Your model does not compare birds of the same mass.": "species * sex",
        }
        return {why: clm.lm(f"bill_length_mm ~ {terms}", data) for why, terms in predictors.items()}

    def shows_feature(self, data: pd.DataFrame) -> bool:
        counts = data.value_counts(["species", "sex"])
        return len(counts) == 6 and counts.min() >= 3


class TheGentoosOwnSlope(Number):
    """`data` holds 60 penguins of three species. Fit `body_mass_g ~ bill_depth_mm * species`. By
    this model, how many grams heavier, on average, is a Gentoo than another Gentoo whose bill is
    1 mm shallower?
    """

    id = "gentoo-own-slope"
    title = "Read an interaction"
    section = "Interactions"
    skill = "interpret"
    data = Sampled("penguins", ["species", "bill_depth_mm", "body_mass_g"], 60)
    hint = "Write out the model with the Gentoo dummy at 1. Collect what multiplies bill depth."
    explanation = (
        "The coefficient of bill depth is the slope for Adelies, the baseline. The interaction "
        "is the Gentoos' slope minus the Adelies', so their slope is the sum. A line fitted to "
        "the Gentoos alone has the same slope."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        b = clm.lm("body_mass_g ~ bill_depth_mm * species", data).coef
        return b["bill_depth_mm"] + b["bill_depth_mm:speciesGentoo"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        b = clm.lm("body_mass_g ~ bill_depth_mm * species", data).coef
        slope, extra = b["bill_depth_mm"], b["bill_depth_mm:speciesGentoo"]
        return {
            "That is the slope for the baseline species.": slope,
            "That is the difference between two species' slopes, not a slope.": extra,
            "`speciesGentoo` moves the line up or down. Between two Gentoos it cancels.": (
                slope + extra + b["speciesGentoo"]
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return has_every_species(data)


class SpeciesByNumber(Number):
    """`data` holds 60 penguins of three species. A classmate wants to test whether the species
    differ in bill length, among birds of the same mass:

    ```python
    data["code"] = data["species"].map({"Adelie": 1, "Chinstrap": 2, "Gentoo": 3})
    clm.drop1(clm.lm("bill_length_mm ~ code + body_mass_g", data))
    ```

    The table shows one degree of freedom for `code`. Repair the model, and give the F statistic
    that was wanted.
    """

    id = "species-by-number"
    title = "One, two, three"
    section = "Dummies by hand"
    skill = "find the mistake"
    data = Sampled("penguins", ["species", "body_mass_g", "bill_length_mm"], 60)
    hint = "How many dummies do three species need? What does the model take `code` to be?"
    explanation = (
        "A numeric column gets one slope, which forces Chinstraps to lie halfway between the "
        "other two species. They do not: for their mass, they have the longest bills. `species`, "
        "or `factor(code)`, gives two dummies and a test on two degrees of freedom."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("bill_length_mm ~ species + body_mass_g", data)
        return clm.drop1(fit).loc["species", "f_value"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        code = data["species"].map({"Adelie": 1, "Chinstrap": 2, "Gentoo": 3})
        by_number = clm.lm("bill_length_mm ~ code + body_mass_g", data.assign(code=code))
        fit = clm.lm("bill_length_mm ~ species + body_mass_g", data)
        return {
            "That is the classmate's F. It treats the species as amounts.": (
                by_number.t_value["code"] ** 2
            ),
            "That is the first row of `anova`, which tests species before mass has entered.": (
                clm.anova(fit).loc["species", "f_value"]
            ),
            "That is the summary's F, which tests species and mass together.": fit.f_statistic,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return has_every_species(data)


class WhoHasTheLongerBill(Number):
    """`data` holds 40 penguins of three species. Fit `bill_length_mm ~ species`, take it as the
    truth, and repeat the study 10,000 times with `clm.sampling_distribution`. In what share of the
    studies, between 0 and 1, is the estimated mean bill length greater for Chinstraps than for
    Gentoos?
    """

    id = "longer-bill-share"
    title = "Would another study rank them the same way?"
    section = "Testing a factor"
    skill = "simulate"
    data = Sampled("penguins", ["species", "bill_length_mm"], 40, seed=2)
    within = 0.03
    hint = "Each row holds one study's coefficients. Write each species' mean in terms of them."
    explanation = (
        "Both means are the intercept plus a dummy's coefficient, so it is enough to compare the "
        "two coefficients. Both species have clearly longer bills than Adelies, yet their own "
        "order changes from study to study. Small p-values against the baseline say nothing "
        "about how the other levels compare."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("bill_length_mm ~ species", data)
        studies = clm.sampling_distribution(fit, 10_000, rng=1)
        return np.mean(studies["speciesChinstrap"] > studies["speciesGentoo"])

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "That is how often Chinstraps beat the baseline, which is Adelie.": 1,
            "That is how often the Gentoos come out ahead.": 1 - chance_that_chinstraps_lead(data),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return has_every_species(data) and 0.1 < chance_that_chinstraps_lead(data) < 0.9


class TheVanishingPatients(Choice):
    """A clinic has records of 400 patients. In `pressure ~ age`, fitted to all of them, the slope
    for age is steep. With the factor `smoker` added, it is half as steep, and the summary says
    "150 observations deleted due to missingness". Which step tells you whether holding smoking
    fixed is what changed the slope?
    """

    id = "vanishing-patients"
    title = "The vanishing patients"
    section = "When it fails: Simpson's paradox"
    options = {
        "a": "Count the 150 as non-smokers, refit to all 400, and compare the slopes again.",
        "b": "Refit the first model without the 150, and compare the slopes again.",
        "c": "Compare the two models' SSEs, and see whether the second is the lower.",
        "d": "Make the smokers the baseline, and see whether the slope for age goes back up.",
    }
    correct = "b"
    why_not = {
        "a": "That invents data. People who leave the question blank may well be smokers.",
        "c": "A sum over fewer patients is smaller even if the new term is useless.",
        "d": "The baseline changes the intercept and the dummy's sign, but not the fit or a slope.",
    }
    hint = "Two things differ between the fits. Change them one at a time."
    explanation = (
        "The second model has a new term and a different set of patients, and either could move "
        "the slope. On the same rows, only the term differs. If the slope for age alone is "
        "already halved there, the patients with missing values are unlike the rest."
    )
