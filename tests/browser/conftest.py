"""A real Chromium, the built book, and a server on loopback."""

import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from course_lm.course.folder import INSTALLED, Course
from course_lm.course.printing import OFFLINE, find_chromium
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.site.build import build_site


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=OFFLINE)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "a course"
    build_site(Edition(Course(INSTALLED)), folder)
    return folder


@pytest.fixture(scope="module")
def serve():
    """Return a function that serves a folder, and gives its address."""
    with ExitStack() as servers:

        def start(folder):
            handler = partial(QuietHandler, directory=folder)
            server = servers.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
            threading.Thread(target=server.serve_forever, daemon=True).start()
            servers.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}/"

        yield start
