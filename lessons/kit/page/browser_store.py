"""Keeps a text in the browser's `localStorage`, where it outlives a reload and the server's restart.

Several tabs share that storage. So the browser writes a new text only over the one that this tab last saw.
If it finds any other, it reports that instead, and the server can merge the two and try again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from looplab.lessons.kit.page.fragments import fragment
from looplab.lessons.kit.stage.component import component

_mount = component("memory")


@dataclass
class _Known:
    heard: bool = False  # the browser has reported at least once
    text: str | None = None
    blocked: bool = False


def _known(name: str) -> _Known:
    known: _Known = st.session_state.setdefault(f"stored {name}", _Known())
    return known


def blocked(name: str) -> bool:
    """Whether the browser refuses to store it, as it may inside another site's page."""
    return _known(name).blocked


def save_now(name: str) -> NoReturn:
    """From a callback that changed nothing on the page but what is stored."""
    st.rerun([f"store-{name}"])


def sync(name: str, wanted: Callable[[], str | None], arrived: Callable[[str | None], None]) -> None:
    """`arrived` is told what the browser holds. `wanted` gives what it should hold, or None to leave it."""
    fragment(f"store-{name}", lambda: _exchange(name, wanted, arrived))


def _exchange(name: str, wanted: Callable[[], str | None], arrived: Callable[[str | None], None]) -> None:
    known = _known(name)

    def reported(stored: object) -> None:
        match stored:
            case {"text": str() | None as text, "blocked": bool(refused)}:
                known.heard, known.text, known.blocked = True, text, refused
                arrived(text)

    text = wanted() if known.heard else None
    data = {"name": name, "heard": known.heard, "known": known.text, "blocked": known.blocked}
    _mount(f"memory-{name}", data | {"wanted": None if text == known.text else text}, stored=reported)
    known.text = known.text if text is None else text
