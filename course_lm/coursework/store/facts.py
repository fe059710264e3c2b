"""The facts that grades follow from. They are only ever added, and their order means nothing.

A fact is either something seen, or somebody's ``Word``. A word names the words that it replaces,
so no clock is needed to tell which is later. Where two copies of a ledger each have a word that
the other never saw, both stand, and ``grade`` holds whatever depends on them.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from enum import StrEnum
from pathlib import PurePosixPath
from typing import TypeVar

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from course_lm.teaching.exercises.check_table import Answer


class Fact(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    """Stored under the name of its class, so renaming a class needs a migration."""

    @property
    def fingerprint(self) -> str:
        return digest_of(to_builtins(self))


class Fault(StrEnum):
    CORRUPT = "corrupt"
    OVERSIZED = "oversized"
    NOT_A_NOTEBOOK = "not-a-notebook"
    WRONG_ASSIGNMENT = "wrong-assignment"


class HandedIn(Fact, frozen=True):
    """A file, where it was seen, and what it holds."""

    path: str
    """From the name of the folder or zip on, such as ``friday/ann/homework.ipynb``."""
    time: str = ""
    digest: str = ""
    place: str = ""
    """The folder or zip that was given, as seen from the folder of grades."""
    location: str = ""
    """The file itself, seen from there."""
    variant: str | None = None
    fault: Fault | None = None
    what: str = ""
    """For a file that is not a notebook, what it is."""
    answers: dict[str, Answer] = {}
    unrecorded: dict[str, str] = {}
    """What was typed under questions that have no answer."""
    others: tuple[str, ...] = ()
    """The variants of other students who have answers in it."""
    ignored: int = 0
    """How many records were damaged."""

    @property
    def has_work(self) -> bool:
        return bool(self.answers or self.unrecorded)

    @property
    def contents(self) -> str:
        """The same for all files that hold the same work, however they were saved."""
        work = [self.variant, self.answers, self.unrecorded]
        return digest_of(work) if self.has_work else self.digest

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
        if self.has_work and not name.endswith(".ipynb"):
            name += ".ipynb"
        return f"{self.code}-{name}"

    def seen_as(self, other: "HandedIn") -> "HandedIn":
        """Return these contents under another file's name."""
        return replace(self, path=other.path, time=other.time)

    def emptied(self, fault: Fault | None) -> "HandedIn":
        return replace(self, fault=self.fault or fault, answers={}, unrecorded={})

    def lies_in(self, place: str) -> bool:
        return f"{self.location}/".startswith(f"{place}/")


class Replaced(Fact, frozen=True):
    """A place was given again: one file had left it, and another of that student's was there."""

    old: str
    new: str


class Sent(Fact, frozen=True):
    """A grade was put in an upload, so it may stand on the platform now."""

    student: str
    grade: str
    account: str
    """The id of the student's ``Account`` at the time."""


class Word(Fact, frozen=True, kw_only=True):
    about: str = ""
    """A student's id, a file's digest or an answer's ref. Empty for the whole class."""
    replaces: tuple[str, ...] = ()

    @property
    def topic(self) -> Hashable:
        """Of two words about one thing, the later replaces the earlier if this is the same."""
        return type(self)


class Timing(Word, frozen=True):
    """The instructor's word on whether a file came late."""

    is_late: bool


class PlatformTiming(Word, frozen=True):
    is_late: bool
    stamp: str
    """When the platform says that it came, in the platform's own spelling."""


class LatePenalty(Word, frozen=True):
    percent: float


class LatePolicy(Word, frozen=True):
    """Whether the platform takes a late penalty of its own from the grades that it is given."""

    is_on: bool


class Mark(Word, frozen=True):
    """What one sheet says about one answer."""

    sheet: str
    share: float | None
    """The mark over its maximum, so that it outlives a change in the question's points."""
    comment: str = ""

    @property
    def topic(self) -> Hashable:
        return Mark, self.sheet


class Markers(Word, frozen=True):
    """Who shares the marking: these people evenly, or as this column of the roster says."""

    names: tuple[str, ...] = ()
    column: str = ""


class ShowSolutions(Word, frozen=True):
    is_on: bool


class Script(Word, frozen=True):
    """One student's paper, as one entry sheet has it."""

    sheet: str
    name: str = ""
    version: str = ""
    answers: dict[str, Answer] = {}
    """An empty text where the student gave none."""
    marks: dict[str, float] = {}
    """As shares."""
    comment: str = ""

    @property
    def topic(self) -> Hashable:
        return Script, self.sheet

    @property
    def is_filled_in(self) -> bool:
        return bool(self.version or self.answers or self.marks)

    def covers(self, other: "Script") -> bool:
        return {*self.answers, *self.marks} >= {*other.answers, *other.marks}


class SheetRead(Fact, frozen=True):
    """An entry sheet was read with these bytes, so the same bytes say nothing new."""

    sheet: str
    digest: str


class Layout(Struct, frozen=True):
    """What an upload to one assignment looks like."""

    platform: str
    header: tuple[str, ...]
    grade_place: int
    maximum: str


class Download(Word, frozen=True):
    """The platform's table that the upload follows."""

    name: str
    layout: Layout


class Account(Word, frozen=True):
    """A student as a platform shows them, in one assignment."""

    layout: Layout
    number: str
    """The platform and its number for the student, such as ``Moodle:5``."""
    name: str
    cells: tuple[str, ...]
    """Their row of an upload, with the grade that they have there."""
    lasting_id: str = ""
    """Their id in other assignments, if the one in the key holds for this one only."""
    stamp: str = ""
    """When they last handed something in, if the table shows it."""
    is_late: bool = False
    is_locked: bool = False
    is_excused: bool = False
    is_unreleased: bool = False
    """Whether they see no grade or file there until a teacher releases it."""
    has_time_left: bool = False
    """Whether their own deadline is known to be still ahead."""

    @property
    def grade(self) -> str:
        return self.cells[self.layout.grade_place]


class Delivered(Word, frozen=True):
    """What a student's grade on the platform may be by our own doing: two, during a change."""

    grades: tuple[str, ...]


class Earned(Struct, frozen=True):
    """What one question had earned when a decision was made."""

    answer: str
    """Its digest."""
    share: float | None
    points: float


class Decision(Word, frozen=True, kw_only=True):
    date: str = ""
    reason: str = ""
    is_shown: bool = False
    """Whether the student's feedback gives the reason."""


class SetTotal(Decision, frozen=True):
    points: float
    out_of: float
    earned: dict[str, Earned]


class Excused(Decision, frozen=True):
    @property
    def topic(self) -> Hashable:
        return SetTotal


class SetPoints(Decision, frozen=True):
    question: str
    share: float
    earned: Earned

    @property
    def topic(self) -> Hashable:
        return SetPoints, self.question


class ChooseFile(Decision, frozen=True):
    digest: str
    among: tuple[str, ...]
    """The digests of the student's files at the time."""


class SetLate(Decision, frozen=True):
    is_late: bool


class SetVersion(Decision, frozen=True):
    code: str


class Undo(Word, frozen=True):
    """Withdraws the decisions that it replaces."""


AnyDecision = SetTotal | Excused | SetPoints | ChooseFile | SetLate | SetVersion
AnySetting = LatePenalty | LatePolicy | Markers | ShowSolutions
AnyWord = (
    Timing
    | PlatformTiming
    | Mark
    | Script
    | Download
    | Account
    | Delivered
    | Undo
    | AnySetting
    | AnyDecision
)
AnyFact = HandedIn | Replaced | Sent | SheetRead | AnyWord
F = TypeVar("F", bound=Fact)
W = TypeVar("W", bound=Word)


class Facts:
    """A set of facts, each under an id that follows from what it says."""

    def __init__(self, by_id: dict[str, Fact] | None = None) -> None:
        self.by_id: dict[str, Fact] = dict(by_id or {})
        words = {name: fact for name, fact in self.by_id.items() if isinstance(fact, Word)}
        self.replaced = {name for word in words.values() for name in word.replaces}
        self.words: dict[str, dict[str, Word]] = defaultdict(dict)
        for name, word in words.items():
            self.words[word.about][name] = word

    def every(self, kind: type[F]) -> list[F]:
        return [fact for _, fact in sorted(self.by_id.items()) if isinstance(fact, kind)]

    def standing(self, kind: type[W], about: str) -> dict[str, W]:
        """Return the words that no later one has replaced, by id."""
        words = sorted(self.words[about].items())
        return {n: word for n, word in words if isinstance(word, kind) and n not in self.replaced}

    def ever(self, kind: type[W], about: str) -> list[W]:
        """Return the words that have been replaced too."""
        return [word for word in self.words[about].values() if isinstance(word, kind)]

    def said(self, kind: type[W], about: str = "") -> list[W]:
        return list(self.standing(kind, about).values())

    def add(self, fact: Fact) -> None:
        name = fact.fingerprint
        self.by_id[name] = fact
        if isinstance(fact, Word):
            self.words[fact.about][name] = fact
            self.replaced.update(fact.replaces)

    def say(self, word: Word, over: Iterable[str] = ()) -> None:
        """Add a word in place of those on its topic, and of those named in ``over``."""
        # Naming even those that are already replaced gives a word that is said again a new id.
        words = self.words[word.about]
        names = sorted({*over, *(name for name, each in words.items() if each.topic == word.topic)})
        standing = [replace(words[n], replaces=()) for n in names if n not in self.replaced]
        if standing != [word]:
            self.add(replace(word, replaces=tuple(names)))


def digest_of(plain: object) -> str:
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:20]


def reference(variant: str, question: str, answer: str) -> str:
    """Return the ref that ties a mark to one student's answer."""
    return "r" + digest_of([variant, question, answer])[:12]
