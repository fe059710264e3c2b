"""What an instructor sets in ``_config.yml``: the title, and what stands under ``course:``."""

import re
from dataclasses import dataclass, fields
from typing import Any

from course_lm.course.folder import Course
from course_lm.errors import CourseError, suggest

WEB_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(/[\w.~%+/-]*)?", re.ASCII)
ON_GITHUB = re.compile(r"https://github\.com/[\w.-]+/[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class Settings:
    title: str = "Linear regression"
    term: str = ""
    address: str = ""
    """Where the site is published, with no slash at the end."""
    without_solutions: tuple[str, ...] = ()
    """Exercises' ids, or ``all``."""
    check_prose: bool = False
    repository: str = ""
    """The repository on GitHub from which hosted services fetch the students' notebooks."""
    colab: bool = False
    binder: bool = False
    jupyterhub: str = ""


def settings_of(course: Course) -> Settings:
    given = course.config.get("course") or {}
    if not isinstance(given, dict):
        raise CourseError("In _config.yml, indent the course's settings under 'course:'.")
    defaults = {field.name: field.default for field in fields(Settings)[1:]}
    chosen: dict[str, Any] = {"title": str(course.config.get("title") or Settings.title)}
    for name, value in given.items():
        if name not in defaults:
            raise fault(f"there is no setting {name!r}. {suggest(name, defaults)}")
        if value is not None:
            chosen[name] = read_setting(name, value, defaults[name])
    for name in defaults.keys() & course.config.keys():  # or its solutions would be published
        raise fault(f"{name} must be indented, to stand under 'course:'.")
    settings = Settings(**chosen)
    if (settings.colab or settings.binder or settings.jupyterhub) and not (
        settings.address and ON_GITHUB.fullmatch(settings.repository)
    ):
        raise fault(
            "colab, binder and jupyterhub need the site's address, and "
            "repository: https://github.com/OWNER/NAME"
        )
    return settings


def read_setting(name: str, value: Any, default: object) -> object:
    if isinstance(default, bool):
        if not isinstance(value, bool):
            raise fault(f"{name} must be true or false, not {value!r}.")
        return value
    if isinstance(default, tuple):
        return tuple(map(str, value if isinstance(value, list) else [value]))
    if name == "term":
        return str(value)
    if value != "" and not WEB_ADDRESS.fullmatch(str(value)):
        raise fault(f"{name} must be a web address such as https://example.org/x, not {value!r}.")
    return value.rstrip("/").removesuffix(".git")


def fault(message: str) -> CourseError:
    return CourseError(f"In _config.yml, under course, {message}")
