"""Exercises on collinearity: measuring it, what it does to tests, centring and aliasing."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import course_lm as clm
from course_lm.teaching import Choice, Number, Remeasured, Sampled, Simulated, Written

BODY_FAT = Remeasured("body_fat", "bodyfat ~ triceps + thigh + midarm")
PENGUIN_SIZES = ["body_mass_g", "flipper_length_mm", "bill_length_mm", "bill_depth_mm"]


def fields_fed_a_blend(rng: np.random.Generator) -> pd.DataFrame:
    nitrogen = rng.uniform(60, 180, 30)
    phosphate = nitrogen / 2 + rng.normal(0, 0.7, 30)
    grain = 3 + 0.015 * nitrogen + 0.02 * phosphate + rng.normal(0, 0.5, 30)
    return pd.DataFrame({"nitrogen": nitrogen, "phosphate": phosphate, "grain": grain}).round(1)


class VifByAuxiliaryRegression(Number):
    """`data` holds 40 penguins. For the model
    `body_mass_g ~ flipper_length_mm + bill_length_mm + bill_depth_mm`, find the variance inflation
    factor of `flipper_length_mm` from an auxiliary regression, without calling `vif`.
    """

    id = "vif-by-auxiliary-regression"
    title = "A VIF by hand"
    section = "The variance inflation factor"
    data = Sampled("penguins", PENGUIN_SIZES, 40)
    hint = "Put flipper length to the left of the `~`. Which columns belong on the right?"
    explanation = (
        "The auxiliary regression asks how much of flipper length the other predictors already "
        "know. Body mass plays no part, so a VIF can be worked out before any response is measured."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        auxiliary = clm.lm("flipper_length_mm ~ bill_length_mm + bill_depth_mm", data)
        return 1 / (1 - auxiliary.r_squared)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        auxiliary = clm.lm("flipper_length_mm ~ bill_length_mm + bill_depth_mm", data)
        return {
            "You used the R² of the model for body mass. A VIF needs the auxiliary one.": (
                1 / (1 - clm.lm("body_mass_g ~ .", data).r_squared)
            ),
            "Body mass is in your auxiliary regression. Only predictors belong there.": (
                1 / (1 - clm.lm("flipper_length_mm ~ .", data).r_squared)
            ),
            "You used adjusted R². The formula takes the plain one.": (
                1 / (1 - auxiliary.adj_r_squared)
            ),
            "That is the share of flipper length's variation that is its own. One step is left.": (
                1 - auxiliary.r_squared
            ),
        }


class SlopeAfterCentring(Number):
    """`data` holds 26 synthetic larches: their height in cm, `length`, and the percentages of
    minerals in their needles. Centre `nitrogen` and `phosphor` on their means, and fit
    `length ~ nitrogen * phosphor + potassium` with the centred columns. What is the coefficient of
    `nitrogen`, in cm per percentage point?
    """

    id = "slope-after-centring"
    title = "Centre an interaction"
    section = "Collinearity of our own making"
    data = Remeasured("larches", "length ~ nitrogen * phosphor + potassium", decimals=0)
    hint = "Subtract from each of the two columns its own mean, before the product is formed."
    explanation = (
        "Nitrogen's coefficient is its slope where the phosphorus column is zero. Before centring "
        "that meant needles with no phosphorus, far outside the data. Now it means needles with "
        "the average amount. The fitted values and the coefficient of the product are unchanged."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        minerals = ["nitrogen", "phosphor"]
        centred = data.copy()
        centred[minerals] = data[minerals] - data[minerals].mean()
        return clm.lm("length ~ nitrogen * phosphor + potassium", centred).coef["nitrogen"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        b = clm.lm("length ~ nitrogen * phosphor + potassium", data).coef
        at_mean = b["nitrogen"] + b["nitrogen:phosphor"] * data["phosphor"].mean()
        return {
            "That is the slope at zero phosphorus. Is `phosphor` centred in your fit?": (
                b["nitrogen"]
            ),
            "You also divided by the standard deviation, which changes the unit. Only subtract.": (
                at_mean * data["nitrogen"].std()
            ),
            "That is the coefficient of the product, which centring leaves alone.": (
                b["nitrogen:phosphor"]
            ),
        }


class DroppingBothTwins(Number):
    """`data` holds body fat and three easier measurements for 20 people. A classmate fits
    `bodyfat ~ triceps + thigh + midarm` and writes: "Neither `triceps` nor `thigh` is significant,
    so I removed both." The two t tests do not justify that. Find the F statistic of the test that
    does address removing both from this model.
    """

    id = "dropping-both-collinear"
    title = "Two t tests are not one F test"
    section = "What it spoils, and what it spares"
    skill = "find the mistake"
    data = BODY_FAT
    hint = "Fit the model that the classmate is left with, and compare it with the full one."
    explanation = (
        "Each t test asks whether one measurement can go while the other stays to stand in for "
        "it. Either can. The F test of the nested models asks whether both can go, and rejects "
        "that firmly."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        full = clm.lm("bodyfat ~ triceps + thigh + midarm", data)
        without_both = clm.lm("bodyfat ~ midarm", data)
        return clm.anova(without_both, full)["f_value"].iloc[1]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        full = clm.lm(BODY_FAT.formula, data)
        gain = clm.lm("bodyfat ~ midarm", data).ss_residual - full.ss_residual
        return {
            "That is the summary's F, which removes `midarm` as well.": full.f_statistic,
            "Divide the rise in SSE by the number of coefficients removed.": gain / full.rse**2,
            "Squared t values cannot be averaged into an F when the estimates are correlated.": (
                np.mean(full.t_value[["triceps", "thigh"]] ** 2)
            ),
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        fit = clm.lm(BODY_FAT.formula, data)
        return fit.p_value[["triceps", "thigh"]].min() > 0.05 and fit.f_statistic > 10


class HowOftenTheWrongSign(Number):
    """`data` holds body fat and three easier measurements for 20 people. Fit
    `bodyfat ~ triceps + thigh`, in which the slope for `triceps` is positive, and treat that fit as
    the truth. Use `clm.sampling_distribution` to repeat the study 20,000 times. In what share of
    the studies, between 0 and 1, is the estimated slope for `triceps` negative?
    """

    id = "collinear-wrong-sign"
    title = "How often is the sign wrong?"
    section = "Why the slopes wander"
    skill = "simulate"
    data = Remeasured("body_fat", "bodyfat ~ triceps + thigh")
    within = 0.02
    hint = "You get one row per study and one column per coefficient. Compare a column with zero."
    explanation = (
        "The model is right and the estimate is unbiased, yet a good share of studies get the "
        "sign wrong. With `thigh` held fixed, `triceps` varies so little that its standard error "
        "is about as large as its slope, or larger."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("bodyfat ~ triceps + thigh", data)
        studies = clm.sampling_distribution(fit, 20_000, rng=1)
        return np.mean(studies["triceps"] < 0)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("bodyfat ~ triceps + thigh", data)
        return {
            "That is the share with a positive slope.": special.ndtr(fit.t_value["triceps"]),
            "That is the p-value, which counts two tails and supposes a true slope of zero.": (
                fit.p_value["triceps"]
            ),
            "Almost never is right for `triceps` alone. Keep `thigh` in the model.": 0.0,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return 0.5 < clm.lm("bodyfat ~ triceps + thigh", data).t_value["triceps"] < 1.2


class SandSiltAndClay(Choice):
    """A soil scientist records the percentages of sand, silt and clay in 200 samples. In each
    sample they add up to exactly 100. She fits `drainage ~ sand + silt + clay`, and the coefficient
    of `clay` is NaN. What does the coefficient of `sand` estimate?
    """

    id = "aliased-sand-silt-clay"
    title = "Three shares of one whole"
    section = "When it fails: an aliased column"
    options = {
        "a": "The change in mean drainage per point of sand, with both silt and clay held fixed.",
        "b": "The change in mean drainage when a point of clay is replaced by sand.",
        "c": "The change in mean drainage when a point of silt is replaced by sand.",
        "d": "Nothing: once one coefficient is NaN, none of the others has a meaning.",
    }
    correct = "b"
    why_not = {
        "a": "Can a sample gain sand, keep its silt and its clay, and still add up to 100?",
        "c": "Silt is still in the fitted model, so it is held fixed.",
        "d": "The fit is that of a sound model with one column fewer. Read that model.",
    }
    hint = "Write down the model that was really fitted. What is held fixed, and what must move?"
    explanation = (
        "Clay is 100 times the intercept's column, less sand and silt, so it is aliased and the "
        "fit is that of `drainage ~ sand + silt`. With silt held fixed, more sand means less clay. "
        "Clay plays the part that the baseline plays in a factor."
    )


class AdviseTheCooperative(Written):
    """`data` holds 30 simulated wheat fields: the `nitrogen` and `phosphate` spread on each, in kg
    per hectare, and the `grain` harvested, in tonnes per hectare. All were fed from nearly the same
    blend. A farmers' cooperative asks two things. What harvest should a field given 120 kg of
    nitrogen and 60 kg of phosphate expect? And could they save money by leaving out the phosphate?
    Use `grain ~ nitrogen + phosphate` to answer both, and say what study would help.
    """

    id = "advise-on-a-blend"
    title = "Advise the cooperative"
    section = "What it spoils, and what it spares"
    data = Simulated(fields_fed_a_blend, seed=2)
    hint = "Plot one nutrient against the other, and mark where each question lies on that plot."
    rubric = (
        "answers the first question with a prediction interval, in tonnes per hectare",
        "uses the VIF or the interval for phosphate to say that the second cannot be answered",
        "does not take a large p-value as evidence that phosphate is useless",
        "proposes a trial in which the two nutrients are varied separately",
    )
    explanation = (
        "The first field is fed like those in the data, so its harvest is predicted well in spite "
        "of the collinearity. No field had nitrogen without phosphate, so the data cannot say "
        "which nutrient matters: the interval for phosphate allows both harm and a large benefit. "
        "A trial that assigns the two amounts separately, and at random, would tell them apart."
    )

    def shows_feature(self, data: pd.DataFrame) -> bool:
        return clm.lm("grain ~ nitrogen + phosphate", data).p_value.iloc[1:].min() > 0.3

    def figures(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm("grain ~ nitrogen + phosphate", data)
        field = fit.predict({"nitrogen": 120, "phosphate": 60}, interval="prediction")
        return {
            "prediction and 95% interval": field,
            "95% interval for phosphate": fit.confint().loc["phosphate"],
            "VIF": clm.vif(fit)["vif"].iloc[0],
        }
