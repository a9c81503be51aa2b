"""The Code tab: the page's current settings, written for each framework."""

from dataclasses import replace
from functools import cache

import streamlit as st

from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import widgets
from looplab.lessons.server.turns import turn

FRAMEWORK = Choice(
    "code",
    "Framework",
    "pytorch",
    "Whose code the Code tab shows.",
    options={"pytorch": "PyTorch", "keras": "Keras", "java": "Java", "engine": "Loop Lab"},
    style="buttons",
)
_KEYS = {label: key for key, label in FRAMEWORK.options.items()}


@cache
def view(lesson: Lesson) -> View:
    """A view's controls, beside code in place of a figure."""

    def body(settings: Settings) -> None:
        widgets.draw(FRAMEWORK, settings)
        with turn(f"{lesson.path} code"):
            snippets = lesson.snippets(settings) if lesson.snippets else ()
        for snippet in snippets:
            if _KEYS.get(snippet.framework, "java") != settings[FRAMEWORK]:
                continue
            if snippet.language == "java":
                st.caption(f"For {snippet.framework}. Checked against its sources, but not compiled.")
            if snippet.notes:
                st.info("\n\n".join(snippet.notes))
            st.code(snippet.code, snippet.language)

    return replace(
        lesson.view(lesson.code_view or lesson.views[0].key),
        key="code",
        label="Code",
        draw=None,
        body=body,
        refresh=None,
    )
