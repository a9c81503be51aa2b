"""This tab's copy of the teacher's draft. The browser stores it, and the server keeps no lasting copy."""

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom.draft_record import Draft
from looplab.lessons.kit.page import browser_store, link
from looplab.lessons.kit.text import for_markdown

NAME = "looplab.lecture"


def current() -> Draft:
    draft: Draft = st.session_state.setdefault("draft", Draft())
    return draft


def sync() -> None:
    """Save this tab's changes in the browser, and take in those of other tabs. Call it last on a page."""
    mine = current()

    def arrived(text: str | None) -> None:
        before = mine.markdown
        try:
            mine.take(text)
        except InputError as error:
            link.tell(f"This tab's last change did not fit with another tab's. {for_markdown(str(error))}")
        # Run the page again only if it depends on the draft, which a student's page never does.
        if mine.markdown != before or link.path() == "teach" or link.query().get(link.LECTURE.key) == "draft":
            st.rerun()

    browser_store.sync(NAME, mine.stored, arrived)
