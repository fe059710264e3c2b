"""From roster to gradebook, with marks worked out by hand."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from course_lm.cli import main
from course_lm.publishing.running import read_notebook, run, write_notebook
from course_lm.teaching.coursework import assigning, submissions
from course_lm.teaching.homework import RECORD_TYPE

ROSTER = "Student ID;Name;Section\n007;<script>Zoë</script>;=1+1\n008;B;x\n009;C;x\n"
MODEL = 'fit = clm.lm("bodyfat ~ triceps + midarm", data)\nanswer = '
CLIENT = 'fit.predict({"triceps": 27, "midarm": 29}, level=0.9, interval='
ASSIGN = ["assign", "a.toml", "--roster", "roster.csv", "--out", "hw"]


@pytest.fixture(autouse=True)
def assigned():
    """The example assignment: 2 and 3 points for numbers, 1 for a choice, 4 for words."""
    Path("roster.csv").write_text(ROSTER, "utf-8")
    Path("in").mkdir()
    assert main(["new-assignment", "a.toml"]) == main(ASSIGN) == 0


def key():
    return json.loads(Path("hw/key.json").read_text())


def grade(source="in"):
    assert main(["grade", "hw", source, "--out", "out"]) == 0
    table = pd.read_csv("out/gradebook.csv", dtype=str, keep_default_na=False)
    return table.set_index("student_id")


def outcomes(source="in"):
    return [f"{row.status} {row.total}".strip() for row in grade(source).itertuples()]


def worked(student, answers):
    notebook = read_notebook(Path(f"hw/students/{student}.ipynb"))
    cells = [cell for cell in notebook.cells if cell.id.startswith("work-")]
    for cell, code in zip(cells, answers, strict=True):
        cell.source = cell.source.replace("homework.record", f"{code}\nhomework.record")
    return run(notebook, student)


def hand_in(student, name, *records):
    """Write a notebook with (question, answer, hour) records, without starting a kernel."""
    notebook = read_notebook(Path(f"hw/students/{student}.ipynb"))
    for question, answer, hour in records:
        record = {"question": question, "answer": answer, "time": f"2027-01-01T{hour}:00:00+00:00"}
        data = {
            RECORD_TYPE: {"records": [record | {"variant": notebook.metadata.course_lm.variant}]}
        }
        output = nbformat.v4.new_output("display_data", data)
        notebook.cells.append(nbformat.v4.new_code_cell("raise SystemExit", outputs=[output]))
    write_notebook(notebook, Path("in", name))
    return Path("in", name)


def mark(*marks):
    """Fill the sheet in as a European spreadsheet would save it, ids' zeros lost."""
    path = "out/marking/advise-the-nursery.csv"
    pd.read_csv(path).assign(mark=marks, comment="-1, <b>\nok").to_csv(
        path, sep=";", decimal=",", index=False
    )


def test_a_right_a_slipping_and_a_careless_student_in_real_kernels():
    right = [
        MODEL + "fit.rse",
        MODEL + CLIENT + '"prediction")',
        'answer = "C"',
        'answer = "=No; <i>"',
    ]
    slipping = [
        MODEL + "(fit.ss_residual / 20) ** 0.5",
        MODEL + CLIENT + '"confidence")',
        'answer = "c"',
        "",
    ]
    careless = [MODEL + "round(fit.rse, 2)", "answer = [1, 2, 3]", 'answer = "a"', ""]
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("../../final.ipynb", nbformat.writes(worked("007", right)))
        archive.writestr("b/Untitled (2)", nbformat.writes(worked("008", slipping)))
        notebook = worked("009", careless)
        notebook.cells.reverse()
        archive.writestr("c.ipynb", nbformat.writes(notebook))
        archive.writestr("__MACOSX/._c.ipynb", "clutter")
    assert outcomes("all.zip") == ["awaiting-marks 6", "graded 1", "graded 2"]
    assert not Path("../../final.ipynb").exists()
    assert "You divided by n, not" in Path("out/feedback/008.html").read_text("utf-8")
    assert "1 ×</strong> That is the interval for the mean" in Path("out/report.html").read_text(
        "utf-8"
    )
    assert "'=No; <i>" in Path("out/marking/advise-the-nursery.csv").read_text("utf-8")

    mark(3.5)
    assert outcomes("all.zip") == outcomes("all.zip") == ["graded 9.5", "graded 1", "graded 2"]
    page = Path("out/feedback/007.html").read_text("utf-8")
    assert "&lt;script&gt;Zoë" in page
    assert ">-1, &lt;b&gt;\nok<" in page
    assert not any(tag in page for tag in ("<script>", "<i>", "<b>"))
    assert grade("all.zip").loc["007", "Section"] == "'=1+1"


def test_the_latest_answer_counts_wherever_it_stands():
    hand_in("007", "a", ("more-trees", "c", 11), ("more-trees", "a", 10))
    hand_in("008", "b", ("more-trees", "c", 10), ("more-trees", "a", 11))
    assert outcomes() == ["graded 1", "graded 0", "missing 0"]


def test_a_mark_stays_with_the_answer_that_it_was_given_for():
    hand_in("007", "a", ("advise-the-nursery", "First try.", 10))
    grade()
    mark(2)
    hand_in("007", "a", ("advise-the-nursery", "Second try.", 11))
    assert outcomes()[0] == "awaiting-marks 0"
    hand_in("007", "a", ("advise-the-nursery", "First try.", 10))
    assert outcomes()[0] == "graded 2"


def test_an_impossible_mark_is_refused_with_its_line(capsys):
    hand_in("007", "a", ("advise-the-nursery", "Words.", 10))
    grade()
    mark(40)
    assert main(["grade", "hw", "in", "--out", "out"]) == 1
    assert "line 2: the mark '40'" in capsys.readouterr().err


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-200])


def pad(path):
    path.write_bytes(path.read_bytes() + b" " * submissions.MAX_BYTES)


def zip_up(path):
    with zipfile.ZipFile("in/mine.zip", "w") as archive:
        archive.write(path, "work/mine.ipynb")
    path.unlink()


def from_another_key(path):
    assert main([*ASSIGN[:-1], "other"]) == 0
    shutil.copy("other/students/007.ipynb", "in/lms_007_late.ipynb")
    path.unlink()


@pytest.mark.parametrize(
    ("damage", "outcome"),
    [
        (Path.unlink, "missing 0"),
        (cut_short, "corrupt"),
        (pad, "oversized"),
        (lambda path: cut_short(path) or shutil.copy("hw/students/007.ipynb", "in"), "corrupt"),
        (zip_up, "graded 1"),
        (from_another_key, "wrong-assignment"),
        (lambda path: shutil.copy("hw/students/007.ipynb", path), "never-run 0"),
        (lambda path: shutil.copy(path, "in/009.ipynb"), "duplicate 1"),
        (lambda path: hand_in("007", "again", ("more-trees", "a", 12)), "duplicate"),
        (lambda path: Path("in/007.pdf").write_bytes(b"%PDF\xff"), "graded 1"),
        (
            lambda path: hand_in(
                "007", "a", ("rse-by-hand", {"x": 1}, 10), ("more-trees", "c", 10)
            ),
            "graded 1",
        ),
    ],
)
def test_a_bad_file_affects_only_its_own_row(damage, outcome):
    hand_in("008", "b", ("more-trees", "c", 10))
    Path("in/nobodys.ipynb").write_text("[" * 100_000)
    damage(hand_in("007", "a", ("more-trees", "c", 10)))
    assert outcomes() == [outcome, "graded 1", "missing 0"]
    assert "nobodys.ipynb is damaged" in Path("out/report.html").read_text("utf-8")


def test_a_cell_pasted_from_a_friend_counts_for_neither():
    mine = read_notebook(hand_in("007", "a", ("rse-by-hand", [0], 10)))
    friends = read_notebook(hand_in("008", "b", ("more-trees", "c", 10)))
    mine.cells.insert(0, friends.cells[-1])
    write_notebook(mine, Path("in/a"))
    assert outcomes() == ["graded 0", "graded 1", "missing 0"]
    assert "Ignored 1" in grade().loc["007", "notes"]


def test_a_notebook_holds_no_answer_no_secret_and_no_other_student():
    text, students = Path("hw/students/007.ipynb").read_text(), key()["students"]
    nbformat.validate(nbformat.reads(text, 4))
    answers = {s: entry["checks"]["rse-by-hand"][0]["value"][0] for s, entry in students.items()}
    assert len(set(answers.values())) == 3
    for private in (
        key()["secret"],
        students["008"]["variant"],
        str(answers["007"])[:6],
        "You divided",
    ):
        assert private not in text


@pytest.mark.skipif(not shutil.which("git"), reason="no git")
def test_git_ignores_the_key():
    subprocess.run(["git", "init", "-q"], check=True)
    assert subprocess.run(["git", "check-ignore", "-q", "hw/key.json"], check=False).returncode == 0


def snapshot():
    return {path: path.read_bytes() for path in Path("hw").rglob("*") if path.is_file()}


def test_a_late_student_is_added_and_nothing_else_changes():
    before, entries = snapshot(), key()["students"]
    Path("hw/students/008.ipynb").unlink()
    Path("roster.csv").write_text(ROSTER + "010;D;y\n", "utf-8")
    assert main(ASSIGN) == 0
    changed = {path.name for path, content in snapshot().items() if before.get(path) != content}
    assert changed == {"key.json", "010.ipynb"}
    assert entries.items() < key()["students"].items()


def test_an_interrupted_run_leaves_the_key_whole_and_can_be_finished(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = snapshot()
    Path("roster.csv").write_text(ROSTER + "010;D;y\n", "utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupt)
        assert main(ASSIGN) == 130
    assert snapshot() == before
    assert assigning.assign(Path("a.toml"), Path("roster.csv"), Path("hw")) == (1, 4)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("a.toml", "points = 3", "points = 5", "different questions"),
        ("a.toml", "points = 3", "point = 3", "Did you mean 'points'"),
        ("a.toml", "more-trees", "more-tree", "question 3: there is no exercise"),
        ("roster.csv", ";B;", ";Bea;", "name of 008"),
        ("roster.csv", "008", "8", "leading zeros"),
        ("roster.csv", "008", "../x", "line 3: the id '../x' is not a safe"),
        ("roster.csv", "008", "NUL", "line 3: the id 'NUL' is not a safe"),
        ("roster.csv", "008", "", "line 3: the student's id is missing"),
        ("roster.csv", "008", "1,23457E+11", "line 3: a spreadsheet has rounded"),
        (
            "roster.csv",
            "008;B;x\n009",
            "ab;B;x\nAB",
            "line 4: the id 'AB' repeats the one on line 3",
        ),
        ("roster.csv", "Student ID", "Number", "--id-column"),
    ],
)
def test_a_refused_run_names_the_cause_and_changes_nothing(capsys, file, old, new, message):
    before = snapshot()
    Path(file).write_text(Path(file).read_text("utf-8").replace(old, new), "utf-8")
    assert main(ASSIGN) == 1
    assert message in capsys.readouterr().err
    assert snapshot() == before


def test_late_work_alone_cannot_replace_the_classs_grades(capsys):
    Path("roster.csv").write_text("student_id\n" + "\n".join("abcdef"))
    main(ASSIGN)
    for student in "abcdef":
        hand_in(student, f"{student}.ipynb", ("more-trees", "c", 10))
    Path("in/f.ipynb").rename("late.ipynb")
    grade()
    assert main(["grade", "hw", "late.ipynb", "--out", "out"]) == 1
    assert "5 students" in capsys.readouterr().err
    assert main(["grade", "hw", "in", "late.ipynb", "--out", "out"]) == 0
    assert pd.read_csv("out/gradebook.csv")["total"].sum() == 6


PRIVATE = """
from course_lm.teaching.kinds import Choice

class Pick(Choice):
    'Pick one.'
    id = title = hint = explanation = "pick"
    options = why_not = {"a": "A", "b": "B"}
    correct = "a"
"""


@pytest.mark.parametrize(
    ("last_line", "message"),
    [
        ('correct = "b"', "different answers"),
        ('correct = "B"', "correct must be"),
        ("def solve(self, data): return data.oops", "'pick' failed on line 8"),
    ],
)
def test_a_changed_or_faulty_private_exercise_is_named(capsys, last_line, message):
    Path("a.toml").write_text('title = "T"\nprivate = "p.py"\n[[question]]\nexercise = "pick"')
    Path("p.py").write_text(PRIVATE)
    assert main([*ASSIGN[:-1], "private"]) == 0
    Path("p.py").write_text(PRIVATE.replace('correct = "a"', last_line + "  # changed"))
    assert main([*ASSIGN[:-1], "private"]) == 1
    assert message in capsys.readouterr().err


def test_a_folder_with_other_files_is_not_taken_over():
    assert main([*ASSIGN[:-1], "."]) == 1
    assert not Path(".gitignore").exists()


def test_a_key_and_a_notebook_stored_in_format_one_still_grade():
    stored = Path(__file__).parent / "format_1"
    shutil.copy(stored / "stored-key.json", "hw/key.json")
    shutil.copy(stored / "handed-in.json", "in")
    assert outcomes() == ["awaiting-marks 3"]  # right number and choice, wrong interval
