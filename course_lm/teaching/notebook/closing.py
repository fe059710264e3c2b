"""The closing cell of a homework, which says what the grader would find in the saved file."""

import json
from pathlib import Path
from textwrap import indent
from typing import Any

from course_lm.display.kernel import notebook_path, running_kernel
from course_lm.teaching.exercises.answers import spell_answer
from course_lm.teaching.notebook.cells import Notebook
from course_lm.teaching.notebook.notices import Notice, Tone
from course_lm.teaching.notebook.saved import TWO_ANSWERS, SavedWork, read_saved

READ_EACH_CELL = "Read each question's cell: the answer that it shows as Recorded is graded."
CANNOT_SEE = Notice(
    Tone.DOUBT,
    "This cell cannot see the notebook's file",
    f"{READ_EACH_CELL} Then save.\nIf you have renamed or moved the file, restart the kernel.",
)
NOT_RECORDED = "NOT RECORDED. Put your answer after `answer =` in its code cell, and run that."
CONFLICT = "NOT RECORDED. Different answers are shown. Delete the one that you do not want."
OTHERS = (
    "The file holds answers that were recorded for another student, so it would get no grade "
    "until your teacher has looked at it. Run those cells again, or delete them."
)


class SavedFile:
    """The notebook's file. It is behind the screen from the time a cell runs until it is saved."""

    def __init__(self) -> None:
        self.path = notebook_path()
        self.stamp_at_last_run = self.stamp()
        self.display_id = f"closing-{id(self)}"
        self.is_listed = False
        if shell := running_kernel():
            shell.events.register("post_run_cell", self.after_a_cell)

    def stamp(self) -> int | None:
        return self.path.stat().st_mtime_ns if self.path and self.path.is_file() else None

    def read(self) -> Notebook | None:
        try:
            return json.loads(self.path.read_bytes()) if self.path else None
        except (OSError, ValueError):
            return None

    def after_a_cell(self, result: Any) -> None:
        if result and ".recorded(" not in result.info.raw_cell:
            self.stamp_at_last_run = self.stamp()
            if self.is_listed and self.path:
                save_first(self.path).show(self.display_id, update=True)
                self.is_listed = False

    def show_answers(self, variant: str, questions: dict[str, dict[str, Any]]) -> None:
        notebook = self.read()
        if not notebook or not self.path:
            CANNOT_SEE.show()
        elif self.stamp() == self.stamp_at_last_run:
            save_first(self.path).show()
        else:
            findings(self.path, read_saved(notebook), variant, questions).show(self.display_id)
            self.is_listed = True


def save_first(path: Path) -> Notice:
    return Notice(
        Tone.DOUBT,
        "Save the notebook, then run this cell again",
        f"A cell has run since {path.name} was saved.\n"
        "If this notebook now has another name, restart the kernel first.",
    )


def findings(
    path: Path, saved: SavedWork, variant: str, questions: dict[str, dict[str, Any]]
) -> Notice:
    if saved.others or (saved.answers and saved.variant != variant):
        return Notice(Tone.BAD, f"Do not hand in {path.name} yet", OTHERS)
    lines = []
    for number, (name, question) in enumerate(questions.items(), start=1):
        if name in saved.answers:
            found = spell_answer(question["form"], saved.answers[name])
        elif name in saved.unrecorded:
            found = CONFLICT if saved.unrecorded[name].startswith(TWO_ANSWERS) else NOT_RECORDED
        else:
            found = "NO ANSWER"
        lines.append(f"{number}. {question.get('title', name)}\n{indent(found, '    ')}")
    count = len(questions.keys() & saved.answers.keys())
    heading = f"In {path.name}, the grader would find {count} of {len(questions)} answers"
    return Notice(Tone.GOOD if count == len(questions) else Tone.BAD, heading, "\n".join(lines))
