"""Whether a visitor may answer a question or see its answer.

A room decides that. Outside a room, the student's own record does.
"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from looplab.lessons.kit.classroom import progress
from looplab.lessons.kit.classroom.record import SKIPPED
from looplab.lessons.kit.page import link, news
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.rooms import ROOMS, Room, Standing

LECTURES_ROOM = "room of the lecture"  # in the session's state: the room whose lecture this tab has


def current_room() -> Room | None:
    """The open room that the link names."""
    code = link.query().get(link.ROOM.key)
    return ROOMS.find(code, progress.current().browser) if code else None


def _ruling(question: str) -> Callable[[], Standing | None]:
    """A function that asks the rooms for the visitor's `Standing`. It also works outside a page's run."""
    code, source = link.query().get(link.ROOM.key, ""), st.session_state.get(LECTURES_ROOM)
    return partial(ROOMS.standing, question, progress.current().browser, code, source)


def standing(question: str) -> Standing:
    if ruled := _ruling(question)():
        return ruled
    choice = progress.own_choice(question)
    return Standing("result" if choice else "ask", choice)


def withheld(question: str) -> bool:
    """Whether a room keeps this answer from this visitor."""
    ruled = _ruling(question)()
    return ruled is not None and ruled.phase != "result" and not ruled.hosting


def wait(question: str, where: Standing) -> None:
    """Tells a student why they can't see the answer yet, in the phases "wait" and "hidden"."""
    room = where.room
    is_inside = room is None or room is current_room()
    if where.phase == "wait":
        st.info("Your answer is in. The result will appear here when your instructor reveals it.")
    elif room is None or (is_inside and room.poll(question)):
        st.info("This question waits until you are in the room.")
    elif room.poll(question):
        st.info("The class is voting on this question. Its answer stays hidden until it is revealed.")
    else:
        st.info("Your instructor has not asked this question yet.")
    if room and not is_inside:  # inside the room, `room_bar` already reruns the page on a reveal
        if where.phase == "hidden" and ROOMS.find(room.code):
            st.button("Return to the room", on_click=link.change, args=({link.ROOM: room.code},))
        ruling = _ruling(question)
        news.rerun("reveal", Topic(lambda: (ruled := ruling()) and ruled.phase), where.phase)


def answer(question: str, choice: str, why: str = "") -> str:
    """Records an answer. Call it from a callback. Returns why the answer was refused, or ""."""
    where, mine = standing(question), progress.current()
    if where.phase == "ask":
        if where.room and choice == SKIPPED:
            return "You can still vote until your instructor reveals the answer."
        if where.room and not where.room.vote(question, mine.browser, choice):
            link.tell("Your answer is in your own record, but the room did not count it.")
        progress.predict(question, choice, why)
    elif where.room and not where.choice and choice not in (SKIPPED, mine.of(question).latest.choice):
        link.tell("The vote had ended. Your answer is in your own record, but the room did not count it.")
        progress.predict(question, choice, why)
    return ""  # in any other phase the call is ignored, since it comes from a double click
