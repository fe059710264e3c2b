"""Write questions as QTI 1.2 for Canvas's Classic Quizzes, with a group of variants for each.

Canvas gives full marks to any number that is listed, so slips are named only in the feedback.
"""

import math
import secrets
from html import escape
from xml.etree.ElementTree import Element

from course_lm.course.markdown import paragraphs
from course_lm.coursework.exports.elements import add, as_document
from course_lm.coursework.exports.posed import Posed
from course_lm.files import as_zip

TYPES = {"choice": "multiple_choice_question", "written": "essay_question"}
RESPONSE = {"respident": "response1"}
SEVERAL_NUMBERS = "each of its numbers is a question of its own, with its own data"
HOW_TO_IMPORT = """\
In Canvas:
  1. Settings > Import Course Content. Choose "QTI .zip file", and give {file}.
  2. Open the quiz under Quizzes. Each group draws one variant. Preview it, and publish it.
  3. The feedback gives the solutions, so it is hidden. Once all have taken the quiz, edit it, and
     tick "Let Students See Their Quiz Responses"."""


def write(title: str, instructions: str, questions: list[list[Posed]]) -> bytes:
    ident = f"quiz{secrets.token_hex(8)}"
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    section = add(
        add(root, "assessment", ident=ident, title=title), "section", ident="root_section"
    )
    files: dict[str, bytes] = {}
    for number, variants in enumerate(questions, start=1):
        first = variants[0]
        size = 1 if first.kind in TYPES else len(first.labels)
        for place in range(size):
            name = first.exercise.title + (f": {first.labels[place]}" if size > 1 else "")
            group = add(section, "section", ident=f"{ident}g{number}p{place}", title=name)
            selection = add(group, "selection_ordering/selection")
            add(selection, "selection_number", 1)
            add(selection, "selection_extension/points_per_item", first.task.points / size)
            for posed in variants:
                folder = f"{ident}/{number}-{posed.number}"
                files |= {f"{folder}/{name}": content for name, content in posed.files.items()}
                item = add(
                    group, "item", ident=f"{group.get('ident')}v{posed.number}", title=posed.name
                )
                fill_item(item, posed, place, first.task.points / size, folder)
    meta = Element("quiz", identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    settings = {"title": title, "description": paragraphs(instructions), "quiz_type": "assignment"}
    settings |= {"shuffle_answers": "false", "allowed_attempts": "1", "hide_results": "always"}
    for tag, value in settings.items():
        add(meta, tag, value)
    add(meta, "points_possible", sum(variants[0].task.points for variants in questions))
    parts = {f"{ident}/{ident}.xml": root, f"{ident}/assessment_meta.xml": meta}
    parts["imsmanifest.xml"] = manifest(ident, list(files))
    return as_zip({name: as_document(part) for name, part in parts.items()} | files)


def manifest(ident: str, files: list[str]) -> Element:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    root = Element("manifest", identifier=f"{ident}manifest", xmlns=namespace)
    metadata = add(root, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(root, "organizations")
    resources = add(root, "resources")
    quiz = add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    add(quiz, "file", href=f"{ident}/{ident}.xml")
    add(quiz, "dependency", identifierref=f"{ident}r0")
    meta = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    others = {f"{ident}/assessment_meta.xml": meta} | dict.fromkeys(files, "webcontent")
    for number, (href, kind) in enumerate(others.items()):
        resource = add(resources, "resource", identifier=f"{ident}r{number}", type=kind, href=href)
        add(resource, "file", href=href)
    return root


def fill_item(item: Element, posed: Posed, place: int, points: float, folder: str) -> None:
    kind = TYPES.get(posed.kind, "numerical_question")
    metadata = add(item, "itemmetadata/qtimetadata")
    for label, entry in (("question_type", kind), ("points_possible", points)):
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)
    presentation = add(item, "presentation")
    text = add_html(presentation, posed.as_html(f"$IMS-CC-FILEBASE$/{folder}"))
    tag = "response_lid" if posed.kind == "choice" else "response_str"
    response = add(presentation, tag, ident="response1", rcardinality="Single")
    limits = {"minvalue": "0", "maxvalue": "100"}
    add(add(item, "resprocessing"), "outcomes/decvar", varname="SCORE", vartype="Decimal", **limits)
    general = posed.solution + (posed.rubric if posed.kind == "written" else "")
    add(condition(item, "general_fb", general), "other")
    if posed.kind == "choice":
        choices = add(response, "render_choice")
        for number, (letter, option) in enumerate(posed.options.items(), start=1):
            add_html(add(choices, "response_label", ident=str(number)), f"{letter}. {option}")
            said = condition(item, f"{number}_fb", posed.feedback_on(letter))
            add(said, "varequal", number, **RESPONSE)
        right = posed.labels.index(str(posed.variant.rows[0]["value"])) + 1
        add(condition(item, "correct_fb", "Right.", scores=True), "varequal", right, **RESPONSE)
    elif posed.kind == "written":
        add(response, "render_fib/response_label", ident="answer1")
    else:
        add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
        text.text = f"{text.text}{score_number(item, posed, place)}"


def score_number(item: Element, posed: Posed, place: int) -> str:
    """List the right number alone. Return what the question must add."""
    right, *wrong = posed.parts(place)
    # Canvas may keep only four decimals, so a small answer is asked for in larger units.
    power = math.ceil(-math.log10(right.tolerance)) - 3 if 0 < right.tolerance < 1e-4 else 0
    value, margin = right.value * 10**power, right.tolerance * 10**power
    either = add(condition(item, "correct_fb", "Right.", scores=True), "or")
    add(either, "varequal", repr(value), **RESPONSE)
    between = add(either, "and")
    add(between, "vargte", repr(value - margin), **RESPONSE)
    add(between, "varlte", repr(value + margin), **RESPONSE)
    slips = [part for part in wrong if part.value != right.value]
    listed = "".join(f"<li>Near {s.value * 10**power:.4g}: {s.feedback}</li>" for s in slips)
    feedback = (
        f"<p>Find your answer here.</p><ul>{listed}<li>Any other: {posed.otherwise}</li></ul>"
    )
    add(condition(item, "general_incorrect_fb", feedback), "other")
    only = f"Here give only: {escape(posed.labels[place])}. " if len(posed.labels) > 1 else ""
    asked = only + (f"Multiply your answer by {10**power:,} before you type it." if power else "")
    return f"<p><strong>{asked}</strong></p>" if asked else ""


def condition(item: Element, ident: str, feedback: str, scores: bool = False) -> Element:
    """Add feedback, and return the element that says when it is shown."""
    rule = add(item[2], "respcondition", **{"continue": "No" if scores else "Yes"})
    when = add(rule, "conditionvar")
    if scores:
        add(rule, "setvar", 100, action="Set", varname="SCORE")
    add(rule, "displayfeedback", feedbacktype="Response", linkrefid=ident)
    add_html(add(add(item, "itemfeedback", ident=ident), "flow_mat"), feedback)
    return when


def add_html(parent: Element, html: str) -> Element:
    return add(parent, "material/mattext", html, texttype="text/html")
