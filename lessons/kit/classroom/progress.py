"""This tab's copy of the student's progress. The browser stores it, and the server keeps no lasting copy."""

import json

import streamlit as st

from looplab.lessons.kit.classroom.record import Attempt, Progress
from looplab.lessons.kit.page import browser_store, widgets
from looplab.lessons.kit.page.session import this_page

NAME = "looplab.progress"


def current() -> Progress:
    st.session_state["progress shown"] = True
    return _mine()


def _mine() -> Progress:
    progress: Progress = st.session_state.setdefault("progress", Progress())
    return progress


def own_choice(question: str) -> str:
    """The student's latest answer. It is empty while they have none, or are answering again."""
    return "" if st.session_state.get("answering again") == question else current().of(question).latest.choice


def try_again(question: str) -> None:
    """Lets the student answer again. Their first answer stays in the record."""
    st.session_state["answering again"] = question


def predict(question: str, choice: str, why: str = "") -> None:
    st.session_state.pop("answering again", None)
    _mine().predict(question, choice, why)


def bookmark(lesson: str, step: int) -> None:
    """Saves the step, but only when this tab arrives at it.

    Otherwise two tabs at different steps would overwrite each other's bookmark for ever.
    """
    if st.session_state.get("bookmarked") != (lesson, step):
        st.session_state["bookmarked"] = lesson, step
        _mine().read_to(lesson, step)


def sync() -> None:
    """Save this tab's changes in the browser, and take in those of other tabs. Call it last on a page."""
    shown = st.session_state.pop("progress shown", False)

    def arrived(text: str | None) -> None:
        before = _mine().stored()
        try:
            _mine().take(json.loads(text or "{}"))
        except (ValueError, RecursionError):
            _mine().take({})
        this_page().visitor.owner.browser = _mine().browser
        if shown and (_mine().stored() != before or browser_store.blocked(NAME)):
            st.rerun()

    browser_store.sync(NAME, _mine().stored, arrived)


def warn_if_not_kept() -> None:
    if browser_store.blocked(NAME):
        widgets.notice(
            "This browser does not let Loop Lab store anything here, so your answers will be lost when you "
            "reload. Open the page in a tab of its own to keep them."
        )


def marked(title: str, attempt: Attempt) -> tuple[str, str]:
    """An experiment's label and icon, which say whether the student has tried it or reached its goal."""
    if not attempt.tried:
        return title, ":material/radio_button_unchecked:"
    if attempt.goal:
        return f"{title} (done)", ":material/check_circle:"
    return f"{title} (tried)", ":material/timelapse:"
