"""The unseen end of every page, which keeps the browser and the server in step."""

import streamlit as st

from looplab.lessons.kit.classroom import draft, lecture_answers, progress, saved_rooms
from looplab.lessons.kit.page import files, link, widgets
from looplab.lessons.kit.page.session import this_page
from looplab.lessons.kit.stage.component import component

_mount = component("page")


def footer(page: str = "", stamped: bool = False) -> None:
    """Call it last, so that the browser has all the rest of the page by the time that it gets this.

    When `page` changes, the page scrolls to its top. `stamped` says that a figure has drawn the stamp.
    """
    st.session_state.pop(widgets.PRESS, None)  # its button has left the page
    with st.container(key="footer"):
        if not stamped:
            link.stamp()
        lecture_answers.record()
        saved_rooms.sync()
        progress.sync()
        draft.sync()
        answer, token = st.session_state.get("presses answer"), this_page().token
        data = {"answer": answer, "page": page, "token": token, "file": files.finish_run()}
        _mount(key="presses", data=[data], asked=_answer)


def _answer(token: object) -> None:
    st.session_state["presses answer"] = token
    st.rerun()  # the question may have come along with a change that runs only a fragment
