"""Models side by side, as a paper sets them: in text, HTML, Markdown, LaTeX and Word."""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_lm.display.numbers import format_number
from course_lm.display.report import Cells, html_table
from course_lm.errors import CourseError, require_choice, require_count
from course_lm.extras import require_extra
from course_lm.model.covariance import covariance_of
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit

IN_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "²": r"$^2$"},
    **{"[": "{[}", "]": "{]}", "*": "{*}", '"': r"\texttt{\char34}"},
}
WORD_LINE = 432
"""The width of the text on a Word page, in points."""
LETTER_WIDTH = 0.6
"""As a share of the font's size."""


@dataclass(frozen=True, repr=False)
class ModelTable:
    """What ``model_table`` returns. It shows as a table in Jupyter, and as text when printed."""

    head: Cells
    body: Cells
    foot: Cells
    note: str

    @property
    def cells(self) -> Cells:
        """Every row, as text."""
        return [*self.head, *self.body, *self.foot]

    @property
    def widths(self) -> list[int]:
        """The number of characters in each column's longest cell."""
        return [max(map(len, column)) for column in zip(*self.cells, strict=True)]

    def __repr__(self) -> str:
        widths = self.widths
        rule, lines = "-" * (sum(widths) + 2 * len(widths) - 2), []
        for part in (self.head, self.body, self.foot):
            lines += [
                "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
                for row in part
            ]
            lines.append(rule)
        return "\n".join([*map(str.rstrip, lines), self.note])

    def to_html(self) -> str:
        """Return the table as HTML."""
        table = html_table(self.cells, labelled=True, caption=self.note)
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'

    _repr_html_ = to_html

    def to_markdown(self) -> str:
        """Return the table as Markdown."""

        def literally(text: str) -> str:
            return re.sub(r"([\\`*_\[\]<>&$|~^])", r"\\\1", text)

        rows = [list(map(literally, row)) for row in self.cells]
        rows.insert(1, [":--", *["--:"] * (len(rows[0]) - 1)])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows) + f"\n\n{literally(self.note)}\n"

    def to_latex(self) -> str:
        """Return a ``tabular``. It needs no package, unless a label is not in Latin letters."""

        def literally(text: str) -> str:
            return re.sub(r"(?<![\w)])-(?=\d)", "$-$", text.translate(str.maketrans(IN_LATEX)))

        width = len(self.head[0])
        lines = [rf"\begin{{tabular}}{{l{'r' * (width - 1)}}}", r"\hline"]
        for part in (self.head, self.body, self.foot):
            lines += [" & ".join(map(literally, row)) + r" \\" for row in part] + [r"\hline"]
        note = rf"\multicolumn{{{width}}}{{l}}{{\footnotesize {literally(self.note)}}}"
        return "\n".join([*lines, note, r"\end{tabular}", ""])

    def to_word(self, path: str | os.PathLike[str]) -> None:
        """Write a Word document. This needs the extra ``word``."""
        require_extra("word", "docx")
        from docx import Document
        from docx.enum.text import WD_ALIGN_PARAGRAPH
        from docx.oxml.ns import qn
        from docx.shared import Pt

        document, widths = Document(), [width + 3 for width in self.widths]
        size = max(8, min(11, int(WORD_LINE / LETTER_WIDTH / sum(widths))))
        document.styles["Normal"].font.size = Pt(size)
        table = document.add_table(0, len(widths), style="Light Shading")
        look = table._tbl.tblPr.find(qn("w:tblLook"))  # no stripes, and no bold labels
        look.attrib.update({qn("w:val"): "0620", qn("w:noHBand"): "1", qn("w:firstColumn"): "0"})
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Pt(width * min(LETTER_WIDTH * size, WORD_LINE / sum(widths)))
        for row in self.cells:
            for position, (cell, text) in enumerate(zip(table.add_row().cells, row, strict=True)):
                cell.text = text
                if position:
                    cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
        document.add_paragraph(self.note)
        document.save(os.fspath(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table in the format that the file's name ends in."""
        file = Path(path)
        writers = {
            ".txt": self.__repr__,
            ".html": self.to_html,
            ".md": self.to_markdown,
            ".tex": self.to_latex,
        }
        require_choice("The file's ending", file.suffix.lower(), [*writers, ".docx"])
        if file.suffix.lower() == ".docx":
            self.to_word(file)
        else:
            page = '<meta charset="utf-8">\n' if file.suffix.lower() == ".html" else ""
            file.write_text(page + writers[file.suffix.lower()](), "utf-8")


def model_table(
    fit: Fit,
    *others: Fit,
    names: Sequence[str] | None = None,
    intervals: bool = False,
    level: float = 0.95,
    digits: int = 3,
    cov: str = "classical",
    lags: int | None = None,
    cluster: Any = None,
) -> ModelTable:
    """Set models side by side: each coefficient with its error or interval, then n, R² and RSE.

    The result has ``to_html``, ``to_markdown``, ``to_latex`` and ``to_word``, and ``save``, which
    goes by a file's ending. In R: ``modelsummary::modelsummary``.

    Parameters
    ----------
    fit, *others : LinearModel
    names : list of str, optional
        The columns' headings. By default (1), (2) and so on.
    intervals : bool
        Whether to show confidence intervals in place of standard errors.
    digits : int
        The significant digits of each standard error. Its estimate gets the same decimals.
    level, cov, lags, cluster
        As for ``confint``.

    Examples
    --------
    >>> fat = clm.load_data("body_fat")
    >>> clm.model_table(clm.lm("bodyfat ~ triceps", fat), clm.lm("bodyfat ~ triceps + midarm", fat))
                     (1)      (2)
    Response     bodyfat  bodyfat
    -----------------------------
    (Intercept)    -1.50     6.79
                  (3.32)   (4.49)
    triceps        0.857    1.001
                 (0.129)  (0.128)
    midarm                 -0.431
                          (0.177)
    ...
    """
    fits, digits = [fit, *others], require_count("digits", digits, 1, 15)
    headings = [f"({n + 1})" for n in range(len(fits))] if names is None else list(map(str, names))
    if len(headings) != len(fits) or isinstance(names, str):
        raise CourseError(f"Give a list of {len(fits)} names, one for each model.")
    covariances = [covariance_of(each, cov, lags, cluster) for each in fits]
    columns = [
        entries(each, Estimates(each.solution, covariance), level if intervals else None, digits)
        for each, covariance in zip(fits, covariances, strict=True)
    ]
    body = [
        [label if line == 0 else "", *(column.get(label, ("", ""))[line] for column in columns)]
        for label in dict.fromkeys(label for column in columns for label in column)
        for line in (0, 1)
    ]
    foot = [
        ["n", *(f"{each.nobs:,}" for each in fits)],
        ["R²", *(format_number(each.r_squared, ".3f") for each in fits)],
        ["RSE", *(rounded(each.rse, each.rse, digits) for each in fits)],
    ]
    shown = f"{100 * level:g}% confidence intervals" if intervals else "Standard errors"
    kind = {"classical": "", "cluster": " (clustered)"}.get(cov, f" ({covariances[0].name})")
    head = [["", *headings], ["Response", *(each.recipe.formula.response.label for each in fits)]]
    return ModelTable(tidied(head), tidied(body), foot, f"{shown}{kind} in brackets.")


def tidied(rows: Cells) -> Cells:
    """Leave out a formula's backticks, and keep each cell on one line."""
    return [[re.sub(r"[\x00-\x1f]", " ", cell.replace("`", "")) for cell in row] for row in rows]


def entries(
    fit: Fit, estimates: Estimates, level: float | None, digits: int
) -> dict[str, tuple[str, str]]:
    """Return each coefficient's two lines."""
    limits, lines = estimates.interval(level or 0.95), {}
    for i, label in enumerate(fit.recipe.layout.labels):
        error = estimates.std_error[i]
        value, lower, upper = (
            rounded(v[i], error, digits) for v in (estimates.value, *limits.values())
        )
        below = f"[{lower}, {upper}]" if level else f"({rounded(error, error, digits)})"
        lines[label] = (value, below) if estimates.is_estimable[i] else ("aliased", "")
    return lines


def rounded(value: float, error: float, digits: int) -> str:
    """Write a value to the decimal place at which its error has ``digits`` digits."""
    decimals = digits - 1 - math.floor(math.log10(error)) if 0 < error < math.inf else 99
    if decimals > 8 or abs(value) >= 1e12:
        return format_number(value, f".{digits}g")
    return format_number(round(value, max(decimals, 0)), f".{max(decimals, 0)}f")
