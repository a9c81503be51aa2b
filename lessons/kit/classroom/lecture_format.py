"""Reads the Markdown of a guide or a lecture. docs/lectures.md describes the format."""

import re
from dataclasses import replace
from string import ascii_lowercase
from typing import Any, NamedTuple, NoReturn
from urllib.parse import parse_qsl, urlsplit

from looplab.engine import InputError
from looplab.lessons.kit.declare.experiment import Option
from looplab.lessons.kit.declare.lecture import Lecture, Pointer, Question, Step, read_number
from looplab.lessons.kit.text import clip

VERSION = 1
MOST_CHARACTERS = 60_000
MOST_STEPS = 60
MOST_OPTIONS = 8
USUAL_TOLERANCE = 0.01  # as a share of the answer
NO_REPLY = " "  # a wrong option is one that has a reply, if only a blank one

_HEADING = re.compile(r"##\s+(\S.*)")
_LINK = re.compile(r"(/|https?://)\S*(\?.*)?", re.IGNORECASE)
_SETTING = re.compile(r"(controls|show|frame|point)\s*:(.*)", re.IGNORECASE)
_OPTION = re.compile(r"[-*+]\s+\[([ x]?)\]\s*(.*)", re.IGNORECASE)
_ANSWER = re.compile(r"answer\s*:(.*)", re.IGNORECASE)


class Line(NamedTuple):
    number: int  # counted from 1
    text: str

    @property
    def bare(self) -> str:
        return self.text.strip()


def refuse(line: int, reason: str) -> NoReturn:
    raise InputError(f"Line {line}: {reason}")


def read_lecture(text: str) -> Lecture:
    """Raises InputError, with the line's number, for a mistake."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A lecture may have {MOST_CHARACTERS:,} characters, and this has {len(text):,}.")
    lines = [
        Line(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text.lstrip("\ufeff")), 1)
    ]
    title, body = _front_matter(lines)
    starts = [
        place
        for place, line in enumerate(body)
        if _HEADING.fullmatch(line.bare) and not _in_code(body, place)
    ]
    if stray := next((line for line in body[: starts[0] if starts else None] if line.bare), None):
        refuse(
            stray.number, "This text belongs to no step. Begin each step with a heading, such as ## Title."
        )
    if len(starts) > MOST_STEPS:
        refuse(body[starts[MOST_STEPS]].number, f"A lecture may have {MOST_STEPS} steps.")
    ends = [*starts[1:], len(body)][: len(starts)]
    return Lecture(title, tuple(_step(body[start:end]) for start, end in zip(starts, ends, strict=True)))


def _in_code(lines: list[Line], place: int) -> bool:
    return sum(line.text.lstrip().startswith("```") for line in lines[:place]) % 2 == 1


def _front_matter(lines: list[Line]) -> tuple[str, list[Line]]:
    """The title, and the lines that follow."""
    fences = [place for place, line in enumerate(lines) if line.bare == "---"]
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
    given: set[str] = set()
    # Editors often put a blank line under a heading, so the scene's lines may stand after one.
    while rest and (scene := _scene_line(rest[0])) is not None:
        if not given.isdisjoint(scene):
            refuse(rest[0].number, "This step already has a line of this kind.")
        step, rest, given = replace(step, **scene), rest[1:], given | scene.keys()
    asked = [p for p, line in enumerate(rest) if _OPTION.fullmatch(line.bare) or _ANSWER.fullmatch(line.bare)]
    first = next((place for place in asked if not _in_code(rest, place)), None)
    if first is None:
        return replace(step, text=_joined(rest))
    text, _, question = _joined(rest[:first]).rpartition("\n\n")
    if not question:
        refuse(rest[first].number, "These answers have no question above them.")
    return replace(step, text=text.strip(), question=_question(question, rest[first:]))


def _joined(lines: list[Line]) -> str:
    return "\n".join(line.text if line.bare else "" for line in lines).strip()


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
        return {"pointer": Pointer(*(part.strip() for part in value.split(">", 2)))}
    names = tuple(part.strip() for part in value.split(",") if part.strip())
    return {name: names if name == "show" else tuple(key.lower() for key in names)}


def _link(line: Line) -> dict[str, Any]:
    """Only the page's name and its keys count, so a step can lead nowhere but to this app."""
    try:
        address = urlsplit(line.bare)
    except ValueError:
        refuse(line.number, "This is not an address.")
    pairs = parse_qsl(address.query, keep_blank_values=True)
    return {
        "path": address.path.rstrip("/").rpartition("/")[2].lower(),
        "query": {k.lower(): v for k, v in pairs},
    }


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
    tolerance = margin[0] if margin else USUAL_TOLERANCE * abs(value or 0)
    if value is None or tolerance is None or tolerance < 0:
        refuse(line.number, "An answer is a number with a decimal point, such as answer: 0.1 ± 0.005.")
    return replace(question, number=value, tolerance=tolerance)
