"""Finds the guide or lecture, and the step, that a link names."""

from functools import cache, lru_cache
from pathlib import Path

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom import draft, lecture_link, progress, voting
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.classroom.lecture_format import MOST_BYTES, decoded, read_lecture, refuse
from looplab.lessons.kit.classroom.player import Player
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.lecture import Lecture, Step
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.page import link
from looplab.lessons.kit.text import clip, for_markdown
from looplab.lessons.server.folder import ClassFile, class_lectures

ROOMS_LECTURE = "room"  # stands for the one that the room's host is showing
DRAFT = "draft"  # the one that this browser keeps
PLANS = ("optimizers", "text-models")  # in plans/
NO_DRAFT = (
    "This link names a draft, which only its teacher's browser has. Ask your teacher for a room's code, "
    "or for the link from the Teach page."
)


def awaits_draft() -> bool:
    """Whether the link names the draft, and the browser has yet to send it."""
    return link.query().get(link.LECTURE.key) == DRAFT and not draft.current().heard


def open_player(course: Course, lesson: Lesson) -> Player | None:
    """None where the link names no step. If it names one that isn't there, the page also says so."""
    settings = link.read()[0]
    name, number = settings[link.LECTURE], settings[link.STEP]
    if not (name or number):
        return None
    try:
        lecture = find(name) if name else guide_of(lesson)
        if lecture is None or max(number, 1) > len(lecture.steps):
            raise InputError(f"This {'lecture' if name else 'guide'} has no step {max(number, 1)}.")
        for step in lecture.steps:
            check_page(step, course)
    except InputError as error:
        link.tell_now(f"{for_markdown(str(error))} Here is the whole lesson.")
        return None
    player = Player(lecture, max(number, 1), {link.LECTURE.key: name} if name else {})
    if player.step.path not in ("", lesson.path):
        player.go(player.number)
    if not name:
        progress.bookmark(lesson.path, number)
    return player


def check_page(step: Step, course: Course) -> None:
    paths = [lesson.path for lesson in course.lessons]
    if step.path not in ("", *paths):
        refuse(
            step.line_of("path"), f"No lesson is at /{clip(step.path, 30)}. They are /{', /'.join(paths)}."
        )


def find(name: str) -> Lecture:
    """Raises InputError, with the reason, if there is no such lecture."""
    room = voting.current_room()
    if room and room.lecture:
        st.session_state["room's lecture"] = room.lecture  # a student can read on once the room closes
        if name == DRAFT and not room.hosted_by(progress.current().browser):
            name = ROOMS_LECTURE  # the host has passed on the address from their own browser
    if name == ROOMS_LECTURE:
        lecture: Lecture | None = st.session_state.get("room's lecture")
        if lecture is None:
            raise InputError(
                "This lecture was shown in a room that has closed. Ask your teacher for its link."
            )
        return lecture
    if name == DRAFT:
        if (own := draft.current().lecture) is None:
            raise InputError(NO_DRAFT)
        return own
    if name.lower() in PLANS:
        return plan(name.lower())
    if lecture_link.is_packed(name):
        return lecture_link.unpack(name)
    if file := next((each for each in class_lectures() if each.key == name), None):
        return _from_folder(file)
    raise InputError("That lecture is not on this server.")


@cache
def plan(name: str) -> Lecture:
    return read_lecture((Path(__file__).parent / "plans" / f"{name}.md").read_text(encoding="utf-8"))


@lru_cache(maxsize=16)
def _from_folder(file: ClassFile) -> Lecture:
    try:
        with file.path.open("rb") as opened:
            return read_lecture(decoded(opened.read(MOST_BYTES + 1)))
    except OSError as error:
        raise InputError(f"{file.name} can't be read: {error.strerror}.") from None


def for_students(name: str) -> str:
    """What stands for this lecture in a link that others will open. Raises InputError if nothing can."""
    room = voting.current_room()
    if room and room.lecture == find(name):
        return ROOMS_LECTURE
    if name == DRAFT:
        return lecture_link.pack(find(name))
    return name


def warning(name: str) -> str:
    """What a teacher should know before they hand out a link with this name in it."""
    if not lecture_link.is_packed(name):
        return ""
    said = "This link holds the lecture as it is now, so later changes need a new link."
    if any(step.question for step in find(name).steps):
        said += " It also holds the answers, which a student could unpack. A room keeps them out of the link."
    return said
