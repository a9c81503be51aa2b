"""Reads the Markdown of a guide or a lecture. docs/lectures.md describes the format."""

import csv
import re
from dataclasses import replace
from itertools import groupby
from string import ascii_lowercase
from typing import Any, NamedTuple, NoReturn
from urllib.parse import parse_qsl, urlsplit

from looplab.engine import InputError
from looplab.engine.reading.files import guess_encoding
from looplab.lessons.kit.classroom.lecture_upgrade import upgraded
from looplab.lessons.kit.declare.experiment import Option
from looplab.lessons.kit.declare.lecture import Lecture, Pointer, Question, Step, read_number
from looplab.lessons.kit.markdown import MOST_NESTING, nests_too_deeply
from looplab.lessons.kit.text import clip

VERSION = 1
MOST_CHARACTERS = 60_000
MOST_BYTES = 4 * MOST_CHARACTERS
MOST_STEPS = 60
MOST_OPTIONS = 8
USUAL_TOLERANCE = 0.01  # as a share of the answer
FENCE = "```"
NO_REPLY = " "  # an option counts as wrong if it has a reply, so a wrong one without a reply gets this

_HEADING = re.compile(r"##\s++(\S.*)")
_LINK = re.compile(r"(/|https?://)[^\s?]*+(\?.*)?", re.IGNORECASE)
_SETTING = re.compile(r"(controls|show|frame|point)\s*:(.*)", re.IGNORECASE)
_OPTION = re.compile(r"[-*+]\s+\[([ x]?)\]\s*+(.*)", re.IGNORECASE)
_ANSWER = re.compile(r"answer\s*:(.*)", re.IGNORECASE)
_OF_THE_VISIT = ("room", "present", "embed")  # keys of a pasted address that are not part of a scene


class Line(NamedTuple):
    number: int  # counted from 1
    text: str
    in_code: bool = False

    @property
    def bare(self) -> str:
        return self.text.strip()


def refuse(line: int, reason: str) -> NoReturn:
    raise InputError(f"Line {line}: {reason}")


def looks_like_format(line: str) -> bool:
    """Whether a line of a step's text needs a backslash before it, which the reader takes away again."""
    bare = line.strip().lstrip("\\")
    patterns = (_HEADING, _LINK, _SETTING, _OPTION, _ANSWER)
    return bare.startswith(FENCE) or any(pattern.fullmatch(bare) for pattern in patterns)


def is_fence(line: str) -> bool:
    """Whether it opens or closes a block of code."""
    return line.lstrip().startswith(FENCE) and "`" not in line.lstrip().lstrip("`")


def decoded(data: bytes) -> str:
    """A lecture's file as text, whichever encoding its editor saved it in."""
    if not data:
        raise InputError("The file is empty.")
    if len(data) > MOST_BYTES:
        raise InputError(f"A lecture may have {MOST_CHARACTERS:,} characters, and this file has more.")
    try:
        return data.decode(guess_encoding(data))
    except (InputError, UnicodeError):
        raise InputError("This is not a text file. Save the lecture as Markdown, in UTF-8.") from None


def read_lecture(text: str) -> Lecture:
    """Raises InputError, with the line's number, for a mistake."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A lecture may have {MOST_CHARACTERS:,} characters, and this has {len(text):,}.")
    lines = [
        Line(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text.lstrip("\ufeff")), 1)
    ]
    title, body = _front_matter(lines)
    body = _with_code_marked(body)
    _check_nesting(body)
    starts = [index for index, line in enumerate(body) if _HEADING.fullmatch(line.bare) and not line.in_code]
    if stray := next((line for line in body[: starts[0] if starts else None] if line.bare), None):
        refuse(
            stray.number, "This text belongs to no step. Begin each step with a heading, such as ## Title."
        )
    if len(starts) > MOST_STEPS:
        refuse(body[starts[MOST_STEPS]].number, f"A lecture may have {MOST_STEPS} steps.")
    ends = [*starts[1:], len(body)][: len(starts)]
    return Lecture(title, tuple(_step(body[start:end]) for start, end in zip(starts, ends, strict=True)))


def _with_code_marked(lines: list[Line]) -> list[Line]:
    marked, opened_at = [], 0
    for line in lines:
        marked.append(line._replace(in_code=bool(opened_at)))
        if is_fence(line.text):
            opened_at = 0 if opened_at else line.number
    if opened_at:  # an unclosed block of code would contain every step below it
        refuse(opened_at, f"This block of code is never closed. End it with a line of {FENCE}.")
    return marked


def _check_nesting(lines: list[Line]) -> None:
    """Drawing Markdown takes a call for each level, so very deep nesting would stop a student's browser."""
    for is_paragraph, run in groupby(lines, lambda line: bool(line.bare)):
        paragraph = list(run)
        if is_paragraph and nests_too_deeply("\n".join(_as_shown(line) for line in paragraph)):
            refuse(
                paragraph[0].number,
                f"A paragraph may have {MOST_NESTING} levels of quotes, lists, brackets or emphasis inside "
                "each other, and this one has more.",
            )


def _as_shown(line: Line) -> str:
    """A choice's line as it is drawn, which is without the `[ ]` before its text."""
    option = _OPTION.fullmatch(line.bare)
    return option[2] if option else line.text


def _front_matter(lines: list[Line]) -> tuple[str, list[Line]]:
    """The title, and the lines that follow."""
    fences = [index for index, line in enumerate(lines) if line.bare == "---"]
    if len(fences) < 2 or any(line.bare for line in lines[: fences[0]]):
        refuse(1, f"A lecture begins with the lines ---, looplab: {VERSION}, title: … and ---.")
    title, has_version = "Untitled lecture", False
    for line in lines[fences[0] + 1 : fences[1]]:
        key, _, value = (part.strip() for part in line.text.partition(":"))
        if key.lower() == "title":
            title = value or title
        elif key.lower() == "looplab":
            has_version = True
            if value != str(VERSION):
                refuse(
                    line.number,
                    f"This Loop Lab reads version {VERSION}, and the file says {clip(value, 20)}.",
                )
    if not has_version:
        refuse(lines[fences[0]].number, f"The line looplab: {VERSION} is missing from the top of the file.")
    return title, lines[fences[1] + 1 :]


def _step(lines: list[Line]) -> Step:
    heading, *rest = lines
    step = Step(heading.bare.removeprefix("##").strip(), line=heading.number)
    numbers: dict[str, int] = {}
    used = 0
    # Editors often put a blank line under a heading, so the scene's lines may stand after one.
    while used < len(rest) and (scene := _scene_line(rest[used])) is not None:
        if scene:
            if not numbers.keys().isdisjoint(scene):
                refuse(rest[used].number, "This step already has a line of this kind.")
            step = replace(step, **scene)
            numbers |= dict.fromkeys(scene, rest[used].number)
        used += 1
    step, rest = upgraded(replace(step, lines=numbers)), rest[used:]
    asked = [p for p, line in enumerate(rest) if _OPTION.fullmatch(line.bare) or _ANSWER.fullmatch(line.bare)]
    first = next((index for index in asked if not rest[index].in_code), None)
    if first is None:
        return replace(step, text=_joined(rest))
    text, _, question = _joined(rest[:first]).rpartition("\n\n")
    if not question:
        refuse(rest[first].number, "These answers have no question above them.")
    return replace(step, text=text.strip(), question=_question(question, rest[first:]))


def _joined(lines: list[Line]) -> str:
    return "\n".join(_unescaped(line) if line.bare else "" for line in lines).strip()


def _unescaped(line: Line) -> str:
    escaped = not line.in_code and line.bare.startswith("\\") and looks_like_format(line.text)
    return line.text.replace("\\", "", 1) if escaped else line.text


def _scene_line(line: Line) -> dict[str, Any] | None:
    """The fields of a step that this line sets, or None if it is text."""
    if not line.bare:
        return {}
    if _LINK.fullmatch(line.bare):
        return _link(line)
    setting = _SETTING.fullmatch(line.bare)
    if setting is None:
        return None
    name, value = setting[1].lower(), setting[2].strip()
    if name == "frame":
        if not re.fullmatch("[0-9]{1,6}", value):
            refuse(line.number, "frame takes a whole number, counted from 0.")
        return {"frame": int(value)}
    if name == "point":
        return {"pointer": read_pointer(value)}
    names = tuple(part.strip() for part in next(csv.reader([value], skipinitialspace=True)) if part.strip())
    return {name: names if name == "show" else tuple(key.lower() for key in names)}


def read_pointer(text: str) -> Pointer | None:
    parts = [part.strip() for part in text.split(">", 2)]
    return Pointer(*parts) if any(parts) else None


def read_link(text: str) -> tuple[str, dict[str, str]]:
    """The page and the settings in an address that was typed into a box."""
    link = _link(Line(1, text))
    return link["path"], link["query"]


def read_answer(question: Question, text: str) -> Question:
    """The question with an answer that was typed into a box."""
    return _with_number(question, text, Line(1, text))


def split_address(address: str) -> tuple[str, dict[str, str]]:
    """The page and the link keys in an address, on any host and under any prefix. Raises ValueError."""
    parts = urlsplit(address.strip())
    keys = parse_qsl(parts.query, keep_blank_values=True, errors="strict")
    return parts.path.rstrip("/").rpartition("/")[2], dict(keys)


def _link(line: Line) -> dict[str, Any]:
    """Only the page's name and its keys count, so a step can lead nowhere but to this app."""
    try:
        page, keys = split_address(line.bare)
    except ValueError:
        refuse(line.number, "This is not an address. If it has a percent sign, write that as %25.")
    query = {key.lower(): text for key, text in keys.items() if key.lower() not in _OF_THE_VISIT}
    if "step" in query or "lecture" in query:
        refuse(
            line.number, "A step's link holds settings. It can't lead to a step of another lecture or guide."
        )
    return {"path": page.lower(), "query": query}


def _question(text: str, lines: list[Line]) -> Question:
    options: list[tuple[bool, str, list[str]]] = []  # whether it is right, its text, and its reply's lines
    explanation: list[str] = []
    quotes, question = explanation, Question(text)
    for line in lines:
        option, answer = _OPTION.fullmatch(line.bare), _ANSWER.fullmatch(line.bare)
        if option and question.number is None:
            options.append((option[1].lower() == "x", option[2], []))
            quotes = explanation if options[-1][0] else options[-1][2]
        elif answer and not options and question.number is None:
            question = _with_number(question, answer[1], line)
        elif line.bare.startswith(">"):
            quotes.append(line.bare[1:].strip())
        elif line.bare:
            refuse(
                line.number, "A step ends with its one question. Move this line above it, or begin it with >."
            )
        else:
            quotes = explanation
    if options and not (2 <= len(options) <= MOST_OPTIONS and sum(right for right, *_ in options) == 1):
        refuse(
            lines[0].number, f"A question needs 2 to {MOST_OPTIONS} choices, with [x] on just one of them."
        )
    choices = tuple(
        Option(key, label, "" if right else "\n".join(reply) or NO_REPLY)
        for key, (right, label, reply) in zip(ascii_lowercase, options, strict=False)
    )
    return replace(question, options=choices, explanation="\n".join(explanation).strip())


def _with_number(question: Question, text: str, line: Line) -> Question:
    value, *margin = (read_number(part) for part in re.split(r"±|\+/?-", text, maxsplit=1))
    tolerance = margin[0] if margin else float(f"{USUAL_TOLERANCE * abs(value or 0):.12g}")
    if value is None or tolerance is None or tolerance < 0:
        refuse(line.number, "An answer is a number with a decimal point, such as 0.1 or 0.1 ± 0.005.")
    return replace(question, number=value, tolerance=tolerance)
