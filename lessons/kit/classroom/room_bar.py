"""The line that shows a room on every page. It makes the host's tab lead, and the students' tabs follow."""

from dataclasses import dataclass
from functools import partial
from typing import NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.lessons.kit.classroom import progress, room_panel, voting
from looplab.lessons.kit.data.chooser import OWN, ROOMS_TEXTS
from looplab.lessons.kit.page import dialogs, link, news
from looplab.lessons.kit.page.session import this_page
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.rooms import ROOMS, Place, Room, Seat

UNSEEN = Place("", "", "", {})  # where a tab was before its first run in a room


@dataclass
class _Tab:
    """This tab's part in one room."""

    code: str
    following: bool = True
    was_at: Place | None = UNSEEN
    class_was_at: Place | None = None
    looks_ahead: bool = False  # a tab of the host's that was opened while another one led

    def follow_again(self) -> None:
        """Makes the next run jump to the host's page."""
        self.following, self.class_was_at = True, None


def show(here: Place | None) -> None:
    """`here` is None on a page that the class can't be led to, such as the home page."""
    room, browser = voting.current_room(), progress.current().browser
    if room is None:
        row = _row()
        row.html("<p>That room has closed, so you carry on alone.</p>")
        row.button("Dismiss", "leave-room", on_click=link.change, args=({link.ROOM: None},), type="tertiary")
        return
    if not browser:
        return
    if getattr(st.session_state.get("room tab"), "code", "") != room.code:
        st.session_state["room tab"] = _Tab(room.code)
    seat = Seat(this_page().token, browser, this_page().visitor.present)
    (_host if room.hosted_by(browser) else _student)(room, seat, st.session_state["room tab"], here)


def _row() -> DeltaGenerator:
    return st.container(key="room-bar", horizontal=True, vertical_alignment="center")


def _host(room: Room, seat: Seat, tab: _Tab, here: Place | None) -> None:
    def take_the_lead() -> None:
        tab.looks_ahead = False
        room.lead(seat, here)

    leader = room.leader
    if leader and leader.tab != seat.tab and leader.present():
        tab.looks_ahead = True
    row = _row()
    if tab.looks_ahead:
        row.html(f"<p>Room <b>{room.code}</b> follows your other tab, so you can look ahead here.</p>")
        row.button("Lead from this tab", type="tertiary", on_click=take_the_lead)
        return
    room.lead(seat, here)
    with row:
        joined = Topic(lambda: room.joined)
        news.redraw(
            "joined", joined, lambda: st.html(f"<p>Room <b>{room.code}</b>: {room.joined} joined.</p>")
        )
    open_panel = partial(dialogs.open_dialog, room_panel.TITLE)
    row.button("QR code and room", icon=":material/groups:", type="tertiary", on_click=open_panel)
    dialogs.show(room_panel.TITLE, room_panel.show, "medium")


def _student(room: Room, seat: Seat, tab: _Tab, here: Place | None) -> None:
    room.join(seat)
    seen, there = _state(room, seat), room.place
    if there and here is None and tab.was_at is UNSEEN:
        _go(tab, there)  # joining on the home page; a link to a place of its own stays until the host moves
    if tab.was_at is not UNSEEN and here != tab.was_at and here != tab.class_was_at:
        tab.following = tab.class_was_at is None  # they have wandered, unless the class has not begun
    if there and there != tab.class_was_at and tab.following and tab.was_at is not UNSEEN and here != there:
        _go(tab, there)
    tab.following |= here == there
    tab.was_at, tab.class_was_at = here, there
    row = _row()
    row.html(f"<p>You are in room <b>{room.code}</b>.</p>")
    if there and here != there:
        row.button("Back to the class", type="primary", icon=":material/groups:", on_click=tab.follow_again)
    row.button("Leave the room", type="tertiary", on_click=_leave, args=(room, seat))
    _watch(room, seat, tab, seen)


def _leave(room: Room, seat: Seat) -> None:
    room.leave(seat.tab)
    st.session_state.pop("room tab", None)
    link.change({link.ROOM: None})


def _go(tab: _Tab, place: Place) -> NoReturn:
    tab.following, tab.was_at, tab.class_was_at = True, place, place
    dialogs.close()
    # The host's own upload is theirs alone, so the class gets the copy that they have shared, if any.
    link.go(
        place.path,
        {key: ROOMS_TEXTS if (key, text) == ("corpus", OWN) else text for key, text in place.query.items()},
    )


def _watch(room: Room, seat: Seat, tab: _Tab, seen: tuple[object, str]) -> None:
    """Runs the page again when the host reveals, resets or moves on, or the room is gone."""

    def moving() -> Place | None:
        return room.place if tab.following and room.place != tab.class_was_at else None

    def headline() -> str:
        place = moving()
        return f"The class is moving on: {place.title}" if place else _verdict(room, seat, seen[1])

    def catch_up() -> None:
        if place := moving():
            _go(tab, place)
        st.rerun()

    news.rerun("room", Topic(partial(_state, room, seat), headline), seen, catch_up)


def _state(room: Room, seat: Seat) -> tuple[object, str]:
    question, place = room.open_question, room.place and (room.place.path, room.place.name)
    is_open = ROOMS.find(room.code) is room
    return (is_open, place, room.corpus_key, room.vote_of(question, seat.browser)), question


def _verdict(room: Room, seat: Seat, question: str) -> str:
    vote = room.vote_of(question, seat.browser)
    if question not in room.revealed or not vote:
        return ""
    return "You were right." if room.asked[question].is_right(vote) else "Not quite."
