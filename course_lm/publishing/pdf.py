"""Print a page to PDF with the Chromium on the path."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from course_lm.errors import CourseError

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "msedge",
)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


def print_to_pdf(chromium: str, page: Path, pdf: Path) -> None:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [
            chromium,
            *("--headless", "--disable-gpu", "--no-first-run", f"--user-data-dir={profile}"),
            *OFFLINE,
            *(["--no-sandbox"] if is_root else []),
            "--virtual-time-budget=120000",  # lets MathJax finish
            *("--no-pdf-header-footer", "--generate-pdf-document-outline", f"--print-to-pdf={pdf}"),
            page.resolve().as_uri(),
        ]
        done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode or not pdf.is_file():
        raise CourseError(f"Chromium made no PDF:\n{done.stderr.decode(errors='replace')[-2000:]}")
