"""Bring the answers of release 0.2 into the set-up cell's output, where they can be seen.

That release kept answers in its list, and in a hidden file, that no question's cell may show.
The hidden file is read until the notebook has been saved with them, and is never written.
"""

import json
from contextlib import suppress
from pathlib import Path

from course_lm.teaching.notebook.cells import Notebook
from course_lm.teaching.notebook.records import Record, latest, opened_in, read_record, stored_in
from course_lm.teaching.notebook.saved import answers_shown, records_in


def carried_answers(variant: str, saved: Notebook, folder: Path) -> dict[str, Record]:
    """Return the old answers to the questions that have not been answered again."""
    own = [record for record in records_in(saved["cells"]) if record and record.variant == variant]
    set_ups = [cell for cell in saved["cells"] if opened_in(cell) == variant]
    is_brought_in = any(version == 2 for cell in set_ups for version, _ in stored_in(cell))
    hidden = [] if is_brought_in else hidden_records(folder / f".{variant}.answers")
    answers = {question: record.answer for question, record in latest(hidden).items()}
    answers |= {question: shown[0] for question, shown in answers_shown(own).items()}
    again = {record.question for record in own if not record.time and not record.is_carried}
    return {q: Record(variant, q, answers[q], is_carried=True) for q in answers.keys() - again}


def hidden_records(path: Path) -> list[Record]:
    found = []
    with suppress(OSError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):  # a line that a crash cut short
                found.append(read_record(json.loads(line)))
    return list(filter(None, found))
