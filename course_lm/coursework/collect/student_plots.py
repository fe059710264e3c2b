"""Find the plots that a student made for each question, as pictures that can run no script."""

import json
import re
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from course_lm.coursework.store.key import Question

PICTURES = ("image/png", "image/jpeg", "image/svg+xml")
MOST_PLOTS = 20
HEADING = re.compile(r"## (\d{1,4})\. ")
CALL = re.compile(r"""homework\.(?:data|show|record)\(["']([\w-]+)""")


def plots_by_question(notebook: Path, questions: list[Question]) -> dict[str, list[str]]:
    """A cell belongs to the question whose heading, or whose code, was the last above or in it."""
    ids = {str(number): question.id for number, question in enumerate(questions, start=1)}
    plots: dict[str, list[str]] = defaultdict(list)
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        question = ""
        for cell in json.loads(notebook.read_bytes())["cells"]:
            source = "".join(cell.get("source", ""))
            if heading := HEADING.match(source):
                question = ids.get(heading[1], question)
            elif call := CALL.search(source):
                question = call[1]
            plots[question] += pictures_in(cell)
    return {question: found[:MOST_PLOTS] for question, found in plots.items()}


def pictures_in(cell: dict[str, Any]) -> Iterator[str]:
    """Yield each as the address for an img element, in which even an SVG is only drawn."""
    outputs = [output.get("data", {}) for output in cell.get("outputs", [])]
    for shown in [*outputs, *cell.get("attachments", {}).values()]:
        if kind := next((kind for kind in PICTURES if kind in shown), None):
            with suppress(ValueError):
                text = "".join(shown[kind])
                raw = text.encode() if kind.endswith("xml") else b64decode(text)
                yield f"data:{kind};base64,{b64encode(raw).decode()}"
