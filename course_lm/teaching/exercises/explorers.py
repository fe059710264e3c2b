"""The book's interactive figures. Each function computes every frame with the module itself."""

import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import special

from course_lm.course.datasets import load_data
from course_lm.diagnostics.collinearity import vif
from course_lm.diagnostics.deletion import influence
from course_lm.display.interactive import Explorer, Frame, Handle, Slider
from course_lm.display.sketch import Sketch
from course_lm.errors import CourseWarning, require_choice
from course_lm.formula.table import Data
from course_lm.linear_model import lm
from course_lm.model.comparison import anova
from course_lm.model.fit import Fit
from course_lm.model.prediction import predict
from course_lm.model.simulation import sampling_distribution, simulate


def along(fit: Fit, grid: Data, interval: str | None = None, level: float = 0.95) -> pd.DataFrame:
    """Predict on a grid. The picture itself shows where the data end, so there is no warning."""
    with warnings.catch_warnings(action="ignore", category=CourseWarning):
        return predict(fit, grid, interval=interval, level=level)


LEVEL = Slider("Level", [0.5, 0.8, 0.9, 0.95, 0.99], start=0.95, pattern=".0%")


def signal_and_noise() -> Explorer:
    x, errors = np.linspace(0, 10, 30), np.random.default_rng(5).standard_normal(30)

    def frame(slope: float, noise: float) -> Frame:
        y = slope * (x - 5) + noise * errors
        fit = lm("y ~ x", {"x": x, "y": y})
        sketch = Sketch("x", (0, 10), "y", (-15, 15))
        sketch.segments(x, y, x, fit.fitted, "residual")
        sketch.line([0, 10], [y.mean()] * 2, "reference", "mean", dashed=True)
        sketch.line(x[[0, -1]], fit.fitted.iloc[[0, -1]], "fit", "fitted line")
        sketch.points(x, y, "data")
        sums = f"SSR = {fit.ss_regression:.1f}, SSE = {fit.ss_residual:.1f}"
        return sketch, f"{sums}, so R² = {fit.r_squared:.3f}."

    slope = Slider("True slope", [0, 0.25, 0.5, 1, 1.5], start=1)
    return Explorer(frame, slope, Slider("Noise σ", [0.25, 0.5, 1, 2, 3, 4], start=2))


def coverage() -> Explorer:
    lakes = load_data("lakes")
    truth = lm("CWD.BASA ~ RIP.DENS", lakes)
    slope, responses = truth.coef["RIP.DENS"], simulate(truth, 100, rng=3).to_numpy().T
    fits = [lm("y ~ x", {"x": lakes["RIP.DENS"], "y": y}) for y in responses]
    limits = {
        level: np.array([fit.confint(level=level).to_numpy()[1] for fit in fits])
        for level in LEVEL.values
    }

    def frame(studies: int, level: float) -> Frame:
        (lower, upper), order = limits[level][:studies].T, np.arange(1, studies + 1)
        hit = (lower <= slope) & (slope <= upper)
        sketch = Sketch("Study", (0, 100), "Interval for the slope", (-0.05, 0.3))
        sketch.segments(order[hit], lower[hit], order[hit], upper[hit], "residual")
        sketch.segments(order[~hit], lower[~hit], order[~hit], upper[~hit], "fit")
        sketch.points(order[~hit], (lower + upper)[~hit] / 2, "fit", "a miss")
        sketch.line([0, 100], [slope] * 2, "data", "true slope", dashed=True)
        return sketch, f"{hit.sum()} of {studies} intervals at {level:.0%} hold the true slope."

    return Explorer(frame, Slider("Studies", [1, 5, 10, 20, 50, 100], start=20), LEVEL)


def bands() -> Explorer:
    rng, grid = np.random.default_rng(2), np.linspace(0, 10, 21)
    x = (np.arange(160) * 6.18034 + 0.5) % 10  # evenly spread, however many are taken
    y = 2 + 0.8 * x + rng.normal(0, 1.5, len(x))

    def frame(n: int, level: float) -> Frame:
        fit, widths = lm("y ~ x", {"x": x[:n], "y": y[:n]}), {}
        widest = along(fit, {"x": grid}, "prediction", level).to_numpy()
        sketch = Sketch("x", (0, 10), "y", (min(-5, widest.min()), max(20, widest.max())))
        for interval, opacity in (("prediction", 0.12), ("confidence", 0.35)):
            centre, lower, upper = along(fit, {"x": grid}, interval, level).to_numpy().T
            sketch.band(grid, lower, upper, "fit", interval, opacity)
            widths[interval] = f"{interval} ± {upper[10] - centre[10]:.2f}"
        sketch.line(grid, centre, "fit")
        sketch.points(x[:n], y[:n], "data")
        return sketch, f"At x = 5: {widths['confidence']}, {widths['prediction']}."

    return Explorer(frame, Slider("Sample size", [5, 10, 20, 40, 80, 160], start=10), LEVEL)


def leverage() -> Explorer:
    x = np.linspace(1, 9, 15)
    y = 2 + 0.5 * x + np.random.default_rng(4).normal(0, 0.8, 15)
    others, ends = lm("y ~ x", {"x": x, "y": y}), {"x": [0, 20]}

    def frame(place: float, height: float) -> Frame:
        fit = lm("y ~ x", {"x": [*x, place], "y": [*y, height]})
        sketch = Sketch("x", (0, 20), "y", (-6, 20))
        sketch.line(ends["x"], along(others, ends)["fit"], "reference", "without it", dashed=True)
        sketch.line(ends["x"], along(fit, ends)["fit"], "fit", "with it")
        sketch.points(x, y, "data")
        sketch.points([place], [height], "highlight", "the point", size=13)
        h, cooks = influence(fit).iloc[-1][["leverage", "cooks_distance"]]
        return sketch, f"Leverage {h:.2f}, Cook's distance {cooks:.2f}, slope {fit.coef['x']:.2f}."

    place = Slider("The point's x", list(range(1, 20, 2)), start=5)
    height = Slider("Its y", list(range(-4, 19, 2)), start=10)
    return Explorer(frame, place, height, handles=[Handle(place, height)])


def collinearity() -> Explorer:
    angle = np.linspace(0, 2 * np.pi, 30, endpoint=False)
    x1, unrelated, errors = np.sqrt(2) * np.array([np.cos(angle), np.sin(angle), np.cos(2 * angle)])

    def frame(r: float) -> Frame:
        x2 = r * x1 + np.sqrt(1 - r**2) * unrelated
        fit = lm("y ~ x1 + x2", {"x1": x1, "x2": x2, "y": x1 + x2 + errors})
        estimates = sampling_distribution(fit, 200, rng=1)
        sketch = Sketch("Estimated slope of x1", (-3, 5), "Estimated slope of x2", (-3, 5))
        sketch.points(estimates["x1"], estimates["x2"], "residual", "one study", size=4)
        sketch.points([1], [1], "fit", "the truth", size=11)
        inflation = vif(fit)["vif"].iloc[0]
        return sketch, f"VIF = {inflation:.1f}; each standard error is {fit.std_error['x1']:.2f}."

    correlations = [0, 0.3, 0.6, 0.8, 0.9, 0.95, 0.98, 0.99]
    return Explorer(frame, Slider("Correlation of x1 and x2", correlations, start=0.6))


def f_under_the_null() -> Explorer:
    trees = {name: column.to_numpy() for name, column in load_data("larches").items()}
    simple, full = "length ~ phosphor", "length ~ nitrogen + phosphor + potassium + residu"

    def test(heights: np.ndarray) -> np.ndarray:
        data = trees | {"length": heights}
        return anova(lm(simple, data), lm(full, data)).to_numpy()[1]

    df_residual, _, df, _, observed, _ = test(trees["length"])
    null_heights = simulate(lm(simple, trees), 1000, rng=1).to_numpy().T
    f = np.array([test(heights)[4] for heights in null_heights])
    edges = np.linspace(0, 16, 33)
    middles, expected = edges[:-1] + 0.25, np.diff(special.fdtr(df, df_residual, edges))

    def frame(studies: int) -> Frame:
        shares = np.histogram(f[:studies], edges)[0] / studies
        top = max(0.5, 1.05 * shares.max())
        sketch = Sketch("f, when the simple model is true", (0, 16), "Share of studies", (0, top))
        sketch.segments(middles, 0 * shares, middles, shares, "residual", width=10)
        sketch.line(middles, expected, "data", "F distribution")
        sketch.line([observed] * 2, [0, 0.4], "fit", "observed", dashed=True)
        largest = f[:studies].max()
        return sketch, f"Largest f in {studies} studies: {largest:.2f}. Observed: {observed:.2f}."

    return Explorer(frame, Slider("Studies", [5, 10, 20, 50, 100, 200, 500, 1000], start=100))


EXPLORERS: dict[str, Callable[[], Explorer]] = {
    "signal-and-noise": signal_and_noise,
    "coverage": coverage,
    "bands": bands,
    "leverage": leverage,
    "collinearity": collinearity,
    "f-under-the-null": f_under_the_null,
}


def explore(name: str) -> Explorer:
    """Return one of the book's figures with sliders, to show in a notebook.

    Parameters
    ----------
    name : str
        ``signal-and-noise``, ``coverage``, ``bands``, ``leverage``, ``collinearity`` or
        ``f-under-the-null``.

    Examples
    --------
    >>> clm.explore("collinearity")
    Interactive figure. Correlation of x1 and x2: 0.6. VIF = 1.6; each standard error is 0.24.
    """
    require_choice("name", name, EXPLORERS)
    return EXPLORERS[name]()
