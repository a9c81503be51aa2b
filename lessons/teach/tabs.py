"""The instructor's page, with a tab for each of their jobs."""

import streamlit as st

from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.page import header, link, widgets
from looplab.lessons.kit.page.footer import footer
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.teach import class_tab, lecture_tab, marking_tab
from looplab.lessons.teach.homework import form

TABS = {
    "lecture": ("Write a lecture", lecture_tab.show),
    "class": ("Run a class", class_tab.show),
    "homework": ("Set homework", form.show),
    "answers": ("Keys and answers", marking_tab.show),
}
TAB = Choice("tab", "Tab", "lecture", "The open tab.", options={key: tab[0] for key, tab in TABS.items()})


def show() -> None:
    link.open_page("teach", (TAB, link.PRESENT, link.ROOM, *form.CONTROLS))
    settings = link.read()[0]
    if settings[link.PRESENT]:  # the presenter's view stays on from page to page, and would hide the menu
        link.change({link.PRESENT: None})
        st.rerun()
    header.header("Teach with Loop Lab")
    st.html(styles_beside(__file__))
    keys = {label: key for key, label in TAB.options.items()}
    chosen = widgets.by_hand("tabs", TAB.options[settings[TAB]], lambda label: _open(keys[label]))
    st.tabs(list(keys), key="tabs", on_change=chosen)
    with st.container(key="teach"):
        TABS[settings[TAB]][1]()
    footer()


def _open(tab: str) -> None:
    """The homework's seed enters the link along with its tab, so that Back undoes both at once."""
    link.change({TAB: tab, **(form.missing_choices() if tab == "homework" else {})})
