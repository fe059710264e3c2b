"""Read the answers recorded in a handed-in file, or say what else it is. Nothing is run."""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from course_lm.coursework.places import Found, members_of
from course_lm.teaching.check_table import Answer
from course_lm.teaching.records import latest, opened_in, own_records, records_in, time_of

MAX_BYTES = 30_000_000
MAX_IN_A_ZIP = 10
VARIANT = re.compile(r"clm-[0-9a-f]{24}")
CLASS = re.compile(r"for_student\(.*'(class-[0-9a-f]{24})")
OTHER_FILES = {
    "a PDF": ".pdf",
    "a picture": ".png .jpg .jpeg .gif .svg .heic .webp .bmp .tif .tiff",
    "a web page": ".html .htm",
    "a document": ".docx .doc .odt .rtf .pages .pptx .tex .md",
    "a script": ".py .r .rmd .qmd",
    "a table": ".csv .xlsx .xls .ods",
    "an archive that is not a zip": ".rar .7z .gz .tar .tgz",
    "a text file": ".txt",
}
SIGNATURES = {b"%PDF": "a PDF", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture"}


@dataclass
class Submission:
    path: str
    time: str
    digest: str = ""
    variant: str | None = None
    fault: str | None = None
    """``corrupt``, ``oversized`` or ``not-a-notebook``."""
    what: str = ""
    """For a file that is not a notebook, what it is."""
    answers: dict[str, Answer] = field(default_factory=dict)
    ignored: int = 0
    """Records that were damaged, or made in someone else's notebook."""
    place: str = ""
    is_late: bool = False
    is_timed_by_hand: bool = False
    """Whether the instructor has said if it was late, which outranks the platform."""
    is_timed_by_moodle: bool = False
    """Whether a worksheet has said so."""
    gone_since: int = 0
    """The run that looked in the same place, and no longer found this file there."""

    def take_timing_of(self, copy: "Submission") -> None:
        self.is_late, self.is_timed_by_hand = copy.is_late, copy.is_timed_by_hand
        self.is_timed_by_moodle = copy.is_timed_by_moodle

    @property
    def code(self) -> str:
        """What an instructor calls the file in a decision."""
        return self.digest[:8]

    @property
    def label(self) -> str:
        return f"{self.path} ({self.time}, file {self.code})"

    @property
    def kept_name(self) -> str:
        name = re.sub(r"[^A-Za-z0-9._-]+", "_", PurePosixPath(self.path).name)[-60:].strip(".")
        is_unnamed_notebook = self.answers and not name.endswith(".ipynb")
        return f"{self.code}-{name}{'.ipynb' if is_unnamed_notebook else ''}"


def read_submissions(found: Found, is_in_a_zip: bool = False) -> Iterator[tuple[Submission, bytes]]:
    """Yield the file with its bytes or, for a student's own zip, each notebook in it."""
    submission, raw = Submission(found.path, found.time), b""
    try:
        with found.open() as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            submission.fault = "oversized"
        elif raw.startswith(b"PK\x03\x04") and not is_in_a_zip and not named_kind(found.path):
            members = members_of(zipfile.ZipFile(io.BytesIO(raw)), found.path)
            notebooks = [member for member in members if member.path.lower().endswith(".ipynb")]
            if 0 < len(notebooks) <= MAX_IN_A_ZIP:
                yield from (each for n in notebooks for each in read_submissions(n, True))
                return
            submission.what = f"a zip of {len(notebooks) or 'no'} notebooks"
        else:
            read_notebook(submission, json.loads(raw))
    except Exception:  # whatever is wrong with one student's file must stay in that student's row
        submission.fault = "corrupt"
    if submission.fault or submission.what:
        signed = next((kind for start, kind in SIGNATURES.items() if raw.startswith(start)), "")
        submission.what = submission.what or signed or named_kind(found.path)
        submission.fault = "not-a-notebook" if submission.what else submission.fault
        # The set-up cell comes first, so even a damaged file usually shows whose it is.
        variant = VARIANT.search(raw[:1_000_000].decode("latin-1"))
        submission.variant = variant[0] if variant else None
    submission.digest = hashlib.sha256(raw).hexdigest()
    yield submission, raw if len(raw) <= MAX_BYTES else b""


def named_kind(path: str) -> str:
    suffix = PurePosixPath(path).suffix.lower()
    return next((kind for kind, suffixes in OTHER_FILES.items() if suffix in suffixes.split()), "")


def read_notebook(submission: Submission, notebook: dict[str, Any]) -> None:
    # Every output carries all the answers so far, so the same record is there many times.
    records = list({json.dumps(record): record for record in records_in(notebook)}.values())
    sources = ["".join(cell.get("source", "")) for cell in notebook["cells"]]
    set_up = [source for source in sources if "Homework(" in source]
    stamp = notebook.get("metadata", {}).get("course_lm")
    # Pasted cells can bring another's variant along, so the stamp counts if anything bears it out.
    in_cells, stamped = VARIANT.findall(f"{set_up} {records}"), VARIANT.findall(str(stamp))
    variant = next(iter([v for v in stamped if v in in_cells] + in_cells + stamped), None)
    if shared := CLASS.search("".join(s for s in sources if "for_student(" in s)):
        # In a class's one notebook the id can change. The one that the set-up shows counts, as
        # its list says. If that is cleared or has no answers, go by the last answer.
        sound = [r for v in set(VARIANT.findall(str(records))) for r in own_records(records, v)]
        shown = set(map(opened_in, notebook["cells"]))
        counting = [record for record in sound if record["variant"] in shown] or sound
        variant = max(counting, key=time_of)["variant"] if counting else shared[1]
    own = own_records(records, variant)
    submission.variant, submission.ignored = variant, len(records) - len(own)
    submission.answers = {question: record["answer"] for question, record in latest(own).items()}
