"""One student's final grade, from the term's rules and their results. Nothing here opens a file."""

from collections.abc import Iterable
from dataclasses import dataclass

from course_lm.coursework.store.summary import Status
from course_lm.coursework.term.rules import Part, Source, Term
from course_lm.coursework.term.sources import Result

NEAR = 1.0
"""In percentage points."""
SLACK = 1e-9
"""So that a total of exactly 85 is not kept from its letter by the computer's rounding."""
NOT_PASSED = "not passed"


@dataclass(frozen=True)
class PartGrade:
    percent: float | None
    notes: list[str]
    is_left_out: bool = False


@dataclass(frozen=True)
class Final:
    total: float | None
    grade: float | str | None
    parts: list[PartGrade]
    notes: list[str]
    below_minimum: list[str]
    """The names of the parts."""
    near: list[str]


def final_grade(term: Term, results: dict[Source, Result]) -> Final:
    """``results`` lacks the sources that do not have the student."""
    parts = [part_grade(part, results) for part in term.parts]
    notes = [note for each in parts for note in each.notes]
    counted = [
        (part, each.percent)
        for part, each in zip(term.parts, parts, strict=True)
        if not each.is_left_out
    ]
    known = [(part, percent) for part, percent in counted if percent is not None]
    below = [part for part, percent in known if percent < (part.minimum or 0) - SLACK]
    notes += [f"{part.name}: below the minimum of {part.minimum:g}%." for part in below]
    names = [part.name for part in below]
    if not known or len(known) < len(counted):
        return Final(None, None, parts, notes, names, [])
    total = sum(part.weight * percent for part, percent in known) / sum(p.weight for p, _ in known)
    gaps = {f"the minimum in {p.name}": (p.minimum or 0) - percent for p, percent in known}
    if not below:
        gaps |= {name: limit - total for name, limit in term.limits.items()}
    near = [f"{gap:.2g} below {name}" for name, gap in gaps.items() if SLACK < gap <= NEAR + SLACK]
    return Final(total, on_the_scale(term, total, not below), parts, notes, names, near)


def on_the_scale(term: Term, total: float, may_pass: bool) -> float | str:
    if isinstance(term.scale, dict):
        reached = total + SLACK if may_pass else 0
        return next(letter for letter, limit in term.limits.items() if reached >= limit)
    limits = [limit * term.scale / 100 for limit in term.limits.values()]
    return rounded(total * term.scale / 100, limits) if may_pass else NOT_PASSED


def rounded(number: float, limits: Iterable[float]) -> float:
    """Round to two decimals, but never up to a limit that the number has not reached."""
    nearest = round(number + SLACK, 2)
    is_flattered = any(number + SLACK < limit <= nearest + SLACK for limit in limits)
    return round(nearest - 0.01, 2) if is_flattered else nearest


def part_grade(part: Part, results: dict[Source, Result]) -> PartGrade:
    """The better of the first sitting and the resit counts, once both are known."""
    first = sitting(part.sources, part.drop_lowest, results)
    resits = [results.get(source, Result()) for source in part.resits]
    if all(result.percent is None and not result.is_undecided for result in resits):
        if first.is_left_out and (part.resit or part.minimum):  # so it has to be sat
            return PartGrade(None, first.notes)
        return first
    second = sitting(part.resits, 0, results)
    notes = first.notes + second.notes
    if second.percent is None or any(results.get(s, Result()).is_undecided for s in part.sources):
        return PartGrade(None, notes)
    if first.percent is None and any(results.get(s, Result()).percent for s in part.sources):
        return PartGrade(None, notes)  # the marks that are missing could make the first the better
    if first.percent is not None and first.percent >= second.percent:
        return PartGrade(first.percent, [*notes, f"{part.name}: the resit was no better."])
    return PartGrade(second.percent, [*notes, f"{part.name}: the resit counts."])


def sitting(sources: list[Source], drop: int, results: dict[Source, Result]) -> PartGrade:
    """Excused work is left out. A mark that is missing is never taken as 0, nor dropped."""
    percents, notes, is_complete = {}, [], True
    for place, source in enumerate(sources):
        result = results.get(source)
        if result and result.percent is not None:
            percents[place] = result.percent
            continue
        absent = "no mark" if source.column else "not enrolled"
        notes.append(f"{source}: {result.status if result else absent}.")
        is_complete &= result is not None and result.status == Status.EXCUSED
    if not percents or not is_complete:
        return PartGrade(None, notes, is_left_out=is_complete)
    mean, kept = best_mean(percents, [s.weight for s in sources], max(1, len(percents) - drop))
    return PartGrade(mean, notes + [f"{sources[n]}: dropped." for n in percents if n not in kept])


def best_mean(percents: dict[int, float], weights: list[float], keep: int) -> tuple[float, list]:
    """Keep the grades with the highest weighted mean. With weights, the lowest may do less harm."""
    mean = -1.0
    while True:  # the grades that pull hardest above a mean give a mean at least as high
        pull = {n: weights[n] * (percent - mean) for n, percent in percents.items()}
        kept = sorted(pull, key=pull.__getitem__, reverse=True)[:keep]
        better = sum(weights[n] * percents[n] for n in kept) / sum(weights[n] for n in kept)
        if better <= mean + 1e-12:
            return better, kept
        mean = better
