"""Serve the site on this computer, and rebuild and reload it at each edit.

MkDocs' server does the watching and the reloading. This site shows the speaker's notes, so it
stays in the cache, apart from the one that is published.
"""

import errno
import gc
import logging
import os
import posixpath
import threading
import time
import traceback
from collections.abc import Iterable
from typing import Any

from mkdocs.livereload import LiveReloadServer

from course_lm.course.folder import Course
from course_lm.errors import CourseError
from course_lm.publishing.cache import cache_of, write_changed
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.markup import TEMPLATES
from course_lm.publishing.notebooks.outputs import run_edition
from course_lm.publishing.site.downloads import download_files
from course_lm.publishing.site.pages import Offers, page_files
from course_lm.publishing.site.practice import practice_of
from course_lm.publishing.site.stage import Stage
from course_lm.publishing.slides import deck_files
from course_lm.publishing.sphinx.outline import stale_mark

LOOPBACK = "127.0.0.1"
WATCHED_FOLDERS = ("book", "datasets", "private", "_static")


class Preview(LiveReloadServer):
    def __init__(self, course: Course, port: int) -> None:
        self.folder, self.stage = course.root, Stage(cache_of(course) / "preview")
        self.error, self.is_first, self.building = "", True, threading.RLock()
        super().__init__(self.rebuild, LOOPBACK, port, str(self.stage.html), polling_interval=0.2)
        self._want_rebuild = True  # once the files are watched, so that no edit is missed
        logging.basicConfig(level=logging.ERROR)  # before a theme of Pygments asks for INFO
        self.error_handler = self.missing_page
        self.watch(str(course.root), recursive=False)
        self.watch_folders()

    def watch_folders(self) -> None:
        """One of them may be made while the preview runs."""
        for name in WATCHED_FOLDERS:
            if (self.folder / name).is_dir():
                self.watch(str(self.folder / name))

    def server_bind(self) -> None:
        try:
            super().server_bind()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            port = self.server_address[1]
            raise CourseError(f"Port {port} is in use. Try: --port {port + 1}") from None
        self.url = f"http://{LOOPBACK}:{self.server_port}/"

    def rebuild(self) -> None:
        started = time.monotonic()
        self.watch_folders()
        try:
            with self.building:
                self.build(Edition(Course(self.folder)))
                self.error = self.stage.warnings
        except (CourseError, OSError) as error:
            self.error = str(error)
        except Exception:  # such as from a half-written file, which the next save may mend
            self.error = traceback.format_exc()
        print(self.error or f"Built in {time.monotonic() - started:.1f} s.", flush=True)
        if self.is_first:
            gc.collect()
            gc.freeze()  # or searching the libraries for garbage takes a third of each rebuild
            print(f"The preview is at {self.url} until you press Ctrl-C.", flush=True)
        self.is_first = False

    def build(self, edition: Edition) -> None:
        whole = run_edition(edition, exercises=False)
        notebooks = {path: edition.for_students(notebook, path) for path, notebook in whole.items()}
        with_notes = {p: edition.with_text_followed(whole[p]["cells"], p) for p in whole}
        practice = practice_of(edition)
        files = (
            practice.files | download_files(edition, notebooks) | deck_files(edition, with_notes)
        )
        pages = page_files(edition, notebooks, practice.endings, Offers())
        # To number the figures, Sphinx reads every page again. That takes a second.
        numfig = any(b"{numref}`" in page or b"`{figure}" in page for page in pages.values())
        with self.stage.built(edition, pages, course_is_a_preview=True, numfig=numfig):
            write_changed(self.stage.html, files)

    def serve_request(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        """Write a page again if it shows a title or a term that has changed since."""
        name = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        page = self.stage.html / posixpath.normpath(name).lstrip("/")
        if page.suffix == ".html":
            with self.building:
                if stale_mark(page).exists() and page.exists():
                    os.utime(page, (0, 0))  # older than its source, so Sphinx writes it
                    self.rebuild()
        return super().serve_request(environ, start_response)

    def missing_page(self, status: int) -> bytes:
        """The next build may make it."""
        page = (
            b'<!doctype html><meta charset="utf-8"><p>There is no such page. <a href="/">Home</a>'
        )
        return self._inject_js_into_html(page, self._visible_epoch)

    def _inject_js_into_html(self, content: bytes, epoch: int) -> bytes:
        """Every page passes through here, to be given the script that reloads it."""
        if self.error:
            content += TEMPLATES.get_template("error.html").render(error=self.error).encode()
        return super()._inject_js_into_html(content, epoch)
