"""Parts that follow from earlier ones, parts that are left out, and a slip's share."""

import math
import warnings

import numpy as np
import pandas as pd
import pytest

import course_lm as clm
from course_lm.errors import CourseError
from course_lm.teaching import Choice, Number, Numbers, Worth
from course_lm.teaching.exercises.answers import read_answer, spell_answer
from course_lm.teaching.exercises.check_table import look_up, share_earned
from course_lm.teaching.notebook.records import Record, read_record, seal, unseal

FOLLOWS = "Follows rightly from your earlier parts"


class Circle(Numbers):
    """Find (a) the radius, (b) the height, (c) the area of the base, and (d) log(height)."""

    id = "circle"
    labels = ("a", "b", "c", "d")
    expressions = (("c", f"{math.pi} * a^2"), ("d", "log(b)"))

    def solve(self, data):
        return [1.2345, 20, math.pi * 1.2345**2, math.log(20)]

    def follows(self, data, answer):
        return dict(self.expressions)

    def slips(self, data):
        a, b, c, d = self.solve(data)
        return {
            Worth(0.875, "Base 10."): [a, b, c, math.log10(20)],
            Worth(0.25, "The diameter."): [2 * a, b, 4 * c, d],
        }


def changed(**settings):
    return type("Changed", (Circle,), settings)()


def share(answer, exercise=None, partial=True):
    exercise = exercise or Circle()
    return share_earned(exercise.form, exercise.check_table(pd.DataFrame()), answer, partial)


def said(answer):
    return look_up(Circle().form, Circle().check_table(pd.DataFrame()), answer, "Hint.")


@pytest.mark.parametrize(
    ("answer", "quarters"),
    [
        ([1.23, 20, 4.79, 3.00], 4),
        ([3, 20, 28.3, 3.00], 3),
        ([3, 50, 28.3, 3.91], 2),
        ([3, 20, 4.79, 3.00], 3),  # a right part needs nothing before it
        ([3, 20, 29.0, 3.00], 2),  # typing one digit does not make (a) mean 2.5 to 3.5
        ([5.11, 20, 82.2, 3.00], 3),  # from 5.1149, which rounds to (a)
        ([5.110001, 20, 82.2, 3.00], 2),  # but not to this one
        ([300, 20, 283000, 3.00], 3),  # three digits of its own size
        ([0.03, 20, 0.004, 3.00], 2),
        ([1.23, 20, 4.75, 3.00], 4),  # from the right (a), as it was typed
        ([1.23, 20, 4.82, 3.00], 3),
        ([None, 20, 28.3, 3.00], 2),
        ([3, None, 28.3, None], 1),
        ([1.23, None, None, None], 1),
        ([1.23, 20, 4.79, 1.30], 3.5),
        ([None, 20, 4.79, 1.30], 2.5),
        ([2.47, 20, 19.2, 3.00], 3),  # a slip's share never lowers the mark
        ([0, 0, 0, 0], 0),
        ([1, 1, 0, 0], 0),
        ([0.318, 1, 0.318, 0], 0),
        ([None] * 4, 0),
        ([3, 20, 28.3], 0),
    ],
)
def test_shares_worked_out_by_hand(answer, quarters):
    assert share(answer) == quarters / 4


@pytest.mark.parametrize(
    "answer", [[3, 20, 28.3, 3.00], [1.23, 20, 4.79, 1.30], [1.23, 20, 4.79, None]]
)
def test_without_partial_an_answer_earns_all_or_nothing(answer):
    assert (share(answer, partial=False), share([1.23, 20, 4.79, 3], partial=False)) == (0, 1)


def test_nothing_follows_from_a_zero():
    shifted = changed(expressions=[("b", "a + 18.7655")])
    assert (share([2, 20.8, 9, 9], shifted), share([0, 18.8, 9, 9], shifted)) == (0.25, 0)


def test_a_fixed_margin_stays_fixed_and_forgives_no_tiny_numbers():
    fixed = changed(within=0.02)
    answers = [30.001, 9, 2827.63, 9], [30.001, 9, 2828, 9], [0.01, 9, 0.001, 9]
    assert [share(answer, fixed) for answer in answers] == [0.25, 0, 0]


def test_absurd_numbers_give_no_error_no_warning_and_no_points():
    absurd = [0, -1e307, 1e307, 5e-324, -1e-200, 1e20, 10**300]
    with warnings.catch_warnings(action="error"):
        for earlier in absurd:
            for later in absurd:
                assert share([earlier, earlier, later, later]) == 0
        assert share([1e14, -5, math.pi * 1e28, 1.61]) == 0


def test_whoever_works_rightly_from_a_wrong_start_and_rounds_at_the_end_earns_the_rest():
    for a, b in 10 ** np.random.default_rng(0).uniform(1.5, 5, (200, 2)):
        assert share([float(f"{n:.3g}") for n in (a, b, math.pi * a**2, math.log(b))]) == 0.5


def test_a_slip_in_one_number_or_a_choice_earns_its_share():
    class Half(Number):
        def solve(self, data):
            return 4

        def slips(self, data):
            return {Worth(0.5, "Twice."): 8, "Square.": 16}

    class Pick(Choice):
        options = dict.fromkeys("abc", "")
        correct = "a"
        why_not = {"b": Worth(0.25, "Nearly."), "c": "No."}

    assert [share([n], Half()) for n in (4, 8, 16, 5)] == [1, 0.5, 0, 0]
    assert [share(letter, Pick()) for letter in "abc"] == [1, 0.25, 0]


@pytest.mark.parametrize(
    ("answer", "verdict", "ending"),
    [
        ([1.23, None, 4.79, None], "partly", "Right so far. Right: a, c. Not answered: b, d."),
        ([3, 20, 28.3, None], "wrong", f"Right: b. Not right: a. {FOLLOWS}: c. Not answered: d."),
        ([None, None, None, 1.3], "slip", "Base 10. Not right: d. Not answered: a, b, c."),
        ([1.23, 20, 4.75, 3], "close", f"last step. Right: a, b, d. {FOLLOWS}: c."),
        ([9, 9, 9, 9], "wrong", "Hint."),
        ([None] * 4, "wrong", "Hint. Not answered: a, b, c, d."),
    ],
)
def test_feedback_says_how_each_part_stands(answer, verdict, ending):
    assert said(answer)[0] == verdict
    assert said(answer)[1].endswith(ending)


def test_dots_are_read_stored_and_spelled_as_a_part_that_is_not_answered():
    answer = read_answer(Circle().form, [np.array([1, 2]), ..., 4])
    assert answer == [1, 2, None, 4]
    assert spell_answer(Circle().form, answer) == "a = 1, b = 2, c = not answered, d = 4"
    (stored,) = unseal(seal([Record("v", "q", answer)]).partition(":")[2])
    assert read_record(stored).answer == answer
    for unread, advice in ([1, ..., np.nan, 4], "NaN"), (dict.fromkeys("abcd", ...), "the dots"):
        with pytest.raises(CourseError, match=advice):
            read_answer(Circle().form, unread)


@pytest.mark.parametrize(
    ("label", "expression", "fault"),
    [
        ("c", "3.14 * a^2", "gives 4.785329, but solve gives 4.787757"),
        ("c", "log(-a)", "gives nan"),
        ("c", "exp(d)", "Before c there is: a, b"),
        ("b", "20", "must use an earlier part"),
        ("e", "a", "the labels are a, b, c, d"),
        ("c", "mean(a)", "Use only numbers"),
        ("c", "a +", "missing here"),
    ],
)
def test_a_wrong_expression_is_the_authors_error(label, expression, fault):
    with pytest.raises(CourseError, match=f"(?s)'circle' failed.*{fault}"):
        changed(expressions=[(label, expression)]).practice_variant()


def test_an_author_gives_every_part_and_a_share_from_0_to_1():
    with pytest.raises(CourseError, match="a number for every part"):
        changed(slips=lambda self, data: {"Why.": [1, ..., 2, 3]}).practice_variant()
    with pytest.raises(CourseError, match="from 0 to 1"):
        Worth(50, "Half.")


def test_a_homework_records_some_parts(capsys):
    homework = clm.Homework("demo", {"circle": {"form": Circle().form, "data": {}}})
    homework.record("circle", [1, ..., ..., 4])
    assert "a = 1, b = not answered, c = not answered, d = 4" in capsys.readouterr().out


def test_the_books_t_value_follows_from_a_standard_error_that_was_not_scaled():
    practice = clm.exercise("minutes-per-hundred-miles")
    fit = clm.lm("air_time ~ distance", practice.data)
    a, b = 100 * fit.coef["distance"], fit.std_error["distance"]
    assert practice.check([a, b, (a - 12) / b]).text.endswith(f"Not right: b. {FOLLOWS}: c.")
    assert not practice.check([a, ..., ...])
