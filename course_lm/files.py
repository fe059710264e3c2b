"""List a folder's files, and write files whole or not at all."""

import io
import os
import re
import threading
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from course_lm.errors import CourseError

CLUTTER = re.compile(
    r"__MACOSX|\.ipynb_checkpoints|\.DS_Store|\._.*|Thumbs\.db|[Dd]esktop\.ini|\.git.*|~\$.*"
    r"|\.~lock\..*|\.lock|\.course-lm-written.*|\..*\.(?:part|answers)"
)
"""Names that systems and programs leave in a folder unasked."""
PRIVATE = 0o600


def write_whole(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Write beside the target and then rename, so that an interruption leaves no half file."""
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:  # which names the draft or, for a full disk, no file at all
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """Write all of the files or, if one cannot be written, put the others back as they were."""
    before: dict[Path, bytes | None] = {}
    try:
        for path, content in files.items():
            old = path.read_bytes() if path.exists() else None
            write_whole(path, content)
            before[path] = old
    except OSError as error:
        for written, old in before.items():
            with suppress(OSError):
                written.unlink() if old is None else write_whole(written, old)
        raise cannot_write(path, error) from None


def as_zip(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def require_writable(*paths: Path) -> None:
    """Windows locks a file that is open in Excel. Find that out before anything is changed."""
    for path in filter(Path.exists, paths):
        try:
            path.open("r+b").close()
        except OSError as error:
            raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError) -> CourseError:
    advice = "Put that right"
    if isinstance(error, PermissionError):
        advice = "Close it if it is open in a spreadsheet, or allow writing to its folder"
    return CourseError(
        f"{path} cannot be written ({error.strerror or error}). {advice}. "
        "Then run this again; no grade or mark has changed."
    )


def contents_of(folder: Path) -> list[Path]:
    """Return what someone has put in a folder. A folder that does not exist is empty."""
    found = sorted(folder.iterdir()) if folder.exists() else []
    return [path for path in found if not CLUTTER.fullmatch(path.name)]


def files_under(folder: Path) -> Iterator[Path]:
    """Yield the files in a folder and below it, without caches and hidden files."""
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(
            p[0] == "." or p in ("__pycache__", "_bundled") for p in parts
        ):
            yield path
