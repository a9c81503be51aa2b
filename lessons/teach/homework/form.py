"""The homework part of the instructor's page: the choices, the downloads, and one question as a sample."""

import secrets
from functools import partial

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.exercise_text import asked, case_link, exercises_of, solution
from looplab.lessons.kit.declare.exercise import LARGEST_SEED, MOST_VARIANTS
from looplab.lessons.kit.page import files, widgets
from looplab.lessons.kit.page.addresses import address, warn_if_local
from looplab.lessons.teach.homework import paper
from looplab.lessons.teach.homework.assignment import Assignment
from looplab.lessons.teach.homework.canvas import canvas_zip
from looplab.lessons.teach.homework.moodle import moodle_xml

KINDS = exercises_of(COURSE)
FILES = (
    ("Moodle XML", moodle_xml, "moodle.xml"),
    ("Canvas QTI zip", canvas_zip, "canvas.zip"),
    ("Sheet to print", paper.sheet, "sheet.html"),
    ("Key to the sheet", paper.key, "key.html"),
)


def show() -> None:
    """Call it after `link.open_page`. It keeps nothing in the link, since the seed gives the answers away."""
    st.markdown(
        "Students work these questions by hand, each with different numbers. Your course site marks them, "
        "and shows the worked solution."
    )
    try:
        assignment = _choices()
    except InputError as error:
        widgets.notice(str(error))
        return
    warn_if_local(assignment.site)
    with st.container(horizontal=True):
        for label, write, name in FILES:
            files.button(label, f"looplab-homework-{name}", partial(write, assignment))
    st.caption(
        "In Moodle, import the file into the question bank, and add one random question from each category "
        "to a quiz. In Canvas, choose Import Course Content and then QTI .zip file. Try the quiz once "
        "before you publish it."
    )
    with st.expander("See the first variant of each kind"):
        for kind in assignment.kinds:
            (question,) = kind.variants(assignment.seed, 1)
            st.html(f"<h4>{kind.title}</h4>{asked(question)}")
            st.container(border=True).html(solution(question) + case_link(question, assignment.site))


def _choices() -> Assignment:
    # Streamlit forgets a widget that is not drawn, as when another tab is open. This outlasts that.
    kept = st.session_state.setdefault(
        "homework choices",
        {
            "kinds": [lesson.exercises[-1].key for lesson in COURSE.lessons if lesson.exercises],
            "count": 20,
            "seed": secrets.randbelow(LARGEST_SEED + 1),
            "site": address("", {}),
        },
    )
    for name, value in kept.items():
        st.session_state.setdefault(f"homework-{name}", value)
    kept["kinds"] = st.pills(
        "Kinds of question",
        list(KINDS),
        selection_mode="multi",
        format_func=lambda key: KINDS[key].title,
        key="homework-kinds",
    )
    count, seed, site = st.columns([1, 1, 2])
    kept["count"] = count.number_input("Variants of each kind", 1, MOST_VARIANTS, key="homework-count")
    kept["seed"] = seed.number_input(
        "Seed",
        0,
        LARGEST_SEED,
        key="homework-seed",
        help="The same seed gives the same questions. Keep it to yourself, since it also gives the key.",
    )
    kept["site"] = site.text_input(
        "Address at which students reach Loop Lab",
        key="homework-site",
        max_chars=200,
        help="Each solution has a link that opens its case at this address.",
    )
    kinds = [kind for key, kind in KINDS.items() if key in kept["kinds"]]
    return Assignment(kinds, kept["seed"], kept["count"], kept["site"].strip())
