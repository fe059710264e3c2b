"""Talk to one Moodle site. Its token goes only there, and only in the body of a request."""

import getpass
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import keyring
import requests
from keyring.errors import KeyringError

from course_lm.errors import CourseError

SECONDS = (10, 120)
"""To connect, and then to reply."""
KEYRING = "course-lm"
FILES_ROUTE = "If the site has its web service off, use assign and grade with Moodle's files."
ADVICE = {
    "invalidtoken": "Run this again to sign in afresh, or set a new MOODLE_TOKEN.",
    "userisfilteredout": "Clear the filters on the assignment's Submissions page.",
    "invalidrecordunknown": "Check the assignment's address.",
    "nopermission": "This needs one of the course's teachers.",
    "enablewsdescription": FILES_ROUTE,
    "servicenotavailable": FILES_ROUTE,
    "accessexception": FILES_ROUTE,
}


class Site:
    def __init__(self, root: str) -> None:
        self.root, self.session, self.token = root, requests.Session(), ""
        self.session.trust_env = root.startswith("https:")  # a proxy could read anything else
        self.token = self.stored_token() or self.sign_in()

    def stored_token(self) -> str | None:
        token, its_site = os.environ.get("MOODLE_TOKEN"), os.environ.get("MOODLE_URL", "")
        if token and its_site.rstrip("/") != self.root:
            raise CourseError(
                f"MOODLE_TOKEN goes only to the site in MOODLE_URL, which is {its_site!r}. "
                f"This assignment is at {self.root}."
            )
        with suppress(KeyringError):
            token = token or keyring.get_password(KEYRING, self.root)
        return token and token.strip()

    def sign_in(self) -> str:
        if not sys.stdin.isatty():
            raise CourseError(
                f"There is no token for {self.root}. Run this in a terminal to sign in, or set "
                "MOODLE_URL and MOODLE_TOKEN."
            )
        login = {"username": input(f"Your username at {self.root}: ")}
        login |= {"password": getpass.getpass(), "service": "moodle_mobile_app"}
        token = self.ask("login/token.php", login)["token"]
        try:
            keyring.set_password(KEYRING, self.root, token)
        except KeyringError:
            print("This computer has no keyring to keep the token, so you will be asked each time.")
        return token

    def call(self, function: str, **arguments: object) -> Any:
        fields = {"wstoken": self.token, "wsfunction": function, "moodlewsrestformat": "json"}
        # Texts come as they are stored, so that a teacher's comment can be saved again unchanged.
        fields |= {"moodlewssettingraw": "1", "moodlewssettingfileurl": "0"}
        for name, value in arguments.items():
            fields |= dict(as_fields(name, value))
        return self.ask("webservice/rest/server.php", fields)

    def upload(self, files: dict[str, bytes]) -> int:
        """Put files, by their paths from ``/``, in a new draft area. Return its number."""
        draft = 0
        for path, content in files.items():
            folder, _, name = path.rpartition("/")
            fields = {"token": self.token, "itemid": str(draft), "filepath": f"{folder}/"}
            reply = self.ask("webservice/upload.php", fields, {"file": (name, content)})
            if not reply or "itemid" not in reply[0]:
                raise CourseError(f"Moodle did not take {name}. Is it over the site's limit?")
            draft = reply[0]["itemid"]
        return draft

    def download(self, file: dict) -> bytes:
        page = file["fileurl"].removeprefix(f"{self.root}/")
        if not page.startswith("webservice/pluginfile.php"):
            raise CourseError(f"{file['filename']} is not kept at {self.root}, so it was not read.")
        content = self.post(page, {"token": self.token}).content
        if len(content) != file["filesize"]:  # a refusal comes in the file's place
            raise CourseError(f"Moodle did not send the whole of {file['filename']}. Try again.")
        return content

    def ask(self, page: str, fields: dict[str, str], files: dict | None = None) -> Any:
        try:
            reply = self.post(page, fields, files).json()
        except requests.JSONDecodeError:
            raise CourseError(f"{self.root} does not reply as Moodle does. {FILES_ROUTE}") from None
        if not isinstance(reply, dict) or "errorcode" not in reply:
            return reply
        code, words = reply["errorcode"], reply.get("message") or reply.get("error")
        if code == "invalidtoken" and not os.environ.get("MOODLE_TOKEN"):
            with suppress(KeyringError):
                keyring.delete_password(KEYRING, self.root)
        said = f"Moodle refused: {words} ({code}). {ADVICE.get(code, '')}".strip()
        raise CourseError(said.replace(self.token, "…") if self.token else said)

    def post(self, page: str, fields: dict, files: dict | None = None) -> requests.Response:
        try:
            reply = self.session.post(
                f"{self.root}/{page}", fields, files=files, timeout=SECONDS, allow_redirects=False
            )
        except requests.RequestException as error:
            raise CourseError(
                f"{self.root} did not answer ({type(error).__name__}). Run this again to finish."
            ) from None
        if reply.status_code != 200:
            advice = "Run this again to finish." if reply.status_code >= 500 else FILES_ROUTE
            raise CourseError(f"{self.root} answered {reply.status_code} {reply.reason}. {advice}")
        return reply


def as_fields(name: str, value: object) -> Iterator[tuple[str, str]]:
    """Spell nested values as PHP reads them, such as ``grades[0][userid]``."""
    if isinstance(value, list | dict):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from as_fields(f"{name}[{key}]", each)
    else:
        yield name, str(value)
