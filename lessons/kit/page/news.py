"""Keeps a page up to date with a room, a run or a download, with no timer.

The browser waits at `api/news` (`web/news.js`), and asks for a run only when there is something new.
"""

import secrets
from collections.abc import Callable

import streamlit as st

from looplab.lessons.kit.page.fragments import fragment
from looplab.lessons.kit.page.session import this_page
from looplab.lessons.kit.stage.component import component
from looplab.lessons.server.open_pages import Topic, fingerprint

_mount = component("news")


def redraw(name: str, topic: Topic, draw: Callable[[], object]) -> None:
    """Calls `draw` now, and again whenever the topic's state has changed. The rest of the page stays."""
    fragment(f"news-{name}", lambda: _draw_and_wait(name, topic, draw))


def _draw_and_wait(name: str, topic: Topic, draw: Callable[[], object]) -> None:
    page, seen = this_page(), topic.state()
    draw()
    page.topics[name] = topic
    # `run` differs each time, which tells the browser that its request has been answered.
    data = {"name": name, "seen": fingerprint(seen), "token": page.token, "run": secrets.token_hex(4)}
    _mount(key=f"news-{name}", data=data, news=lambda _: None)


def rerun(name: str, topic: Topic, shown: object, then: Callable[[], object] = st.rerun) -> None:
    """Runs the page again once the state is not `shown`. Read that before drawing what depends on it."""
    redraw(name, topic, lambda: topic.state() != shown and then())
