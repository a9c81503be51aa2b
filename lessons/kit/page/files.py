"""Buttons that save a file. The browser fetches it from `api/file`, and nothing is made before the press.

Only if that fails does the press reach Streamlit, and the file then comes with the page (`web/files.js`).
"""

import re
import secrets
from base64 import b64encode
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.lessons.kit.declare.downloads import Download
from looplab.lessons.kit.page.session import this_page
from looplab.lessons.server.turns import turn


def button(
    label: str,
    name: str,
    make: Callable[[], bytes | str],
    container: DeltaGenerator | None = None,
    **more: Any,
) -> None:
    """`name` is the file's. `make` runs outside Streamlit, and `more` goes to `st.button`."""
    key = "download-" + re.sub(r"\W", "-", name, flags=re.ASCII)
    if not more.get("disabled"):
        this_page().files[key] = Download(label, name, make)
        st.session_state.setdefault("files offered", set()).add(key)
    if (container or st).button(label, key, **{"icon": ":material/download:", **more}):
        with turn("downloads"):
            content = make()
        send(name, content)


def send(name: str, content: bytes | str) -> None:
    """Runs the page again, with the file in its footer."""
    data = b64encode(content.encode(errors="replace") if isinstance(content, str) else content).decode()
    st.session_state["file to send"] = {"id": secrets.token_hex(4), "name": name, "data": data}
    st.rerun()


def finish_run() -> dict[str, str] | None:
    """Forgets the files whose buttons have left the page, and returns the one to send, if any."""
    page, offered = this_page(), st.session_state.pop("files offered", ())
    page.files = {key: file for key, file in page.files.items() if key in offered}
    file: dict[str, str] | None = st.session_state.pop("file to send", None)
    return file
