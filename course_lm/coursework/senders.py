"""Find the students that a file's path names, by id or by full name."""

import re
import unicodedata
from collections import defaultdict
from pathlib import PurePosixPath

from course_lm.coursework.key import Key
from course_lm.coursework.platforms import canvas, moodle
from course_lm.coursework.platforms.uploads import Sent

MOST_WORDS = 8


def sent_by(path: str) -> Sent | None:
    """Read the name that Moodle or Canvas gives to a handed-in file."""
    return moodle.sent_by(path[-600:]) or canvas.sent_by(path[-600:])


class Directory:
    def __init__(self, key: Key, by_number: dict[str, str] | None = None) -> None:
        self.by_number = by_number
        self.by_canvas_id = {
            student if key["id_column"] == "ID" else entry["details"].get("ID"): student
            for student, entry in key["students"].items()
        }
        self.called: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for student, entry in key["students"].items():
            self.called[words_in(student)].add(student)
            name = words_in(entry["details"]["name"])
            for split in range(len(name)) if len(name) > 1 else ():  # the surname may come first
                turned = name[split:] + name[:split]
                self.called[turned].add(student)
                self.called[("".join(turned),)].add(student)

    def named_in(self, path: str) -> list[set[str]]:
        """Return a set for each mention, of more than one student if they are namesakes."""
        if sent := sent_by(path):
            if self.by_number and sent.number in self.by_number:
                return [{self.by_number[sent.number]}]
            if not moodle.sent_by(path) and sent.number in self.by_canvas_id:
                return [{self.by_canvas_id[sent.number]}]
            if moodle.sent_by(path) or words_in(sent.name) in self.called:
                path = sent.name  # the platform's numbers may equal anyone's id by chance
        mentions = []
        for part in PurePosixPath(path[-400:]).parts:
            words = words_in(part.removesuffix(".ipynb"))
            spans = [
                (start, end)
                for start in range(len(words))
                for end in range(start + 1, min(start + MOST_WORDS, len(words)) + 1)
                if words[start:end] in self.called and can_be_an_id(words[start:end], part)
            ]
            mentions += [
                self.called[words[start:end]]
                for start, end in spans
                if not any(a <= start and end <= b and b - a > end - start for a, b in spans)
            ]
        return mentions


def can_be_an_id(words: tuple[str, ...], part: str) -> bool:
    """The 2 in "homework 2" is no id, but a file or folder called just 2 is that student's."""
    is_short = len(words) == 1 and len(words[0]) <= (2 if words[0].isdecimal() else 1)
    return not is_short or words == words_in(PurePosixPath(part).stem)


def words_in(text: str) -> tuple[str, ...]:
    """Platforms drop apostrophes from names, and some systems take accents apart."""
    letters = unicodedata.normalize("NFC", re.sub("['’]", "", text)).casefold()
    return tuple(re.findall(r"[^\W_]+", letters))
