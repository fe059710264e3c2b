"""Read the answers recorded in a handed-in file, or say what else it is. Nothing is run."""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from course_lm.coursework.places import Found, members_of
from course_lm.teaching.exercises.check_table import Answer
from course_lm.teaching.notebook.saved import VARIANT, read_saved

MAX_BYTES = 30_000_000
MAX_IN_A_ZIP = 10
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
            saved = read_saved(json.loads(raw))
            submission.variant, submission.answers = saved.variant, saved.answers
            submission.ignored = saved.ignored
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
