"""Keep a folder of finished work between builds, for as long as its inputs stay the same."""

import hashlib
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from course_lm.files import files_under


def digest_of(parts: Iterable[object]) -> str:
    """Digest files by their name and contents, and anything else by how it prints."""
    digest = hashlib.sha256()
    for part in parts:
        raw = part.name.encode() + part.read_bytes() if isinstance(part, Path) else part
        digest.update(
            hashlib.sha256(raw if isinstance(raw, bytes) else repr(raw).encode()).digest()
        )
    return digest.hexdigest()[:20]


def software(package: Path, without: tuple[str, ...] = ()) -> str:
    """Digest Python, the installed libraries, and the module without some of its parts."""
    libraries = {info.name for place in sys.path for info in Path(place).glob("*-info")}
    ours = (p for p in files_under(package) if p.relative_to(package).parts[0] not in without)
    return digest_of([sys.version, sorted(libraries), *ours])


@contextmanager
def kept(folder: Path, inputs: Iterable[object]) -> Iterator[bool]:
    """Tell whether the folder was finished from these same inputs. If not, it is emptied."""
    label, wanted = folder.with_suffix(".inputs"), digest_of(inputs)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        is_current = folder.is_dir() and label.is_file() and label.read_text("ascii") == wanted
        label.unlink(missing_ok=True)  # until the work has ended well
        if not is_current and folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(exist_ok=True)
        yield is_current
        label.write_text(wanted, "ascii")
