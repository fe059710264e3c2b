"""One run on a folder of grades: add facts, grade, and write everything that follows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from course_lm.coursework.collect import decisions, downloads, intake
from course_lm.coursework.collect.marks import take_marks
from course_lm.coursework.collect.sheet_reader import Sheet, read_sheets
from course_lm.coursework.grade.grades import ClassGrades, Grade, grade
from course_lm.coursework.grade.students import Students
from course_lm.coursework.results import gradebook, reports, upload
from course_lm.coursework.results.sheet_writer import Renewal, plan_renewal, renew
from course_lm.coursework.results.to_mark import ToMark, answers_to_mark
from course_lm.coursework.store import key_file, ledger, migrations
from course_lm.coursework.store.facts import Account, Download, HandedIn, LatePenalty
from course_lm.coursework.store.folders import (
    claimed,
    move_aside,
    seen_from,
    sha256,
    write_views,
    written_in,
)
from course_lm.coursework.store.key import Key
from course_lm.coursework.store.summary import Line, Summary
from course_lm.coursework.tables import read_table
from course_lm.errors import CourseError, list_some
from course_lm.files import contents_of, require_writable


@dataclass(frozen=True)
class Conclusion:
    result: ClassGrades
    changes: list[gradebook.Change]
    notices: list[str]
    next_steps: list[str]


class Run:
    """Add facts with the methods, and then ``conclude``. Until then the ledger is not touched."""

    def __init__(self, folder: Path, key: Key, out: Path, encoding: str | None) -> None:
        self.folder, self.key, self.out, self.encoding = folder, key, out, encoding
        self.ledger = ledger.read_ledger(out, key, folder)
        self.facts, self.marking = self.ledger.facts, out / ledger.MARKING
        self.before = self.ledger.summary.lines if self.ledger.summary else {}
        self.is_new = not self.facts.by_id
        self.notices = [f"{copy} is joined to the ledger." for copy in self.ledger.copies]
        if unknown := self.before.keys() - key.students.keys():
            raise CourseError(
                f"{out} has a grade for {min(unknown)}, who is not in this key. Was an older "
                "key put back? Run assign with the whole roster, which makes the same data again."
            )
        views = (gradebook.WORKBOOK, gradebook.CSV, upload.GRADES, upload.FEEDBACK)
        require_writable(*(out / name for name in views))

    def take_in(self, places: list[tuple[Path, bool | None]]) -> None:
        """Each place comes with whether it was late, or None if that was not said."""
        batches = [intake.read_batch(*each, self.key, self.folder, self.out) for each in places]
        self.notices += intake.take_in(batches, self.facts, Students(self.key, self.facts))

    def take_table(self, path: Path, column: str | None) -> None:
        table = read_table(path, self.encoding)
        self.notices += downloads.take_table(table, column, self.key, self.facts)

    def set_penalty(self, percent: float) -> None:
        self.facts.say(LatePenalty(percent))

    def decide(self, typed: str, request: decisions.Request) -> None:
        student = Students(self.key, self.facts).require(typed)
        self.read_marks()  # so that the decision rests on the marks that its maker has seen
        own = next(each for each in grade(self.key, self.facts).grades if each.student == student)
        decisions.decide(request, own, self.key, self.facts, date.today().isoformat())

    def read_marks(self) -> list[Sheet]:
        sheets = read_sheets(self.marking, self.encoding)
        self.notices += take_marks(sheets, self.key, self.facts, self.ledger.joined)
        return sheets

    def conclude(self) -> Conclusion:
        if not self.facts.every(HandedIn) and not self.before:
            raise CourseError("There is nothing to grade yet. Give a folder or a zip of notebooks.")
        downloads.time_by_accounts(self.key, self.facts)
        is_settled = False
        while not is_settled:  # again, if a marker saved a sheet in the meantime
            sheets = self.read_marks()
            result = grade(self.key, self.facts)
            if self.is_new:
                migrations.require_earlier_work(self.before, result.grades, self.out)
            to_mark = answers_to_mark(self.key, result.grades, self.out / intake.KEPT)
            renewals = self.renewals(to_mark, sheets)
            require_writable(*(sheet.path for each in renewals for sheet in each.replaces))
            changes = gradebook.changes_since(self.before, result.grades)
            files = gradebook.gradebook_files(self.key, result.grades)
            files |= self.pages(result, changes, to_mark)
            next_steps = self.add_upload(result.grades, files)
            self.write(files, self.summary(result.grades, files, sheets, renewals))
            is_settled = all(map(renew, renewals))
        for copy in self.ledger.copies:
            move_aside(copy)
        return Conclusion(result, changes, list(dict.fromkeys(self.notices)), next_steps)

    def renewals(self, to_mark: dict[str, list[ToMark]], sheets: list[Sheet]) -> list[Renewal]:
        plans = (
            plan_renewal(self.marking / f"{q.id}.xlsx", q, to_mark[q.id], sheets, self.facts)
            for q in self.key.questions
            if q.points
        )
        return list(filter(None, plans))

    def pages(
        self, result: ClassGrades, changes: list[gradebook.Change], to_mark: dict[str, list[ToMark]]
    ) -> dict[str, bytes]:
        decide = f'course-lm decide "{self.folder}" --out "{self.out}"'
        pages = {"report.html": reports.class_report(self.key, result, changes, decide)}
        for each in result.grades:
            pages[f"feedback/{each.student.id}.html"] = reports.feedback_page(self.key, each)
        for question in self.key.questions:
            for answer in to_mark[question.id]:
                page = reports.answer_page(self.key, question, answer)
                pages[f"{ledger.MARKING}/answers/{answer.ref}.html"] = page
        return {name: page.encode(errors="replace") for name, page in pages.items()}

    def add_upload(self, grades: list[Grade], files: dict[str, bytes]) -> list[str]:
        """Add the files for the platform, if there is one. Return what to do with them."""
        if not (tables := self.facts.said(Download)):
            return []
        planned = upload.plan_upload(tables[0], self.key, self.facts, grades)
        for sent in planned.sent:
            self.facts.add(sent)
        files |= planned.files()
        return list(planned.next_steps(self.out))

    def summary(
        self, grades: list[Grade], files: dict[str, bytes], sheets: list[Sheet], new: list[Renewal]
    ) -> Summary:
        lines = {}
        for each in grades:
            known = [a for a in self.facts.said(Account, each.student.id) if a.lasting_id]
            who = (
                (known[0].lasting_id, known[0].name)
                if known
                else (each.student.id, each.student.name)
            )
            lines[each.student.id] = Line(*who, each.total, each.status)
        others = [*filter(Path.is_file, contents_of(self.marking)), self.folder / key_file.NAME]
        sources = {path: path.read_bytes() for path in others}
        sources |= {sheet.path: sheet.raw for sheet in sheets} | {r.path: r.content for r in new}
        sources[self.out / gradebook.CSV] = files[gradebook.CSV]
        digests = {
            seen_from(self.out, path.resolve()): sha256(raw) for path, raw in sources.items()
        }
        return Summary(self.key.stamp, self.key.out_of, lines, digests)

    def write(self, files: dict[str, bytes], summary: Summary) -> None:
        ours = written_in(self.out) or migrations.written_before(self.out)
        stored = {self.out / ledger.NAME: ledger.as_text(self.facts, summary)}
        if kept := write_views(self.out, files, ours, stored):
            self.notices.append(f"Files that may hold your changes are kept as {list_some(kept)}.")


@contextmanager
def running(folder: Path, out: Path, encoding: str | None = None) -> Iterator[Run]:
    key = key_file.read_key(folder)
    with claimed(out, gradebook.CSV):
        yield Run(folder, key, out, encoding)
