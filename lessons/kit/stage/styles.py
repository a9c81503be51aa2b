"""Turns CSS files into a `<style>` element. On the stage, `var(--blue)` and so on give the palette."""

import re
from functools import cache
from pathlib import Path


@cache
def styles(*files: Path) -> str:
    css = "".join(file.read_text(encoding="utf-8") for file in files)
    return "<style>" + " ".join(re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL).split()) + "</style>"


@cache
def styles_beside(module_file: str) -> str:
    """`styles_beside(__file__)` in `cell.py` gives the styles in `cell.css`."""
    return styles(Path(module_file).with_suffix(".css"))
