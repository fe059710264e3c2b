"""A fault that the reader can see gives a question, and the call that it suggests is right."""

import re
from datetime import timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import course_lm as clm
from course_lm.course.datasets import table_as_saved
from course_lm.reading import cells


def saved(**columns):
    pd.DataFrame(columns).to_csv("a.csv", index=False)
    return "a.csv"


def follow(path, **options):
    """Read a file that must be refused, by the one call that the refusal suggests."""
    with pytest.raises(clm.CourseError) as refusal:
        clm.read_data(path, **options)
    return eval(re.search(r"clm\.read_data\(.*", str(refusal.value))[0])


def values(column):
    return [None if pd.isna(cell) else cell for cell in column]


FAULTS = ["word", "code", "case", "unit", "duration", "region", "total"]


@settings(max_examples=120)
@given(st.integers(0, 10**6), st.sets(st.sampled_from(FAULTS), min_size=1), st.booleans())
def test_the_suggested_call_gives_the_clean_table(tmp_path_factory, seed, faults, is_long):
    rng, path = np.random.default_rng(seed), tmp_path_factory.getbasetemp() / "typed.csv"
    clean = pd.DataFrame(
        {
            "result": ["won", "lost", None, "won"] * 4,  # here "lost" is real, and NA is a gap
            "sex": ["Male", "Female"] * 8,
            "area": ["EU", "NA" if "region" in faults else "AF", "AS", "EU"] * 4,
            "score": rng.integers(1, 6, 16).astype(float),
            "pulse": [99, *rng.integers(60, 99, 7), *rng.integers(100, 140, 8)],  # a real 99
            "mass": rng.normal(70, 5, 16).round(1),
            "time": rng.integers(3600, 30_000, 16),
        }
    )
    typed, rows = clean.astype(object), rng.permutation(16)
    if "word" in faults:
        clean.loc[rows[0], "mass"], typed.loc[rows[0], "mass"] = np.nan, "lost"
    if "code" in faults:
        clean.loc[rows[1:3], "score"], typed.loc[rows[1:3], "score"] = np.nan, [99, -999]
    if "case" in faults:
        typed.loc[rows[3], "sex"] = clean.loc[rows[3], "sex"].upper()
    if "unit" in faults:
        typed["mass"] = [cell if cell == "lost" else f"{cell} kg" for cell in typed["mass"]]
    if "duration" in faults:
        typed["time"] = [f"{t // 3600}:{t // 60 % 60:02}:{t % 60:02}" for t in clean["time"]]
    if "total" in faults:
        typed.loc[16] = ["Total", "", "", "", clean["pulse"].sum(), "", ""]
    typed.to_csv(path, index=False, na_rep="NA")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cells, "LONG_FILE", 0 if is_long else 10**9)
        table = follow(path)
    assert {n: values(c) for n, c in table.items()} == {n: values(c) for n, c in clean.items()}


def test_a_mark_of_ones_own_leaves_the_usual_ones_in_force():
    path = saved(g=["a", "NA", "b", "a"], x=[1, "lost", "gone", 4], z=[-5, 2, 3, 7])
    table = follow(path, missing=["lost", -5])
    assert values(table["g"]) == ["a", None, "b", "a"]
    assert (values(table["x"]), values(table["z"])) == ([1, None, None, 4], [None, 2, 3, 7])


@pytest.mark.parametrize(
    ("others", "codes"),
    [
        ([18, 22, 19, 25, 21], [99]),
        ([18, 64, 30, 45, 51], [99, 99]),
        ([21_000, 90_000, 45_000, 0], [-999]),
        ([21_000, 90_000, 45_000], [999_999]),
        ([-3.5, 12.25, 20.5, 4], [-99.9]),
        ([1, 2, 3, 4, 5, 3], [9, 9]),
        ([1, 2, 3, 4, 5, 3], [-1, -1]),
        ([1, 2, 3, 4, 5, 3], [98, 99]),
        ([1, 2, 3, 4, 5, 3], [-999, 999]),
    ],
)
def test_a_code_far_from_the_other_values_is_asked_about(others, codes):
    path = saved(x=[*codes, *others], g="a")
    assert values(follow(path)["x"]) == [None] * len(codes) + others
    assert values(clm.read_data(path, keep={"x": codes})["x"]) == codes + others


@pytest.mark.parametrize(
    "column",
    [
        [12, 15, 11, 14, 870],
        [-2000, -999, 3500, -410],
        [-999, 3500, -410, 20, 1500],
        [55, 99, 72, 81, 40],
        [0, 1, 3, 9, 0, 1, 3, 9],
        [0, 1, 2, 3, 9, 1],
        [-1, 1, -1, 1, 1],
        [-1, 0, 1, -1, 0, 1],
        [10, 14, 12, 88, 11],
        ["AA", "Aa", "aa", "Aa"],
        ["A", "A-", "A+", "B"],
        ["1a", "1b", "2a", "2b"],
        ["1st", "2nd", "3rd", "4th", "5th"],
        ["1 low", "2 medium", "3 high", "1 low"],
        ["10 Downing Street", "12 High Street"],
        ["09:30:00", "14:05:10"],
        ["18-25", "26-35", "65+"],
    ],
    ids=str,
)
def test_real_outliers_and_labels_just_read(column):
    assert values(clm.read_data(saved(x=column, g="a"))["x"]) == column


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["Male", "male", "Female", "Female"], ["Male", "Male", "Female", "Female"]),
        (["Male", "Male.", "Ｍale", "Male"], ["Male"] * 4),
        (["high N", "high-N", "high N", "low N"], ["high N"] * 3 + ["low N"]),
        (["Site 1", "site1", "Site 1", "Site 2"], ["Site 1"] * 3 + ["Site 2"]),
        (["10 kg", "12.5kg", "11 Kg", "NA"], [10, 12.5, 11, None]),
        (["1 year", "2 years", "14 years"], [1, 2, 14]),
        ([10, "12 kg", 11, 13], [10, 12, 11, 13]),
        (["-3 °C", "21 °C"], [-3, 21]),
        (["3:20:15", "27:00:00.5", "-"], [12015, 97200.5, None]),
    ],
    ids=str,
)
def test_a_second_spelling_or_a_unit_is_asked_about(typed, meant):
    path = saved(x=typed, g="a")
    assert values(follow(path)["x"]) == meant
    assert values(clm.read_data(path, text=["x"])["x"])[:2] == list(map(str, typed[:2]))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["10 kg", "500 g", "12 kg"], "several units"),
        (["1 mM", "2 mM", "3 MM"], "several units"),
        ([10, "<0.5", 12, 11], "replace="),
    ],
)
def test_no_call_is_suggested_that_would_lose_a_value(typed, message):
    with pytest.raises(clm.CourseError, match=message) as refusal:
        clm.read_data(saved(x=typed, g="a"))
    assert "clm.read_data" not in str(refusal.value)


@pytest.mark.parametrize("formula", ["time ~ x", "x ~ time"])
def test_the_advice_for_durations_as_text_works(formula):
    data = pd.DataFrame({"time": [f"3:{m}:15" for m in range(20, 40)] * 2, "x": range(40)})
    with pytest.raises(clm.CourseError) as refusal:
        clm.lm(formula, data)
    advice = re.search(r"pd\.\S+\(\)", str(refusal.value))[0]
    assert eval(advice, {"pd": pd, "column": data["time"]})[0] == 12015


@pytest.fixture(params=["a.dta", "a.sav"])
def labelled(request):
    def write(table, labels):
        if request.param == "a.dta":
            table.to_stata("a.dta", write_index=False, value_labels=labels)
        else:
            pytest.importorskip("pyreadstat").write_sav(
                table, "a.sav", variable_value_labels=labels
            )
        return request.param

    return write


def test_labels_become_levels_and_the_numbers_are_checked(labelled):
    table = pd.DataFrame(
        {"dose": [1, 3, 2, 1, 3], "age": [21, 99, 35, 60, 44], "id": list("abcd") + [""]}
    )
    table["income"] = [2000.5, 3100, -999, np.nan, 2800]
    path = labelled(table, {"dose": {1: "low", 2: "medium", 3: "high"}, "age": {99: "refused"}})
    read = follow(path)
    assert {name: values(column) for name, column in read.items()} == {
        "dose": ["low", "high", "medium", "low", "high"],
        "age": [21, None, 35, 60, 44],
        "id": ["a", "b", "c", "d", None],
        "income": [2000.5, 3100, None, None, 2800],
    }
    assert list(read["dose"].cat.categories) == ["low", "medium", "high"]


def test_the_labelled_ends_of_a_scale_are_numbers(labelled):
    labels = {"x": {1: "never", 5: "always", 6: "don't know"}}
    path = labelled(pd.DataFrame({"x": [1, 2, 6, 5, 3, 4]}), labels)
    assert values(follow(path)["x"]) == [1, 2, None, 5, 3, 4]
    assert values(clm.read_data(path, missing=[6])["x"]) == [1, 2, None, 5, 3, 4]


def test_a_label_can_be_a_gap_and_a_damaged_file_is_named(labelled):
    path = labelled(pd.DataFrame({"g": [1, 2, 3]}), {"g": {1: "yes", 2: "no", 3: "unsure"}})
    for mark in ("unsure", 3):
        assert values(clm.read_data(path, missing=[mark])["g"]) == ["yes", "no", None]
    Path(path).write_bytes(Path(path).read_bytes()[:60])
    with pytest.raises(clm.CourseError, match="cannot be read as a file of"):
        clm.read_data(path)


def test_a_courses_own_data_set_keeps_the_faults_that_it_was_given(tmp_path):
    columns = {"dose": ["5 mg", "10 mg"] * 2, "sex": list("MmFF"), "age": [20, 21, 22, -999]}
    assert table_as_saved(tmp_path / saved(**columns), (0, 0)).to_dict("list") == columns


def test_ids_that_differ_only_in_case_just_read():
    ids = [f"{first}{n}x" for first in "aA" for n in range(40)]
    assert values(clm.read_data(saved(id=ids, g="a"))["id"]) == ids


def test_a_row_of_totals_hides_no_code():
    table = follow(saved(g=[*"abcde", "Total"], x=[20, 25, 999, 26, 28, 1098]))
    assert values(table["x"]) == [20, 25, None, 26, 28]


def test_a_workbooks_durations_may_pass_a_day():
    book = openpyxl.Workbook()
    for row in (["id", "time"], ["a", timedelta(hours=3.5)], ["b", timedelta(hours=27.25)]):
        book.active.append(row)
    book.save("a.xlsx")
    assert values(clm.read_data("a.xlsx", units={"time": "hours"})["time"]) == [3.5, 27.25]


def test_cells_that_tidying_makes_alike_raise_no_question():
    typed = ["Lie\u0300ge", "Liège", "Liège\u00a0", "Oslo"]
    assert values(clm.read_data(saved(x=typed, g="a"))["x"]) == ["Liège"] * 3 + ["Oslo"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("1,200 980 1,350", [1200, 980, 1350]), ("1,200 2 1,350", [1.2, 2, 1.35])],
)
def test_the_suggested_decimal_mark_keeps_a_column_at_one_size(typed, meant):
    rows = [f"{plant};{mass}" for plant, mass in zip("abc", typed.split(), strict=True)]
    Path("a.csv").write_text("\n".join(["plant;mass", *rows]), encoding="utf-8")
    assert follow("a.csv")["mass"].tolist() == meant


@pytest.mark.parametrize("labels", [{}, {"dose": {0: "none"}}])
def test_statas_short_floats_are_the_numbers_that_were_typed(labels):
    typed = [0, 0.1, 0.3, np.nan, 0.1, 0.7]
    table = pd.DataFrame({"dose": np.float32(typed), "y": [3, 1, 4, 1, 5, 2]})
    table.to_stata("a.dta", write_index=False, value_labels=labels)
    np.testing.assert_array_equal(clm.read_data("a.dta")["dose"], typed)
