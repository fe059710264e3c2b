"""Find what a student typed under each question, by leaving out what was handed out."""

import re
from collections import defaultdict

from course_lm.teaching.notebook.cells import Cell, Notebook, source_of
from course_lm.teaching.notebook.records import stored_in

RECORD_CALL = re.compile(r"""\.record\(\s*["']([^"'\n]+)""")
HEADING = re.compile(r"(?m)^## (?:(\d{1,4})\. .* \([\d.e+-]+ points?\)|Before you hand in)")
LISTED_IN_SET_UP = re.compile(r"(?m)^    '([^'\n]+)': \{'(?:title|form)'")
GIVEN_CODE = re.compile(
    r'(?m)^(?:(?:data\w* = )?homework\.\w+\((?:"[^"\n]*"(?:, answer)?)?\)'
    r'|answer = (?:\.*|"[ .]*"|r?"""[\s.]*""")) *$'
)
OLD_WORDING = re.compile(
    r"(?s)## \d.*?\n\*(?:Give|Answer in|Write out)[^\n]*?\.\*"
    r"(?:\n\n[^\n]*?(?:question only|question is about)\.| Your data are [^\n]*?\.(?=\s|$))?"
    r"|## Before you hand in\n\n[^\n]*?save\."
)
"""The texts of releases 0.1 and 0.2, whose notebooks keep no copy of them."""


def typed_work(notebook: Notebook) -> dict[str, str]:
    """A cell belongs to the question whose heading, or whose code, was the last above or in it."""
    stamp = notebook.get("metadata", {}).get("course_lm")
    stamp = stamp if isinstance(stamp, dict) else {}
    ids = stamp.get("questions") or ids_in_old_notebook(notebook["cells"])
    by_number = {str(number): name for number, name in enumerate(ids, start=1)}
    typed: dict[str, list[str]] = defaultdict(list)
    question = None
    for cell in notebook["cells"]:
        source = source_of(cell)
        if number := number_of_prompt(cell):
            question = by_number.get(number)
        elif named := [name for name in RECORD_CALL.findall(source) if name in ids]:
            question = named[0]
        elif any(stored_in(cell)) and not RECORD_CALL.search(source):  # the set-up or the closing
            continue
        if question and (text := students_part(cell, stamp.get("texts", {}))):
            typed[question].append(text)
    return {name: "\n\n".join(texts) for name, texts in typed.items()}


def number_of_prompt(cell: Cell) -> str | None:
    found = HEADING.search(source_of(cell)) or re.fullmatch(
        r"prompt-(\d{1,4})", str(cell.get("id"))
    )
    return found[1] if found else None


def ids_in_old_notebook(cells: list[Cell]) -> list[str]:
    """A student's own set-up lists them. The class's is locked, so go by the cells there."""
    sources = "\n".join(map(source_of, cells))
    if listed := LISTED_IN_SET_UP.findall(sources):
        return listed
    under_prompt: dict[int, str] = {}
    number = 0
    for cell in cells:
        number = int(number_of_prompt(cell) or number)
        for name in RECORD_CALL.findall(source_of(cell)):
            under_prompt.setdefault(number, name)
    in_order = [under_prompt.get(n, "") for n in range(1, max(under_prompt, default=0) + 1)]
    return in_order + [name for name in RECORD_CALL.findall(sources) if name not in in_order]


def students_part(cell: Cell, texts: dict[str, str]) -> str:
    source = source_of(cell)
    heading = HEADING.search(source)
    copies = [text for text in texts.values() if heading and text.startswith(heading[0])]
    if given := texts.get(cell.get("id", "")) or next(iter(copies), ""):
        lines = {line.strip() for line in given.splitlines() if line}
        source = "\n".join(line for line in source.splitlines() if line.strip() not in lines)
    elif heading and (old := OLD_WORDING.match(source, heading.start())):
        source = source[: old.start()] + source[old.end() :]
    return "" if "clm.Homework" in source else GIVEN_CODE.sub("", source).strip()
