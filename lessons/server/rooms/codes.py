"""A room's code. It is a hash of the host's secret, so only the host can restore a room with that code."""

import hashlib
import os
import re
from functools import lru_cache

LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that can be mistaken for another on a projector
LENGTH = 6  # after the replica's letter, if there is one


def replica() -> str:
    """This replica's letter. Each code begins with it, so that a proxy can find the room's replica."""
    return os.environ.get("LOOPLAB_REPLICA", "")[:1].upper()


@lru_cache(maxsize=256)
def _letters_of(secret: str) -> str:
    # A code is short, so with a quick hash anyone could try secrets until one gave a known code.
    digest = hashlib.scrypt(secret.encode(errors="replace"), salt=b"looplab room", n=2**12, r=8, p=1)
    return "".join(LETTERS[byte % len(LETTERS)] for byte in digest[:LENGTH])


def code_of(secret: str) -> str:
    return replica() + _letters_of(secret)


def is_code(text: str) -> bool:
    return re.fullmatch(f"[A-Z0-9]?[{LETTERS}]{{{LENGTH}}}", text) is not None


def proves(secret: str, code: str) -> bool:
    """Whether the code comes from this secret.

    The replica's letter is ignored, so that one replica can restore the rooms of another that is down.
    """
    return is_code(code) and code.endswith(_letters_of(secret))
