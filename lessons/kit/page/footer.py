"""The unseen end of every page, which keeps the browser and the server in step."""

import streamlit as st

from looplab.lessons.kit.classroom import draft, lecture_answers, progress
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.stage.component import component

_mount = component("page")


def footer(place: str = "") -> None:
    """Call it last, so that the browser has all the rest of the page by the time that it gets this.

    When `place` changes, the page scrolls to its top.
    """
    st.session_state.pop(widgets.PRESS, None)  # its button has left the page
    with st.container(key="footer"):
        lecture_answers.record()
        progress.sync()
        draft.sync()
        _rerun_on_reconnect()
        answer = st.session_state.get("presses answer")
        _mount(key="presses", data={"answer": answer, "place": place}, on_asked_change=_answer)


def _answer() -> None:
    st.session_state["presses answer"] = st.session_state["presses"].get("asked")
    link.rerun()  # the question may have come along with a change that runs only a fragment


@st.fragment(run_every=24 * 60 * 60)
def _rerun_on_reconnect() -> None:
    """A page with a timer, however slow, asks for a full run when it reconnects.

    Without that, a restarted server would know none of the page's fragments, and ignore its controls.
    """
