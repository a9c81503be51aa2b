"""The open page that belongs to this Streamlit session, and whether its browser is still connected."""

import threading

import streamlit as st

from looplab.lessons.kit.declare.visitor import Visitor
from looplab.lessons.server.open_pages import OpenPage


def this_page() -> OpenPage:
    page: OpenPage | None = st.session_state.get("page")
    if page is None:
        connected = st.session_state["connected"] = threading.Event()
        page = st.session_state["page"] = OpenPage(Visitor(connected.is_set))
    if not page.visitor.present():
        _while_connected(page.token, st.session_state["connected"]).set()
    return page


@st.cache_resource(scope="session", on_release=threading.Event.clear, show_spinner=False)
def _while_connected(token: str, _connected: threading.Event) -> threading.Event:
    """Streamlit releases a session's resources when its connection drops."""
    return _connected
