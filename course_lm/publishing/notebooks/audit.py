"""Log the files that a kernel opens in a folder. Its source is sent to the kernel, and run there.

Python raises an audit event for every file that it opens, imports included. It raises none for
another program, or for a library that opens files in its own compiled code.
"""

import json
import os
import sys
import traceback
from typing import Any

LOOKS_FOR_ONE_NAME = ("importlib", "course_lm.course.datasets")
"""These list a folder only to find a file, which they then open."""


def watch(folder: str, log: str) -> None:
    """Write a line for each file's first use: its name, and whether its contents were wanted."""
    inside, seen = os.path.realpath(folder) + os.sep, set()
    output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def note(path: Any, is_read: bool, ending: str = "") -> None:
        if not isinstance(path, int):
            name = os.path.realpath(os.fsdecode(path or ".")) + ending
            if name.startswith(inside) and name not in seen:
                seen.add(name)
                line = json.dumps([name.removeprefix(inside).replace(os.sep, "/"), is_read])
                os.write(output, f"{line}\n".encode())

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            note(arguments[0], is_read=not arguments[2] & os.O_TRUNC)
        elif event == "sqlite3.connect":
            note(arguments[0], is_read=True)
        elif event == "os.remove":
            note(arguments[0], is_read=False)
        elif event == "os.rename":
            note(arguments[1], is_read=False)
        elif event in ("os.listdir", "os.scandir") and not is_looking_for_one_name():
            note(arguments[0], is_read=True, ending=os.sep)

    sys.addaudithook(on_event)


def is_looking_for_one_name() -> bool:
    callers = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(None))
    return any(name.startswith(LOOKS_FOR_ONE_NAME) for name in callers)
