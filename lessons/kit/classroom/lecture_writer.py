"""Writes a lecture as the Markdown that lecture_format.py reads."""

from dataclasses import astuple, replace
from urllib.parse import quote, urlencode

from looplab.engine import InputError
from looplab.lessons.kit.classroom.lecture_format import VERSION, is_fence, looks_like_format, read_lecture
from looplab.lessons.kit.declare.controls import short_number
from looplab.lessons.kit.declare.lecture import Lecture, Pointer, Question, Step


def write_lecture(lecture: Lecture) -> str:
    """Only spaces and line breaks may change. Raises InputError if anything else would not read back."""
    top = f"---\nlooplab: {VERSION}\ntitle: {_one_line(lecture.title)}\n---\n"
    text = top + "\n".join(_step(step) for step in lecture.steps)
    if _words(read_lecture(text)) != _words(lecture):
        raise InputError("A lecture's file could not hold this as it is. Please word it another way.")
    return text


def link_of(step: Step) -> str:
    query = urlencode(step.query, safe=",^*()/=", quote_via=quote)
    return f"/{step.path}?{query}" if query else f"/{step.path}" * bool(step.path)


def pointer_line(pointer: Pointer | None) -> str:
    parts = list(astuple(pointer)) if pointer else []
    while parts and not parts[-1]:
        parts.pop()
    return _one_line(" > ".join(parts))


def _step(step: Step) -> str:
    settings = {
        "controls": ", ".join(step.controls),
        "show": ", ".join(_quoted(title) for title in step.show),
        "frame": "" if step.frame is None else str(step.frame),
        "point": pointer_line(step.pointer),
    }
    scene = [f"## {_one_line(step.title)}", link_of(step)]
    scene += [f"{name}: {value}" for name, value in settings.items() if value]
    text, question = _lines(step.text), step.question
    if question:  # it must be one paragraph
        text += [""] * bool(text) + [line for line in _lines(question.text) if line.strip()]
    body = _escaped(text) + (_answers(question) if question else [])
    return "\n\n".join(filter(None, ["\n".join(filter(None, scene)), "\n".join(body)])) + "\n"


def _answers(question: Question) -> list[str]:
    lines = []
    for option in question.options:
        lines.append(f"- [{'x' if option.right else ' '}] {_one_line(option.text)}".rstrip())
        lines += [f"  > {line}" for line in _lines(option.reply)]
    if question.number is not None:
        lines.append(f"answer: {short_number(question.number)} ± {short_number(question.tolerance)}")
    explanation = [f"> {line}".rstrip() for line in _lines(question.explanation)]
    return lines + [""] * bool(explanation) + explanation


def _escaped(lines: list[str]) -> list[str]:
    """A backslash keeps a line from being read as a heading, a link, a setting or an answer."""
    fences = [index for index, line in enumerate(lines) if is_fence(line)]
    blocks = zip(fences[::2], fences[1::2], strict=False)  # a fence that nothing closes is text
    code = {index for start, end in blocks for index in range(start, end + 1)}
    return [
        line.replace(line.lstrip(), "\\" + line.lstrip())
        if index not in code and looks_like_format(line)
        else line
        for index, line in enumerate(lines)
    ]


def _lines(text: str) -> list[str]:
    return text.strip().splitlines()


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _quoted(title: str) -> str:
    return '"' + title.replace('"', '""') + '"' if "," in title or '"' in title else title


def _words(lecture: Lecture) -> object:
    def plain(value: object) -> object:
        if isinstance(value, tuple):
            return [plain(each) for each in value]
        return value.split() if isinstance(value, str) else value

    steps = tuple(replace(step, line=0, lines={}) for step in lecture.steps)
    return plain(astuple(replace(lecture, steps=steps)))
