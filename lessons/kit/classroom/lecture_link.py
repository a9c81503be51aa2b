"""A whole lecture as one value in a link: `packed1-`, then its Markdown, deflated and in URL-safe base64."""

import base64
import re
import zlib
from functools import lru_cache

from looplab.engine import InputError
from looplab.lessons.kit.classroom.lecture_format import MOST_BYTES, MOST_CHARACTERS, read_lecture
from looplab.lessons.kit.classroom.lecture_writer import write_lecture
from looplab.lessons.kit.declare.lecture import Lecture

PREFIX = "packed1-"
LONGEST = 7000  # characters. Proxies commonly refuse an address of more than 8,000.
DAMAGED = "The lecture in this link is cut short or damaged. Copy the whole link, or ask for it again."


def is_packed(name: str) -> bool:
    return re.match(r"packed\d+-", name) is not None


def pack(lecture: Lecture) -> str:
    deflated = zlib.compress(write_lecture(lecture).encode(errors="replace"), level=9)
    name = PREFIX + base64.urlsafe_b64encode(deflated).decode().rstrip("=")
    if len(name) > LONGEST:
        raise InputError(
            "This lecture is too long for a link. Present it in a room, or put its file in the server's "
            "LOOPLAB_DATA folder."
        )
    return name


@lru_cache(maxsize=16)
def unpack(name: str) -> Lecture:
    if not name.startswith(PREFIX):
        raise InputError("The lecture in this link was packed by a later version of Loop Lab.")
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(name.removeprefix(PREFIX) + "=="), MOST_BYTES + 1)
    except (ValueError, zlib.error):
        raise InputError(DAMAGED) from None
    if len(data) > MOST_BYTES:
        raise InputError(f"A lecture may have {MOST_CHARACTERS:,} characters, and this link holds more.")
    if not inflater.eof:
        raise InputError(DAMAGED)
    return read_lecture(data.decode(errors="replace"))
