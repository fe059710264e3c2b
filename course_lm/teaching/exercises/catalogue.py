"""A course's exercises: which chapter each belongs to, and its number there."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from course_lm.course.chapters import Chapter
from course_lm.course.folder import Course
from course_lm.errors import CourseError, suggest
from course_lm.teaching.exercises.loading import exercises_in
from course_lm.teaching.kinds import Exercise


@dataclass(frozen=True)
class Listing:
    exercise: Exercise
    file: Path
    chapter: Chapter | None
    number: str
    """Such as ``4.2``. Empty unless the exercise stands in a chapter of the contents."""
    is_private: bool

    @property
    def is_dropped(self) -> bool:
        return self.chapter is not None and self.chapter.number is None

    @property
    def is_published(self) -> bool:
        return not (self.is_private or self.is_dropped)


class Catalogue:
    """The exercises in the course's bank and ``private`` folder, and in any other private files."""

    def __init__(self, course: Course, private_files: Iterable[Path] = ()) -> None:
        self.course = course
        self.listings: dict[str, Listing] = {}
        public, counts = course.exercise_files, Counter[Chapter | None]()
        for file in dict.fromkeys(
            map(Path.resolve, [*public, *course.private_files, *private_files])
        ):
            is_private = file not in map(Path.resolve, public)
            chapter = course.chapter_for(file)
            for exercise in exercises_in(file):
                if twin := self.listings.get(exercise.id):
                    raise CourseError(
                        f"In {file}, the exercise id {exercise.id!r} is already taken, "
                        f"in {twin.file.name}."
                    )
                number = ""
                if chapter and chapter.number and not is_private:
                    counts[chapter] += 1
                    number = f"{chapter.number}.{counts[chapter]}"
                self.listings[exercise.id] = Listing(exercise, file, chapter, number, is_private)

    def of_chapter(self, path: Path) -> list[Listing]:
        """Return the exercises that close the chapter in this file."""
        numbered = [each for each in self.listings.values() if each.number]
        return [each for each in numbered if each.chapter and each.chapter.path == path]

    def find(self, name: str) -> Listing:
        """Return an exercise by its id or its number."""
        by_number = {each.number: each for each in self.listings.values() if each.number}
        if found := self.listings.get(str(name)) or by_number.get(str(name).strip()):
            return found
        in_chapter = [n for n in by_number if n.split(".")[0] == str(name).split(".")[0]]
        advice = (
            f"That chapter has {in_chapter[0]} to {in_chapter[-1]}."
            if in_chapter
            else suggest(name, self.listings)
        )
        raise CourseError(f"There is no exercise {name!r}. {advice}")
