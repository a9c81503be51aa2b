"""This tab's copy of the host's rooms. The browser stores them, so a room survives a server's restart."""

import time
from dataclasses import dataclass, field

import streamlit as st

from looplab.lessons.kit.classroom import progress
from looplab.lessons.kit.page import browser_store, link, news, widgets
from looplab.lessons.kit.page.fragments import fragment
from looplab.lessons.kit.page.session import this_page
from looplab.lessons.kit.stage.component import component
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.rooms import ROOMS, NoRoomError, Room, Seat
from looplab.lessons.server.rooms.record import RoomRecord
from looplab.lessons.server.rooms.registry import IDLE_SECONDS

NAME = "looplab.rooms"
_mount_tab = component("tab")


@dataclass
class _Kept:
    record: RoomRecord = field(default_factory=RoomRecord)
    room: Room | None = None  # the last room that this browser was seen to host, even if it has closed since
    tab: str = ""

    def up_to_date(self) -> RoomRecord:
        if self.room:
            self.record.note(self.room)
        return self.record


def _kept() -> _Kept:
    kept: _Kept = st.session_state.setdefault("saved rooms", _Kept())
    return kept


def current() -> RoomRecord:
    return _kept().up_to_date()


def keep(room: Room) -> None:
    """Saves this room from now on, and the last state of the one before it."""
    if _kept().room is not room:
        current()
        _kept().room = room


def seat() -> Seat:
    tab = _kept().tab if "saved rooms" in st.session_state else ""
    return Seat(this_page().token, progress.current().browser, this_page().visitor.present, tab)


def sync() -> None:
    """Saves the host's rooms in the browser, and restores their room after a restart.

    Call it at the end of a page, before the progress is saved. On a student's page it returns at once.
    """
    code = link.query().get(link.ROOM.key, "").strip().upper()
    if "saved rooms" not in st.session_state and (not code or ROOMS.find(code)):
        return
    kept, browser = _kept(), progress.current().browser
    if browser and _bring_back(code, browser):
        st.rerun()
    if room := ROOMS.hosted_by(browser):
        keep(room)
        # In a fragment, since a request for the whole page would drop a press that is still on its way.
        fragment("tab", lambda: _mount_tab(key="browser-tab", data={"known": kept.tab}, told=_told))
        news.redraw("saved", Topic(lambda: room.revision), _exchange)
    else:
        _exchange()


def _told(tab: object) -> None:
    if tab:
        _kept().tab = str(tab)[:40]
        st.rerun()


def _exchange() -> None:
    def arrived(text: str | None) -> None:
        record = current()
        before = list(record.entries)
        record.take(text)
        if list(record.entries) != before or browser_store.blocked(NAME) or record.from_later_release:
            st.rerun()

    browser_store.sync(NAME, lambda: current().stored(), arrived)


def _bring_back(code: str, browser: str) -> bool:
    """Opens the browser's latest room again, if the link names it or its class may still be waiting."""
    saved = None if ROOMS.hosted_by(browser) else current().latest()
    if saved is None or (saved.code != code and time.time() - saved.changed_at > IDLE_SECONDS):
        return False
    try:
        return ROOMS.bring_back(saved, browser) is not None
    except NoRoomError as error:
        st.toast(f"Room {saved.code} can't be opened again now. {error}")
        return False


def warn_if_not_kept() -> None:
    if browser_store.blocked(NAME) or _kept().record.from_later_release:
        widgets.notice("This browser can't store the tallies. Download them before you leave this page.")
