"""Make a first visit small: load no script that is not needed, and figures only when reached."""

import hashlib
import re
from pathlib import Path
from urllib.parse import unquote

from PIL import Image

from course_lm.files import write_whole
from course_lm.publishing.sphinx.built import BuiltPage

UNUSED = ("fontawesome.js", "searchtools.js", "language_data.js", "searchindex.js")
"""The theme's icons are in a font too, and the site has its own search."""
UNUSED_SCRIPT = re.compile(rf'<script [^>]*src="[^"]*\b(?:{"|".join(UNUSED)})[^>]*></script>')
WHOLE_MATHJAX = re.compile(r'<script [^>]*src="([^"]*)mathjax/tex-chtml\.js[^>]*></script>')
MATHJAX_IN_PARTS = (
    r'<script defer src="\1maths.js"></script><script defer src="\1mathjax/startup.js"></script>'
)


def drop_unused_scripts(site: Path) -> None:
    for path in site.rglob("*.html"):
        head, end, body = path.read_bytes().partition(b"</head>")
        if end and b"documentation_options.js" in head:  # Sphinx wrote it
            lighter = WHOLE_MATHJAX.sub(MATHJAX_IN_PARTS, UNUSED_SCRIPT.sub("", head.decode()))
            path.write_bytes(lighter.encode() + end + body)
    (site / "searchindex.js").unlink()


def load_when_reached(page: BuiltPage) -> None:
    for image in page.article.select("img[src$='.png']:not([src*=':'])"):
        file = page.site / unquote(page.address(str(image["src"])))
        if file.is_file():
            image["loading"] = "lazy"
            if not image.attrs.keys() & {"width", "height", "style"}:
                with Image.open(file) as picture:  # its room is kept, so that no text jumps
                    image["width"], image["height"] = map(str, picture.size)
    for figure in page.article.select(".course-explorer"):
        for stored in figure.select("script[type='application/json']"):
            script = f"document.currentScript.parentElement.frames = {stored.string};\n"
            name = f"_frames/{hashlib.sha256(script.encode()).hexdigest()[:20]}.js"
            write_whole(page.site / name, script)
            figure["data-frames"] = page.root + name
            stored.decompose()
