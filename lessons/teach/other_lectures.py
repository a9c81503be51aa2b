"""Replaces the draft with a built-in lecture, or with one from a file."""

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom import draft, lectures
from looplab.lessons.kit.classroom.lecture_format import decoded, read_lecture
from looplab.lessons.kit.declare.lecture import Lecture
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.text import for_markdown
from looplab.lessons.teach import checks
from looplab.lessons.teach.class_tab import preview
from looplab.lessons.teach.fields import act
from looplab.lessons.teach.uploader import Files, uploader

MOST_MISTAKES = 10  # that are listed at once


def show() -> None:
    plans, upload = st.columns(2, gap="large")
    with plans:
        st.subheader("Begin from a ready lecture", anchor=False)
        for name in lectures.PLANS:
            plan = lectures.find(name)
            row = st.container(horizontal=True, wrap=False, vertical_alignment="center", width=420)
            row.markdown(plan.title, width="stretch")
            if widgets.pressed("Open", f"open-{name}", row):
                preview(name, 1)
            row.button("Edit a copy", f"copy-{name}", on_click=act, args=(_take, plan))
    with upload:
        st.subheader("Begin from a file", anchor=False)
        uploader("A lecture's Markdown file", "lecture", _uploaded)


def _take(lecture: Lecture) -> None:
    mine = draft.current()
    had_one = mine.lecture is not None
    mine.change(lecture)
    mine.open_step = 0
    if had_one:
        link.tell("This lecture has replaced your draft. **Undo** brings the draft back.")


def _uploaded(files: Files) -> None:
    ((_, content),) = files
    try:
        lecture = read_lecture(decoded(content))
        mistakes = checks.mistakes(lecture)
    except InputError as error:
        mistakes = [str(error)]
    if not mistakes:
        act(_take, lecture)
        return
    listed = [f"- {for_markdown(mistake)}" for mistake in mistakes[:MOST_MISTAKES]]
    listed += [f"- There are {len(mistakes) - MOST_MISTAKES} more."] * (len(mistakes) > MOST_MISTAKES)
    link.tell("\n".join(["The file was not used, and nothing has changed here.", *listed]))
