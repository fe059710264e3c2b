"""Moodle and Canvas. No file outside this folder asks which of them it has."""

from course_lm.coursework.lms import canvas, moodle, moodle_service
from course_lm.coursework.lms.platform import Platform, Sender

PLATFORMS: dict[str, Platform] = {
    moodle_service.KEY: moodle_service,
    moodle.NAME: moodle,
    canvas.NAME: canvas,
}


def sender_of(path: str) -> Sender | None:
    """Read the name that a platform gives to a handed-in file."""
    senders = (platform.sender_of(path[-600:]) for platform in PLATFORMS.values())
    return next(filter(None, senders), None)
