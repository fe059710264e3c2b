"""Keep a student's answers outside the kernel, so that a restart or a cleared cell loses none.

Each answer is added to a hidden file beside the notebook. On another computer that file is
missing, so the answers saved in the notebook itself are read as well.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from course_lm.teaching.notebook.records import Record, own_records, records_in

MAX_NOTEBOOK_BYTES = 30_000_000
NOT_READABLE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Journal:
    def __init__(self, variant: str, notebook: str | None, sign: str) -> None:
        """``notebook`` is its file, where the front end tells us. Any copy holds ``sign``."""
        self.variant, self.sign = variant, sign
        self.folder = Path(notebook).parent if notebook and Path(notebook).is_file() else Path.cwd()
        self.path = self.folder / f".{variant}.answers"
        self.has_seen_notebook = False

    def read(self) -> list[Record]:
        """Return every answer that was recorded here, or is in a saved copy of the notebook."""
        found: list[Any] = []
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines():
                with suppress(ValueError):  # a line that a crash cut short
                    found.append(json.loads(line))
        for path in self.folder.glob("*.ipynb"):
            with suppress(*NOT_READABLE):
                raw = path.read_bytes() if path.stat().st_size <= MAX_NOTEBOOK_BYTES else b""
                if self.sign.encode() in raw:
                    found += records_in(json.loads(raw))
                    self.has_seen_notebook = True
        return list({json.dumps(r): r for r in own_records(found, self.variant)}.values())

    def write(self, records: list[Record]) -> None:
        """Add what the file lacks. In a folder that cannot be written, the outputs must do."""
        with suppress(OSError), self.path.open("a+", encoding="utf-8", errors="replace") as file:
            file.seek(0)
            held = set(file.read().splitlines())
            file.writelines(f"\n{line}" for line in map(json.dumps, records) if line not in held)
