"""A name for the running code. It is in the address of every script and scene that a browser keeps."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[2]
DRAWN_WITH = ("numpy", "pillow", "plotly", "tokenizers")


@cache
def release() -> str:
    """It changes with any file of the engine or the lessons, and is the same on every replica."""
    digest = hashlib.sha256(" ".join(map(version, DRAWN_WITH)).encode())
    for folder in ("engine", "lessons"):
        for file in sorted((ROOT / folder).rglob("*.*")):
            if file.is_file() and file.suffix != ".pyc":
                digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
