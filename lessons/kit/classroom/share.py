"""The Share dialog: the link and its QR code, a room, the presenter's view, and a handout."""

from functools import partial

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom import handouts, lectures, room_panel, voting
from looplab.lessons.kit.data.chooser import OWN, Chooser
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.page import addresses, dialogs, files, link, widgets
from looplab.lessons.kit.text import for_html

TITLE = "Share this page"


def dialog(lesson: Lesson | None = None) -> None:
    query = _shared_query()
    top = st.container()
    with top:
        if link.LECTURE.key in query:
            query = _with_lecture_for_students(query)
    picture, rest = st.columns([1, 1])
    with rest:
        if room := voting.current_room():
            st.markdown(f"Room **{room.code}** is in this link.")
        else:
            room_panel.open_button()
        if lesson:
            _presenters_view()
            _handout(lesson)
    if lesson:
        query = _restricted(lesson, query)
    full = addresses.address(link.path(), query)
    with top:
        addresses.copy_box(full)
        addresses.warn_if_local(full)
        if lesson and any(isinstance(c, Chooser) and query.get(c.key) == OWN for c in lesson.controls):
            st.caption("Your file isn't in this link. Whoever opens it is asked for their own.")
    with picture:
        addresses.qr_code(full, 340)
    with st.expander("Embed in a course page"):
        framed = for_html(addresses.address(link.path(), query | {"embed": "true"}))
        st.code(f'<iframe src="{framed}" title="Loop Lab" width="100%" height="760"></iframe>', "html")


def _shared_query() -> dict[str, str]:
    """The link to share. An experiment's changed settings are left out, since they may solve its goal."""
    query = link.start_of_place() if "experiment" in link.whole_query() else link.query()
    return {key: text for key, text in query.items() if key != link.PRESENT.key}


def _with_lecture_for_students(query: dict[str, str]) -> dict[str, str]:
    try:
        name = lectures.for_students(query[link.LECTURE.key])
        if warning := lectures.warning(name):
            widgets.notice(warning)
    except InputError as error:
        widgets.notice(f"{error} The link below opens this scene alone.")
        dropped = (link.LECTURE.key, link.STEP.key, link.PRESENT.key)
        return {key: text for key, text in link.whole_query().items() if key not in dropped}
    return query | {link.LECTURE.key: name}


def _presenters_view() -> None:
    if widgets.pressed("Presenter's view", icon=":material/fullscreen:"):
        link.change({link.PRESENT: True})
        dialogs.close()
        st.rerun()


def _handout(lesson: Lesson) -> None:
    sheet = partial(handouts.sheet, lesson, addresses.address(lesson.path, {}), answers=False)
    files.button("Handout", f"looplab-{lesson.path}-handout.html", sheet, icon=":material/print:")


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
