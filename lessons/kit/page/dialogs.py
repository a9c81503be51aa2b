"""Dialogs that stay open until the visitor closes them, whatever runs the page again meanwhile."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from looplab.lessons.kit.page import link


def open_dialog(title: str) -> None:
    st.session_state["dialog"] = link.path(), title


def close() -> None:
    st.session_state.pop("dialog", None)


def is_open(title: str) -> bool:
    return bool(st.session_state.get("dialog") == (link.path(), title))


def show(title: str, body: Callable[[], None], width: Literal["small", "medium", "large"] = "small") -> None:
    """Draws the dialog, if it is the open one."""
    if is_open(title):
        st.dialog(title, width=width, on_dismiss=close)(body)()
