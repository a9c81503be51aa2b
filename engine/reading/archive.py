"""One file out of a zip archive, as Kaggle and GloVe ship them."""

import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PureWindowsPath
from typing import BinaryIO, cast

from looplab.engine.checks import InputError
from looplab.engine.reading.files import ZIP, not_read, starts_with
from looplab.engine.reading.limits import check_size
from looplab.engine.reading.report import MAX_OFFERED, Options, Report, quote

NOT_DATA = re.compile(
    r"[.~].*|(readme|licen[cs]e)(\.txt)?|.*\.(md|pdf)|thumbs\.db|desktop\.ini", re.IGNORECASE
)
NOT_DATA_FOLDERS = {"__MACOSX", ".ipynb_checkpoints"}
OTHER_ARCHIVES = {  # formats that are zip archives, each with a part that only it has
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint file",
    "META-INF/manifest.xml": "an OpenDocument file",
    "Index/Document.iwa": "an Apple Numbers or Pages file",
}
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, OSError

Preference = Callable[[zipfile.ZipInfo], tuple[int, ...]]  # the file with the highest is read


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return any(name.startswith("xl/") and name.endswith(".xml") for name in archive.namelist())


def data_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Its files, without the notes and the entries that a Mac or Jupyter adds."""
    return {
        member.filename: member
        for member in archive.infolist()
        if not member.filename.endswith(("/", "\\"))  # PowerShell writes paths with backslashes
        and NOT_DATA_FOLDERS.isdisjoint(PureWindowsPath(member.filename).parts)
        and not NOT_DATA.fullmatch(PureWindowsPath(member.filename).name)
    }


def member_names(file: BinaryIO) -> list[str]:
    """The files to choose among. There are none unless `file` is a zip archive that can be opened."""
    try:
        archive = zipfile.ZipFile(file)
    except (*DAMAGE, ValueError):
        return []
    return [] if is_workbook(archive) else list(data_members(archive))[:MAX_OFFERED]


@contextmanager
def unzipped(
    file: BinaryIO, name: str, prefer: Preference, options: Options, report: Report
) -> Iterator[tuple[BinaryIO, str]]:
    """A file and its name: the chosen one in a zip archive, or else `file` itself. Its size is checked."""
    size = file.seek(0, io.SEEK_END)
    if options.max_words is None:
        check_size(size, options)
    if not starts_with(file, ZIP):
        yield file, name
        return
    try:
        archive = zipfile.ZipFile(file)
        if is_workbook(archive):
            yield file, name
            return
        member = choose_member(archive, prefer, options, report)
        if options.max_words is None:
            check_size(member.file_size, options)  # zipfile never unpacks more than the size in the directory
        with archive.open(member) as inner:
            yield cast(BinaryIO, inner), member.filename
    except InputError:
        raise
    except (*DAMAGE, ValueError) as error:
        raise InputError(f"The zip or xlsx file is truncated or damaged ({quote(str(error))}).") from error


def choose_member(
    archive: zipfile.ZipFile, prefer: Preference, options: Options, report: Report
) -> zipfile.ZipInfo:
    members = data_members(archive)
    if not members:
        raise InputError("The zip archive holds no file with data.")
    for part, kind in OTHER_ARCHIVES.items():
        if any(name.endswith(part) for name in members):
            raise not_read(kind)
    ranks = {name: prefer(member) for name, member in members.items()}
    report.members, report.member = report.choose("zip archive's file", "member", options.member, ranks)
    member = members[report.member]
    # zipfile unpacks the other methods without a limit on a single read.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            f"{quote(member.filename)} has a password, or is packed in an unusual way. Unpack it first."
        )
    return member


def in_memory(file: BinaryIO) -> BinaryIO:
    """Unpacks the file once, for formats that seek. Each seek in a zip would unpack it from its start."""
    if not isinstance(file, zipfile.ZipExtFile):
        return file
    file.seek(0)
    copy = io.BytesIO()
    shutil.copyfileobj(file, copy)
    return copy
