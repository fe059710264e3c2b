"""How a recorded answer is saved in a notebook's outputs, and found there again.

The student's list and the grader both read a notebook through this file, so they cannot disagree.
"""

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, TypedDict

from course_lm.teaching.exercises.answers import MAX_TEXT
from course_lm.teaching.exercises.check_table import Answer

RECORD_TYPE = "application/vnd.course-lm.answer.v1+json"
SEAL = re.compile(r"clm-answers-1:([\w=-]*)", re.ASCII)
"""The same records as one word, for front ends that keep only text and HTML."""
OPENED = re.compile(r"\[for the grader: data (clm-[0-9a-f]{24})")
MAX_UNSEALED = 5_000_000


class Record(TypedDict):
    variant: str
    question: str
    answer: Answer
    time: str


def seal(records: list[Record]) -> str:
    return (
        "clm-answers-1:" + urlsafe_b64encode(zlib.compress(json.dumps(records).encode())).decode()
    )


def unseal(word: str) -> list[Any]:
    """Return the records, or one None for a seal that is damaged."""
    try:
        text = zlib.decompressobj().decompress(urlsafe_b64decode(word), MAX_UNSEALED)
        return list(json.loads(text))
    except (ValueError, TypeError, RecursionError, zlib.error):
        return [None]


def records_in(notebook: dict[str, Any]) -> Iterator[Any]:
    """Yield whatever each output holds as a record, sound or not."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            shown = output.get("data", {})
            if RECORD_TYPE in shown:
                yield from shown[RECORD_TYPE]["records"]
                continue
            texts = (shown.get("text/html"), shown.get("text/plain"), output.get("text"))
            seals = filter(None, (SEAL.search("".join(text or "")) for text in texts))
            if found := next(seals, None):
                yield from unseal(found[1])


def opened(variant: str) -> str:
    """Return the line by which the set-up cell of a class's notebook says whose list it shows."""
    return f"[for the grader: data {variant}]"


def opened_in(cell: dict[str, Any]) -> str | None:
    found = OPENED.search("".join("".join(o.get("text", "")) for o in cell.get("outputs", [])))
    return found[1] if found else None


def is_sound(record: Any) -> bool:
    match record:
        case {"variant": str(), "question": str(), "time": str(time), "answer": answer}:
            try:
                has_zone = datetime.fromisoformat(time).tzinfo is not None
            except ValueError:
                return False
            if isinstance(answer, list) and len(answer) <= 100:
                return has_zone and all(type(n) in (int, float) and abs(n) < 1e308 for n in answer)
            return has_zone and isinstance(answer, str) and len(answer) <= MAX_TEXT
    return False


def time_of(record: Record) -> datetime:
    return datetime.fromisoformat(record["time"])


def own_records(records: Iterable[Any], variant: str | None) -> list[Record]:
    return [record for record in records if is_sound(record) and record["variant"] == variant]


def latest(records: Iterable[Record]) -> dict[str, Record]:
    """Return the record that counts for each question."""
    return {record["question"]: record for record in sorted(records, key=time_of)}
