"""How an answer is stored in a cell's output, and found there again.

An output ends in one word, ``clm-answers-2:…``, which holds the answers that the output shows.
It is plain text, because some editors drop an output of a type that they do not know.

In format 1 a record has a time, and an output may hold answers that it does not show.
"""

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from course_lm.teaching.exercises.answers import MAX_TEXT
from course_lm.teaching.exercises.check_table import Answer
from course_lm.teaching.notebook.cells import Cell

RECORD_TYPE = "application/vnd.course-lm.answer.v1+json"
SEAL = re.compile(r"clm-answers-([12]):([\w=-]*)", re.ASCII)
OPENED = re.compile(r"\[for the grader: data (clm-[0-9a-f]{24})")
MAX_UNSEALED = 5_000_000


@dataclass(frozen=True)
class Record:
    variant: str
    question: str
    answer: Answer
    is_carried: bool = False
    """Whether the set-up cell shows it, having found it among the answers of format 1."""
    time: datetime | None = None
    """Only format 1 has this."""


def seal(records: Iterable[Record]) -> str:
    plain = [[each.variant, each.question, each.answer, each.is_carried] for each in records]
    return "clm-answers-2:" + urlsafe_b64encode(zlib.compress(json.dumps(plain).encode())).decode()


def unseal(word: str) -> list[Any]:
    """Return the stored records, or one None for a seal that is damaged."""
    try:
        text = zlib.decompressobj().decompress(urlsafe_b64decode(word), MAX_UNSEALED)
        return list(json.loads(text))
    except (ValueError, TypeError, RecursionError, zlib.error):
        return [None]


def stored_in(cell: Cell) -> Iterator[tuple[int, list[Any]]]:
    """Yield the format and the stored records, sound or not, of each output that is ours."""
    for output in cell.get("outputs", []):
        if RECORD_TYPE in output.get("data", {}):
            yield 1, output["data"][RECORD_TYPE]["records"]
        elif seals := SEAL.findall(text_of(output)):
            version, word = seals[-1]  # any other is part of what a student wrote
            yield int(version), unseal(word)


def text_of(output: dict[str, Any]) -> str:
    shown = output.get("data", {})
    texts = (output.get("text"), shown.get("text/plain"), shown.get("text/html"))
    return "\n".join("".join(text or "") for text in texts)


def read_record(stored: Any) -> Record | None:
    """Return None for a record that is damaged."""
    match stored:
        case [str(variant), str(question), answer, bool(is_carried)] if is_an_answer(answer):
            return Record(variant, question, answer, is_carried)
        case {"variant": str(variant), "question": str(question), "answer": answer, "time": text}:
            try:
                time = datetime.fromisoformat(text)
            except (TypeError, ValueError):
                return None
            if time.tzinfo and is_an_answer(answer):
                return Record(variant, question, answer, time=time)
    return None


def is_an_answer(value: Any) -> bool:
    if isinstance(value, list):
        given = [n for n in value if n is not None]
        return len(value) <= 100 and all(type(n) in (int, float) and abs(n) < 1e308 for n in given)
    return isinstance(value, str) and len(value) <= MAX_TEXT


def latest(records: Iterable[Record]) -> dict[str, Record]:
    """Of the records of format 1, return the last for each question."""
    timed = [(record.time, record) for record in records if record.time]
    return {record.question: record for _, record in sorted(timed, key=lambda pair: pair[0])}


def opened(variant: str) -> str:
    """Return the line by which the set-up cell's output says whose data it gave."""
    return f"[for the grader: data {variant}]"


def opened_in(cell: Cell) -> str | None:
    found = OPENED.search("".join(map(text_of, cell.get("outputs", []))))
    return found[1] if found else None
