"""The Code tab: the page's current settings written for each framework, and the engine's own source."""

import inspect
import re
from dataclasses import replace
from functools import cache
from itertools import groupby
from urllib.parse import urlencode

import streamlit as st

from looplab.lessons.kit import java_libraries
from looplab.lessons.kit.data.chooser import OWN, Chooser
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.link_keys import FRAMEWORK
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.server.turns import turn

_KEYS = {label: key for key, label in FRAMEWORK.options.items()}


@cache
def view(lesson: Lesson, about: str = "") -> View:
    """The code of the view with the key `about`, beside the controls that the code depends on."""
    subject = lesson.view(about) if about else lesson.beside_code

    def body(settings: Settings) -> None:
        widgets.draw(FRAMEWORK, settings)
        if settings[FRAMEWORK] == "how":
            _how_it_works(lesson, subject, settings)
        else:
            _snippets(lesson, subject, settings)
            _offer_notebook(lesson, subject, settings)

    beside = subject if subject.snippets else lesson.beside_code
    return replace(beside, key="code", label="Code", tab="", draw=None, body=body, refresh=None)


def _snippets(lesson: Lesson, subject: View, settings: Settings) -> None:
    write = subject.snippets or lesson.snippets
    with turn(f"{lesson.path} code"):
        snippets = write(settings) if write else ()
    for snippet in snippets:
        if _KEYS.get(snippet.framework, "java") != settings[FRAMEWORK]:
            continue
        if snippet.language == "java":
            st.caption(java_libraries.caption(snippet.framework))
        if snippet.notes:
            st.info("\n\n".join(snippet.notes))
        st.code(snippet.code, snippet.language)


def _how_it_works(lesson: Lesson, subject: View, settings: Settings) -> None:
    functions = dict.fromkeys(lesson.equations(subject.key, settings) if lesson.equations else ())
    if not functions:
        st.markdown(f"“{subject.label}” uses none of the engine's equations.")
        return
    has_arrays = any(re.search("Floats|Ints|Bools", inspect.getsource(each)) for each in functions)
    st.html(styles_beside(__file__))
    st.markdown(
        f"The app runs these functions for the view “{subject.label}”."
        + " `Floats`, `Ints` and `Bools` are numpy arrays, and a list such as [B, T] is a shape." * has_arrays
    )
    introduced = set()
    for module, together in groupby(functions, inspect.getmodule):
        assert module
        file = module.__name__.removeprefix("looplab.").replace(".", "/") + ".py"
        # A file's opening words say what its letters stand for. Its example is left to the file.
        about = "" if module in introduced else (module.__doc__ or "").split(">>>")[0]
        introduced.add(module)
        st.markdown(f"**From `{file}`.** {' '.join(about.split())}")
        st.code("\n\n".join(map(inspect.getsource, together)), "python", wrap_lines=True)


def _offer_notebook(lesson: Lesson, subject: View, settings: Settings) -> None:
    given = link.write({c: settings[c] for c in lesson.controls if c.key in settings.given})
    query = urlencode({"view": subject.key, **given}, safe=",")
    st.markdown(f"**In a notebook.** This shows “{subject.label}” with these settings, and needs no server.")
    st.code(f'from looplab import lessons\n\nlessons.show("/{lesson.path}?{query}")', wrap_lines=True)
    st.caption(
        "Loop Lab is not on PyPI. To install it, clone its repository and run `pip install .` in that folder."
        + " Text or vectors that you uploaded stay on this page, so choose other data for a notebook."
        * any(isinstance(c, Chooser) and settings[c] == OWN for c in lesson.controls)
    )
