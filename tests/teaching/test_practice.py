"""A check compares values, however they are held, and gives nothing away."""

import re
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import course_lm as clm
from course_lm.cli import main

RSE = 2.496163  # R: sigma(lm(bodyfat ~ triceps + midarm, body_fat))


@pytest.mark.parametrize(
    "answer",
    [
        RSE,
        2.5,
        2.49,
        "2.496",
        Decimal("2.496"),
        np.float32(RSE),
        np.array([[RSE]]),
        pd.Series([RSE]),
    ],
)
def test_any_form_of_the_right_number_is_right(answer):
    assert clm.exercise("rse-by-hand").check(answer)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (2.46, "close"),
        (RSE**2, "slip"),
        (7, "wrong"),
        ([1, 2], "unreadable"),
        (np.nan, "unreadable"),
    ]
    + [("two", "unreadable"), (print, "unreadable"), (None, "blank"), ([..., ...], "blank")],
)
def test_anything_else_gets_feedback_without_the_answer(answer, verdict):
    feedback = clm.exercise("rse-by-hand").check(answer)
    assert feedback.verdict == verdict
    assert not re.search(r"2\.[45]", feedback.text)


def test_an_interval_may_be_a_pair_a_row_or_a_table():
    exercise = clm.exercise("interval-for-one")
    fit = clm.lm("bodyfat ~ triceps + midarm", exercise.data)
    table = fit.predict({"triceps": 27, "midarm": 29}, interval="prediction", level=0.9)
    for answer in (table, table.iloc[0], (table["lower"], table["upper"]), table.to_dict("list")):
        assert exercise.check(answer)


def test_a_model_is_judged_by_its_fit_not_its_formula():
    exercise = clm.exercise("power-law-for-food")
    assert exercise.check(clm.lm("I(log(food)) ~ scale(log2(income))", exercise.data))
    assert not exercise.check(clm.lm("food ~ income", exercise.data))


def test_start_copies_the_chapters_and_never_overwrites():
    assert main(["start", "my course"]) == 0
    mine = Path("my course/chapters/04-prediction.ipynb")
    mine.write_text("my work")
    assert main(["start", "my course"]) == 0
    assert mine.read_text() == "my work"
    assert len(list(mine.parent.iterdir())) == 15
    assert "Leyton" in Path("my course/reference/data.md").read_text("utf-8")
