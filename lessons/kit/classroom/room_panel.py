"""Opens a room, shows its code and link, and closes it. Students join here by typing the code."""

import streamlit as st

from looplab.lessons.kit.classroom import progress, saved_rooms, shared_corpus, tally, voting
from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.kit.page import addresses, dialogs, files, link, news
from looplab.lessons.kit.text import clip, for_html
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.rooms import ROOMS, NoRoomError, Room, replica

TITLE = "Your room"


def show() -> None:
    """The host's buttons for opening and closing a room, and for its tallies."""
    room = voting.current_room()
    if room is None or not room.hosted_by(progress.current().browser):
        open_button()
        _earlier_tallies("")
        return
    row = st.container(horizontal=True, gap="large")
    with row.container(width=300):
        way_in(room, 300)
    with row.container():
        st.markdown(
            "Students scan this QR code, or type the room's code on the home page. They follow you from "
            "step to step, and vote on each question until you reveal its answer."
        )
        news.redraw("arrivals", Topic(lambda: room.joined), lambda: st.markdown(f"**{room.joined}** joined."))
        shared_corpus.offer(room)
        files.button(
            "Download the tallies", f"looplab-room-{room.code}.csv", lambda: as_csv(tally.table([room]))
        )
        _earlier_tallies(room.code)
        st.button("Close the room", icon=":material/logout:", on_click=_close, args=(room,))


def _close(room: Room) -> None:
    room.close(progress.current().browser)
    link.tell(f"Room **{room.code}** has closed. Its tallies stay in this browser, on the Teach page.")
    _change_room(None)


def way_in(room: Room, width: int) -> None:
    address = addresses.address("", {link.ROOM.key: room.code})
    addresses.qr_code(address, width)
    st.html(f'<p class="room-code">Room <b>{room.code}</b></p><p class="note">{for_html(address)}</p>')
    addresses.warn_if_local(address)


def open_button() -> None:
    browser = progress.current().browser
    own = ROOMS.hosted_by(browser) if browser else None
    icon = ":material/groups:"
    if own:
        st.button(f"Return to your room {own.code}", icon=icon, on_click=_change_room, args=(own.code,))
    label = f"Open a room, and close {own.code}" if own else "Open a room for your class"
    st.button(label, "open-room", icon=icon, disabled=not browser, on_click=_open, args=(browser,))


def _open(browser: str) -> None:
    if earlier := ROOMS.hosted_by(browser):  # it may have votes that no tab has saved yet
        saved_rooms.keep(earlier)
    try:
        saved_rooms.keep(room := ROOMS.open(browser))
        code = room.code
    except NoRoomError as error:
        link.tell(str(error))
        code = None
    _change_room(code)


def _change_room(code: str | None) -> None:
    link.change({link.ROOM: code})
    dialogs.close()
    st.rerun()


def _earlier_tallies(but: str) -> None:
    """One table of all the rooms that this browser has hosted, except the one with this code."""
    record = saved_rooms.current()
    if codes := [code for code in record.codes_with_votes() if code != but]:
        which = f"room {codes[0]}" if len(codes) == 1 else f"your {len(codes)} earlier rooms"
        files.button(
            f"Tallies of {which}", "looplab-rooms.csv", lambda: as_csv(tally.table(map(record.room, codes)))
        )


def join_box() -> None:
    def typed() -> str:
        return clip(st.session_state["typed-code"].replace(" ", ""), link.ROOM.longest).upper()

    def join() -> None:
        if ROOMS.find(typed()):
            _change_room(typed())

    with st.form("join", border=False, width="content"):
        row, label = st.container(horizontal=True, wrap=False, gap="xsmall"), "Room code"
        row.text_input(label, key="typed-code", placeholder=label, label_visibility="collapsed", width=110)
        if not row.form_submit_button("Join", on_click=join):
            return
        code = typed()
        if code.isalnum() and not code.startswith(replica()):
            # The proxy picks a replica only when a page loads, so another replica's room needs a link.
            address = addresses.address("", {link.ROOM.key: code})
            st.html(f'<a href="{for_html(address)}">Continue to room {code}</a>')
        else:
            st.html('<p class="notice" role="alert">No open room has that code. Check it, and try again.</p>')
