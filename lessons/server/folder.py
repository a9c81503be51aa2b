"""The files that LOOPLAB_DATA offers to the whole class."""

import hashlib
import logging
import os
import re
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from looplab.engine.checks import InputError
from looplab.engine.reading import Options, Report
from looplab.engine.reading.archive import NOT_DATA, unzipped
from looplab.engine.reading.files import opening
from looplab.engine.reading.vectors import holds_vectors, likeliest_vectors

MAX_FILES = 200
FRESH = 5  # seconds for which a listing stands, so that a rerun doesn't touch the disk

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ClassFile:
    key: str  # for links. A hash of the name, so a link never holds a path, and survives a restart.
    version: str  # changes when the file does
    name: str
    path: Path
    holds_vectors: bool
    is_lecture: bool


def class_files() -> tuple[ClassFile, ...]:
    """Texts and vectors."""
    return tuple(each for each in _everything() if not _is_markdown(each.name))


def class_lectures() -> tuple[ClassFile, ...]:
    return tuple(each for each in _everything() if each.is_lecture)


def _is_markdown(name: str) -> bool:
    return name.lower().endswith(".md") and not name.startswith((".", "~"))


def _everything() -> tuple[ClassFile, ...]:
    folder = os.environ.get("LOOPLAB_DATA")
    return _listing(folder, int(time.monotonic() / FRESH)) if folder else ()


@lru_cache(maxsize=1)
def _listing(folder: str, moment: int) -> tuple[ClassFile, ...]:
    try:
        entries = Path(folder).expanduser().iterdir()
        paths = sorted(p for p in entries if _is_markdown(p.name) or not NOT_DATA.fullmatch(p.name))
        stats = [(path, path.stat()) for path in paths if os.path.isfile(path)][:MAX_FILES]
    except OSError as error:
        _warn_once(f"LOOPLAB_DATA={folder} offers no files: {error.strerror}.")
        return ()
    return tuple(_describe(path, _version(stat)) for path, stat in stats)


def _version(stat: os.stat_result) -> str:
    """A copy can keep a file's size and its time of modification, but not its `ctime`."""
    return f"{stat.st_mtime_ns}-{stat.st_ctime_ns}-{stat.st_size}"


@lru_cache(maxsize=1)
def _warn_once(message: str) -> None:
    log.warning(message)


@lru_cache(maxsize=MAX_FILES)
def _describe(path: Path, version: str) -> ClassFile:
    name = os.fsencode(path.name)
    key = "class-" + hashlib.sha256(name).hexdigest()[:10]
    return ClassFile(
        key, version, name.decode(errors="replace"), path, _holds_vectors(path), _is_lecture(path)
    )


def _is_lecture(path: Path) -> bool:
    """Other Markdown, such as a note on the folder, lacks the line with the format's version."""
    if not _is_markdown(path.name):
        return False
    try:
        with path.open("rb") as file:
            return re.search(r"(?im)^[ \t]*looplab[ \t]*:", opening(file)) is not None
    except (OSError, InputError):
        return False


def _holds_vectors(path: Path) -> bool:
    try:
        with (
            path.open("rb") as file,
            unzipped(file, path.name, likeliest_vectors, Options(max_words=1), Report()) as (inner, name),
        ):
            return name.lower().removesuffix(".gz").endswith((".vec", ".bin")) or holds_vectors(
                opening(inner)
            )
    except (OSError, InputError):  # it is offered all the same, and reading it will say why not
        return False
