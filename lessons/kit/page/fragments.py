"""Parts of a page that can run by themselves."""

from collections.abc import Callable

import streamlit as st

from looplab.lessons.kit.page import link


def fragment(name: str, draw: Callable[[], object]) -> None:
    """Calls `draw` as a fragment, which `st.rerun` can ask for by its `name`.

    Streamlit tells fragments apart by their function's name and their position, which two pages can share.
    A request from the last page could then run part of the new one before the browser has it, and crash it.
    """

    def run() -> None:
        draw()

    run.__qualname__ = f"{name} on /{link.path()}"
    st.fragment(run, key=name)()
