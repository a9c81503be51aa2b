"""The Share dialog: the link and its QR code, a room, the presenter's view, and sheets to print."""

from collections.abc import Mapping
from functools import partial
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from looplab.lessons.kit.classroom import handouts, progress
from looplab.lessons.kit.data.chooser import OWN, Chooser
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import dialogs, link
from looplab.lessons.kit.stage.component import component
from looplab.lessons.kit.text import for_html
from looplab.lessons.server.rooms import ROOMS, NoRoomError

TITLE = "Share this page"
LONGEST_QR = 1200  # characters; a denser code can't be read from the back of a room

_copy = component("copy")


def address(path: str, query: Mapping[str, str]) -> str:
    """The open page's full address, as the visitor's browser reaches this server."""
    page = (st.context.url or "").removesuffix(f"/{path}").rstrip("/") + f"/{path}"
    return f"{page}?{urlencode(query, safe=',')}" if query else page


def qr_code(text: str, width: int) -> None:
    if len(text) > LONGEST_QR:
        st.caption("This link is too long for a QR code. Copy it instead.")
        return
    picture = segno.make_qr(text, error="l").png_data_uri(scale=8, border=3)
    st.html(f'<img src="{picture}" width="{width}" style="max-width:100%" alt="QR code for this link">')


def dialog(path: str, settings: Settings, lesson: Lesson | None = None) -> None:
    query = {key: text for key, text in link.query().items() if key != link.PRESENT.key}
    top = st.container()
    picture, rest = st.columns([1, 1])
    with rest:
        _room(settings)
        if lesson:
            if st.button("Presenter's view", icon=":material/fullscreen:", width="stretch"):
                link.change({link.PRESENT: True})
                dialogs.close()
                link.rerun()
            room = ROOMS.find(settings[link.ROOM])
            if room is None or room.hosted_by(progress.current().browser):  # the key would spoil a vote
                _sheets(lesson)
    if lesson:
        query = _restricted(lesson, query)
    full = address(path, query)
    with top:
        _copy(key="copy", data={"link": full})
        if urlsplit(full).hostname in ("localhost", "127.0.0.1", "::1"):
            st.caption("This address works on this computer only. For a class, open the Network URL first.")
        if lesson and any(isinstance(c, Chooser) and query.get(c.key) == OWN for c in lesson.controls):
            st.caption("Your file isn't in this link. Whoever opens it is asked for their own.")
    with picture:
        qr_code(full, 340)
    with st.expander("Embed in a course page"):
        framed = for_html(address(path, query | {"embed": "true"}))
        st.code(f'<iframe src="{framed}" title="Loop Lab" width="100%" height="760"></iframe>', "html")


def _room(settings: Settings) -> None:
    browser = progress.current().browser
    if room := ROOMS.find(settings[link.ROOM]):
        st.markdown(f"Room **{room.code}** is in this link. Each experiment shows its tally.")
        if st.button("Leave the room", width="stretch"):
            link.change({link.ROOM: None})
            dialogs.close()
            link.rerun()
    elif st.button(
        "Open a room for a live tally", icon=":material/groups:", width="stretch", disabled=not browser
    ):
        try:
            code = ROOMS.open(browser).code
        except NoRoomError as error:
            st.warning(str(error))
            return
        link.change({link.ROOM: code})
        link.tell(f"Room **{code}** is open. Each experiment now shows a QR code and a tally.")
        dialogs.close()
        link.rerun()


def _sheets(lesson: Lesson) -> None:
    page = address(lesson.path, {})
    for label, name, answers in (("Handout", "handout", False), ("Answer key", "answers", True)):
        st.download_button(
            label,
            partial(handouts.sheet, lesson, page, answers),
            f"looplab-{lesson.path}-{name}.html",
            "text/html",
            icon=":material/print:",
            width="stretch",
            on_click="ignore",
        )


def _restricted(lesson: Lesson, query: dict[str, str]) -> dict[str, str]:
    """The link with the chosen controls hidden or locked. This page itself stays as it is."""
    labels = {"all": "All of them", "view": "The tabs"} | {c.key: c.label for c in lesson.controls}
    with st.expander("Hide or lock controls in the link"):
        for listing in (link.HIDE, link.LOCK):
            now = [key for key in query.get(listing.key, "").split(",") if key in labels]
            keys = st.multiselect(listing.label, list(labels), now, format_func=labels.__getitem__)
            query = {key: text for key, text in query.items() if key != listing.key}
            query |= {listing.key: ",".join(keys)} if keys else {}
    return query
