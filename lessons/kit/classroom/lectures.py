"""Finds the guide or lecture, and the step, that a link names."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom import draft, lecture_link, progress, voting
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.classroom.lecture_format import MOST_BYTES, decoded, read_lecture, refuse
from looplab.lessons.kit.classroom.player import Player
from looplab.lessons.kit.data.chooser import OWN, ROOMS_TEXTS
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.lecture import Lecture, Step
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.page import link
from looplab.lessons.kit.text import clip, for_markdown
from looplab.lessons.server.folder import ClassFile, class_lectures
from looplab.lessons.server.rooms import Room

ROOMS_LECTURE = "room"  # in a link, this names the lecture that the room's host is showing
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
        lecture = find(_meant(name)) if name else guide_of(lesson)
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


def _meant(name: str) -> str:
    """The lecture that `name` means for this visitor.

    A host may give out their own address, with `lecture=draft`. For a student in the room, that means the
    room's lecture.
    """
    room = voting.current_room()
    if room and room.lecture:
        # The session keeps the room, so that a student can go on reading after it closes.
        st.session_state[voting.LECTURES_ROOM] = room
        if name == DRAFT and not room.hosted_by(progress.current().browser):
            return ROOMS_LECTURE
    return name


def find(name: str) -> Lecture:
    """Raises InputError, with the reason, if there is no such lecture."""
    if name == ROOMS_LECTURE:
        room: Room | None = st.session_state.get(voting.LECTURES_ROOM)
        # Refuse it in any other room. A student could open a room, be its host, and reveal every answer.
        if room is None or room.lecture is None or voting.current_room() not in (None, room):
            raise InputError("This lecture shows only while its teacher presents it in a room.")
        return room.lecture if room.hosted_by(progress.current().browser) else _with_rooms_texts(room.lecture)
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


def _with_rooms_texts(lecture: Lecture) -> Lecture:
    """A step that was made from the host's file opens on the room's copy of it."""
    steps = (
        replace(step, query={**step.query, "corpus": ROOMS_TEXTS})
        if step.query.get("corpus") == OWN
        else step
        for step in lecture.steps
    )
    return replace(lecture, steps=tuple(steps))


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
    """The value of `lecture=` for a link that others will open. Raises InputError if there is none."""
    room, name = voting.current_room(), _meant(name)
    if room and room.lecture == find(name):
        return ROOMS_LECTURE
    if name == DRAFT:
        return lecture_link.pack(find(name))
    return name


def source_of(name: str, lecture: Lecture) -> str:
    """A name for the lecture that stays the same when it is edited."""
    if name == ROOMS_LECTURE and (room := voting.current_room()):
        return room.position.source
    return lecture.title if lecture_link.is_packed(name) else name


def warning(name: str) -> str:
    """What a teacher should know before they hand out a link with this name in it."""
    if not lecture_link.is_packed(name):
        return ""
    said = "This link holds the lecture as it is now, so later changes need a new link."
    if any(step.question for step in find(name).steps):
        said += " It also holds the answers, which a student could unpack. A room keeps them out of the link."
    return said
