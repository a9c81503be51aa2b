"""The button that adds the scene on the screen to the teacher's draft."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.engine import InputError
from looplab.lessons.kit.classroom import draft, voting
from looplab.lessons.kit.declare.lecture import Step
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.page import link
from looplab.lessons.kit.text import for_markdown

_OF_THE_VISIT = (link.HELD.key, link.STEP.key, link.LECTURE.key, link.ROOM.key, link.PRESENT.key)


def button(row: DeltaGenerator, lesson: Lesson, title: str, step: Step | None = None) -> None:
    """The button shows only if there is a draft. If a `step` is open, its text is copied with the scene."""
    if draft.current().lecture:
        # This is a callback, because another tab's change may restart the run before it draws the button.
        icon, scene = ":material/playlist_add:", (lesson, title, step)
        row.button("Add to my lecture", "capture", icon=icon, type="tertiary", on_click=_add, args=scene)


def _add(lesson: Lesson, title: str, step: Step | None) -> None:
    given = link.read()[0].given
    query = {
        key: text for key, text in link.whole_query().items() if key in given and key not in _OF_THE_VISIT
    }
    if "experiment" in query:  # leave out the changed settings, which may give away the goal's solution
        query = {"experiment": given["experiment"]}
    said = "Write its text on the Teach page."
    if step and step.question and voting.withheld(step.question.id):
        step = replace(step, question=None)
        said = "Its question is still hidden, and was left out."
    step = step or Step(title, path=lesson.path, controls=() if "experiment" in query else ("all",))
    try:
        number = draft.current().add(replace(step, query=query) if step.path else step)
    except InputError as error:
        st.toast(f"This was not added. {for_markdown(str(error))}")
    else:
        st.toast(f"Added as step {number}. {said}", icon=":material/check:")
