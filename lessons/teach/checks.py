"""Checks a lecture against the course: its pages, keys, values, controls and panels."""

from collections.abc import Iterator
from difflib import get_close_matches

from looplab.engine import InputError
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.lectures import check_page
from looplab.lessons.kit.classroom.step_scene import missing
from looplab.lessons.kit.data.chooser import OWN, Chooser
from looplab.lessons.kit.declare.lecture import Lecture, Step
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.link_keys import link_controls, page_controls
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings, from_link
from looplab.lessons.kit.page.lesson_page import view_of
from looplab.lessons.kit.text import clip
from looplab.lessons.server.turns import turn


def mistakes(lecture: Lecture) -> list[str]:
    """Each in plain text, after its line's number."""
    return [mistake for step in lecture.steps for mistake in mistakes_in(step, scene_of(step))]


def mistakes_in(step: Step, scene: Scene | None) -> Iterator[str]:
    try:
        check_page(step, COURSE)
    except InputError as error:
        yield str(error)
    else:
        yield from (f"Line {step.line_of(name)}: {reason}" for name, reason in _mistakes(step, scene))


def without_line(message: str) -> str:
    """For the editor, which shows no lines."""
    return message.partition(": ")[2] if message.startswith("Line ") else message


def _mistakes(step: Step, scene: Scene | None) -> Iterator[tuple[str, str]]:
    """The field that is wrong, and why."""
    if not step.path or "experiment" in step.query:
        why = "an experiment chooses its own" if step.path else "this step has no link to a lesson"
        unused = ("controls", "show", "frame", "pointer", "question" if step.path else "query")
        for name in unused:
            if getattr(step, name) not in (None, (), {}):
                yield name, f"{_NAMES[name]} would not be used, since {why}."
    if not step.path:
        return
    lesson = COURSE[step.path]
    controls = {control.key: control for control in link_controls(lesson)}
    for key, text in step.query.items():
        if key not in controls:
            yield "query", _unknown(key, f"a setting of /{step.path}", list(controls))
            continue
        try:
            controls[key].parse(text)
        except ValueError as error:
            why = str(error) if isinstance(error, InputError) else f"It takes {controls[key].allowed}."
            yield "query", f"{key} can't be “{clip(text, 40)}”. {why}"
    keys = ["all", *(control.key for control in lesson.controls)]
    for key in step.controls:
        if key not in keys:
            yield "controls", _unknown(key, f"a control of /{step.path}", keys)
    if scene:
        titles = ", ".join(f"“{panel.title}”" for panel in scene.panels)
        for name in missing(scene, step):
            field = "show" if name in step.show else "pointer"
            yield field, f"This scene has no “{clip(name, 60)}”. Its panels are {titles}."


_NAMES = {
    "controls": "The controls",
    "show": "The panels",
    "frame": "The frame",
    "pointer": "The pointer",
    "question": "The question",
    "query": "The settings",
}


def _unknown(key: str, what: str, known: list[str]) -> str:
    meant = "".join(f" Did you mean {each}?" for each in get_close_matches(key[:50], known, 1))
    return f"“{clip(key, 40)}” is not {what}.{meant}"


def advice(step: Step, lecture: Lecture) -> Iterator[str]:
    """What is allowed, but may not be what the teacher wants."""
    question = step.question
    if question and any(not option.text for option in question.options):
        yield "One of the choices is still empty."
    if (
        question
        and sum(each.question is not None and each.question.id == question.id for each in lecture.steps) > 1
    ):
        yield "Another step asks this very question, so one answer counts for both. Reword one of them."
    controls = [each for lesson in COURSE.lessons if lesson.path == step.path for each in lesson.controls]
    if any(isinstance(each, Chooser) and step.query.get(each.key) == OWN for each in controls):
        yield "Your upload is not part of the lecture. Share it with your room, or students add their own."


def opened(step: Step) -> tuple[View, Settings] | None:
    """The view that a step shows. None for text alone, an experiment or an unknown page."""
    lesson = next((each for each in COURSE.lessons if each.path == step.path), None)
    if lesson is None or "experiment" in step.query:
        return None
    settings, _ = from_link(step.query, link_controls(lesson))
    return view_of(lesson, settings[page_controls(lesson)[0]]), settings


def scene_of(step: Step) -> Scene | None:
    """None where the panels can't be known, as when they wait for an upload or a training run."""
    if (found := opened(step)) is None:
        return None
    view, settings = found
    try:
        with turn("teach"):
            scene = view.draw(settings) if view.draw and not view.refresh else None
    except InputError:
        return None
    return scene if scene and scene.panels and OWN not in step.query.values() else None
