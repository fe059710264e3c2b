"""Grade a class: take in new files, read the marks, and write everything that follows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from course_lm.coursework import gradebook, ledger, reports, returning
from course_lm.coursework.decisions import chosen_files, standing_decisions
from course_lm.coursework.folders import claimed
from course_lm.coursework.intake import take_in
from course_lm.coursework.key import Key, Question, is_written, read_key
from course_lm.coursework.marking import gather_marks, read_sheets, reference
from course_lm.coursework.matching import Work, match_files
from course_lm.coursework.platforms.tables import read_table
from course_lm.coursework.scoring import Result, score_student
from course_lm.coursework.senders import Directory
from course_lm.coursework.sheet_writer import Renewal, ToMark, plan_renewal, renew
from course_lm.coursework.student_plots import plots_by_question
from course_lm.errors import CourseError
from course_lm.files import require_writable, write_together, write_whole
from course_lm.teaching.exercises.answers import spell_answer


@dataclass
class Outcome:
    results: list[Result]
    strays: list[str]
    changes: list[gradebook.Change] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    next_steps: list[str] = field(default_factory=list)


class Grading:
    """One run on a grades folder. Add to the ledger, and then ``conclude``."""

    def __init__(self, folder: Path, key: Key, out: Path) -> None:
        self.folder, self.key, self.out, self.marking = folder, key, out, out / "marking"
        self.ledger = ledger.read_ledger(out, key)
        self.is_first_run = not self.ledger.runs
        self.before = self.ledger.grades or gradebook.grades_without_a_ledger(out)
        self.ledger.runs += 1
        self.by_variant = {entry["variant"]: entry for entry in key["students"].values()}
        require_writable(*(out / name for name in (*gradebook.NAMES, *returning.NAMES)))

    def take_in(self, place: Path, is_late: bool | None = None) -> None:
        take_in(place, is_late, self.ledger, self.key, self.folder, self.out)

    def use_platform(self, path: Path, column: str | None, encoding: str | None) -> None:
        """Go by a worksheet or a gradebook from now on, for senders, lateness and the upload."""
        table, last = read_table(path, encoding), self.ledger.platform or {}
        self.ledger.platform = {"table": vars(table), "column": column or last.get("column")}
        if last and last["table"]["rows"] == table.rows:  # not downloaded again since the upload
            self.ledger.platform["offered"] = last.get("offered", {})
        link = returning.link_to(self.key, self.ledger.platform)
        returning.take_lateness(link, self.ledger.files)

    def conclude(self, encoding: str | None = None) -> Outcome:
        if not self.ledger.files and not self.ledger.grades:
            raise CourseError("There is nothing to grade yet. Give a folder or a zip of notebooks.")
        link = returning.link_to(self.key, self.ledger.platform) if self.ledger.platform else None
        directory = Directory(self.key, link.by_number if link else None)
        work, strays = match_files(
            self.key, self.ledger.files, chosen_files(self.ledger), directory
        )
        to_mark = self.answers_to_mark(work)
        outcome, is_settled = Outcome([], strays), False
        while not is_settled:  # again, if a marker saved a sheet in the meantime
            renewals = self.read_marks(to_mark, encoding, outcome)
            outcome.results = self.score(work)
            require_writable(*(sheet.path for each in renewals for sheet in each.replaces))
            self.write_grades(outcome, link)
            is_settled = all(map(renew, renewals))
        outcome.changes = gradebook.changes_since(self.before, outcome.results)
        self.write_pages(outcome, to_mark)
        return outcome

    @property
    def written_questions(self) -> list[Question]:
        return [question for question in self.key["questions"] if is_written(question)]

    def answers_to_mark(self, work: dict[str, Work]) -> dict[str, list[ToMark]]:
        to_mark: dict[str, list[ToMark]] = {q["id"]: [] for q in self.written_questions}
        for student, file in ((student, each.file) for student, each in work.items()):
            if file is None or not any(map(file.answers.get, to_mark)):
                continue
            kept = self.out / ledger.KEPT / file.kept_name
            plots = plots_by_question(kept, self.key["questions"])
            for question in self.written_questions:
                if not (answer := file.answers.get(name := question["id"])):
                    continue
                text = spell_answer(question["form"], answer)
                ref = reference(self.key["students"][student]["variant"], name, text)
                figures = self.by_variant[str(file.variant)]["figures"][name]
                to_mark[name].append(ToMark(ref, student, text, figures, plots.get(name, [])))
                unmarked = ledger.Mark(
                    student=student, question=name, answer=text, share=None, comment="", sheet=""
                )
                self.ledger.marks.setdefault(ref, unmarked)
        return to_mark

    def read_marks(
        self, to_mark: dict[str, list[ToMark]], encoding: str | None, outcome: Outcome
    ) -> list[Renewal]:
        sheets = read_sheets(self.marking, encoding)
        outcome.notices += gather_marks(sheets, self.ledger.marks, self.key)
        plans = (
            plan_renewal(self.marking, question, to_mark[question["id"]], sheets, self.ledger.marks)
            for question in self.written_questions
        )
        return list(filter(None, plans))

    def score(self, work: dict[str, Work]) -> list[Result]:
        decisions, results = standing_decisions(self.ledger), []
        for student, entry in self.key["students"].items():
            own, questions = work[student], self.key["questions"]
            solved = self.by_variant[str(own.file.variant)] if own.file else entry
            results.append(
                score_student(
                    student, entry, solved, own, questions, decisions[student], self.ledger
                )
            )
        if self.is_first_run:
            gradebook.require_earlier_work(self.before, results, self.out)
        elif unknown := self.before.keys() - self.key["students"].keys():
            raise CourseError(
                f"{self.out} has a grade for {min(unknown)}, who is not in this key. Was an older "
                "key put back? Run assign with the whole roster, which makes the same data again."
            )
        return results

    def write_grades(self, outcome: Outcome, link: returning.Link | None) -> None:
        files = gradebook.gradebook_files(self.out, self.key, outcome.results, self.ledger)
        outcome.notices += [
            f"The gradebook is written afresh. The one that was there is kept as {path}."
            for path in files
            if path.name not in gradebook.NAMES
        ]
        if link:
            uploads, outcome.next_steps = returning.files_to_return(
                link, self.key, outcome.results, self.ledger.files, self.out
            )
            files |= uploads
        self.ledger.grades = {r.student: (r.total, r.status) for r in outcome.results}
        write_together({**files, self.out / ledger.NAME: self.ledger.as_text()})

    def write_pages(self, outcome: Outcome, to_mark: dict[str, list[ToMark]]) -> None:
        for result in outcome.results:
            page = reports.feedback_page(self.key, result)
            write_whole(self.out / "feedback" / f"{result.student}.html", page)
        for question in self.written_questions:
            reports.write_answer_pages(self.marking, self.key, question, to_mark[question["id"]])
        decide = f'course-lm decide "{self.folder}" STUDENT --out "{self.out}"'
        report = reports.class_report(
            self.key, outcome.results, outcome.changes, outcome.strays, decide
        )
        write_whole(self.out / "report.html", report)


@contextmanager
def grading(folder: Path, out: Path) -> Iterator[Grading]:
    key = read_key(folder)
    with claimed(out, "gradebook.csv"):
        yield Grading(folder, key, out)
