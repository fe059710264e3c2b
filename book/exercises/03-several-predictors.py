"""Exercises on holding a predictor fixed, confounding, and the normal equations."""

from typing import Any

import numpy as np
import pandas as pd

import course_lm as clm
from course_lm.teaching import Interval, Model, Number, Numbers, Remeasured, Sampled, Written

BODY_FAT = Remeasured("body_fat", "bodyfat ~ triceps + midarm")
LARCHES = Remeasured("larches", "length ~ nitrogen + phosphor + potassium", decimals=0)
PENGUINS = Sampled(
    "penguins", ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"], 40
)


class ModelForTheQuestion(Model):
    """`data` holds four measurements of 40 penguins: `bill_length_mm`, `bill_depth_mm`,
    `flipper_length_mm` and `body_mass_g`. A biologist asks: "Take birds with the same flipper
    length and the same bill length. How much heavier, on average, are those whose bills are 1 mm
    deeper?" Fit the smallest model in which one coefficient is the answer.
    """

    id = "model-for-like-birds"
    title = "From a question to a formula"
    section = "Holding a predictor fixed"
    skill = "interpret"
    data = PENGUINS
    hint = "What is being averaged? What differs between the birds, and what stays the same?"
    explanation = (
        "Mass is what is averaged, so it is the response. Bill depth is the predictor of "
        "interest, and its coefficient answers the question. The two lengths are in the model "
        "only so that they are held fixed. The order of the predictors does not matter."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        return clm.lm("body_mass_g ~ bill_depth_mm + flipper_length_mm + bill_length_mm", data)

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        formulas = {
            "That model holds nothing fixed, so it compares birds of all sizes.": (
                "body_mass_g ~ bill_depth_mm"
            ),
            "The birds are to be alike in two ways. You held only one of them fixed.": (
                "body_mass_g ~ bill_depth_mm + flipper_length_mm"
            ),
            "Your birds may still differ in their flippers.": (
                "body_mass_g ~ bill_depth_mm + bill_length_mm"
            ),
            "You have the wrong response. The answer should come out in grams.": (
                "bill_depth_mm ~ body_mass_g + flipper_length_mm + bill_length_mm"
            ),
        }
        return {why: clm.lm(formula, data) for why, formula in formulas.items()}


class SolveTheNormalEquations(Numbers):
    """`data` holds body fat and three easier measurements for 20 people. Without calling `clm.lm`
    or `clm.lm_fit`, build the design matrix of `bodyfat ~ triceps + midarm` and solve the normal
    equations. What are the two slopes?
    """

    id = "normal-equations-body-fat"
    title = "Solve the normal equations"
    section = "By hand: the design matrix"
    data = BODY_FAT
    labels = ("triceps", "midarm")
    hint = "`np.column_stack` builds X, which has three columns. `np.linalg.solve` does the rest."
    explanation = (
        "The first column of X is all ones, so the first number in the solution is the "
        "intercept. The slopes follow in the order of their columns."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        X = np.column_stack([np.ones(len(data)), data["triceps"], data["midarm"]])
        y = data["bodyfat"].to_numpy()
        return np.linalg.solve(X.T @ X, X.T @ y)[1:]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        b = clm.lm("bodyfat ~ triceps + midarm", data).coef.to_numpy()
        return {
            "You left out the column of ones, which forces the fit through the origin.": (
                clm.lm("bodyfat ~ 0 + triceps + midarm", data).coef.to_numpy()
            ),
            "Those are the slopes of two separate lines. Solve for both at once.": [
                np.polyfit(data[name], data["bodyfat"], 1)[0] for name in self.labels
            ],
            "Your first number is the intercept, which goes with the column of ones.": b[:2],
            "The slopes are in the wrong order.": b[[2, 1]],
        }


class FiveMillimetresMore(Interval):
    """`data` holds body fat (percent) and three easier measurements for 20 people. Two groups of
    people have the same `midarm`, but `triceps` is 5 mm greater in the first. With the model
    `bodyfat ~ triceps + midarm`, find the 95% confidence interval for how much higher the first
    group's average body fat is, in percentage points.
    """

    id = "five-mm-same-midarm"
    title = "Five millimetres more, all else alike"
    section = "What it means"
    data = BODY_FAT
    hint = "Write the model's average for each group, and subtract. Which terms are left?"
    explanation = (
        "The intercept and the midarm term are the same in both groups, and cancel. What is left "
        "is 5 times the triceps coefficient, so both ends of its interval are multiplied by 5."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        fit = clm.lm("bodyfat ~ triceps + midarm", data)
        return 5 * fit.confint().loc["triceps"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        per_mm = self.solve(data) / 5
        return {
            "That is the interval for a difference of 1 mm.": per_mm,
            "You scaled the estimate but not its margin. The uncertainty grows too.": (
                per_mm + 4 * per_mm.mean()
            ),
            "That comes from triceps alone, which lets midarm differ between the groups.": (
                5 * clm.lm("bodyfat ~ triceps", data).confint().loc["triceps"]
            ),
        }


class HalfAnAdjustment(Number):
    """`data` holds the larches. A classmate wants the slope of `length` on `phosphor` with
    `nitrogen` held fixed, by the added-variable recipe:

    ```python
    data["height_left"] = clm.lm("length ~ nitrogen", data).residuals
    clm.lm("height_left ~ phosphor", data).coef["phosphor"]
    ```

    A step is missing. Add it, and give the slope, in cm per percentage point.
    """

    id = "half-an-adjustment"
    title = "Half an adjustment"
    section = "Seeing one coefficient"
    skill = "find the mistake"
    data = LARCHES
    hint = "Both axes of an added-variable plot show residuals."
    explanation = (
        "Nitrogen must come out of phosphorus too. The part of phosphorus that follows nitrogen "
        "is uncorrelated with `height_left`, so leaving it in spreads the points sideways and "
        "flattens the line. The repaired slope is the coefficient of `phosphor` in "
        "`length ~ nitrogen + phosphor`."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        data["height_left"] = clm.lm("length ~ nitrogen", data).residuals
        data["phosphor_left"] = clm.lm("phosphor ~ nitrogen", data).residuals
        return clm.lm("height_left ~ phosphor_left", data).coef["phosphor_left"]

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        height_left = clm.lm("length ~ nitrogen", data).residuals
        phosphor_left = clm.lm("phosphor ~ nitrogen", data).residuals
        return {
            "That is the classmate's slope. Nitrogen has come out of only one variable.": (
                np.polyfit(data["phosphor"], height_left, 1)[0]
            ),
            "That is the slope of phosphorus alone, with nothing held fixed.": (
                np.polyfit(data["phosphor"], data["length"], 1)[0]
            ),
            "You swapped the axes in the last fit. Height is the response.": (
                np.polyfit(height_left, phosphor_left, 1)[0]
            ),
        }


class ASlopeFromNothing(Number):
    """`data` holds body fat and three easier measurements for 20 people. Take the fitted model
    `bodyfat ~ triceps` as the truth, so that `midarm` plays no part in it. Draw 2,000 new sets of
    responses with `clm.simulate`, and fit a line to each with `midarm` as the only predictor. What
    is the average of the 2,000 slopes?
    """

    id = "slope-from-nothing"
    title = "A slope from nothing"
    section = "When it fails: the variable you did not measure"
    skill = "simulate"
    data = BODY_FAT
    within = 0.04
    hint = "`clm.simulate` gives one column for each study. Fit each with `clm.lm_fit` in a loop."
    explanation = (
        "The slopes do not centre on zero. People with larger midarms have thicker skinfolds, so "
        "midarm takes credit for the predictor that was left out. The average is the true slope "
        "for triceps times the slope of `triceps ~ midarm`. Repeating the study does not remove "
        "this bias. A loop of fits works; this code applies the slope's formula to every column."
    )

    def solve(self, data: pd.DataFrame) -> Any:
        truth = clm.lm("bodyfat ~ triceps", data)
        responses = clm.simulate(truth, 2000, rng=1).to_numpy()  # one column per study
        dx = data["midarm"].to_numpy() - data["midarm"].mean()
        slopes = dx @ (responses - responses.mean(axis=0)) / np.sum(dx**2)
        return slopes.mean()

    def slips(self, data: pd.DataFrame) -> dict[str, Any]:
        return {
            "That is midarm's coefficient with triceps held fixed. Fit midarm alone.": 0,
            "That is the slope for triceps. Simulate from triceps, but fit to midarm.": (
                clm.lm("bodyfat ~ triceps", data).coef["triceps"]
            ),
            "That is the slope in the data as given. Use the simulated responses.": (
                clm.lm("bodyfat ~ midarm", data).coef["midarm"]
            ),
        }


class ReplyAboutAsh(Written):
    """`data` holds the larches; `residu` is the percentage of ash left when the needles are burnt.
    A supplier fits `length ~ residu`, finds a steep slope with a tiny p-value, and advertises:
    "Proven: more ash makes larches grow." Fit that model and
    `length ~ residu + nitrogen + phosphor + potassium`, and write a reply.
    """

    id = "reply-about-ash"
    title = "Does ash make larches grow?"
    section = "When it fails: the variable you did not measure"
    data = LARCHES
    hint = "Compare the two intervals for `residu`. Then ask who decided each tree's ash content."
    rubric = (
        "quotes the slope for ash in both models, with its unit and an interval",
        "explains the difference: trees rich in ash are also rich in the three minerals",
        "says that observed trees cannot prove a cause, nor a wide interval rule one out",
    )
    explanation = (
        "Ash is correlated with all three minerals, and alone it takes credit for them. With "
        "them held fixed, most of its slope goes. The interval is wide, so ash has not been shown "
        "to be irrelevant either. Nobody assigned ash to these trees: the claim needs an "
        "experiment that gives the product to trees chosen at random."
    )

    def shows_feature(self, data: pd.DataFrame) -> bool:
        alone = clm.lm("length ~ residu", data)
        adjusted = clm.lm("length ~ residu + nitrogen + phosphor + potassium", data)
        return alone.p_value["residu"] < 0.001 and adjusted.p_value["residu"] > 0.1

    def figures(self, data: pd.DataFrame) -> dict[str, Any]:
        alone = clm.lm("length ~ residu", data)
        adjusted = clm.lm("length ~ residu + nitrogen + phosphor + potassium", data)
        return {
            f"slope and 95% interval, {name}": [fit.coef["residu"], *fit.confint().loc["residu"]]
            for name, fit in (("alone", alone), ("adjusted", adjusted))
        }
