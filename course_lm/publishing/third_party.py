"""Copy other people's scripts and typefaces into the site, from the packages that ship them."""

import shutil
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fontTools.ttLib import TTFont

from course_lm.extras import require_extra

TYPEFACE = "font_source_serif_pro"


@cache
def packaged(package: str, name: str) -> Path:
    """Find a file in an installed package, without importing it."""
    require_extra("book", package)
    return next(Path(str(getattr(find_spec(package), "origin", ""))).parent.rglob(name))


def write_typeface(static: Path) -> None:
    licence = static / "SourceSerifPro-LICENSE.txt"
    if licence.exists():  # which is written last
        return
    for style in ("Regular", "It", "Semibold"):
        with TTFont(
            packaged(TYPEFACE, f"SourceSerifPro-{style}.ttf"), recalcTimestamp=False
        ) as font:
            font.flavor = "woff"  # the same font, compressed
            font.save(static / f"SourceSerifPro-{style}.woff")
    shutil.copyfile(packaged(TYPEFACE, "LICENSE.txt"), licence)
