"""Exercises on nested models, the F test, and the analysis of variance."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import course_lm as clm
from course_lm.teaching import Choice, Number, Remeasured, Sampled, Written

BODY_FAT = Remeasured("body_fat", "bodyfat ~ thigh + triceps + midarm")
LARCHES = Remeasured("larches", "length ~ nitrogen + phosphor + potassium + residu", decimals=0)
PLANT = Remeasured("stackloss", "stack_loss ~ air_flow + water_temp + acid_conc", decimals=0)


def exact_power(data: pd.DataFrame) -> float:
    """Return the share that the simulation estimates, from the noncentral F distribution."""
    simple, full = clm.lm("bodyfat ~ triceps", data), clm.lm(BODY_FAT.formula, data)
    noncentrality = (simple.ss_residual - full.ss_residual) / full.rse**2
    critical = special.fdtri(2, full.df_residual, 0.95)
    return float(1 - special.ncfdtr(2, full.df_residual, noncentrality, critical))


class NestedFByHand(Number):
    """`data` holds 21 days at a chemical plant. Compare the simple model `stack_loss ~ air_flow`
    with the complex model `stack_loss ~ air_flow + water_temp + acid_conc`. Compute f from their
    two residual sums of squares, without calling `anova`.
    """

    id = "nested-f-by-hand"
    title = "An F statistic by hand"
    section = "The F test"
    data = PLANT
    hint = "Divide the fall in SSE by the number of extra parameters, then by an MSE. Whose?"
    explanation = (
        "The complex model has two more parameters, so the fall in SSE is shared between two. "
        "The yardstick is the complex model's MSE, which estimates the error variance whether "
        "or not the extra coefficients are zero."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        simple = clm.lm("stack_loss ~ air_flow", data)
        full = clm.lm("stack_loss ~ air_flow + water_temp + acid_conc", data)
        fall = simple.ss_residual - full.ss_residual
        return (fall / (4 - 2)) / (full.ss_residual / (len(data) - 4))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        simple, full = clm.lm("stack_loss ~ air_flow", data), clm.lm(PLANT.formula, data)
        fall = simple.ss_residual - full.ss_residual
        return {
            "You did not divide the fall in SSE by the number of extra parameters.": (
                fall / full.rse**2
            ),
            "You divided by the simple model's MSE, which may hold signal as well as noise.": (
                fall / 2 / simple.rse**2
            ),
            "You left the intercept out of p in the denominator's n − p.": (
                fall / 2 / (full.ss_residual / (len(data) - 3))
            ),
            "That is the summary's F, which compares the complex model with the mean alone.": (
                full.f_statistic
            ),
        }


class OverallFFromRSquared(Number):
    """`data` holds 14 penguins. Fit `body_mass_g ~ flipper_length_mm + bill_depth_mm`. A paper
    would report only n and R². From these and the number of parameters, recover the f that
    compares the model with the mean alone.
    """

    id = "overall-f-from-r-squared"
    title = "From R² to F"
    section = "The F in the summary"
    data = Sampled("penguins", ["body_mass_g", "flipper_length_mm", "bill_depth_mm"], 14)
    hint = "The mean-only model's SSE is SST. Divide the top and the bottom of f by SST."
    explanation = (
        "As shares of SST, the fall in SSE is R² and what remains is 1 − R². Each is divided by "
        "its degrees of freedom, p − 1 and n − p. So the same R² is stronger evidence when it "
        "comes from more rows, or from fewer predictors."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        r_squared = clm.lm("body_mass_g ~ flipper_length_mm + bill_depth_mm", data).r_squared
        n, p = len(data), 3
        return (r_squared / (p - 1)) / ((1 - r_squared) / (n - p))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit, n = clm.lm("body_mass_g ~ .", data), len(data)
        odds = fit.r_squared / (1 - fit.r_squared)
        return {
            "That is SSR/SSE. Divide each by its degrees of freedom.": odds,
            "You counted the intercept as extra, but the mean-only model has one too.": (
                odds * (n - 3) / 3
            ),
            "You used the adjusted R². The sums of squares go with the plain one.": (
                fit.adj_r_squared / (1 - fit.adj_r_squared) * (n - 3) / 2
            ),
        }


class FirstRowOfTheAnova(Number):
    """`data` holds body fat and three easier measurements for 20 people. A classmate asks whether
    `thigh` is worth measuring once `triceps` and `midarm` are known:

    ```python
    fit = clm.lm("bodyfat ~ thigh + triceps + midarm", data)
    clm.anova(fit).loc["thigh"]
    ```

    "A huge F, so we cannot do without it." That row answers another question. Find the f that
    answers this one.
    """

    id = "first-row-of-anova"
    title = "The right table, the wrong question"
    section = "Term by term, in order"
    skill = "find the mistake"
    data = BODY_FAT
    hint = "Write down the two nested models that the question compares."
    explanation = (
        "The first row credits thigh with everything that it explains alone. The question is "
        "what it adds to the other two, so the simple model must hold them both. Putting thigh "
        "last in the formula, calling `drop1` and squaring its t value all give the same f. It "
        "is far smaller, because the other measurements carry nearly the same information."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        simple = clm.lm("bodyfat ~ triceps + midarm", data)
        full = clm.lm("bodyfat ~ thigh + triceps + midarm", data)
        return clm.anova(simple, full)["f_value"].iloc[-1]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        fit = clm.lm(BODY_FAT.formula, data)
        return {
            "That is the classmate's row, in which thigh enters before the other two.": (
                clm.anova(fit).loc["thigh", "f_value"]
            ),
            "That is the t value of the right test. How are t and f related?": fit.t_value["thigh"],
            "That is the summary's F, which tests all three measurements at once.": fit.f_statistic,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        fit = clm.lm(BODY_FAT.formula, data)
        return bool(fit.p_value["thigh"] > 0.05 and clm.anova(fit).loc["thigh", "f_value"] > 20)


class PowerOfTheFTest(Number):
    """`data` holds the body fat measurements. Take the fitted model
    `bodyfat ~ triceps + thigh + midarm` as the truth, and draw 5,000 new sets of responses from it
    with `clm.simulate`. In each, test `bodyfat ~ triceps` against that model. In what share of the
    studies, between 0 and 1, is the F test's p-value below 0.05? This is the test's *power*.
    """

    id = "power-of-the-f-test"
    title = "How often would the test notice?"
    section = "The F test"
    skill = "simulate"
    data = BODY_FAT
    within = 0.04
    hint = (
        "Each column from `clm.simulate` is one study. Put it in place of `bodyfat`, fit both "
        "models, and keep the p-value from `clm.anova`. The loop may take several seconds."
    )
    explanation = (
        "The simple model is false in every one of these studies, yet some fail to reject it. So "
        "a large p-value from a small sample does not show that the extra coefficients are zero. "
        "A loop over `clm.anova` gives the same share. The code here is quicker, because it "
        "fits all the studies at once."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        from scipy import stats

        simple = clm.lm("bodyfat ~ triceps", data)
        full = clm.lm("bodyfat ~ triceps + thigh + midarm", data)
        studies = clm.simulate(full, 5000, rng=1).to_numpy()
        sse = []
        for fit in (simple, full):
            X = clm.model_matrix(fit).to_numpy()
            coefficients = np.linalg.pinv(X) @ studies  # least squares, one column per study
            sse.append(np.sum((studies - X @ coefficients) ** 2, axis=0))
        f = ((sse[0] - sse[1]) / 2) / (sse[1] / full.df_residual)
        return np.mean(f > stats.f.ppf(0.95, 2, full.df_residual))

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "That is the rate when the simple model is true. Simulate from the complex one.": 0.05,
            "That is the share of studies in which the test misses.": 1 - exact_power(data),
            "Nearly every study? That is the summary's F test. Keep `triceps` in both models.": 1.0,
        }

    def shows_feature(self, data: pd.DataFrame) -> bool:
        # The power must stand clear of each slip. Checking here spares a wasted simulation.
        power = exact_power(data)
        return 0.14 < power < 0.86 and abs(power - 0.5) > 0.04


class WhichPairIsNested(Choice):
    """Each pair of models below is fitted to the same larches. Which pair can an F test compare?"""

    id = "which-pair-is-nested"
    title = "Which pair is nested?"
    section = "Nested models"
    options = {
        "a": "`length ~ nitrogen` and `length ~ phosphor + potassium + residu`",
        "b": "`length ~ nitrogen` and `log(length) ~ nitrogen + phosphor`",
        "c": "`length ~ log(nitrogen)` and `length ~ nitrogen + phosphor`",
        "d": "`length ~ I(nitrogen + phosphor)` and `length ~ nitrogen + phosphor`",
    }
    correct = "d"
    why_not = {
        "a": "Fewer parameters is not enough. Can the second model give a line in nitrogen?",
        "b": "Look at the responses. These two sums of squares are not in the same unit.",
        "c": "No choice of coefficients turns a straight line in nitrogen into its logarithm.",
    }
    hint = "Can some restriction on the second model's coefficients turn it into the first?"
    explanation = (
        "One slope for the sum of two minerals is the second model with its two slopes made "
        "equal. That is a special case, so the pair is nested, and the F test asks whether the "
        "slopes differ. Here the coefficient that is zero under the null is their difference."
    )


class AnswerTheLaboratory(Written):
    """`data` holds the larches. Test `length ~ nitrogen + potassium` against
    `length ~ nitrogen + potassium + phosphor + residu`. The laboratory's manager reads your table
    and says: "So phosphorus and ash have nothing to do with height." Reply.
    """

    id = "answer-the-laboratory"
    title = "Nothing to do with height?"
    section = "One coefficient: t² = F"
    data = LARCHES
    hint = "State the null hypothesis in full. Then look at `confint`, and at phosphorus alone."
    rubric = (
        "reports f, both degrees of freedom and the p-value",
        "says that the test is about what the two add once nitrogen and potassium are known",
        "says that a large p-value does not show that the two coefficients are zero",
    )
    explanation = (
        "The test finds no clear evidence that phosphorus and ash add to what nitrogen and "
        "potassium tell us. That is less than the manager claims. Each is associated with height "
        "when taken alone, but shares that information with the other minerals. And with so few "
        "trees, the intervals for the two coefficients leave room for sizeable slopes."
    )

    def shows_feature(self, data: pd.DataFrame) -> bool:
        simple, full = clm.lm("length ~ nitrogen + potassium", data), clm.lm(LARCHES.formula, data)
        return bool(clm.anova(simple, full)["p_value"].iloc[-1] > 0.05)

    def figures(self, data: pd.DataFrame) -> dict[str, Any]:
        simple = clm.lm("length ~ nitrogen + potassium", data)
        full = clm.lm("length ~ nitrogen + potassium + phosphor + residu", data)
        df_residual, _, df, _, f, p_value = clm.anova(simple, full).iloc[-1]
        return {"f": f, "degrees of freedom": [df, df_residual], "p-value": p_value}
