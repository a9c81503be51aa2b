"""The Code tab: the page's current settings, written for each framework."""

from dataclasses import replace
from functools import cache
from urllib.parse import urlencode

import streamlit as st

from looplab.lessons.kit import java_libraries
from looplab.lessons.kit.data.chooser import OWN, Chooser
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.link_keys import FRAMEWORK
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.server.turns import turn

_KEYS = {label: key for key, label in FRAMEWORK.options.items()}


@cache
def view(lesson: Lesson, beside: str = "") -> View:
    """A view's controls, beside code in place of a figure."""

    def body(settings: Settings) -> None:
        widgets.draw(FRAMEWORK, settings)
        with turn(f"{lesson.path} code"):
            snippets = lesson.snippets(settings) if lesson.snippets else ()
        for snippet in snippets:
            if _KEYS.get(snippet.framework, "java") != settings[FRAMEWORK]:
                continue
            if snippet.language == "java":
                st.caption(java_libraries.caption(snippet.framework))
            if snippet.notes:
                st.info("\n\n".join(snippet.notes))
            st.code(snippet.code, snippet.language)
        _offer_notebook(lesson, settings)

    return replace(
        lesson.view(beside) if beside else lesson.beside_code,
        key="code",
        label="Code",
        tab="",
        draw=None,
        body=body,
        refresh=None,
    )


def note_visit(lesson: Lesson, opened: View, settings: Settings) -> None:
    """Remember the visitor's last figure, which is the one that they will want in a notebook."""
    if opened.draw:
        _last_views(settings)[lesson.path] = opened.key


def _last_views(settings: Settings) -> dict[str, str]:
    return settings.visitor.own("last views", dict)


def _offer_notebook(lesson: Lesson, settings: Settings) -> None:
    last = lesson.view(_last_views(settings).get(lesson.path, lesson.beside_code.key))
    given = link.write({c: settings[c] for c in lesson.controls if c.key in settings.given})
    query = urlencode({"view": last.key, **given}, safe=",")
    st.markdown(f"**In a notebook.** This shows “{last.label}” with these settings, and needs no server.")
    st.code(f'from looplab import lessons\n\nlessons.show("/{lesson.path}?{query}")', wrap_lines=True)
    st.caption(
        "Loop Lab is not on PyPI. To install it, clone its repository and run `pip install .` in that folder."
        + " Text or vectors that you uploaded stay on this page, so choose other data for a notebook."
        * any(isinstance(c, Chooser) and settings[c] == OWN for c in lesson.controls)
    )
