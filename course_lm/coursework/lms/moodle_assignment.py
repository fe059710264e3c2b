"""One assignment on a Moodle site: its students, their work, and their grades and files."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from course_lm.coursework.lms.moodle_service import KEY, PLACE, path_of
from course_lm.coursework.lms.moodle_site import Site
from course_lm.coursework.lms.platform import GROUP_WORK, Listed, Roster, Row
from course_lm.coursework.store.facts import Account, Layout
from course_lm.coursework.store.folders import id_fault
from course_lm.errors import CourseError

ADDRESS = re.compile(
    r"(?P<root>(?:https://[\w.-]+|http://(?:localhost|127\.0\.0\.1|\[::1\]))(?::\d+)?(?:/[\w.~%-]+)*)"
    r"/mod/assign/view\.php\?(?:[^#]*&)?id=(?P<module>\d+)(?:[&#].*)?"
)
NO_GRADE = -1


@dataclass(frozen=True)
class Returned:
    """What a student has been given."""

    files: dict[str, bytes]
    """By their paths, from ``/``."""
    comment: dict[str, object]


class MoodleAssignment:
    place = PLACE

    def __init__(self, address: str) -> None:
        if not (found := ADDRESS.fullmatch(address.strip())):
            raise CourseError(
                "Give the address of the assignment's page, in quotes. It must have https, and "
                'look like "https://moodle.example.edu/mod/assign/view.php?id=123".'
            )
        self.address = f"{found['root']}/mod/assign/view.php?id={found['module']}"
        self.site = Site(found["root"])
        module = self.site.call("core_course_get_course_module", cmid=found["module"])["cm"]
        courses = self.site.call("mod_assign_get_assignments", courseids=[module["course"]])
        listed = [each for course in courses["courses"] for each in course["assignments"]]
        if not (settings := [each for each in listed if each["cmid"] == module["id"]]):
            raise CourseError(f"{self.address} is not an assignment in a course that you teach.")
        self.settings, self.id = settings[0], settings[0]["id"]
        self.name = f'"{self.settings["name"]}" in {courses["courses"][0]["shortname"]}'
        self.is_anonymous = self.settings["blindmarking"] and not self.settings["revealidentities"]
        if fault := fault_in(module, self.settings):
            raise CourseError(f"{self.name} cannot be used as it is set. {fault}")

    @property
    def notes(self) -> Iterator[str]:
        if self.is_anonymous:
            yield "Marking is anonymous, so students see no grade until you reveal the identities."
        if any(item.get("gradeishidden") for item in self.in_gradebook().values()):
            yield "Students see no notebook or feedback while the gradebook hides this grade."

    def by_user(self, what: str, part: str) -> dict[int, dict]:
        reply = self.site.call(f"mod_assign_get_{what}", assignmentids=[self.id])
        # A refusal comes as a warning beside an empty list. Code 3 says only that there is nothing.
        if refusals := [each for each in reply["warnings"] if each["warningcode"] != "3"]:
            raise CourseError(f"Moodle refused: {refusals[0]['message']}.")
        return {each["userid"]: each for listed in reply["assignments"] for each in listed[part]}

    def in_gradebook(self) -> dict[int, dict]:
        report = self.site.call(
            "gradereport_user_get_grade_items", courseid=self.settings["course"]
        )
        items = ((user, item) for user in report["usergrades"] for item in user["gradeitems"])
        module = self.settings["cmid"]
        return {user["userid"]: item for user, item in items if item.get("cmid") == module}

    def roster(self, known: dict[str, dict[str, str]]) -> Roster:
        """Students who are ``known``, by id with their details, keep the id that they have."""
        options = {"groupid": 0, "filter": "", "includeenrolments": 0}
        users = self.site.call("mod_assign_list_participants", assignid=self.id, **options)
        if not users:
            raise CourseError(f"{self.name} has no students, or you may not see all its groups.")
        ids = {details[KEY]: student for student, details in known.items() if KEY in details}
        addresses = Counter(user.get("email", "").lower() for user in users)
        listed = []
        for line, user in enumerate(users):
            number, email = str(user["id"]), user.get("email", "").lower()
            own = f"moodle-{number}" if id_fault(email) or addresses[email] > 1 else email
            groups = ", ".join(group["name"] for group in user.get("groups", []))
            details = {KEY: number, "Email address": email, "Groups": groups}
            name = "" if self.is_anonymous else user["fullname"]
            listed.append(Listed(ids.get(number, own), name, details, line, [number]))
        return Roster(listed, "Email address")

    def rows(self) -> tuple[list[Row], dict[str, dict]]:
        """Return each student's account, and the files handed in, by the paths that we give."""
        layout = Layout(KEY, (self.address, "Grade"), 1, f"{self.settings['grade']:.2f}")
        listed, work = self.roster({}).listed, self.by_user("submissions", "submissions")
        flags, grades = self.by_user("user_flags", "userflags"), self.by_user("grades", "grades")
        gradebook, rows = self.in_gradebook(), []
        names = {int(student.cells[0]): student.name for student in listed}
        for user in (user for user in work.keys() & names if work[user]["status"] == "reopened"):
            work[user] = self.earlier_attempt(user) or work[user]
        for student in listed:
            user = int(student.cells[0])
            flag, item, handed_in = flags.get(user, {}), gradebook.get(user, {}), work.get(user, {})
            dates = self.site.call("mod_assign_get_participant", assignid=self.id, userid=user)
            due = flag.get("extensionduedate") or dates["duedate"]
            when = 0 if handed_in.get("status", "new") == "new" else handed_in["timemodified"]
            account = Account(
                layout=layout,
                number=f"{KEY}:{user}",
                name=student.name,
                cells=(str(user), as_cell(self.standing_grade(grades, user))),
                stamp=as_time(when) if when else "",
                is_late=0 < due < when,
                is_locked=bool(item.get("gradeislocked") or item.get("gradeisoverridden")),
                is_unreleased=self.is_unreleased(flag),
                has_time_left=due > time.time(),
            )
            rows.append(Row(student, account, [account.number, student.id], [f"moodle-{user}"]))
        return rows, {  # a suspended student is not listed, but their work still counts
            path_of(names.get(user, ""), user, path): file
            for user, handed_in in work.items()
            for path, file in files_in(handed_in).items()
        }

    def earlier_attempt(self, user: int) -> dict | None:
        attempts = (each.get("submission", {}) for each in self.earlier_attempts(user))
        return next(filter(files_in, attempts), None)

    def earlier_attempts(self, user: int) -> list[dict]:
        """Return the latest first."""
        status = self.site.call("mod_assign_get_submission_status", assignid=self.id, userid=user)
        return sorted(status.get("previousattempts", []), key=lambda each: -each["attemptnumber"])

    def standing_grade(self, grades: dict[int, dict], user: int) -> float:
        """Until a new attempt is graded, the gradebook keeps the grade of an earlier one."""
        if (grade := grade_in(grades.get(user, {}))) >= 0 or self.settings["maxattempts"] == 1:
            return grade
        earlier = (grade_in(each.get("grade", {})) for each in self.earlier_attempts(user))
        return next((each for each in earlier if each >= 0), NO_GRADE)

    def is_unreleased(self, flag: dict) -> bool:
        return bool(self.settings["markingworkflow"]) and flag.get("workflowstate") != "released"

    def grade_of(self, user: str) -> str:
        return as_cell(self.standing_grade(self.by_user("grades", "grades"), int(user)))

    def returned_to(self, user: str) -> Returned:
        status = self.site.call("mod_assign_get_submission_status", assignid=self.id, userid=user)
        feedback, comment = status.get("feedback", {}), {"text": "", "format": 1}
        for plugin in feedback.get("plugins", []):
            if plugin["type"] == "comments":
                comment = {part: plugin["editorfields"][0][part] for part in comment}
        files = {path: self.site.download(file) for path, file in files_in(feedback).items()}
        return Returned(files, comment)

    def give(self, user: str, path: str, content: bytes, cell: str | None) -> bool:
        """Add a file, and set the grade unless it is None. Return whether both can be read back.

        A save replaces the grade, the comment and all the files, so what stays is sent again.
        Moodle gives the same reply whether or not it saved them.
        """
        if self.settings["markingworkflow"]:  # until then, even we are shown no file or comment
            flags = [{"userid": user, "workflowstate": "released"}]
            self.site.call("mod_assign_set_user_flags", assignmentid=self.id, userflags=flags)
        had = self.returned_to(user)
        files = had.files | {path: content}
        data = {"files_filemanager": self.site.upload(files)}
        grade = float(cell or self.standing_grade(self.by_user("grades", "grades"), int(user)))
        self.site.call(
            "mod_assign_save_grade",
            assignmentid=self.id,
            userid=user,
            grade=grade,
            attemptnumber=-1,
            addattempt=0,
            applytoall=0,
            workflowstate="released" if self.settings["markingworkflow"] else "",
            plugindata=data | {"assignfeedbackcomments_editor": had.comment},
        )
        return self.grade_of(user) == as_cell(grade) and self.returned_to(user).files == files


def fault_in(module: dict, settings: dict) -> str:
    enabled = {
        (each["subtype"], each["plugin"])
        for each in settings["configs"]
        if (each["name"], each["value"]) == ("enabled", "1")
    }
    if settings["teamsubmission"]:
        return f"Its students submit in groups. {GROUP_WORK}"
    if not {("assignfeedback", "file"), ("assignsubmission", "file")} <= enabled:
        return 'In its Settings, tick "File submissions" and "Feedback files".'
    if settings["grade"] <= 0 or any(each["method"] for each in module.get("advancedgrading", [])):
        return 'In its Settings, set the grade\'s type to "Point", and "Simple direct grading".'
    if settings["maxattempts"] != 1 and settings["attemptreopenmethod"] not in ("none", "manual"):
        return (
            'A grade could reopen an attempt. In its Settings, set "Grant attempts" to "Manually".'
        )
    return ""


def files_in(work: dict) -> dict[str, dict]:
    plugins = (plugin for plugin in work.get("plugins", []) if plugin["type"] == "file")
    areas = (area for plugin in plugins for area in plugin["fileareas"])
    return {file["filepath"] + file["filename"]: file for area in areas for file in area["files"]}


def grade_in(record: dict) -> float:
    return float(record.get("grade") or NO_GRADE)


def as_time(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"


def as_cell(grade: float) -> str:
    return "" if grade < 0 else f"{grade:.2f}"
