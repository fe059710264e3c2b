"""What a saved homework notebook holds. The grader and the closing cell both read it here."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from course_lm.teaching.exercises.check_table import Answer
from course_lm.teaching.notebook.cells import Cell, Notebook, source_of
from course_lm.teaching.notebook.records import Record, latest, opened_in, read_record, stored_in
from course_lm.teaching.notebook.typed_work import RECORD_CALL, typed_work

VARIANT = re.compile(r"clm-[0-9a-f]{24}")
CLASS = re.compile(r"for_student\(.*'(class-[0-9a-f]{24})")
TWO_ANSWERS = "The notebook shows different answers to this question, so none of them counts:"


@dataclass(frozen=True)
class SavedWork:
    variant: str | None
    """The token of the student whose notebook it is, or of the class if nobody has used it."""
    answers: dict[str, Answer]
    """By question."""
    others: frozenset[str] = frozenset()
    """The tokens of other students who have answers in the file."""
    unrecorded: dict[str, str] = field(default_factory=dict)
    """What the student typed under each question that has no answer."""
    ignored: int = 0
    """How many records do not count."""


def read_saved(notebook: Notebook) -> SavedWork:
    found = records_in(notebook["cells"])
    records, typed = list(filter(None, found)), typed_work(notebook)
    variant = owner_of(notebook, records, is_used=bool(typed))
    own = [record for record in records if record.variant == variant]
    answers = {}
    for question, shown in answers_shown(own).items():
        if len(shown) == 1:
            answers[question] = shown[0]
        else:
            typed[question] = "\n\n".join([TWO_ANSWERS, *map(as_typed, shown)])
    others = frozenset(record.variant for record in records if record.variant != variant)
    unrecorded = {question: text for question, text in typed.items() if question not in answers}
    return SavedWork(variant, answers, others, unrecorded, ignored=len(found) - len(own))


def records_in(cells: list[Cell]) -> list[Record | None]:
    """Return each record once, and None for each that is damaged."""
    distinct = {json.dumps(stored): stored for stored in stored_records(cells)}
    return [read_record(stored) for stored in distinct.values()]


def stored_records(cells: list[Cell]) -> Iterator[Any]:
    """Once a notebook has any output of format 2, an older one counts only for what it shows."""
    outputs = [(cell, *output) for cell in cells for output in stored_in(cell)]
    is_all_old = all(version == 1 for _, version, _ in outputs)
    for cell, version, held in outputs:
        if version == 2 or is_all_old:
            yield from held
        else:
            asked = RECORD_CALL.findall(source_of(cell))
            yield from (s for s in held if (record := read_record(s)) and record.question in asked)


def owner_of(notebook: Notebook, records: list[Record], is_used: bool) -> str | None:
    sources = list(map(source_of, notebook["cells"]))
    # Where the times are known, the last student to answer comes first.
    by_time = sorted(records, key=lambda each: -each.time.timestamp() if each.time else 0)
    answering = [record.variant for record in by_time if VARIANT.fullmatch(record.variant)]
    if shared := CLASS.search("".join(s for s in sources if "for_student(" in s)):
        # In a class's one notebook the id can change. Looking at one's data takes no answer over.
        signed_in = list(filter(None, map(opened_in, notebook["cells"])))
        owners = [each for each in answering if each in signed_in] + answering
        return next(iter(owners + signed_in if is_used else owners), shared[1])
    # Pasted cells can bring another's variant along, so the stamp counts if anything bears it out.
    in_cells = VARIANT.findall("".join(s for s in sources if "Homework(" in s)) + answering
    stamped = VARIANT.findall(str(notebook.get("metadata", {}).get("course_lm")))
    return next(iter([each for each in stamped if each in in_cells] + in_cells + stamped), None)


def answers_shown(records: list[Record]) -> dict[str, list[Answer]]:
    """Return each question's different answers. A carried one counts only if it is alone."""
    in_own_cells = [record for record in records if not record.time and not record.is_carried]
    shown: dict[str, list[Answer]] = defaultdict(list)
    for record in [*latest(records).values(), *in_own_cells]:
        if record.answer not in shown[record.question]:
            shown[record.question].append(record.answer)
    return {record.question: [record.answer] for record in records if record.is_carried} | shown


def as_typed(answer: Answer) -> str:
    if isinstance(answer, str):
        return answer
    return ", ".join("..." if number is None else str(number) for number in answer)
