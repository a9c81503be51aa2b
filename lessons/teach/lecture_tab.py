"""The tab on which a lecture is begun, and its steps are added and put in order."""

import re
from dataclasses import replace
from functools import cache

import streamlit as st

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom import draft, lectures
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.declare.course import page_file
from looplab.lessons.kit.declare.lecture import Lecture, Step
from looplab.lessons.kit.page import browser_store, files, link, widgets
from looplab.lessons.kit.text import clip, for_markdown
from looplab.lessons.teach import other_lectures, step_editor
from looplab.lessons.teach.class_tab import preview
from looplab.lessons.teach.fields import act, field, filled, unsaved_steps

HOW = """\
Build a lecture from any scene in Loop Lab, with your own words and questions. You need no code or account.

1. **Start a lecture** with the button below.
2. Open a lesson, set it up as you like, and press **Add to my lecture** at its top. Do that for each step.
3. Come back here to write each step's text, and to add questions.
4. Under **Run a class**, open a room and present. Students follow you on their own screens, and vote.
"""


def show() -> None:
    mine = draft.current()
    if not mine.heard:
        st.caption("Looking for your draft…")
    elif mine.unreadable:
        widgets.notice(
            f"This browser holds a draft that can't be read here, so it is left as it is. {mine.unreadable}"
        )
        _download("lecture")
        st.button("Delete that draft", on_click=mine.change, args=(None,))
    elif mine.lecture is None:
        st.markdown(HOW)
        with st.container(horizontal=True):
            st.button(
                "Start a lecture", type="primary", on_click=act, args=(mine.change, Lecture("My lecture", ()))
            )
            if mine.earlier:
                _undo()
        other_lectures.show()
    else:
        _editor(mine.lecture)


def _editor(lecture: Lecture) -> None:
    mine = draft.current()
    index = mine.open_step = max(min(mine.open_step, len(lecture.steps) - 1), 0)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=340):
            field(st.text_input, "Title of the lecture", "lecture-title", lecture.title, _titled)
        if widgets.pressed("Preview as a student", icon=":material/visibility:", disabled=not lecture.steps):
            preview(lectures.DRAFT, index + 1)
        _download(lecture.title)
        _undo()
        if widgets.pressed("Next: run a class", type="primary", disabled=not lecture.steps):
            link.go("teach", {"tab": "class"})
    with st.container():
        if browser_store.blocked(draft.NAME):
            widgets.notice(
                "This browser stores nothing here, so a reload loses your draft. Download it first."
            )
        else:
            st.caption(
                "Each change is saved in this browser when you leave its box. Download a copy to keep."
            )
    steps, editor = st.columns([1, 2], gap="large")
    with steps:
        _step_list(lecture, index)
        _adding()
    with editor.container(key="step-editor"):
        if lecture.steps:
            step_editor.show(lecture, index)
        else:
            st.info(
                "Your lecture has no steps yet. Open one of the lessons, set it up as you like, and press "
                "**Add to my lecture** at its top. For a loss of your own, open Adam and type it there."
            )
    with st.expander("Replace or delete this lecture"):
        other_lectures.show()
        st.button("Delete my draft", icon=":material/delete:", on_click=act, args=(mine.change, None))


def _titled(lecture: Lecture, title: str) -> Lecture:
    return replace(lecture, title=filled(title, "A title"))


def _download(title: str) -> None:
    mine, name = draft.current(), re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "lecture"
    files.button("Download", f"{name}.md", lambda: mine.markdown)


def _undo() -> None:
    mine = draft.current()
    st.button("Undo", icon=":material/undo:", on_click=act, args=(mine.undo,), disabled=not mine.earlier)


def _step_list(lecture: Lecture, index: int) -> None:
    with st.container(key="step-list", gap="xxsmall"):
        for each, step in enumerate(lecture.steps):
            asks = step.question or "experiment" in step.query
            label = for_markdown(f"{each + 1}. {clip(step.title, 60)}") + " (question)" * bool(asks)
            st.button(
                label + " **(not saved)**" * (each in unsaved_steps()),
                f"open-step-{each + 1}",
                type="primary" if each == index else "secondary",
                width="stretch",
                on_click=setattr,
                args=(draft.current(), "open_step", each),
            )
    with st.container(horizontal=True):
        moves = (
            ("Move up", "arrow_upward", index - 1),
            ("Move down", "arrow_downward", index + 1),
            ("Remove", "delete", None),
        )
        for label, icon, to in moves if lecture.steps else ():
            off = to is not None and to not in range(len(lecture.steps))
            st.button(
                label,
                icon=f":material/{icon}:",
                type="tertiary",
                disabled=off,
                on_click=act,
                args=(_move, index, to),
            )


def _move(index: int, to: int | None) -> None:
    """None takes the step out."""
    mine = draft.current()
    if mine.lecture and index < len(mine.lecture.steps):
        steps = list(mine.lecture.steps)
        step = steps.pop(index)
        if to is not None:
            steps.insert(to, step)
            mine.open_step = to
        mine.change(replace(mine.lecture, steps=tuple(steps)))


def _adding() -> None:
    mine, ready = draft.current(), _ready_steps()

    def picked() -> None:
        if name := st.session_state["ready-step"]:
            act(mine.add, ready[name])
        st.session_state["ready-step"] = None

    with st.container(key="adding", border=True, gap="xsmall"):
        st.markdown("**Add a step.** Open a lesson, set it up, and press *Add to my lecture*.")
        with st.container(horizontal=True, gap="xsmall"):
            for lesson in COURSE.lessons:
                st.page_link(page_file(lesson.path), label=lesson.name, icon=":material/arrow_forward:")
        label = "Or take an experiment, or a step of a guide"
        st.selectbox(
            label, list(ready), None, key="ready-step", on_change=picked, placeholder="Choose or search"
        )
        st.button(
            "Add a step of text alone", icon=":material/add:", on_click=act, args=(mine.add, Step("New step"))
        )


@cache
def _ready_steps() -> dict[str, Step]:
    ready = {}
    for lesson in COURSE.lessons:
        for each in lesson.experiments:
            step = Step(each.title, path=lesson.path, query={"experiment": each.id})
            ready[f"{lesson.name} experiment: {each.title}"] = step
        guide = guide_of(lesson)
        for number, step in enumerate(guide.steps if guide else (), 1):
            ready[f"{lesson.name} guide {number}: {step.title}"] = step
    return ready
