"""Find a chapter's number in the words of a link to it, such as "ch. 4" or "Hoofdstuk 4"."""

import re
from dataclasses import dataclass
from pathlib import Path

from course_lm.course.chapters import Chapter

LABEL = re.compile(
    r"""(?P<before>\D*?) (?P<number>\d+) (?P<after>(?:\.\d+)?(?![\d%])(?:\D.*)?)""",
    re.VERBOSE | re.DOTALL,
)
WORD = re.compile(r"[^\W\d_]+|§")
FOR_A_CHAPTER = re.compile(
    r"ch|chap|chapter|chapitre|h|hfst|hoofdstuk|kap|kapitel|kapittel|kapitola|cap|cap[ií]tulo"
    r"|cap[ií]tol|capitolo|capitolul|rozdział|luku|fejezet|bölüm|bab|глава|розділ|章|장|§",
    re.IGNORECASE,
)
COUNTED_APART = re.compile(
    r"fig|figure|table|eq|equation|step|week|lecture|day|page|p|part|model|question|example|top",
    re.IGNORECASE,
)
"""These have numbers of their own, which may happen to equal the chapter's."""


@dataclass(frozen=True)
class NumberedLabel:
    before: str
    after: str
    word: str
    """Empty if the label is a bare number."""

    def for_chapter(self, chapter: Chapter) -> str:
        """After a comma stands the chapter's title, which follows the contents too."""
        if self.after.startswith(", "):
            emphasis = self.after[len(self.after.rstrip("*")) :]
            return f"{self.before}{chapter.number}, {chapter.title}{emphasis}"
        return f"{self.before}{chapter.number}{self.after}"


def numbered_label(label: str, target: Path) -> NumberedLabel | None:
    """Split a label at the chapter's number. Return None if it has no such number.

    A number is the chapter's if it stands alone, or beside a word for "chapter". In any other
    language, it is the chapter's if it follows one word and also starts the name of the file.
    """
    if not (parts := LABEL.fullmatch(label)):
        return None
    before, after = parts["before"], parts["after"]
    words_before, words_after = WORD.findall(before), WORD.findall(after)
    if not words_before and (not after.strip("*") or after.startswith(", ")):
        return NumberedLabel(before, after, "")
    for word in words_before[-1:] + words_after[:1]:
        if FOR_A_CHAPTER.fullmatch(word):
            return NumberedLabel(before, after, word)
    starts_the_file = re.match(rf"0*{int(parts['number'])}\D", target.name)
    ends_the_phrase = not re.match(r"(?:\.\d+)? ?[^\W\d]", after)
    if starts_the_file and ends_the_phrase and len(words_before) == 1:
        is_apart = COUNTED_APART.fullmatch(words_before[0]) or not re.search(r"[ .\xa0]$", before)
        return None if is_apart or "=" in before else NumberedLabel(before, after, words_before[0])
    return None
