"""What follows a fit. Every contender starts from the DataFrame, so the fit is counted too."""

import io

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from fitting import study
from harness import race
from matplotlib import pyplot
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict

import course_lm as clm


def race_after_fit(work, n, k, ours, statsmodels=None, in_r=None, noise=0, **options):
    data, formula = study(n, k)
    for j in range(noise):
        data[f"x{j}"] = np.random.default_rng(100 + j).normal(size=n)
    peers = {name: lambda call=call: call(data) for name, call in options.pop("peers", {}).items()}
    if statsmodels:
        peers["statsmodels"] = lambda: statsmodels(smf.ols(formula, data).fit(), data)
    r = in_r and (data, f"m <- lm({formula}, d); {in_r}", "")
    race(f"{work}, {n:,} × {k}", lambda: ours(clm.lm(formula, data), data), peers, r=r, **options)


def our_influence(fit, _):
    return clm.influence(fit)["rstudent"].iloc[0], clm.dfbetas(fit).iloc[0, -1]


def their_influence(fit, _):
    measures = fit.get_influence()
    return measures.summary_frame()["student_resid"].iloc[0], measures.dfbetas[0, -1]


R_INFLUENCE = """i <- lm.influence(m); rstandard(m, i); cooks.distance(m, i); dffits(m, i)
covratio(m, i); c(rstudent(m, i)[1], tail(dfbetas(m, i)[1, ], 1))"""


def diagnostics():
    race_after_fit(
        "`influence` + `dfbetas`", 2_000, 10, our_influence, their_influence, R_INFLUENCE
    )
    race_after_fit("`influence` + `dfbetas`", 1_000_000, 10, our_influence, None, R_INFLUENCE)
    large = (1_000_000, 10)
    race_after_fit(
        "`predict` with intervals",
        *large,
        lambda fit, d: fit.predict(d, interval="prediction")["upper"].iloc[0],
        lambda fit, d: fit.get_prediction(d).conf_int(obs=True)[0, 1],
        'predict(m, d, interval = "prediction")[1, 3]',
    )
    race_after_fit(
        "`anova`",
        *large,
        lambda fit, _: clm.anova(fit)["f_value"].iloc[0],
        lambda fit, _: sm.stats.anova_lm(fit)["F"].iloc[0],
        "anova(m)$F[1]",
    )
    race_after_fit(
        "`drop1`",
        *large,
        lambda fit, _: clm.drop1(fit)["f_value"].iloc[0],
        lambda fit, _: sm.stats.anova_lm(fit, typ=2)["F"].iloc[0],
        'drop1(m, test = "F")$F[2]',
    )
    race_after_fit("`vif`", *large, lambda fit, _: clm.vif(fit)["vif"], None, "car::vif(m)")
    race_after_fit(
        "HC3 errors",
        *large,
        lambda fit, _: clm.coef_table(fit, cov="HC3")["std_error"],
        lambda fit, _: fit.HC3_se,
        "sqrt(diag(sandwich::vcovHC(m)))",
    )
    race_after_fit(
        "Newey-West errors",
        *large,
        lambda fit, _: clm.coef_table(fit, cov="newey-west", lags=5)["std_error"],
        lambda fit, _: fit.get_robustcov_results("HAC", maxlags=5).bse,
    )
    in_r = "AIC(step(m, trace = 0))"
    race_after_fit("`step`", 100_000, 20, lambda fit, _: clm.step(fit).aic, None, in_r, noise=10)

    def scikit_learn(data):
        X, y = data.drop(columns="y"), data["y"]
        return np.std(y - cross_val_predict(LinearRegression(), X, y, cv=KFold(10, shuffle=True)))

    race_after_fit(
        "`cross_validate`",
        *large,
        lambda fit, _: np.std(clm.cross_validate(fit, rng=1)),
        peers={"scikit-learn": scikit_learn},
        rtol=1e-4,
    )
    race_after_fit("`plot`, saved as PNG", *large, save_plot, memory=False)


def save_plot(fit, _):
    fit.plot().savefig(io.BytesIO())
    pyplot.close("all")


def simulations():
    """The answers are spreads of 10,000 random replicates, so they agree only roughly."""
    (data, formula), rng, nsim = study(26, 4), np.random.default_rng(0), 10_000
    X, y = sm.add_constant(data.iloc[:, :-1].to_numpy()), data["y"].to_numpy()
    first = sm.OLS(y, X).fit()
    mean, sigma = first.fittedvalues, first.scale**0.5

    def new_responses():
        return np.std(
            [sm.OLS(rng.normal(mean, sigma), X).fit().params for _ in range(nsim)], axis=0
        )

    def new_rows():
        draws = rng.integers(26, size=(nsim, 26))
        return np.std([sm.OLS(y[rows], X[rows]).fit().params for rows in draws], axis=0)

    for verb, loop in [(clm.sampling_distribution, new_responses), (clm.bootstrap, new_rows)]:
        race(
            f"`{verb.__name__}`, 10,000 replicates of 26 × 4",
            lambda verb=verb: verb(clm.lm(formula, data), nsim, rng=1).to_numpy().std(axis=0),
            {"statsmodels loop": loop},
            rtol=0.06,
        )
