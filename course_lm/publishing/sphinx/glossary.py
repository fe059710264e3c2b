"""Read the glossary's table, and let a term in a chapter show its meaning in place."""

import copy
import re
from dataclasses import dataclass

from bs4 import NavigableString, Tag

from course_lm.publishing.sphinx.built import BuiltPage

EVERYDAY = {
    *("adjusting", "balanced", "baseline", "basis", "block", "coding", "contrast", "coverage"),
    *("error", "factor", "masking", "nested", "power", "rank"),
}
"""These have other meanings too, so they are marked only in bold, in the chapter of the term."""
NOT_PROSE = {"a", "code", "form", "label", "pre", "script", "style", "summary", "table", "button"}
NOT_PROSE_CLASSES = {"math", "cell", "course-fold", "course-links"}


@dataclass(frozen=True)
class Term:
    names: list[str]
    meaning: Tag
    taught_at: str
    """The address of the section that teaches it. Empty if its chapter was dropped."""


def read_terms(glossary: BuiltPage) -> list[Term]:
    """A row such as "AIC, BIC" or "singular value decomposition (SVD)" has two names."""
    terms = []
    for row in glossary.article.select("#glossary tbody tr"):
        if len(cells := row.select("td")) == 3:
            names = [name.strip() for name in re.split(r"[,()]", cells[0].get_text())]
            link = cells[2].select_one("a.internal")
            address = glossary.address(str(link["href"])) if link else ""
            terms.append(Term(list(filter(None, names)), cells[1].p or cells[1], address))
    return terms


def mark_terms(page: BuiltPage, terms: list[Term]) -> None:
    """Mark each term where the page first uses it, and wherever it is in bold."""
    by_name = {spelling: term for term in terms for spelling in spellings(term)}
    if not by_name:
        return
    longest_first = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    pattern, seen = re.compile(rf"(?<![\w-])({longest_first})(s?)(?![\w-])"), set()
    for text in list(filter(is_prose, page.article.find_all(string=pattern))):
        bold, done = text.find_parent("strong"), 0
        parts: list[str | Tag] = []
        for found in pattern.finditer(text):
            term = by_name[found[1]]
            if bold and found[0] != bold.get_text().rstrip(".:"):
                continue  # a part of a longer term, such as "errors" in "sum of squared errors"
            is_taught_here = bold and term.taught_at.partition("#")[0] == page.address()
            if is_taught_here or not (found[1].lower() in EVERYDAY or id(term) in seen):
                seen.add(id(term))
                word = page.tag("span", found[0], class_="course-term", role="button", tabindex="0")
                parts += [text[done : found.start()], word, meaning_of(term, page)]
                done = found.end()
        text.replace_with(*parts, text[done:])


def spellings(term: Term) -> list[str]:
    """Only the first letter may change its case, so that "press" is not taken for PRESS."""
    return [*term.names, *(name[0].upper() + name[1:] for name in term.names)]


def is_prose(text: NavigableString) -> bool:
    around = list(text.parents)
    return any(tag.name in ("p", "li") for tag in around) and not any(
        tag.name in NOT_PROSE or NOT_PROSE_CLASSES & set(tag.get_attribute_list("class"))
        for tag in around
    )


def meaning_of(term: Term, page: BuiltPage) -> Tag:
    card = page.tag("span", class_="course-meaning", popover="auto", role="note")
    meaning = copy.copy(term.meaning)
    for link in meaning.select("a"):  # they lead from the glossary's folder
        link.unwrap()
    card.extend([page.tag("b", ", ".join(term.names)), " ", *meaning.contents])
    if term.taught_at:
        card.extend([" ", page.tag("a", "Where it is taught", href=page.root + term.taught_at)])
    return card
