"""Tables and equations are tidied for the page and the slide, and keep their values."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_output

from course_lm.publishing.slides import as_html, make_slide
from course_lm.publishing.sphinx.tables import with_tidy_tables


def tidied(table):
    html = with_tidy_tables(table.to_html(float_format="{:.6g}".format))
    return BeautifulSoup(html, "html.parser")


def test_a_rounded_column_is_aligned_and_no_digit_is_added():
    cells = tidied(pd.DataFrame({"a": [5.83, 1, 970.1, np.nan], "b": [1 / 3, 2, 3, 4]}))
    first, second = cells.select("td")[::2], cells.select("td")[1::2]
    assert [cell.get_text() for cell in first] == ["5.83", "1", "970.1", "NaN"]
    assert [len(cell.get("data-pad", "")) for cell in first] == [0, 3, 1, 0]
    assert not any(cell.has_attr("data-pad") for cell in second)


def test_the_name_of_the_index_joins_the_header_unless_the_columns_have_a_name():
    table = pd.DataFrame({"a": [1]}).rename_axis("lake")
    assert [th.get_text() for th in tidied(table).select("thead th")] == ["lake", "a"]
    named = tidied(table.rename_axis(columns="year"))
    assert [th.get_text() for th in named.select("thead th")] == ["year", "a", "lake", ""]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("f(a, b) = 0.5.", "f(a, b) = 0.5"),
        (r"\begin{aligned} a, \\ b, \end{aligned}", r"\begin{aligned} a, \\ b \end{aligned}"),
        (r"\left\{ a \right.", r"\left\{ a \right."),
        (r"a \,", r"a \,"),
    ],
)
def test_an_equation_on_a_slide_does_not_end_a_sentence(written, shown):
    cell = new_markdown_cell(f"$${written}$$", metadata={"slide": {}})
    assert make_slide(cell).equations == [shown]


def test_a_series_on_a_slide_has_no_dtype():
    output = new_output("display_data", {"text/plain": repr(pd.Series({"slope": 2.5}, name="b"))})
    assert as_html(output, "").striptags() == "slope 2.5"
