"""The tab from which a lecture reaches the students: in a room, or by a link."""

from typing import NoReturn

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom import (
    draft,
    lecture_link,
    lectures,
    progress,
    room_panel,
    saved_rooms,
    voting,
)
from looplab.lessons.kit.declare.lecture import Lecture
from looplab.lessons.kit.page import addresses, dialogs, link, widgets
from looplab.lessons.server.folder import class_lectures
from looplab.lessons.server.rooms import ROOMS, Room


def show() -> None:
    if not draft.current().heard:
        return
    room = ROOMS.hosted_by(progress.current().browser)
    if room and voting.current_room() is None:  # `preview` removed the room from the link
        link.change({link.ROOM: room.code})
        st.rerun()
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("1. Open a room", anchor=False)
        if not link.query().get(link.ROOM.key):
            st.markdown("In a room, students follow your steps and vote. Open a new one for each class.")
        if not dialogs.is_open(room_panel.TITLE):  # the dialog is the same panel
            room_panel.show()
    with right:
        st.subheader("2. Present a lecture", anchor=False)
        name = _choice(room)
        try:
            lecture = lectures.find(name)
            for step in lecture.steps:
                lectures.check_page(step, COURSE)
        except InputError as error:
            widgets.notice(str(error))
            return
        _present(name, lecture, room)
        if not lecture.steps:
            return
        fold = st.expander("A link for students to read it at home", key="lecture-link", on_change="rerun")
        if fold.open:
            with fold:
                _link(name, lecture)


def _present(name: str, lecture: Lecture, room: Room | None) -> None:
    """In the middle of a class, Present goes on from the step where the class is."""
    number = room.position.step_in(name, lecture) if room else 1
    row, icon = st.container(horizontal=True), ":material/play_arrow:"
    goes_on = widgets.pressed("Present", None, row, type="primary", icon=icon, disabled=not lecture.steps)
    starts = number > 1 and widgets.pressed("Start from step 1", None, row, type="tertiary")
    if goes_on or starts:
        query = {link.PRESENT.key: "true"}
        if room:
            room.take_the_lead(saved_rooms.seat())
            query[link.ROOM.key] = room.code
        _open(name, 1 if starts else number, query)
    keys = "The key N goes on, B goes back, and A reveals an answer."
    st.caption(
        f"This opens step {number} in large type. {keys}"
        if lecture.steps
        else "This lecture has no steps yet."
    )


def _choice(room: Room | None) -> str:
    own = draft.current().lecture
    titles = {lectures.DRAFT: f"My draft: {own.title}"} if own else {}
    titles |= {file.key: f"On this server: {file.name}" for file in class_lectures()}
    titles |= {name: lectures.find(name).title for name in lectures.PLANS}
    shown = list(titles).index(room.position.source) if room and room.position.source in titles else 0
    return st.selectbox("Lecture", list(titles), shown, format_func=titles.__getitem__, filter_mode=None)


def _link(name: str, lecture: Lecture) -> None:
    try:
        name = lecture_link.pack(lecture) if name == lectures.DRAFT else name
    except InputError as error:
        widgets.notice(str(error))
        return
    address = addresses.address(_page(lecture, 1), {link.LECTURE.key: name, link.STEP.key: "1"})
    if warning := lectures.warning(name):
        widgets.notice(warning)
    addresses.copy_box(address)
    addresses.warn_if_local(address)
    addresses.qr_code(address, 300)


def preview(name: str, number: int) -> NoReturn:
    """Opens a step as a student sees it alone. It leaves the room first, so the class does not follow."""
    link.change({link.ROOM: None})
    link.publish()
    _open(name, number, {})


def _open(name: str, number: int, more: dict[str, str]) -> NoReturn:
    link.go(_page(lectures.find(name), number), {link.LECTURE.key: name, link.STEP.key: str(number), **more})


def _page(lecture: Lecture, number: int) -> str:
    """A step of text alone has no page of its own, and can show on any."""
    paths = [lesson.path for lesson in COURSE.lessons]
    return next((step.path for step in lecture.steps[number - 1 :] if step.path in paths), paths[0])
