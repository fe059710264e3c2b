"""Open a file as text, and point at its lines."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from course_lm.errors import CourseError
from course_lm.reading.workbook import sheet_as_text

MAX_BYTES = 500_000_000
SPACES = " "
"""As a separator, any run of spaces."""


@dataclass(frozen=True)
class Source:
    name: str
    utf8: bytes
    """The text. Every line ends in a newline, and none in a carriage return alone."""
    is_workbook: bool = False
    path: Path | None = None
    """Set if the file holds just these bytes. pandas reads a file faster than it reads memory."""
    has_options: bool = True
    """Whether whoever reads an error can pass options to ``read_data``."""

    def records(self, sep: str) -> Iterator[tuple[int, list[str]]]:
        """Yield each row's first line number and its cells. A quoted cell may span lines."""
        lines = (line.decode() for line in io.BytesIO(self.utf8))
        if sep == SPACES:
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
        for row in itertools.count(1):
            line = row if self.is_workbook else reader.line_num + 1
            try:
                yield line, [cell.strip() for cell in next(reader)]
            except StopIteration:
                return
            except csv.Error:  # a cell of over 128 kB
                raise self.error(line, UNCLOSED_QUOTE) from None

    def error(self, line: int, message: str, options: str = "") -> CourseError:
        message += f" {options}" if options and self.has_options else ""
        return CourseError(
            f"{self.name}, {'row' if self.is_workbook else 'line'} {line}: {message}"
        )


UNCLOSED_QUOTE = 'a quote (") opens here and is not closed. Close it or remove it.'


def open_source(
    path: Path, encoding: str | None, sheet: str | int | None, decimal: str = "."
) -> Source:
    try:
        if (size := path.stat().st_size) > MAX_BYTES:
            raise CourseError(f"{path.name} has {size:,} bytes; the limit is {MAX_BYTES:,}.")
        raw = path.read_bytes()
    except OSError as error:
        raise CourseError(f"Cannot open {path.absolute()}: {error.strerror}.") from None
    if raw.startswith(b"PK\x03\x04"):
        return Source(
            path.name, sheet_as_text(path.name, raw, sheet, decimal).encode(), is_workbook=True
        )
    if sheet is not None:
        raise CourseError(f"{path.name} is not an .xlsx workbook, so it has no sheets.")
    utf8 = as_utf8(path.name, raw, encoding)
    if b"\0" in utf8:
        raise CourseError(
            f"{path.name} is a binary file, not text or .xlsx. Save it as CSV or .xlsx. "
            'If it is text after all, try encoding="utf-16-le".'
        )
    if b"\r" in utf8 and re.search(rb"\r(?!\n)", utf8):
        utf8 = utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if utf8.endswith((b"\n\n", b"\n\r\n")):
        utf8 = utf8.rstrip(b"\r\n")
    return Source(path.name, utf8, path=path if utf8 is raw and path.is_file() else None)


def as_utf8(name: str, raw: bytes, encoding: str | None) -> bytes:
    if encoding is not None:
        try:
            return raw.decode(encoding).removeprefix("\ufeff").encode()
        except (LookupError, UnicodeError) as error:
            raise CourseError(
                f"{name} cannot be read with encoding={encoding!r}: {error}"
            ) from None
    if raw.isascii():
        return raw
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"])
    if not str(decoded.original_encoding).startswith(("utf", "cp1252")):
        raise CourseError(
            f"{name} is binary, or is text in neither UTF-8, UTF-16 nor Windows-1252. "
            "Save it as CSV UTF-8 or .xlsx, or give encoding=."
        )
    if decoded.original_encoding == "utf-8" and len(decoded.markup) == len(raw):
        return raw
    return (decoded.unicode_markup or "").encode()
