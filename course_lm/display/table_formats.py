"""A table for a paper, written as text, HTML, Markdown, LaTeX and Word."""

import os
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from course_lm.display.report import Cells, html_table
from course_lm.errors import require_choice
from course_lm.extras import require_extra

IN_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "²": r"$^2$"},
    **{"×": r"$\times$", "†": r"\dag{}"},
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
        return "\n".join([*map(str.rstrip, lines), textwrap.fill(self.note, max(60, len(rule)))])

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
        notes = [
            rf"\multicolumn{{{width}}}{{l}}{{\footnotesize {literally(line)}}}"
            for line in textwrap.wrap(self.note, max(60, sum(self.widths)))
        ]
        return "\n".join([*lines, " \\\\\n".join(notes), r"\end{tabular}", ""])

    def to_word(self, path: str | os.PathLike[str]) -> None:
        """Write a Word document. This needs the extra ``word``."""
        require_extra("word", "docx")
        from docx import Document
        from docx.enum.text import WD_ALIGN_PARAGRAPH
        from docx.oxml import parse_xml
        from docx.oxml.ns import nsdecls, qn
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
        for last in (len(self.head) - 1, len(self.head) + len(self.body) - 1):
            rule = f'<w:tcBorders {nsdecls("w")}><w:bottom w:val="single" w:sz="4"/></w:tcBorders>'
            for cell in table.rows[last].cells:
                cell._tc.get_or_add_tcPr().append(parse_xml(rule))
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
