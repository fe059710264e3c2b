"""The templates of the slides and the printed book."""

import jinja2

from course_lm.course.markdown import inline, paragraphs

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.filters.update(inline=inline, paragraphs=paragraphs)
