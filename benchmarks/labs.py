"""The verbs of a second-year lab, on classroom data and on a million rows. The fit is counted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from fitting import study
from harness import race
from statsmodels.stats import diagnostic

import course_lm as clm

FORMULA = "y ~ x0 + x1 + x2 + a * b"


class Verb(NamedTuple):
    """``ours`` and ``statsmodels`` take a fit and the data; R has them as ``m`` and ``d``."""

    name: str
    ours: Callable
    in_r: str | None
    statsmodels: Callable | None = None
    formula: str = FORMULA
    rtol: float = 1e-6


def clustered(fit, data):
    return fit.get_robustcov_results("cluster", groups=data["firm"]).bse[-1]


def last_fitted(fit, _):
    return fit.fitted.iloc[-1]


VERBS = [
    Verb(
        "`linear_hypothesis`",
        lambda fit, _: fit.linear_hypothesis(["x0 = x1", "x2 = 1"]).statistic,
        'car::linearHypothesis(m, c("x0 = x1", "x2 = 1"))$F[2]',
        lambda fit, _: fit.f_test("x0 = x1, x2 = 1").fvalue,
    ),
    Verb(
        "`linear_combination`",
        lambda fit, _: fit.linear_combination("x0 - x1")["std_error"],
        'car::deltaMethod(m, "x0 - x1")$SE',
        lambda fit, _: fit.t_test("x0 - x1").summary_frame()["std err"],
    ),
    Verb(
        "`delta_method`",
        lambda fit, _: fit.delta_method("x0 / x1")["std_error"],
        'car::deltaMethod(m, "x0 / x1")$SE',
    ),
    Verb(
        "`anova`, type 2",
        lambda fit, _: fit.anova(type=2).at["a", "f_value"],
        'car::Anova(m)["a", 3]',
        lambda fit, _: sm.stats.anova_lm(fit, typ=2).at["a", "F"],
    ),
    Verb(
        "`anova`, type 3",
        lambda fit, _: fit.anova(type=3).at["a", "f_value"],
        'car::Anova(m, type = 3)["a", 3]',
    ),
    Verb(
        "`marginal_means`",
        lambda fit, _: fit.marginal_means("a")["lower"],
        "summary(emmeans::emmeans(m, ~ a))$lower.CL",
    ),
    Verb(
        "`marginal_slopes`",
        lambda fit, _: fit.marginal_slopes("x0", by="a")["lower"],
        'summary(emmeans::emtrends(m, ~ a, var = "x0"))$lower.CL',
    ),
    Verb(
        "`pairwise`",
        lambda fit, _: np.sort(fit.pairwise("a")["p_value"]),
        "sort(summary(pairs(emmeans::emmeans(m, ~ a)), infer = TRUE)$p.value)",
        rtol=1e-5,  # R takes a million degrees of freedom as infinite, which moves the sixth digit
    ),
    Verb(
        "clustered errors",
        lambda fit, d: fit.coef_table(cov="cluster", cluster=d["firm"]).at["x2", "std_error"],
        'lmtest::coeftest(m, sandwich::vcovCL(m, d$firm))["x2", 2]',
        clustered,
    ),
    Verb(
        "`box_cox`",
        lambda fit, _: fit.box_cox().power,
        "p <- car::powerTransform(m); summary(p); coef(p)",
        rtol=1e-3,
    ),
    Verb(
        "`outlier_test`",
        lambda fit, _: fit.outlier_test()["rstudent"].iloc[0],
        "car::outlierTest(m)$rstudent[1]",
    ),
    Verb(
        "`durbin_watson_test`",
        lambda fit, _: fit.durbin_watson_test().p_value,
        "lmtest::dwtest(m)$p.value",
        rtol=1e-4,
    ),
    Verb(
        "`reset_test`",
        lambda fit, _: fit.reset_test().statistic,
        "lmtest::resettest(m)$statistic",
        lambda fit, _: diagnostic.linear_reset(fit, use_f=True).fvalue,
        rtol=1e-4,
    ),
    Verb(
        "White's test",
        lambda fit, _: fit.breusch_pagan_test(against="white").statistic,
        "lmtest::bptest(m, ~ f + I(f^2), data = data.frame(f = fitted(m)))$statistic",
        lambda fit, _: diagnostic.het_white(fit.resid, sm.add_constant(fit.fittedvalues))[0],
    ),
    Verb(
        "`update`",
        lambda fit, d: fit.update(". ~ . - x2", d).rse,
        "sigma(update(m, . ~ . - x2))",
    ),
    Verb(
        "`step`, both ways",
        lambda fit, _: fit.step(direction="both").aic,
        'AIC(step(m, direction = "both", trace = 0))',
    ),
    Verb("`ns`", last_fitted, "tail(fitted(m), 1)", formula="y ~ splines::ns(x0, 5) + x1"),
    Verb("`bs`", last_fitted, "tail(fitted(m), 1)", formula="y ~ splines::bs(x0, 6) + x1"),
]


def lab_data(n):
    data, rng = study(n, 3, seed=7)[0], np.random.default_rng(8)
    return data.assign(
        y=data["y"] + 30,
        a=rng.permutation(np.resize(["ash", "elm", "fir", "oak"], n)),
        b=rng.choice(["dry", "wet"], n),
        firm=rng.integers(int(n**0.5) + 10, size=n),
    )


def race_verb(verb, data):
    def theirs():
        return verb.statsmodels(smf.ols(verb.formula, data).fit(), data)

    setup = 'options(contrasts = c("contr.sum", "contr.poly"))' if "type 3" in verb.name else ""
    race(
        f"{verb.name}, {len(data):,} rows",
        lambda: verb.ours(clm.lm(verb.formula, data), data),
        {"statsmodels": theirs} if verb.statsmodels else {},
        r=(data, f"m <- lm({verb.formula}, d); {verb.in_r}", setup),
        rtol=verb.rtol,
    )


def classroom_labs():
    for verb in VERBS:
        race_verb(verb, lab_data(80))


def large_labs():
    data = lab_data(1_000_000)
    for verb in VERBS:
        race_verb(verb, data)
