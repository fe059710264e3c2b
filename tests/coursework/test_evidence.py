"""Copying and a wrong key are named, and an honest class is not."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

from course_lm.coursework.grade.grades import grade
from course_lm.coursework.results.evidence import doubts_on_the_key, signs_of_copying
from course_lm.coursework.store.facts import Facts, HandedIn, Script, SetVersion
from course_lm.coursework.store.key import Entry, Key, Question

NUMBERS = ["slope", "rse", "mean", "count"]
PHRASES = [
    [
        "No, the nursery should not promise this",
        "I would advise against the promise",
        "It is too risky",
    ],
    ["because the prediction interval is", "since one tree can be anywhere in a range that is"],
    ["far wider than 25 cm on each side,", "about 160 cm wide at 95%,", "much too wide,"],
    ["and the RSE alone is 37 cm.", "so many trees will miss it.", "whatever the mean does."],
]
WORDS = [
    "tree",
    "needle",
    "soil",
    "height",
    "noise",
    "spread",
    "model",
    "promise",
    "risk",
    "range",
    "sample",
    "wide",
    "narrow",
]


def class_of(size, seed):
    """Each student's right answers: three measured numbers, and a count that many share."""
    rng = np.random.default_rng(seed)
    forms = {name: {"kind": "number", "labels": ["answer"]} for name in NUMBERS}
    forms["say"] = {"kind": "written", "labels": []}
    questions = [Question(q, q, "Asked.", 1, 1, False, form, "", []) for q, form in forms.items()]
    students = {}
    for n in range(size):
        values = [
            rng.normal(5, 1),
            rng.normal(37, 4),
            rng.integers(300, 900) / 7,
            rng.integers(3, 9),
        ]
        checks = {
            name: [
                {
                    "value": [float(v)],
                    "tolerance": [abs(v) / 500],
                    "verdict": "right",
                    "message": "",
                }
            ]
            for name, v in zip(NUMBERS, values, strict=True)
        }
        students[f"s{n}"] = Entry(f"v{n}", {"name": ""}, checks | {"say": []}, {}, "")
    return Key("secret", "", "", "", questions, students)


def right(key, student):
    return {name: key.students[student].checks[name][0]["value"] for name in NUMBERS}


def graded(key, answers):
    facts = Facts()
    for student, own in answers.items():
        variant = key.students[student].variant
        facts.add(HandedIn(f"in/{variant}", digest=variant, variant=variant, answers=own))
    return grade(key, facts).grades


def own_words(rng):
    return " ".join(rng.choice(WORDS) for _ in range(40))


def honest(key, rng):
    """Two in five answers are wrong, to few digits or to all, and texts use the same phrases."""
    answers = {}
    for student in key.students:
        own = {}
        for name, (value,) in right(key, student).items():
            value *= 1 if rng.random() < 0.6 else rng.uniform(0.8, 1.2)
            own[name] = [round(value, 0 if name == "count" else rng.choice([1, 2, 3, 15]))]
        if rng.random() < 0.3:  # a sum divided by 7 is often someone else's, to every digit
            own["mean"] = [rng.randrange(300, 900) / 7]
        stock = " ".join(rng.choice(options) for options in PHRASES)
        answers[student] = own | {"say": rng.choice([stock, f"{stock} {own_words(rng)}", "No."])}
    return answers


@pytest.mark.parametrize(("size", "seed"), [(1000, 0), (1000, 1), (400, 2)])
def test_an_honest_class_raises_no_flag(size, seed):
    key = class_of(size, seed)
    grades = graded(key, honest(key, random.Random(seed)))
    assert signs_of_copying(key, grades) == {}
    assert list(doubts_on_the_key(key, grades)) == []


@pytest.mark.parametrize(("size", "digits"), [(1000, 12), (180, 5), (30, 3), (8, 12)])
def test_six_who_typed_a_classmates_answers_are_named_and_keep_their_points(size, digits):
    key, rng = class_of(size, 3), random.Random(3)
    answers, copiers = honest(key, rng), [f"s{n}" for n in range(1, 7)]
    if size < 100:
        answers = {student: own | {"say": own_words(rng)} for student, own in answers.items()}
    text = own_words(rng)
    answers["s0"] = right(key, "s0") | {"say": f"{text}, about 152.3 cm"}
    for n, student in enumerate(copiers):
        numbers = {name: [round(value, digits)] for name, (value,) in right(key, "s0").items()}
        answers[student] = numbers | {"say": f"Well: {text.upper()}, about {n}.7 cm."}
    signs = signs_of_copying(key, graded(key, answers))
    assert set(signs) == {"s0", *copiers}
    assert all("right for the data of s0." in signs[student][0] for student in copiers)
    assert signs["s0"] == [
        "Check: the text for say is nearly that of s1, s2, s3, s4, s5 and 1 more."
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda x: 100 * x, "100 times the key"),
        (lambda x: -x, "-1 times the key"),
        (lambda x: x - 3, "the key minus 3"),
        (lambda x: x**2, "the square of the key"),
    ],
)
def test_a_class_that_agrees_against_the_key_says_check_the_key(change, words):
    key = class_of(40, 4)
    answers = {student: right(key, student) for student in key.students}
    for count, student in enumerate(answers, start=1):
        answers[student]["slope"] = [float(f"{change(answers[student]['slope'][0]):.4g}")]
        if count in (20, 21):
            doubts = list(doubts_on_the_key(key, graded(key, answers)))
            assert doubts == [f"Check the key for slope: 21 of 40 give {words}."][: count - 20]


def test_the_evidence_is_in_the_report_and_the_notes_and_not_in_the_feedback(hw):
    hw.assign("student_id\n010\n011\n012\n")
    answers = {student: hw.right(student, "rse-by-hand") for student in hw.key["students"]}
    copier, source = min(answers, key=answers.get), max(answers, key=answers.get)
    for student, rse in (answers | {copier: answers[source]}).items():
        hw.hand_in(student, f"in/{student}", rse=rse, choice="a")
    assert sorted(hw.grade()) == ["graded 0", *["graded 2"] * 5]
    assert f"are right for the data of {source}" in hw.gradebook.loc[copier, "notes"]
    assert f"are right for the data of {source}" in hw.page("report")
    assert "right for the data" not in hw.page(f"feedback/{copier}")
    assert "Check the key for more-trees: 6 of 6 give" in hw.said


def test_a_ring_is_named_on_matches_that_would_prove_too_little_alone():
    key = class_of(12, 8)
    answers = {student: right(key, student) for student in key.students}
    copied = {
        "slope": [round(answers["s0"]["slope"][0], 2)],
        "rse": [round(answers["s0"]["rse"][0], 2)],
    }
    answers["s1"] |= copied
    assert signs_of_copying(key, graded(key, answers)) == {}
    answers |= {student: answers[student] | copied for student in ("s2", "s3")}
    assert set(signs_of_copying(key, graded(key, answers))) == {"s1", "s2", "s3"}


def test_numbers_from_another_version_of_a_paper_are_named():
    versions = class_of(2, 6)
    key = replace(versions, students={}, versions=versions.students)
    for count, expected in ((2, []), (3, ["ann"])):
        answers = dict(list(right(versions, "s1").items())[:count])
        facts = Facts(
            {"a": Script("e", "", "s0", answers, about="ann"), "b": SetVersion("s0", about="ann")}
        )
        assert list(signs_of_copying(key, grade(key, facts).grades)) == expected


def test_students_who_join_the_same_stock_sentences_by_chance_are_not_named():
    key, rng = class_of(1000, 9), random.Random(9)
    stock = [[own_words(rng)[:90] for _ in range(10)] for _ in range(4)]
    answers = {student: {"say": " ".join(map(rng.choice, stock))} for student in key.students}
    assert len({own["say"] for own in answers.values()}) < 990
    assert signs_of_copying(key, graded(key, answers)) == {}
