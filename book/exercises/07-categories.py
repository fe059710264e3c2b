"""Exercises on dummies, baselines, tests of a factor, interactions and missing values."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import course_lm as clm
from course_lm.teaching import (
    Choice,
    Interval,
    Model,
    Number,
    Numbers,
    Sampled,
    Simulated,
    Sketch,
    Worth,
)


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
    difficulty = "medium"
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
    difficulty = "medium"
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
    difficulty = "easy"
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
    difficulty = "medium"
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
    difficulty = "hard"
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
            "That is how often Chinstraps are above the baseline, which is Adelie.": 1,
            "That is how often the Gentoos have the greater mean.": 1
            - chance_that_chinstraps_lead(data),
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
    difficulty = "medium"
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


def coefficients_as_printed(formula: str, data: pd.DataFrame) -> pd.Series:
    return clm.lm(formula, data).coef.round(2)


class TwoAirportsFromATable(Number):
    """The output shows the coefficients of `air_time ~ origin`, fitted to 60 flights from New
    York's three airports: EWR, JFK and LGA. Air time is in minutes. What is the mean air time of
    these flights from LGA, minus that of the flights from JFK?
    """

    id = "airports-from-dummies"
    title = "Two airports, neither the baseline"
    section = "With course_lm"
    skill = "read output"
    difficulty = "easy"
    data = Sampled("flights", ["origin", "air_time"], 60)
    within = 0.1
    hint = "Write each airport's mean with the coefficients. Then subtract."
    explanation = (
        "Each mean is the intercept plus the airport's own coefficient. The intercept cancels in "
        "the difference, which leaves the difference of the two coefficients."
    )

    def show(self, data: pd.DataFrame) -> Any:
        return coefficients_as_printed("air_time ~ origin", data).to_frame()

    def solve(self, data: pd.DataFrame) -> Any:
        b = clm.lm("air_time ~ origin", data).coef
        return b["originLGA"] - b["originJFK"]

    def working(self, data: pd.DataFrame) -> str:
        ewr, jfk, lga = coefficients_as_printed("air_time ~ origin", data)
        return (
            f"The mean for LGA is {ewr:.2f} + ({lga:.2f}) = {ewr + lga:.2f}. The mean for JFK is "
            f"{ewr:.2f} + ({jfk:.2f}) = {ewr + jfk:.2f}. The difference is {lga - jfk:.2f} minutes."
        )

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        ewr, jfk, lga = clm.lm("air_time ~ origin", data).coef
        return {
            "That is LGA minus EWR, the baseline.": lga,
            "That is JFK minus LGA.": jfk - lga,
            "That is the mean for LGA. Subtract the mean for JFK.": ewr + lga,
        }


class TheGapInOneGroup(Number):
    """In an experiment, some men were offered a job programme (`trained` is 1) and some were not
    (0). `married` is 1 for a married man and 0 otherwise. The output shows the coefficients of
    `earnings_1978 ~ trained * married` for 100 of the men, in dollars. Among the married men, what
    are the mean earnings of those offered the programme, minus those of the rest?
    """

    id = "training-gap-if-married"
    title = "The gap in one group"
    section = "Two factors that interact"
    skill = "read output"
    difficulty = "medium"
    data = Sampled("job_training", ["trained", "married", "earnings_1978"], 100, seed=2)
    within = 2
    hint = "Write the fitted value for a married man twice: with `trained` at 1, and at 0."
    explanation = (
        "The coefficient of `trained` is the gap among unmarried men. The interaction says how "
        "much larger the gap is among married men, so we add the two. With few married men in "
        "the sample, this estimate is very uncertain."
    )

    def coefficients(self, data: pd.DataFrame) -> pd.Series:
        return clm.lm("earnings_1978 ~ trained * married", data).coef

    def show(self, data: pd.DataFrame) -> Any:
        return self.coefficients(data).round().to_frame()

    def solve(self, data: pd.DataFrame) -> Any:
        b = clm.lm("earnings_1978 ~ trained * married", data).coef
        return b["trained"] + b["trained:married"]

    def working(self, data: pd.DataFrame) -> str:
        _, trained, _, both = self.coefficients(data).round()
        return (
            "The intercept and `married` are in both means, so they cancel. What remains is "
            f"{trained:.0f} + ({both:.0f}) = {trained + both:.0f} dollars."
        )

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        _, trained, married, both = self.coefficients(data)
        return {
            "That is the gap among unmarried men.": trained,
            "That is the difference between the two gaps.": both,
            "Both groups are married, so the coefficient of `married` cancels.": (
                trained + married + both
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        counts = data.value_counts(["trained", "married"])
        return len(counts) == 4 and counts.min() >= 5


PATTERNS = {"one line": (0, 0), "parallel": (7, 0), "crossing": (12, -2.4), "spreading": (0, 1.4)}
"""What the second group adds to the intercept and to the slope."""


def four_pairs_of_groups(rng: np.random.Generator) -> pd.DataFrame:
    panels = []
    for letter, (shift, extra) in zip(
        "ABCD", rng.permutation(list(PATTERNS.values())), strict=True
    ):
        x, second = np.tile(np.linspace(0.5, 9.5, 12), 2), np.repeat([0, 1], 12)
        x = x + rng.uniform(-0.4, 0.4, 24)
        y = 4 + 1.2 * x + second * (shift + extra * x) + rng.normal(0, 0.7, 24)
        panels.append(pd.DataFrame({"panel": letter, "group": second, "x": x, "y": y}))
    return pd.concat(panels, ignore_index=True).round(2)


class WhichPlotIsAdditive(Choice):
    """Each plot shows two groups, as circles and squares. For which plot is `y ~ x + group` the
    right model, so that `group` is needed but the interaction is not?
    """

    id = "plot-needs-no-interaction"
    title = "Plus or times?"
    section = "Interactions"
    skill = "read a plot"
    difficulty = "easy"
    data = Simulated(four_pairs_of_groups)
    options = {letter.lower(): f"Plot {letter}" for letter in "ABCD"}
    hint = "Imagine a line through each group. What can a dummy alone do to a line?"
    explanation = (
        "A dummy moves a line up or down, but it cannot change the slope. So the model fits two "
        "parallel lines. Different slopes need an interaction, whether or not the lines cross."
    )

    def show(self, data: pd.DataFrame) -> Any:
        sketches = []
        for letter, panel in data.groupby("panel"):
            sketch = Sketch("x", (0, 10), "y", (0, 34), str(letter))
            for group in (0, 1):
                rows = panel[panel["group"] == group]
                sketch.points(rows["x"], rows["y"], group, f"group {group + 1}", size=9)
            sketches.append(sketch)
        return sketches

    def patterns(self, data: pd.DataFrame) -> dict[str, str]:
        """Return the letter of each pattern."""
        letters = {}
        for letter, panel in data.groupby("panel"):
            b = clm.lm("y ~ x * group", panel).coef
            if abs(b["x:group"]) > 0.7:
                pattern = "spreading" if b["x:group"] > 0 else "crossing"
            else:
                pattern = "parallel" if b["group"] > 3.5 else "one line"
            letters[pattern] = str(letter).lower()
        return letters

    def solve(self, data: pd.DataFrame) -> str:
        return self.patterns(data)["parallel"]

    def working(self, data: pd.DataFrame) -> str:
        return f"Only in plot {self.solve(data).upper()} are the groups on two parallel lines."

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        letters = self.patterns(data)
        return {
            "In that plot one line fits both groups, without `group`.": letters["one line"],
            "In that plot the lines cross, so the slopes differ.": letters["crossing"],
            "In that plot the gap grows with x, so the slopes differ.": letters["spreading"],
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return len(self.patterns(data)) == 4 and bool(data["y"].between(0, 34).all())


def two_lines(rng: np.random.Generator) -> pd.DataFrame:
    start, end = rng.choice(np.arange(10, 91, 10), (2, 2))
    return pd.DataFrame({"group": ["A", "B"], "at_0": start, "at_10": end})


class CoefficientsFromTwoLines(Numbers):
    """The plot shows the two fitted lines of `y ~ x * group`. Group A is the baseline. At both
    ends, the heights of the lines are multiples of 10. Find the coefficient of the dummy for group
    B, and the coefficient of the interaction.
    """

    id = "coefficients-from-two-lines"
    title = "From lines to coefficients"
    section = "Interactions"
    skill = "read a plot"
    difficulty = "medium"
    data = Simulated(two_lines, seed=3)
    labels = ("dummy", "interaction")
    within = 0.4
    hint = "Find each line's intercept and slope. Both coefficients are B minus A."
    explanation = (
        "The dummy's coefficient is the gap between the lines where x is zero. The interaction's "
        "coefficient is the slope of B minus the slope of A."
    )

    def show(self, data: pd.DataFrame) -> Any:
        sketch = Sketch("x", (0, 10), "y", (0, 100))
        heights = np.arange(10, 101, 10)
        sketch.segments(0 * heights, heights, 0 * heights + 10, heights, "reference", width=1)
        for group, (name, start, end) in enumerate(data.to_numpy()):
            sketch.line([0, 10], [start, end], group, f"group {name}", dashed=name == "B")
        return sketch

    def solve(self, data: pd.DataFrame) -> Any:
        start = data["at_0"]
        slope = (data["at_10"] - start) / 10
        return [start[1] - start[0], slope[1] - slope[0]]

    def working(self, data: pd.DataFrame) -> str:
        (_, a0, a10), (_, b0, b10) = data.to_numpy()
        a, b = (a10 - a0) / 10, (b10 - b0) / 10
        return (
            f"Line A goes from {a0} to {a10}, so its slope is {a:g}. Line B goes from {b0} to "
            f"{b10}, so its slope is {b:g}. The dummy's coefficient is {b0} − {a0} = {b0 - a0}. "
            f"The interaction's is {b:g} − ({a:g}) = {b - a:g}."
        )

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        (_, a0, a10), (_, b0, b10) = data.to_numpy()
        gap, extra = self.solve(data)
        return {
            "Those are B's own intercept and slope. Subtract those of A.": [b0, (b10 - b0) / 10],
            "That is A minus B. The baseline is the one to subtract.": [-gap, -extra],
            "The dummy's coefficient is the gap at x = 0, not at x = 10.": [b10 - a10, extra],
            "The interaction is a difference of slopes, not B's slope.": [b0 - a0, (b10 - b0) / 10],
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        gap, extra = self.solve(data)
        return bool(gap and extra and (data["at_0"] != data["at_10"]).all())


class AirTimeByAirport(Numbers):
    """`data` holds 90 flights from New York's three airports, with the `origin`, the `distance` in
    miles and the `air_time` in minutes. A traveller says that flights from LGA are the quickest.

    (a) From `air_time ~ origin`, find the mean air time from LGA minus that from JFK.

    (b) Find the same difference for flights of equal distance, from a model with parallel lines.

    (c) In that second model, find the F statistic for `origin`, given distance.
    """

    id = "air-time-by-airport"
    title = "Are flights from one airport quicker?"
    section = "A factor and a number"
    skill = "case study"
    difficulty = "hard"
    data = Sampled("flights", ["origin", "distance", "air_time"], 90)
    labels = ("a", "b", "c")
    hint = "The baseline is EWR, so each difference uses two coefficients. For (c), use `drop1`."
    explanation = (
        "Flights from LGA spend much less time in the air, but they also go to nearer places. At "
        "equal distance the difference is only a few minutes. Distance is a confounder."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        alone = clm.lm("air_time ~ origin", data)
        parallel = clm.lm("air_time ~ origin + distance", data)
        return [
            alone.coef["originLGA"] - alone.coef["originJFK"],
            parallel.coef["originLGA"] - parallel.coef["originJFK"],
            clm.drop1(parallel).loc["origin", "f_value"],
        ]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        alone = clm.lm("air_time ~ origin", data)
        parallel = clm.lm("air_time ~ origin + distance", data)
        a, b, c = self.solve(data)
        from_ewr = [alone.coef["originLGA"], parallel.coef["originLGA"], c]
        before_distance = [a, b, clm.anova(parallel).loc["origin", "f_value"]]
        return {
            "In (a) and (b) you compared LGA with EWR, the baseline.": from_ewr,
            "In (c) you tested origin before distance entered the model.": before_distance,
            Worth(2 / 3, "In (a) and (b) you found JFK minus LGA."): [-a, -b, c],
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        a, b, _ = self.solve(data)
        means = data.groupby("origin")["air_time"].mean()
        return a < -30 and abs(b) < 8 and means.idxmin() == "LGA"
