"""Where a visitor stands on a question: alone, in a room, or as its host."""

from dataclasses import dataclass
from typing import Literal

import streamlit as st

from looplab.lessons.kit.classroom import progress
from looplab.lessons.kit.classroom.record import SKIPPED
from looplab.lessons.kit.page import link, news
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.rooms import ROOMS, Room


@dataclass(frozen=True)
class Standing:
    # "collect" is the host's side of "ask" and "wait". "unknown" lasts until the browser has said who it is.
    phase: Literal["unknown", "ask", "wait", "collect", "result"]
    choice: str = ""
    room: Room | None = None  # set only where the room is asking this question, or has revealed its answer
    hosting: bool = False


def current_room() -> Room | None:
    """The open room that the link names."""
    code = link.query().get(link.ROOM.key)
    return ROOMS.find(code, progress.current().browser) if code else None


def standing(question: str) -> Standing:
    room, browser = current_room(), progress.current().browser
    if room and not browser:
        return Standing("unknown")
    hosting = room is not None and room.hosted_by(browser)
    if room and question in room.revealed:
        return Standing("result", room.vote_of(question, browser), room, hosting)
    if room and question == room.open_question:
        # A prediction made earlier at home doesn't count: everyone answers afresh.
        vote = room.vote_of(question, browser)
        return Standing("collect" if hosting else "wait" if vote else "ask", vote, room, hosting)
    if question in ROOMS.awaited_by(browser):  # leaving the room gets nobody the answer sooner
        return Standing("wait")
    choice = progress.own_choice(question)
    return Standing("result" if choice else "ask", choice)


def wait(question: str, where: Standing) -> None:
    st.info("Your answer is in. The result will appear here when your instructor reveals it.")
    if where.room is None:  # inside the room, its bar waits for the news
        browser = progress.current().browser
        news.rerun("reveal", Topic(lambda: question in ROOMS.awaited_by(browser)), True)


def answer(question: str, choice: str, why: str = "") -> None:
    """From a callback. Skipping can't show the result while the class is voting."""
    room = current_room()
    voting = room is not None and question == room.open_question
    if voting and choice == SKIPPED:
        link.tell("You can still vote until your instructor reveals the answer.")
        return
    progress.predict(question, choice, why)
    if room and voting:
        room.vote(question, progress.current().browser, choice)
