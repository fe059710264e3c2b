"""The answers that a person must mark, each with what its marker needs to see."""

from dataclasses import dataclass
from pathlib import Path

from course_lm.coursework.collect.student_plots import plots_by_question
from course_lm.coursework.grade.grades import Grade
from course_lm.coursework.grade.scores import Score
from course_lm.coursework.store.key import Entry, Key
from course_lm.teaching.exercises.answers import spell_answer


@dataclass(frozen=True)
class ToMark:
    ref: str
    student: str
    answer: str
    figures: str
    plots: list[str]


def answers_to_mark(key: Key, grades: list[Grade], kept: Path) -> dict[str, list[ToMark]]:
    """Return them by question. ``kept`` is the folder of handed-in files."""
    to_mark: dict[str, list[ToMark]] = {question.id: [] for question in key.questions}
    for grade in grades:
        scores, file = [score for score in grade.scores if score.ref], grade.work.file
        if not scores or file is None or grade.work.solved is None:
            continue
        plots = plots_by_question(kept / file.kept_name, key.questions)
        for score in scores:
            name, figures = score.question.id, figures_for(score, grade.work.solved)
            answer = ToMark(score.ref, grade.student.id, score.text, figures, plots.get(name, []))
            to_mark[name].append(answer)
    return to_mark


def figures_for(score: Score, entry: Entry) -> str:
    question = score.question
    if question.is_written:
        return entry.figures[question.id]
    return f"right answer: {spell_answer(question.form, entry.checks[question.id][0]['value'], 5)}"
