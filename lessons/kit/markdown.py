"""Finds the code, formulas and prose in a stranger's Markdown, in time that grows only with its length."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token

PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])
MOST_NESTING = 50

_SPAN_MARK = re.compile(r"\\[\\$]|`+|\$+")
_BRACKET = re.compile(r"[][(){}]")
_CONTAINER = re.compile(r"[ \t]*+(?:>|[-*+][ \t]|[0-9]{1,9}[.)][ \t])")


def pieces(paragraph: str) -> list[Token]:
    return PARSER.parseInline(paragraph)[0].children or []


def blocks(markdown: str) -> Iterator[tuple[bool, str]]:
    """Runs of lines, each with whether it is prose. Blocks of code and blank lines are not."""
    code = [token.map for token in _BLOCKS.parse(markdown) if token.type in ("fence", "code_block")]
    in_code = {number for lines in code if lines for number in range(*lines)}
    lines = enumerate(markdown.split("\n"))
    for is_prose, run in groupby(lines, lambda line: line[0] not in in_code and bool(line[1].strip())):
        yield is_prose, "\n".join(line for _, line in run)


def spans(paragraph: str) -> Iterator[tuple[str, str]]:
    """Its parts, each after the mark around it: backticks for code, dollars for a formula, or none."""
    marks = [mark for mark in _SPAN_MARK.finditer(paragraph) if not mark[0].startswith("\\")]
    last, opened, done = {mark[0]: mark for mark in marks}, "", 0
    for mark in marks:
        if mark[0] == opened or (not opened and last[mark[0]] is not mark):
            yield opened, paragraph[done : mark.start()]
            opened, done = "" if opened else mark[0], mark.end()
    yield "", paragraph[done:]


def nests_too_deeply(paragraph: str) -> bool:
    """Whether it has more than `MOST_NESTING` quotes, lists, brackets or emphases inside each other."""
    steps = (1 if bracket in "([{" else -1 for bracket in _BRACKET.findall(paragraph))
    if max(accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0)) > MOST_NESTING:
        return True
    if any(_containers(line) > MOST_NESTING for line in paragraph.split("\n")):
        return True
    many_marks = paragraph.count("*") + paragraph.count("_") > 2 * MOST_NESTING  # parsing is the slow part
    return many_marks and any(piece.level > MOST_NESTING for piece in pieces(paragraph))


def _containers(line: str) -> int:
    """How many marks of quotes and lists it begins with. A rule, such as - - -, has none."""
    count = end = 0
    while count <= MOST_NESTING and (mark := _CONTAINER.match(line, end)):
        count, end = count + 1, mark.end()
    return count if line.strip("- \t") and line.strip("* \t") else 0
