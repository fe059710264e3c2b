"""The grading rules, as a pure function of a key and facts. Every value is worked out by hand."""

import hashlib

import pytest
from msgspec.structs import replace

from course_lm.coursework.collect.decisions import Request, decide
from course_lm.coursework.grade.decisions import in_words
from course_lm.coursework.grade.grades import grade
from course_lm.coursework.grade.scores import Outcome
from course_lm.coursework.grade.students import Students
from course_lm.coursework.store.facts import (
    Account,
    Download,
    Facts,
    Fault,
    HandedIn,
    LatePenalty,
    Layout,
    Mark,
    PlatformTiming,
    Replaced,
    Script,
    Timing,
    digest_of,
    reference,
)
from course_lm.coursework.store.key import Entry, Key, Question
from course_lm.errors import CourseError

NAMES = {
    "ann": "Ann Lee",
    "bo": "Bo O'Sample",
    "cy": "Ann Lee Wu",
    "7": "Zoë Twin",
    "d4": "Zoë Twin",
}
LAYOUT = Layout("Moodle", ("id", "grade"), 1, "100.00")


def question(name, points, kind, labels=(), partial=False):
    form = {"kind": kind, "labels": list(labels)}
    return Question(name, name, "Asked.\n\nHow.", points, points, partial, form, "The hint.", [])


def row(value, verdict="right", message="Right.", tolerance=0.1):
    margins = [] if isinstance(value, str) else [tolerance] * len(value)
    return {"value": value, "tolerance": margins, "verdict": verdict, "message": message}


def key_with(right="a", points=(2, 3, 5), partial=True):
    """Each student's pair is 10 and 20, plus their place in the class."""
    questions = [
        question("pick", points[0], "choice", "ab"),
        question("pair", points[1], "numbers", ["low", "high"], partial),
        question("say", points[2], "written"),
    ]
    students = {}
    for place, (student, name) in enumerate(NAMES.items()):
        pair = [10.0 + place, 20.0 + place]
        rows = [
            row(pair),
            row([1.0, 2.0], "slip", "You took logs."),
            row(pair, "close", "Near.", 1),
        ]
        checks = {"pick": [row(right)], "pair": rows, "say": []}
        details = {"name": name, "mail": f"{student}@x.org"}
        students[student] = Entry(f"v-{student}", details, checks, {"say": ""}, "")
    return Key("secret", "Title", "", "student_id", questions, students)


KEY = key_with()


def file(digest="one", owner="ann", path=None, **fields):
    answers = {name: fields.pop(name) for name in ("pick", "pair", "say") if name in fields}
    variant = owner and f"v-{owner}"
    return HandedIn(
        path or f"in/{digest}", "noon", digest, variant=variant, answers=answers, **fields
    )


def facts_of(*given):
    facts = Facts()
    for fact in given:
        facts.add(fact)
    return facts


def graded(*given, student="ann", key=KEY):
    facts = given[0] if given and isinstance(given[0], Facts) else facts_of(*given)
    return next(each for each in grade(key, facts).grades if each.student.id == student)


def outcome(*given, **options):
    found = graded(*given, **options)
    assert bool(found.holds) == (found.total is None and found.status != "excused")
    assert isinstance(found.work.notes, list)
    assert isinstance(found.work.files.candidates, list)  # the report lists both
    assert all(score.outcome in list(Outcome) for score in found.scores)
    assert found.is_final == (found.total is not None and found.status != "awaiting-marks")
    return found.status, found.total


def holds(*given, **options):
    return [(hold.reason, *hold.options) for hold in graded(*given, **options).holds]


def decided(facts, student="ann", key=KEY, reason="Why.", **request):
    own = graded(facts, student=student, key=key)
    decide(Request(reason=reason, **request), own, key, facts, "2027-05-01")
    return facts


def joined(*copies):
    return Facts({name: fact for facts in copies for name, fact in facts.by_id.items()})


def mark(share, sheet="say", text="Words.", comment="", name="say", student="ann"):
    return Mark(sheet, share, comment, about=reference(f"v-{student}", name, text))


RIGHT = file(pick="a", pair=[10.0, 20.0])
WRONG = file("two", pick="b")
WORDS = file(pick="a", say="Words.")
PDF = file("pdf", None, "in/ann.pdf", fault=Fault.NOT_A_NOTEBOOK, what="a PDF")
TOTAL = '--total N --reason "..."'


def points_for(name):
    return f'--question {name} --points N --reason "..."'


class TestScores:
    @pytest.mark.parametrize(
        ("pair", "partial", "points", "verdict", "slip"),
        [
            ([10.05, 20.0], True, 3, "right", ""),
            ([10.0, 99.0], True, 1.5, "wrong", ""),
            ([10.0, 99.0], False, 0, "wrong", ""),
            ([10.0, 20.0], False, 3, "right", ""),
            ([1.0, 2.0], True, 0, "slip", "You took logs."),
            ([10.3, 20.0], True, 1.5, "close", "Near."),
            (
                [20.0, 10.0],
                True,
                0,
                "slip",
                "The numbers are right, but swapped. The order is low, high.",
            ),
        ],
    )
    def test_numbers(self, pair, partial, points, verdict, slip):
        score = graded(file(pair=pair), key=key_with(partial=partial)).scores[1]
        assert (score.points, score.outcome, score.slip, score.answer) == (
            points,
            verdict,
            slip,
            pair,
        )
        assert score.text == f"low = {pair[0]:g}, high = {pair[1]:g}"

    def test_a_wrong_answer_gets_the_hint_and_a_blank_says_so(self):
        pick, pair, say = graded(WRONG).scores
        assert pick.message.endswith("The hint.")
        assert (pair.outcome, pair.points, pair.message) == ("blank", 0, "No answer was recorded.")
        assert (say.outcome, say.points, say.ref) == ("blank", 0, "")

    def test_nothing_handed_in_is_a_zero(self):
        assert outcome() == ("missing", 0)
        assert [score.points for score in graded().scores] == [0, 0, 0]

    def test_a_written_answer_waits_for_its_own_mark(self):
        others = [mark(1, text="Other."), mark(1, student="bo"), mark(1, name="pick"), mark(None)]
        assert outcome(WORDS, *others) == ("awaiting-marks", 2)
        score = graded(WORDS).scores[2]
        assert (score.outcome, score.message, score.hold) == ("unmarked", "Not marked yet.", None)
        assert (score.answer, score.text, score.ref) == ("Words.", "Words.", mark(1).about)

    def test_a_mark_is_a_share_of_the_points(self):
        assert outcome(WORDS, mark(0.5)) == ("graded", 4.5)
        assert outcome(WORDS, mark(0)) == ("graded", 2)
        assert outcome(WORDS, mark(1 / 3), key=key_with(points=(2, 3, 7))) == ("graded", 4.333333)

    def test_a_dropped_question_needs_no_mark(self):
        dropped = key_with(points=(2, 3, 0))
        assert outcome(WORDS, key=dropped) == ("graded", 2)
        assert outcome(WORDS, mark(1), mark(0, "jo"), key=dropped) == ("graded", 2)

    def test_markers_who_agree_share_their_comments(self):
        marks = [mark(0.4, comment="B"), mark(0.4000001, "jo"), mark(None, "al", comment="A")]
        score = graded(WORDS, *marks).scores[2]
        assert (score.outcome, round(score.points, 4), score.message) == ("marked", 2, "A\nB")
        assert (score.answer, score.text, score.ref) == ("Words.", "Words.", mark(1).about)

    def test_markers_who_differ_hold_the_grade_until_it_is_decided(self):
        facts = facts_of(WORDS, mark(0.4), mark(0.400002, "jo"))
        reason = "say has two different marks: 2.00001 in jo and 2 in say. Make the sheets agree."
        assert (outcome(facts), holds(facts)) == (("held", None), [(reason, points_for("say"))])
        assert outcome(decided(facts, question="say", points=1)) == ("graded", 3)

    def test_work_that_was_not_recorded_is_marked_by_a_person(self):
        typed = file(unrecorded={"pair": "fit.rse"})
        assert outcome(typed) == ("awaiting-marks", 0)
        assert outcome(typed, mark(0.5, text="fit.rse", name="pair")) == ("graded", 1.5)


class TestWhoIsNamed:
    @pytest.mark.parametrize(
        ("path", "named"),
        [
            ("in/BO.ipynb", "bo"),
            ("in/bo/ann.ipynb", "bo"),
            ("in/hw of Bo OSample", "bo"),
            ("in/o’sample, bo (2)", "bo"),
            ("in/osamplebo", "bo"),
            ("in/Ann Le'e W’u", "cy"),
            ("in/one two Ann Lee Wu", "cy"),
            ("in/Ann Lee Wu.ipynb", "cy"),
            ("in/x Wu Ann Lee", "cy"),
            ("in/Zoe\u0308 Twin", "7 d4"),
            ("in/7.ipynb", "7"),
            ("in/7.pdf", "7"),
            ("in/my d4", "d4"),
            ("in/homework 7", ""),
            ("in/Ann Lee", ""),
            ("in/boat", ""),
            ("in/Someone Else_7_assignsubmission_file/bo.ipynb", ""),
            ("in/Bo OSample_7_assignsubmission_file/cy.ipynb", "bo"),
            ("in/Someone Else_5_assignsubmission_file/bo.ipynb", "cy"),
            ("in/osamplebo_12_13_cy.ipynb", "bo"),
            ("in/hw_2027_01_cy.ipynb", "cy"),
        ],
    )
    def test_in_a_path(self, path, named):
        account = Account(LAYOUT, "Moodle:5", "", ("", ""), about="cy")
        traced = Students(KEY, facts_of(account)).trace(file(path=path))
        assert (traced.owner, traced.named) == ("ann", set(named.split()))
        assert traced.senders == set(named.split() or ["ann"])

    @pytest.mark.parametrize(
        ("path", "named"),
        [
            ("hw 12", ""),
            ("hw 123", "123"),
            ("hw q", ""),
            ("hw 1 2 Mary Jo Fox", "long"),
            ("Jo Fox x", "end"),
        ],
    )
    def test_short_ids_and_names_within_names(self, path, named):
        names = {
            "12": "",
            "123": "",
            "q": "",
            "long": "Mary Jo Fox",
            "end": "Jo Fox",
            "start": "Mary Jo",
        }
        entries = {s: Entry(s, {"name": name}, {}, {}, "") for s, name in names.items()}
        students = Students(replace(KEY, students=entries), Facts())
        assert students.trace(file(path=path)).named == set(named.split())
        assert str(students.by_id["12"]) == "12"

    def test_by_the_number_that_a_canvas_roster_gave(self):
        entries = {"101": Entry("v", {"name": "", "Section": "A"}, {}, {}, "")}
        assert Students(replace(KEY, students=entries, id_column="ID"), Facts()).known_as(
            "Canvas:101"
        )

    def test_by_id_or_address_in_any_case(self):
        students = Students(KEY, Facts())
        assert [students.require(typed).id for typed in ("ANN", "Bo@X.org")] == ["ann", "bo"]
        assert str(students.require("ann")) == "Ann Lee (ann)"
        padded = dict.fromkeys(("007", "X7", "08", "008"), KEY.students["ann"])
        assert Students(replace(KEY, students=padded), Facts()).require("7").id == "007"
        with pytest.raises(CourseError):
            Students(replace(KEY, students=padded), Facts()).require("8")
        assert students.known_as("Ann Lee") is students.known_as("") is None
        with pytest.raises(CourseError, match="no student 'anna'. Did you mean 'ann'"):
            students.require("anna")

    def test_an_id_in_three_others_paths_is_a_course_code(self):
        files = [file(s, s, f"d4/{s}", pick="a") for s in ("ann", "bo", "cy")]
        assert outcome(*files) == ("graded", 2)
        assert outcome(*files[:2], file("pdf", None, "d4/x")) == ("disputed", None)


class TestWhichFileCounts:
    def test_the_same_bytes_anywhere_are_one_file(self):
        found = graded(RIGHT, replace(RIGHT, path="again/x"))
        assert (found.status, found.total, found.work.notes) == ("graded", 5, [])

    def test_the_same_answers_twice_are_graded(self):
        found = graded(RIGHT, replace(RIGHT, path="in/two", digest="two"))
        assert (found.status, found.total) == ("duplicate", 5)
        labels = "in/one (noon, file one) and in/two (noon, file two)"
        assert found.work.notes == [f"The same answers are in {labels}."]

    def test_different_answers_are_held(self):
        reason = (
            "There are different answers in in/one (noon, file one) and in/two (noon, file two)."
        )
        assert holds(RIGHT, WRONG) == [(reason, "--file one", "--file two", TOTAL)]
        assert outcome(RIGHT, WRONG) == ("duplicate", None)
        assert [score.points for score in graded(RIGHT, WRONG).scores] == [None] * 3

    def test_a_file_gives_way_to_its_successors(self):
        third = file("three", pick="a")
        assert outcome(RIGHT, WRONG, Replaced("one", "two")) == ("graded", 0)
        chain = [Replaced("one", "two"), Replaced("two", "three")]
        assert outcome(RIGHT, WRONG, third, *chain) == ("graded", 2)
        assert outcome(RIGHT, WRONG, third, *chain, Replaced("three", "one")) == ("duplicate", None)
        assert outcome(RIGHT, WRONG, chain[0], Replaced("two", "one")) == ("duplicate", None)

    def test_a_borrower_who_replaces_a_copy_takes_nothing_from_its_owner(self):
        given = [RIGHT, replace(RIGHT, path="in/bo"), file("two", "bo", pick="a")]
        assert outcome(*given, Replaced("one", "two")) == ("graded", 5)
        assert graded(*given, Replaced("one", "two"), student="bo").work.notes == []

    def test_recorded_answers_count_before_a_copy_that_has_none(self):
        found = graded(RIGHT, file("two", unrecorded={"pick": "a"}), PDF, file("three", pick=None))
        assert found.status == "duplicate"
        found = graded(replace(RIGHT, ignored=2), file("two", unrecorded={"pick": "a"}), PDF)
        assert (found.status, found.total) == ("graded", 5)
        assert found.work.notes == [
            "in/ann.pdf is a PDF, not a notebook.",
            "in/two has no recorded answer: not run, or its outputs were cleared.",
            "Ignored 2 record(s) that were damaged or from another notebook.",
        ]

    def test_each_sighting_keeps_its_own_time(self):
        found = graded(RIGHT, replace(RIGHT, path="x", time="night"))
        assert [each.time for each in found.work.counted] == ["noon", "night"]

    def test_nothing_counts_in_another_assignments_notebook(self):
        other = file(owner="x", path="in/ann", pick="a", unrecorded={"say": "Words."})
        assert outcome(other) == ("wrong-assignment", None)
        assert (other.emptied(None).answers, other.emptied(None).unrecorded) == ({}, {})

    def test_the_fuller_reading_of_the_same_bytes_counts(self):
        for fuller in ({"unrecorded": {"say": "Words."}}, {"others": ("v-bo",)}):
            for path in ("a/one", "z/one"):
                assert not graded(RIGHT, replace(RIGHT, path=path, **fuller)).is_final

    @pytest.mark.parametrize(
        ("fields", "status", "note"),
        [
            ({"fault": Fault.CORRUPT}, "corrupt", "is damaged, or is not a notebook"),
            ({"fault": Fault.OVERSIZED, "what": "huge"}, "oversized", "is huge"),
            (
                {"owner": "x", "pick": "a"},
                "wrong-assignment",
                "is not a notebook from this assignment",
            ),
        ],
    )
    def test_a_file_that_cannot_be_read_is_no_zero(self, fields, status, note):
        found = graded(file("bad", path="in/ann", **fields), file())
        assert (found.status, found.total, found.work.notes[0]) == (status, None, f"in/ann {note}.")
        assert holds(PDF) == [("No file can be graded.", TOTAL, "--excused")]

    def test_an_empty_notebook_is_a_zero_even_beside_a_picture(self):
        picture = replace(PDF, what="a picture")
        assert outcome(file()) == outcome(file(), picture) == ("never-run", 0)
        assert outcome(picture) == outcome(file(), PDF) == ("not-a-notebook", None)
        assert outcome(HandedIn("in/ann", variant=KEY.class_token)) == ("never-run", 0)
        assert len(graded(file(), picture).work.notes) == 2

    def test_a_file_that_is_nobodys_is_listed_until_it_is_named_or_replaced(self):
        stray = replace(PDF, path="in/scan.pdf")
        assert grade(KEY, facts_of(stray, RIGHT)).strays == [
            "in/scan.pdf is a PDF, not a notebook."
        ]
        assert grade(KEY, facts_of(stray, PDF)).strays == []
        assert grade(KEY, facts_of(stray, RIGHT, Replaced("pdf", "one"))).strays == []


class TestDisputes:
    BORROWED = replace(RIGHT, path="in/bo")

    @pytest.mark.parametrize("student", ["ann", "bo"])
    def test_a_notebook_under_another_name_holds_both(self, student):
        found = graded(self.BORROWED, student=student)
        note = "in/bo (noon, file one) was handed in as bo's, but is the notebook of ann."
        assert (found.status, found.work.notes) == ("disputed", [note])
        assert holds(self.BORROWED) == [("Whose work this is is unclear.", "--file one", TOTAL)]

    def test_a_students_own_notebook_stands(self):
        assert outcome(self.BORROWED, WRONG) == ("graded", 0)

    def test_namesakes_are_both_named(self):
        assert "handed in as 7, d4's" in graded(replace(RIGHT, path="Zoë Twin")).work.notes[0]

    def test_an_empty_notebook_under_another_name_is_the_senders(self):
        assert outcome(file(path="in/bo")) == ("missing", 0)
        assert outcome(file(path="in/bo"), student="bo") == ("never-run", 0)

    def test_answers_of_two_students_hold_both(self):
        mixed = replace(self.BORROWED, others=("v-7", "v-cy", "v-stranger"))
        assert outcome(mixed, student="cy") == ("disputed", None)
        assert graded(mixed).work.notes == [
            "in/bo (noon, file one) was handed in as bo's and has answers of 7, cy, "
            "but is the notebook of ann."
        ]
        assert outcome(replace(RIGHT, others=("v-stranger",))) == ("graded", 5)

    def test_a_notebook_that_is_given_away_is_graded_on_its_own_data(self):
        for given in (self.BORROWED, RIGHT):
            facts = decided(facts_of(given), "bo", file="one")
            assert (outcome(facts, student="bo"), outcome(facts)) == (("graded", 5), ("missing", 0))
        facts = decided(facts_of(self.BORROWED, RIGHT), "bo", file="one")
        assert outcome(facts) == ("graded", 5)

    def test_a_notebook_under_its_owners_name_is_not_taken_from_them_unasked(self):
        facts = decided(facts_of(replace(RIGHT, path="in/ann")), "bo", file="one")
        note = "in/ann (noon, file one) came under this student's name, but was given to bo."
        assert (outcome(facts), graded(facts).work.notes) == (("disputed", None), [note])
        own = decided(facts_of(replace(RIGHT, path="in/ann")), file="one")
        assert graded(own).work.files.disputed == []

    def test_a_notebook_given_to_two_in_two_ledgers_is_held(self):
        facts = joined(*(decided(facts_of(self.BORROWED), s, file="one") for s in ("ann", "bo")))
        assert holds(facts) == [("in/bo (noon, file one) was given to ann and bo.", "--undo")]
        assert outcome(facts) == ("disputed", None)

    def test_a_choice_holds_until_a_new_file_comes(self):
        facts = decided(facts_of(RIGHT, WRONG), file="two")
        assert graded(facts).work.notes == ["in/one (noon, file one) is not counted."]
        facts.add(replace(WRONG, digest="saved again"))
        assert outcome(facts) == ("graded", 0)
        facts.add(file("three", pick="a"))
        reason = "in/three (noon, file three) came after you chose in/two (noon, file two)."
        assert holds(facts) == [(reason, "--file two", "--file three")]
        assert outcome(facts) == ("duplicate", None)
        assert outcome(decided(facts, file="one")) == ("graded", 5)


class TestLateness:
    PENALTY = LatePenalty(20)
    LATE, ON_TIME = Timing(True, about="one"), Timing(False, about="one")
    FROM_MOODLE = replace(RIGHT, path="all.zip/Ann Lee_5_assignsubmission_file_hw")
    FLAGGED = replace(RIGHT, path="all.zip/x_LATE_5_6_hw")
    IN_CANVAS = Account(LAYOUT, "Canvas:5", "", ("", ""), about="ann")

    def timed(self, *given):
        found = graded(*given)
        return found.lateness, found.total, found.penalty

    def test_a_penalty_is_a_share_of_the_points_of_late_work_alone(self):
        assert self.timed(RIGHT, self.LATE, self.PENALTY) == ("yes", 4, 20)
        assert self.timed(RIGHT, self.LATE) == ("yes", 5, 0)
        assert self.timed(RIGHT, self.PENALTY, Timing(True, about="other")) == ("", 5, 0)
        assert self.timed(decided(facts_of(self.PENALTY), is_late=True)) == ("", 0, 0)

    def test_the_instructor_outranks_the_platform_and_a_decision_outranks_both(self):
        facts = facts_of(RIGHT, self.PENALTY, PlatformTiming(True, "9:00", about="one"))
        assert self.timed(facts) == ("yes", 4, 20)
        facts.add(self.ON_TIME)
        assert self.timed(facts) == ("", 5, 0)
        assert self.timed(decided(facts, is_late=True)) == ("yes", 4, 20)
        assert self.timed(decided(facts, is_late=False)) == ("", 5, 0)

    def test_lateness_belongs_to_the_answers_in_any_file(self):
        again, timing = replace(RIGHT, digest="two"), [self.LATE, self.PENALTY]
        assert self.timed(RIGHT, again, Replaced("one", "two"), *timing) == ("yes", 4, 20)
        assert self.timed(decided(facts_of(RIGHT, again, *timing), file="two")) == ("yes", 4, 20)
        stamps = [
            PlatformTiming(False, "9:00", about="one"),
            PlatformTiming(True, "9:30", about="two"),
        ]
        assert self.timed(RIGHT, again, *stamps, self.PENALTY) == ("", 5, 0)

    def test_a_flag_in_a_name_counts_only_with_the_students_number(self):
        assert self.timed(self.FLAGGED, self.IN_CANVAS, self.PENALTY) == ("yes", 4, 20)
        unflagged = replace(RIGHT, path="all.zip/x_5_6_hw")
        assert self.timed(self.FLAGGED, unflagged, self.IN_CANVAS, self.PENALTY) == ("", 5, 0)
        assert self.timed(replace(RIGHT, path="in/not_late_5_6_hw"), self.PENALTY) == ("", 5, 0)

    def test_a_borrower_is_timed_by_their_own_copy(self):
        accounts = [self.IN_CANVAS, replace(self.IN_CANVAS, number="Canvas:8", about="bo")]
        copies = [replace(RIGHT, path="z/a_5_6_hw"), replace(RIGHT, path="z/b_LATE_8_9_hw")]
        facts = decided(facts_of(*copies, *accounts, self.PENALTY), "bo", file="one")
        assert outcome(facts, student="bo") == ("graded", 4)

    @pytest.mark.parametrize(
        ("given", "reason"),
        [
            ([RIGHT, LATE, ON_TIME], "These answers were given both as late and as on time."),
            (
                [FLAGGED],
                "The name of all.zip/x_LATE_5_6_hw says that it is late, but no --platform "
                "confirms it.",
            ),
            (
                [FROM_MOODLE, Download("w.csv", LAYOUT), replace(IN_CANVAS, number="Moodle:5")],
                "w.csv does not show when these answers came, and may be older than they are. "
                "Download it again, and give it with --platform.",
            ),
            (
                [RIGHT, WRONG, Replaced("two", "one"), Timing(True, about="two")],
                "These answers replace in/two (noon, file two), which was late.",
            ),
        ],
    )
    def test_a_doubt_holds_the_grade_if_there_is_a_penalty(self, given, reason):
        assert self.timed(*given) == self.timed(*given, LatePenalty(0)) == ("unknown", 5, 0)
        assert holds(*given, self.PENALTY) == [(reason, "--late", "--on-time")]

    def test_answers_that_replace_a_flagged_file_are_a_doubt(self):
        given = [self.FLAGGED, self.IN_CANVAS, WRONG, Replaced("one", "two")]
        assert self.timed(*given)[0] == "unknown"

    def test_no_doubt_without_a_cause(self):
        table = Download("w.csv", LAYOUT)
        assert self.timed(self.FROM_MOODLE, self.PENALTY) == ("", 5, 0)
        assert self.timed(replace(RIGHT, path="in/x_1_2_hw"), table, self.PENALTY) == ("", 5, 0)
        assert self.timed(RIGHT, WRONG, Replaced("two", "one"), self.PENALTY) == ("", 5, 0)

    def test_an_extension_counts_and_one_that_is_gone_again_is_a_doubt(self):
        facts = facts_of(RIGHT, self.PENALTY)
        for is_late, expected in ((True, 4), (False, 5), (True, None)):
            facts.say(PlatformTiming(is_late, "9:00", about="one"))
            assert graded(facts).total == expected

    def test_the_same_file_sent_again_after_the_deadline_is_on_time(self):
        for first, second in (("9:00", "9:30"), ("", "")):
            facts = facts_of(RIGHT, self.PENALTY, PlatformTiming(False, first, about="one"))
            facts.say(PlatformTiming(True, second, about="one"))
            assert outcome(facts) == ("graded", 5)

    def test_work_that_only_the_platform_has_is_no_zero(self):
        facts = facts_of(self.IN_CANVAS)
        assert outcome(facts) == ("missing", 0)
        facts.say(replace(self.IN_CANVAS, has_time_left=True))
        assert holds(facts) == [("They still have time to hand in.", TOTAL, "--excused")]
        assert outcome(RIGHT, replace(self.IN_CANVAS, has_time_left=True)) == ("graded", 5)
        facts.say(replace(self.IN_CANVAS, stamp="9:00"))
        facts.say(self.IN_CANVAS)  # from an older table
        reason = "The platform shows work of theirs, but no file was given. Download it."
        assert holds(facts) == [(reason, TOTAL, "--excused")]

    def test_a_hand_in_that_is_none_of_the_files_holds_the_grade(self):
        def shown(stamp, *more):
            timing = PlatformTiming(False, "9:00", about="one")
            return facts_of(RIGHT, timing, replace(self.IN_CANVAS, stamp=stamp), *more)

        assert outcome(shown("9:00")) == outcome(shown("")) == ("graded", 5)
        reason = (
            "The platform shows a hand-in of 9:30, which is not the notebook that was graded. "
            "Get that work or, to go by this notebook, say when it came."
        )
        damaged = [PDF, PlatformTiming(False, "9:30", about="pdf")]
        assert holds(shown("9:30", *damaged)) == [(reason, "--on-time", "--late")]
        assert outcome(decided(shown("9:30"), is_late=False)) == ("graded", 5)
        earlier = [WRONG, Replaced("two", "one"), PlatformTiming(False, "8:00", about="two")]
        assert outcome(shown("8:00", *earlier)) == ("graded", 5)
        unstamped = [
            RIGHT,
            PlatformTiming(False, "", about="one"),
            replace(self.IN_CANVAS, stamp="9"),
        ]
        assert outcome(*unstamped) == ("graded", 5)

    def test_two_penalties_hold_only_late_work(self):
        both = [RIGHT, self.PENALTY, LatePenalty(50)]
        assert outcome(*both) == ("graded", 5)
        reason = "Two copies of the ledger have different penalties. Give --late-penalty again."
        assert holds(*both, self.LATE) == [(reason, "--on-time")]

    def test_a_late_file_on_paper_loses_its_share_too(self):
        facts = facts_of(PDF, Timing(True, about="pdf"), self.PENALTY)
        for name, points in (("pick", 2), ("pair", 3), ("say", 0)):
            decided(facts, question=name, points=points)
        assert outcome(facts) == ("overridden", 4)


class TestDecisions:
    def test_a_later_decision_replaces_an_earlier_and_an_undo_all(self):
        facts = decided(facts_of(RIGHT), question="say", points=4)
        assert outcome(decided(facts, question="pick", points=0)) == ("graded", 7)
        assert outcome(decided(facts, question="say", points=1)) == ("graded", 4)
        assert outcome(decided(facts, excused=True)) == ("excused", None)
        assert outcome(decided(facts, total=0)) == ("overridden", 0)
        assert outcome(decided(facts, "bo", total=10), student="bo") == ("overridden", 10)
        assert outcome(decided(facts)) == ("graded", 5)
        assert outcome(facts, student="bo") == ("overridden", 10)

    def test_a_decision_that_was_undone_can_be_made_again(self):
        facts = facts_of(RIGHT)
        for _ in range(2):
            assert outcome(decided(facts, excused=True)) == ("excused", None)
            assert outcome(decided(facts)) == ("graded", 5)

    def test_points_are_held_when_the_answer_earns_something_else(self):
        facts = decided(facts_of(WRONG), question="pick", points=1)
        reason = "You gave 1 for pick, and since then the answer has come to earn 2, not 0."
        assert holds(facts, key=key_with("b")) == [(reason, points_for("pick"), "--undo")]
        assert graded(facts, key=key_with("b")).scores[0].points is None
        assert outcome(facts, key=key_with(points=(8, 3, 5))) == ("graded", 4)
        assert outcome(facts, key=key_with("b", points=(0, 3, 5))) == ("graded", 0)
        facts.add(RIGHT)
        facts.add(Replaced("two", "one"))
        assert holds(facts)[0][0].endswith("since then another answer has come to count.")

    def test_points_that_the_corrected_key_also_gives_stand(self):
        facts = decided(facts_of(WRONG), question="pick", points=2)
        assert outcome(facts, key=key_with("b")) == ("graded", 2)

    def test_points_outlive_a_first_mark_but_not_a_second(self):
        facts = decided(facts_of(WORDS), question="say", points=5)
        facts.say(mark(0.2))
        assert outcome(facts) == ("graded", 7)
        decided(facts, question="say", points=5).say(mark(0.2000001))
        assert outcome(facts) == ("graded", 7)
        facts.say(mark(None))
        assert outcome(facts) == ("graded", 7)
        facts.say(mark(0.4))
        assert holds(facts)[0][0].endswith("the answer has come to earn 2, not 1.")

    @pytest.mark.parametrize(
        ("key", "change"),
        [
            (key_with(points=(2, 3, 0)), "the assignment has become out of 5"),
            (key_with(points=(3, 2, 5)), "pick has become worth 3"),
            (key_with("b"), "in pick the answer has come to earn 0, not 2"),
        ],
    )
    def test_a_total_is_held_when_what_it_rested_on_changes(self, key, change):
        facts = decided(facts_of(RIGHT), total=9)
        reason = f"You set the total to 9 of 10, and since then {change}."
        assert holds(facts, key=key) == [(reason, TOTAL, "--undo")]
        assert outcome(facts, key=key) == ("held", None)

    def test_a_total_outlives_a_change_in_a_dropped_question(self):
        facts = decided(facts_of(RIGHT), key=key_with(points=(0, 3, 5)), total=8)
        assert outcome(facts, key=key_with("b", points=(0, 3, 5))) == ("overridden", 8)

    def test_a_total_settles_any_doubt_and_takes_no_penalty(self):
        for given in ([PDF], [RIGHT, WRONG], [WORDS], [RIGHT, Timing(True, about="one")]):
            found = graded(decided(facts_of(*given, LatePenalty(50)), total=7))
            assert (found.status, found.total, found.penalty) == ("overridden", 7, 0)

    def test_work_on_paper_needs_points_for_every_question(self):
        facts = decided(facts_of(PDF), question="pair", points=3)
        reason = "No file can be graded. You have yet to set the points for pick, say."
        assert holds(facts) == [(reason, points_for("pick"), TOTAL, "--excused")]

    def test_two_ledgers_that_differ_are_held_and_two_that_agree_are_not(self):
        one, same, other = (
            decided(facts_of(RIGHT), total=total, reason=reason)
            for total, reason in ((7, "Oral."), (7, "Spoken."), (8, "Oral."))
        )
        assert outcome(joined(one, same)) == ("overridden", 7)
        listed = "The total was set to 7; The total was set to 8"
        reason = f"Two copies of the ledger differ: {listed}. Decide again."
        assert holds(both := joined(one, other)) == [(reason, "--undo")]
        assert outcome(decided(both, total=6)) == ("overridden", 6)

    @pytest.mark.parametrize(
        ("request_", "words"),
        [
            ({"total": 7.5}, "The total was set to 7.5 (2027-05-01): Why."),
            (
                {"question": "say", "points": 2},
                "The points for say were set to 2 of 5 (2027-05-01): Why.",
            ),
            ({"file": "123456789", "reason": ""}, "The file 12345678 counts (2027-05-01)."),
            ({"is_late": True}, "Counted as late (2027-05-01): Why."),
            ({"is_late": False}, "Counted as on time (2027-05-01): Why."),
            ({"excused": True, "reason": " Wing X "}, "Excused (2027-05-01): Wing X."),
        ],
    )
    def test_in_words(self, request_, words):
        (decision,) = graded(decided(facts_of(file("123456789", pick="a")), **request_)).decisions
        assert in_words(decision) == words


class TestPapers:
    """Version A has the pair 10, 20 and the letter a. Version B has 11, 21 and b."""

    VERSIONS = {"A": KEY.students["ann"], "B": key_with("b").students["bo"]}
    EXAM = replace(KEY, versions=VERSIONS)

    def paper(self, sheet="entry.xlsx", version="A", marks=None, comment="", **answers):
        return Script(f"../exam/{sheet}", "", version, answers, marks or {}, comment, about="ann")

    def test_answers_are_checked_and_what_is_not_typed_waits(self):
        found = graded(self.paper(pick="a", pair=""), key=self.EXAM)
        assert (found.status, found.total, found.is_final) == ("awaiting-marks", 2, False)
        assert [score.outcome for score in found.scores] == ["right", "blank", "unmarked"]
        assert found.scores[2].message == "Not marked yet."
        assert grade(self.EXAM, Facts()).strays == []

    def test_an_empty_row_is_absent_until_every_question_is_decided(self):
        facts = facts_of(self.paper(version=""))
        for name in ("pick", "pair", "say"):
            found = graded(facts, key=self.EXAM)
            assert (found.status, found.total, found.holds) == ("absent", None, ())
            assert found.work.files.own == []
            decided(facts, key=self.EXAM, question=name, points=1)
        assert outcome(facts, key=self.EXAM) == ("overridden", 3)

    def test_a_mark_outranks_the_answer_and_keeps_its_slip(self):
        first = self.paper(pick="a", pair=[1.0, 2.0], comment="B")
        second = self.paper("jo.csv", "", {"pair": 0.5, "say": 1}, "A", pick="a")
        found = graded(first, second, key=self.EXAM)
        assert (found.status, found.total, found.work.comment) == ("graded", 8.5, "A\nB")
        assert (found.scores[1].message, found.scores[1].sheet) == ("You took logs.", "exam/jo.csv")

    def test_sheets_that_differ_hold_the_grade(self):
        both = [self.paper(pick="a"), self.paper("jo.csv", pick="b")]
        reason = "The sheets give different answers to pick. Make them agree."
        assert holds(*both, key=self.EXAM) == [(reason, points_for("pick"))]
        assert graded(*both, key=self.EXAM).scores[0].outcome == "unmarked"
        marked = self.paper("al.csv", marks={"pick": 1})
        assert outcome(*both, marked, key=self.EXAM) == ("awaiting-marks", 2)
        versions = [self.paper(), self.paper("jo.csv", "B")]
        reason = "The sheets give A and B as the version."
        assert holds(*versions, key=self.EXAM) == [(reason, "--version A", "--version B")]
        assert outcome(*versions, key=self.EXAM) == ("held", None)
        reason = "The sheets give no code as the version."
        assert holds(self.paper(version="", pick="a"), key=self.EXAM) == [
            (reason, "--version CODE")
        ]

    @pytest.mark.parametrize(
        ("answers", "is_held"),
        [
            ({"pair": [11.0, 21.0], "pick": ""}, True),
            ({"pair": [11.0, 21.0], "pick": "b"}, True),
            ({"pair": [11.0, 21.0], "pick": "a"}, False),
            ({"pair": [11.3, 21.0], "pick": "b"}, False),
            ({"pick": "b"}, False),
        ],
    )
    def test_a_right_number_from_another_version_raises_a_doubt(self, answers, is_held):
        reason = "The version is given as A, but the answers fit B. See the paper."
        expected = [(reason, "--version A", "--version B")] if is_held else []
        assert holds(facts := facts_of(self.paper(**answers)), key=self.EXAM) == expected
        found = graded(decided(facts, key=self.EXAM, version="a"), key=self.EXAM)
        assert (found.holds, found.work.solved) == ((), self.VERSIONS["A"])
        assert in_words(found.decisions[0]).startswith("The version is A (")

    def test_the_best_version_is_named_whatever_its_code(self):
        paper = self.paper(version="B", pair=[10.0, 20.0])
        assert "fit A" in holds(paper, key=self.EXAM)[0][0]
        assert not holds(self.paper(pick="b"), self.paper("jo.csv", pair=[1.0, 2.0]), key=self.EXAM)

    def test_marks_that_differ_outrank_a_right_answer_too(self):
        papers = [self.paper(pick="a", marks={"pick": 1}), self.paper("jo.csv", marks={"pick": 0})]
        score = graded(*papers, key=self.EXAM).scores[0]
        assert (score.outcome, score.points) == ("unmarked", None)

    def test_three_small_signs_raise_a_doubt_too(self):
        names = ["q1", "q2", "q3"]
        versions = {
            code: Entry(code, {}, {q: [row([n]), row([-n], "slip")] for q in names}, {}, "")
            for code, n in (("A", 1.0), ("B", 2.0))
        }
        key = replace(
            KEY, questions=[question(q, 1, "number", "x") for q in names], versions=versions
        )
        assert holds(self.paper(**dict.fromkeys(names, [-2.0])), key=key)
        assert not holds(self.paper(**dict.fromkeys(names[:2], [-2.0])), key=key)

    def test_two_right_choices_raise_no_doubt(self):
        versions = {c: Entry(c, {}, {q: [row(c.lower())] for q in "xy"}, {}, "") for c in "AB"}
        key = replace(
            KEY, questions=[question(q, 1, "choice", "ab") for q in "xy"], versions=versions
        )
        assert not holds(self.paper(x="b", y="b"), key=key)

    def test_with_no_roster_the_class_is_those_who_sat(self):
        named = [replace(self.paper(), name="Ann"), self.paper("jo.csv")]
        empty = replace(self.paper(version=""), about="bo")
        (found,) = grade(replace(self.EXAM, students={}), facts_of(*named, empty)).grades
        assert (str(found.student), found.student.entry.variant) == ("Ann (ann)", "ann")


class TestWords:
    def test_a_word_said_again_adds_nothing(self):
        facts = Facts()
        for percent in (10, 20, 20, 10):
            facts.say(LatePenalty(percent))
        assert len(facts.by_id) == 3
        assert [word.percent for word in Facts(facts.by_id).said(LatePenalty)] == [10]

    def test_a_sheet_covers_another_if_it_has_all_its_questions(self):
        whole, part = Script("a", answers={"x": "a"}, marks={"y": 1}), Script("b", marks={"x": 1})
        assert (whole.covers(part), whole.covers(whole), part.covers(whole)) == (True, True, False)

    def test_a_file_lies_in_its_own_folders_only(self):
        places = ["../in", "../in/late", "../in/late/a", "../i", "../in/lat", "../in/late/a/b"]
        found = map(file(location="../in/late/a").lies_in, places)
        assert list(found) == [True] * 3 + [False] * 3

    def test_a_ref_never_changes(self):
        """Sheets of release 0.1.0 hold refs made by this rule."""
        digest = hashlib.sha256(b'["v", "q", "\\u00e9"]').hexdigest()
        assert reference("v", "q", "é") == f"r{digest[:12]}"
        assert digest_of(["v", "q", "é"]) == digest[:20]  # which stored decisions hold

    def test_the_order_of_answers_in_a_file_means_nothing(self):
        assert (
            replace(RIGHT, answers=dict(reversed(RIGHT.answers.items()))).contents == RIGHT.contents
        )
