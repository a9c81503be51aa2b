"""A room's code. It derives from its host's secret, so only the host can bring a room back under it."""

import hashlib
import os
import re
from functools import lru_cache

LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that can be mistaken for another on a projector
LENGTH = 6  # after the replica's letter, if there is one


def replica() -> str:
    """Behind a proxy, a code's first letter tells it which replica holds the room."""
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
    """The replica's letter may be any, since one replica stands in for another that is down."""
    return is_code(code) and code.endswith(_letters_of(secret))
