"""What a saved homework notebook holds. The grader reads every notebook through this file."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from course_lm.teaching.exercises.check_table import Answer
from course_lm.teaching.notebook.records import latest, opened_in, own_records, records_in, time_of

VARIANT = re.compile(r"clm-[0-9a-f]{24}")
CLASS = re.compile(r"for_student\(.*'(class-[0-9a-f]{24})")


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


def read_saved(notebook: dict[str, Any]) -> SavedWork:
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
    answers = {question: record["answer"] for question, record in latest(own).items()}
    return SavedWork(variant, answers, ignored=len(records) - len(own))
