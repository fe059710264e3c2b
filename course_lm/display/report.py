"""A model's summary in R's layout, as text and as HTML."""

import math
import textwrap
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from course_lm.display.numbers import (
    SMALLEST_P,
    format_alone,
    format_number,
    format_p_values,
    format_together,
    round_relative_to,
    stars,
)
from course_lm.errors import list_some
from course_lm.model.covariance import covariance_of
from course_lm.model.distributions import f_p_value
from course_lm.model.estimates import Covariance, Estimates
from course_lm.model.fit import Fit, aliased_labels, coefficient_labels, is_perfect, overall_f
from course_lm.model.rows import residual_quartiles
from course_lm.model.support import arbitrary_labels, doubts_about_errors, note_on_arbitrary

LEGEND = "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"
Cells = list[list[str]]


@dataclass(frozen=True, repr=False)
class Summary:
    """What ``summary`` returns. It shows as a table in Jupyter, and as text when printed."""

    call: str
    residuals_title: str
    residuals: Cells
    coefficients_title: str
    coefficients: Cells
    closing_lines: list[str]

    def __repr__(self) -> str:
        return "\n".join(
            [
                f"Call:\n{self.call}\n",
                f"{self.residuals_title}\n{as_text(self.residuals, labelled=False)}\n",
                f"{self.coefficients_title}\n{as_text(self.coefficients, labelled=True)}",
                f"---\n{LEGEND}\n",
                *(textwrap.fill(line, 80) for line in self.closing_lines),
            ]
        )

    def _repr_html_(self) -> str:
        # The classes keep MathJax from reading a $ in a column's name as mathematics.
        return (
            '<div class="course-summary tex2jax_ignore mathjax_ignore">'
            f"<p><code>{escape(self.call)}</code></p>"
            f"{as_html(self.residuals_title, self.residuals, labelled=False)}"
            f"{as_html(self.coefficients_title, self.coefficients, labelled=True)}"
            f"<p><small>{escape(LEGEND)}</small></p>"
            f"<p>{'<br>'.join(map(escape, self.closing_lines))}</p></div>"
        )


def summary(
    fit: Fit, *, cov: str | None = None, lags: int | None = None, cluster: Any = None
) -> Summary:
    """Return the residuals' five-number summary, the coefficients' tests, RSE, R² and F.

    In R: ``summary(fit)``.

    Parameters
    ----------
    fit : LinearModel
    cov, lags, cluster
        As for ``coef_table``. They change the coefficients' tests, and F.

    Examples
    --------
    >>> fit = clm.lm("length ~ nitrogen * phosphor + potassium", clm.load_data("larches"))
    >>> print(fit.summary())
    Call:
    lm(formula = length ~ nitrogen * phosphor + potassium)
    ...
    Residual standard error: 35.55 on 21 degrees of freedom
    Multiple R-squared:  0.8836,  Adjusted R-squared:  0.8614
    F-statistic: 39.85 on 4 and 21 DF,  p-value: 1.603e-09
    """
    covariance, aliased = covariance_of(fit, cov, lags, cluster), aliased_labels(fit)
    estimates, quartiles = Estimates(fit.solution, covariance), residual_quartiles(fit).tolist()
    quartiles = round_relative_to(quartiles, max(map(abs, quartiles)), digits=6)
    weighted = fit.sample.weights is not None
    undefined = f" ({len(aliased)} not defined because of singularities)" if aliased else ""
    return Summary(
        call=f"lm(formula = {fit.formula}{', weighted' if weighted else ''})",
        residuals_title="Weighted Residuals:" if weighted else "Residuals:",
        residuals=[["Min", "1Q", "Median", "3Q", "Max"], format_together(quartiles, 4)],
        coefficients_title=f"Coefficients:{undefined}",
        coefficients=coefficient_cells(fit, estimates),
        closing_lines=closing_lines(fit, estimates),
    )


def marks_of(fit: Fit) -> list[str]:
    """Return a † for each coefficient that depends on which aliased column was dropped."""
    arbitrary = set(arbitrary_labels(fit))
    return ["†" if label in arbitrary else "" for label in fit.recipe.layout.labels]


def coefficient_cells(fit: Fit, estimates: Estimates) -> Cells:
    """Write the coefficients' table with R's rounding."""
    labels = fit.recipe.layout.labels
    numbers = estimates.columns() | estimates.tests()
    estimate, std_error, t_value, p_value = (column.tolist() for column in numbers.values())
    both = estimate + std_error
    smallest = min((abs(v) for v in both if v and math.isfinite(v)), default=1)
    both_texts = format_together(round_relative_to(both, min(smallest, 100), digits=4), 4)
    columns = [
        both_texts[: len(labels)],
        both_texts[len(labels) :],
        format_together([round(t, 3) for t in t_value], 4),
        format_p_values(p_value),
        [f"{stars(p)} {mark}".strip() for p, mark in zip(p_value, marks_of(fit), strict=True)],
    ]
    rows = [
        [label, *(["NA"] * 4 + [""] if math.isnan(value) else cells)]
        for label, value, *cells in zip(labels, estimate, *columns, strict=True)
    ]
    return [["", "Estimate", "Std. Error", "t value", "Pr(>|t|)", ""], *rows]


def closing_lines(fit: Fit, estimates: Estimates) -> list[str]:
    """Return the lines under the table: RSE, R², F, and anything unusual about the fit."""
    covariance = estimates.covariance
    lines = [
        f"Residual standard error: {format_alone(fit.rse)} on {fit.df_residual} degrees of freedom"
    ]
    if fit.n_dropped:
        plural = "s" if fit.n_dropped > 1 else ""
        lines.append(f"  ({fit.n_dropped} observation{plural} deleted due to missingness)")
    if fit.df_regression:
        lines += [
            f"Multiple R-squared:  {format_number(fit.r_squared)},  "
            f"Adjusted R-squared:  {format_number(fit.adj_r_squared)}",
            overall_test(fit, covariance),
        ]
    if covariance.kind != "classical":
        lines.append(f"Standard errors and tests: {covariance.name}.")
        lines += doubts_about_errors(estimates, coefficient_labels(fit))
    if not fit.has_intercept:
        lines.append("No intercept: R-squared is uncentred, so it compares the model with zero.")
    if aliased := aliased_labels(fit):
        lines.append(f"Aliased: {list_some(aliased, 20)}")
    if arbitrary_labels(fit):
        lines.append(note_on_arbitrary(fit))
    if is_perfect(fit):
        lines.append("A perfect fit: the standard errors and tests mean nothing.")
    return lines


def overall_test(fit: Fit, covariance: Covariance) -> str:
    """Word the F test of all the slopes together."""
    f, df = overall_f(fit, covariance), fit.df_regression
    if math.isnan(f) and covariance.meat is not None:
        return "F-statistic: none, for this covariance has too few clusters or rows."
    p = f_p_value(f, df, covariance.df)
    p_value = "< 2.2e-16" if p < SMALLEST_P else format_alone(p)
    return f"F-statistic: {format_number(f)} on {df} and {covariance.df} DF,  p-value: {p_value}"


def as_text(grid: Cells, labelled: bool) -> str:
    """Align numbers to the right, and in a labelled grid the first and last columns to the left."""
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    to_left = {0, len(widths) - 1} if labelled else set()
    return "\n".join(
        " ".join(
            cell.ljust(widths[i])
            if i in to_left
            else cell.rjust(widths[i] if labelled else max(widths))
            for i, cell in enumerate(row)
        ).rstrip()
        for row in grid
    )


def as_html(title: str, grid: Cells, labelled: bool) -> str:
    """Return a table under its title."""
    return f"<p><strong>{escape(title)}</strong></p>{html_table(grid, labelled)}"


def html_table(grid: Cells, labelled: bool, caption: str = "") -> str:
    """Return a table whose first row, and if it is labelled first column, are headings."""
    head = "".join(f"<th>{escape(cell)}</th>" if cell else "<td></td>" for cell in grid[0])
    body = ""
    for row in grid[1:]:
        tags = ["th" if labelled and row[0] else "td"] + ["td"] * (len(row) - 1)
        cells = (f"<{tag}>{escape(cell)}</{tag}>" for tag, cell in zip(tags, row, strict=True))
        body += f"<tr>{''.join(cells)}</tr>"
    note = caption and f'<caption style="caption-side:bottom">{escape(caption)}</caption>'
    rows = f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return f'<table class="dataframe">{note}{rows}</table>'


def describe(fit: Fit) -> str:
    """Return the formula and the coefficients, which is what a model shows of itself."""
    texts = [format_number(value, ".6g") for value in np.asarray(fit.coef)]
    grid = list(map(list, zip(fit.coef.index, texts, marks_of(fit), strict=True)))
    lines = [f"LinearModel: {fit.formula}  ({fit.nobs} rows)", as_text(grid, labelled=True)]
    if fit.robust:
        lines.append(f"Standard errors and tests: {fit.robust.name}.")
    if arbitrary_labels(fit):
        lines.append(textwrap.fill(note_on_arbitrary(fit), 80))
    return "\n".join(lines)
