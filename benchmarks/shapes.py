"""Awkward shapes: wide factors, very many terms, and very many folds or lags."""

import numpy as np
import pyfixest
from examining import race_after_fit
from fitting import study
from harness import race

import course_lm as clm


def with_factors(n, **levels):
    data, rng = study(n, 2, seed=4)[0], np.random.default_rng(5)
    return data.assign(
        **{name: rng.choice([f"L{i}" for i in range(count)], n) for name, count in levels.items()}
    )


def first_slope(formula, data):
    return clm.coef_table(clm.lm(formula, data))["estimate"].get("x0")


def wide_factors():
    data = with_factors(100_000, g=1_000)
    race(
        "100,000 rows: two slopes and 1,000 levels",
        lambda: first_slope("y ~ x0 + x1 + g", data),
        {"pyfixest, slopes only": lambda: pyfixest.feols("y ~ x0 + x1 | g", data).coef()["x0"]},
    )
    for name, ours, theirs in [
        ("HC1", {"cov": "HC1"}, "HC1"),
        ("clustered", {"cluster": "g"}, {"CRV1": "g"}),
    ]:
        race(
            f"the same, with {name} errors",
            lambda ours=ours: clm.lm("y ~ x0 + x1 + g", data, **ours).coef_table().iat[1, 0],
            {
                "pyfixest, slopes only": lambda theirs=theirs: pyfixest.feols(
                    "y ~ x0 + x1 | g", data, vcov=theirs
                ).coef()["x0"]
            },
        )
    eighty = with_factors(2_000, g=80)
    race("`pairwise`, 80 levels", lambda: clm.lm("y ~ x0 + g", eighty).pairwise("g"))
    numbers, formula = study(10_000, 1_935)
    as_wide = {"ours on 1,935 numeric columns": lambda: first_slope(formula, numbers) and None}
    one, two = with_factors(10_000, g=2_000), with_factors(10_000, a=44, b=44)
    race("10,000 rows: 2,000 levels", lambda: first_slope("y ~ g", one), as_wide)
    race("10,000 rows: `a * b`, 44 levels each", lambda: first_slope("y ~ a * b", two), as_wide)


def many_terms():
    wide, formula = study(50, 1_999)

    def refusal():
        try:
            clm.lm(formula, wide)
        except clm.CourseError:
            return
        raise AssertionError("This cannot be fitted.")

    race("50 × 1,999, refused", refusal)
    data, formula = study(3_000, 1_000)
    aliased = data.assign(x999=data["x0"] + data["x1"])
    race("`drop1`, 3,000 × 1,000, one aliased", lambda: clm.lm(formula, aliased).drop1())
    data["y"] = np.random.default_rng(6).normal(size=len(data))
    race("`step`, 3,000 × 1,000, nearly all dropped", lambda: clm.lm(formula, data).step())
    race_after_fit(
        "`best_subsets`",
        500,
        20,
        lambda fit, _: fit.best_subsets()["ss_residual"].to_numpy()[1:],
        in_r="summary(leaps::regsubsets(formula(m), d, nvmax = 20))$rss",
        noise=10,
    )


def many_parts():
    race_after_fit(
        "`cross_validate`, 1,500 folds",
        3_000,
        300,
        lambda fit, _: fit.cross_validate(folds=1_500, rng=1),
    )
    race_after_fit(
        "`ljung_box_test`, all lags", 300_000, 2, lambda fit, _: fit.ljung_box_test(lags=299_999)
    )
