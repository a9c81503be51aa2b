"""A page's full address, for someone else to open: as text to copy, and as a QR code."""

from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from looplab.lessons.kit.page import link
from looplab.lessons.kit.stage.component import component

LONGEST_QR = 1200  # characters; a denser code can't be read from the back of a room

# Community Cloud shows the app in a frame, under this prefix. An address with it can't wake a sleeping app.
CLOUD_PREFIX = "/~/+"

_copy = component("copy")


def address(path: str, query: Mapping[str, str]) -> str:
    """A page's full address, as the visitor's browser reaches this server."""
    home = (st.context.url or "").removesuffix(f"/{link.path()}").rstrip("/")
    page = f"{home.removesuffix(CLOUD_PREFIX)}/{path}"
    return f"{page}?{urlencode(query, safe=',')}" if query else page


def qr_code(text: str, width: int) -> None:
    if len(text) > LONGEST_QR:
        st.caption("This link is too long for a QR code. Copy it instead.")
        return
    picture = segno.make_qr(text, error="l").png_data_uri(scale=8, border=3)
    st.html(f'<img src="{picture}" width="{width}" style="max-width:100%" alt="QR code for this link">')


def copy_box(text: str, key: str = "copy") -> None:
    _copy(key=key, data={"link": text})


def warn_if_local(text: str) -> None:
    if urlsplit(text).hostname in ("localhost", "127.0.0.1", "::1"):
        st.caption("This address works on this computer only. For a class, open the Network URL first.")
