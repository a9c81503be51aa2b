"""The line that shows a room on every page. It tells the room where this tab is, and follows the class."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.lessons.kit.classroom import progress, room_panel, saved_rooms, shared_corpus, voting
from looplab.lessons.kit.page import dialogs, link, news
from looplab.lessons.kit.text import clip, for_html, markdown_as_text
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.rooms import ROOMS, Place, Room, Seat


def show(here: Place | None) -> None:
    """`here` is None on a page that the class can't be led to, such as the home page."""
    room, browser = voting.current_room(), progress.current().browser
    if room is None:
        _missing(link.query()[link.ROOM.key])
    elif room.hosted_by(browser):
        saved_rooms.keep(room)
        _host(room, saved_rooms.seat(), here)
    elif browser:
        _student(room, saved_rooms.seat(), here)


def _row() -> DeltaGenerator:
    return st.container(key="room-bar", horizontal=True, vertical_alignment="center")


def _missing(code: str) -> None:
    topic = Topic(lambda: (ROOMS.find(code) is None, ROOMS.expects(code)))
    seen, row = (True, ROOMS.expects(code)), _row()
    if seen[1]:
        row.html("<p>That room is not open now. It comes back when your instructor's page reconnects.</p>")
    else:
        row.html("<p>That room has closed, so you carry on alone.</p>")
    label = "Carry on alone" if seen[1] else "Dismiss"
    row.button(label, "leave-room", on_click=link.change, args=({link.ROOM: None},), type="tertiary")
    news.rerun("room", topic, seen)


def _host(room: Room, seat: Seat, here: Place | None) -> None:
    def state() -> tuple[bool, bool]:
        return ROOMS.find(room.code) is room, room.leader.is_free_for(seat)

    def count() -> None:
        if state() != (True, True):
            st.rerun()
        st.html(f"<p>Room <b>{room.code}</b>: {room.joined} joined.</p>")

    row = _row()
    if not room.lead(seat, here):
        row.html(f"<p>Room <b>{room.code}</b> follows your other tab, so you can look ahead here.</p>")
        row.button("Lead from this tab", type="tertiary", on_click=room.take_the_lead, args=(seat,))
        news.rerun("room", Topic(state), (True, False))
        return
    with row:
        news.redraw("joined", Topic(lambda: (state(), room.joined)), count)
        _vote_elsewhere(room, seat, here)
        if here and here.shows_upload:
            shared_corpus.remind(room)
        saved_rooms.warn_if_not_kept()
    open_panel = partial(dialogs.open_dialog, room_panel.TITLE)
    row.button("QR code and room", icon=":material/groups:", type="tertiary", on_click=open_panel)
    dialogs.show(room_panel.TITLE, room_panel.show, "medium")


def _vote_elsewhere(room: Room, seat: Seat, here: Place | None) -> None:
    """Reminds the host of a vote that is still open while they show something else."""
    shown = here.question.id if here and here.question else ""
    if others := [poll.question for poll in room.open_polls if poll.question.id != shown]:
        question = others[-1]
        st.html(f"<p>A vote is still open: “{for_html(clip(markdown_as_text(question.text), 40))}”</p>")
        st.button("End that vote", type="tertiary", on_click=room.reveal, args=(question.id, seat.browser))


def _student(room: Room, seat: Seat, here: Place | None) -> None:
    question = here.question.id if here and here.question else ""

    def state() -> object:
        is_open = ROOMS.find(room.code) is room
        return is_open, room.cue, room.changes, room.corpus_key, room.vote_of(question, seat.browser)

    def follow() -> None:
        if place := room.follow(seat):
            dialogs.close()
            link.go(place.path, place.query)

    def catch_up() -> None:
        follow()
        st.rerun()

    seen, was_out = state(), room.verdict(question, seat.browser) is not None
    has_seat = room.visit(seat, here)
    follow()
    row = _row()
    if has_seat:
        row.html(f"<p>You are in room <b>{room.code}</b>.</p>")
    else:
        row.html(f"<p>Room <b>{room.code}</b> is full, so you can't follow or vote.</p>")
    if has_seat and room.place and here != room.place:
        icon = ":material/groups:"
        row.button("Back to the class", type="primary", icon=icon, on_click=room.come_back, args=(seat,))
    row.button("Leave the room", type="tertiary", on_click=_leave, args=(room, seat))
    news.rerun(
        "room", Topic(state, partial(headline, room, seat, "" if was_out else question)), seen, catch_up
    )


def headline(room: Room, seat: Seat, question: str) -> str:
    """One line that a student sees at once, before their new page is drawn.

    `question` is the one whose answer they are waiting for.
    """
    if place := room.due(seat):
        return f"The class is moving on: {place.title}"
    verdict = room.verdict(question, seat.browser)
    return "" if verdict is None else "You were right." if verdict else "Not quite."


def _leave(room: Room, seat: Seat) -> None:
    room.leave(seat)
    link.change({link.ROOM: None})
