"""Notebooks that were saved under releases 0.1 and 0.2 keep their answers."""

import shutil

import pytest

RSE, INTERVAL, CHOICE, WORDS = "rse-by-hand", "interval-for-one", "more-trees", "advise-the-nursery"
OF_001 = {
    RSE: [3.0455626164767753],
    INTERVAL: [17.903, 999],
    CHOICE: "c",
    WORDS: "One tree needs the prediction interval, not that for $\\beta_1$; très sûr.",
}
AS_RELEASE_0_2_READS_THEM = {
    "format_1/in/009.ipynb": {RSE: [2.519847347709084], WORDS: "Not sure."},
    "format_2/in/001.ipynb": OF_001,
    "format_2/in/class.ipynb": {RSE: [2.020833424542591], CHOICE: "a", WORDS: "=1+1; no idea"},
    "format_2/late/002.ipynb": {
        RSE: [2.6532938438711087],
        INTERVAL: [18.747123820025287, 24.05543012139647],
        CHOICE: "c",
    },
}


@pytest.fixture
def old(open_notebook, handed_out):
    shutil.copytree(handed_out / "format_2/journal", ".", dirs_exist_ok=True)
    return open_notebook(handed_out / "format_2/in/001.ipynb")


@pytest.mark.parametrize("name", AS_RELEASE_0_2_READS_THEM)
def test_the_answers_are_the_same_before_and_after_a_new_set_up(open_notebook, handed_out, name):
    screen = open_notebook(handed_out / name)
    saved = screen.save()
    assert (saved.answers, saved.others) == (AS_RELEASE_0_2_READS_THEM[name], set())
    assert (saved.unrecorded, saved.ignored) == ({}, 0)
    for cell in screen.cells:  # what is shown nowhere else is then shown by the set-up
        cell["outputs"] = []
    for _ in range(2):
        screen.restart()
        for cell in [each for each in screen.cells if each["id"] in ("your-id", "set-up")]:
            screen.run(cell["id"])
        assert screen.save().answers == saved.answers


def test_answers_that_only_the_hidden_file_has_are_brought_in(old):
    for cell in old.cells:
        cell["outputs"] = []
    assert old.save().answers == {}
    assert "Question 2: lower = 17.903, upper = 999" in old.run("set-up")
    assert old.save().answers == OF_001


def test_the_notebooks_own_answer_outranks_the_hidden_file(old):
    hidden = next(old.path.parent.glob(".*.answers"))
    hidden.write_text(hidden.read_text().replace('"c"', '"b"').replace("2027", "2099") + '\n{"ans')
    assert "Question 3: (c)" in old.run("set-up")


def test_an_answer_that_was_replaced_never_comes_back(old):
    old.run("set-up")
    old.run("work-1", "answer = 1")
    assert old.save().answers == OF_001 | {RSE: [1]}
    assert "Question 1" not in old.run("set-up")
    old.run("work-1", "answer = typo")
    assert RSE not in old.save().answers  # though the old outputs below hold it, unseen
    old.restart()
    old.run("set-up")
    assert RSE not in old.save().answers


def test_where_the_file_cannot_be_seen_each_old_output_counts_for_its_question(old):
    next(old.path.parent.glob(".*.answers")).unlink()
    del old.shell.user_ns["__session__"]
    assert "Question" not in old.run("set-up")
    assert old.save().answers == OF_001


def test_a_cell_pasted_from_another_student_is_named(old, open_notebook, handed_out):
    friend = open_notebook(handed_out / "format_2/late/002.ipynb", "friend.ipynb")
    old.cells.insert(0, friend.cell("work-3"))
    saved = old.save()
    assert (saved.answers, saved.others) == (OF_001, {friend.save().variant})
