"""The homework part of the instructor's page: the choices, the downloads, and one question as a sample."""

import secrets
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom.exercise_text import asked, case_link, exercises_of, solution
from looplab.lessons.kit.declare.controls import Choices, Text
from looplab.lessons.kit.declare.exercise import LARGEST_SEED, MOST_VARIANTS
from looplab.lessons.kit.declare.settings import Changes, Control
from looplab.lessons.kit.model.typed_numbers import read_number
from looplab.lessons.kit.page import files, link, widgets
from looplab.lessons.kit.page.addresses import address, warn_if_local
from looplab.lessons.teach.homework import paper
from looplab.lessons.teach.homework.assignment import Assignment
from looplab.lessons.teach.homework.canvas import canvas_zip
from looplab.lessons.teach.homework.moodle import moodle_xml

KINDS = exercises_of(COURSE)
CHOSEN = Choices(
    "kinds",
    "Kinds of question",
    tuple(lesson.exercises[-1].key for lesson in COURSE.lessons if lesson.exercises),
    "Each version has one question of each of these kinds.",
    options={key: kind.title for key, kind in KINDS.items()},
)
# These are text boxes, checked later. A number box would refuse a bad entry and keep its old value, and the
# files would then be made from that value.
COUNT = Text(
    "variants", "Variants of each kind", "20", f"A whole number from 1 to {MOST_VARIANTS}.", longest=30
)
SEED = Text(
    "seed",
    "Seed",
    "",
    f"A whole number from 0 to {LARGEST_SEED}, which starts as a random one. The same seed gives the same "
    "questions, and their key.",
    longest=30,
)
CONTROLS: tuple[Control[Any], ...] = (CHOSEN, COUNT, SEED)
FILES = (
    ("Moodle XML", moodle_xml, "moodle.xml"),
    ("Canvas QTI zip", canvas_zip, "canvas.zip"),
    ("Sheet to print", paper.sheet, "sheet.html"),
    ("Key to the sheet", paper.key, "key.html"),
)


def missing_choices() -> Changes:
    """What a link without a seed needs: this tab's last choices, or else a random seed."""
    if SEED.key in link.query():
        return {}
    kept: Changes = st.session_state.get("homework choices") or {
        SEED: str(secrets.randbelow(LARGEST_SEED + 1))
    }
    return {control: value for control, value in kept.items() if control.key not in link.query()}


def show() -> None:
    """Call it after `link.open_page`. The choices are in the link, so a reload gives the same questions."""
    link.change(missing_choices())
    link.publish()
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
        "before you publish it. The printed sheet shows the seed, and anyone who has the seed can get the "
        "key on this page."
    )
    with st.expander("See the first variant of each kind"):
        for kind in assignment.kinds:
            (question,) = kind.variants(assignment.seed, 1)
            st.html(f"<h4>{kind.title}</h4>{asked(question)}")
            st.container(border=True).html(solution(question) + case_link(question, assignment.site))


def _choices() -> Assignment:
    settings = link.read()[0]
    st.session_state["homework choices"] = {control: settings.given.get(control.key) for control in CONTROLS}
    widgets.draw(CHOSEN, settings)
    *columns, last = st.columns([1, 1, 2])
    for column, control in zip(columns, (COUNT, SEED), strict=True):
        key = f"homework-{control.key}"
        typed = widgets.by_hand(key, settings[control], partial(_write, control))
        column.text_input(
            control.label, settings[control], control.longest, key, help=control.help, on_change=typed
        )
    # Streamlit forgets a widget that is not drawn, as when another tab is open, so keep a copy.
    st.session_state.setdefault("homework-site", st.session_state.get("homework site", address("", {})))
    site = st.session_state["homework site"] = last.text_input(
        "Address at which students reach Loop Lab",
        key="homework-site",
        max_chars=200,
        help="Each solution has a link that opens its case at this address.",
    )
    kinds = [kind for key, kind in KINDS.items() if key in settings[CHOSEN]]
    count = _whole("number of variants", settings[COUNT], 1, MOST_VARIANTS)
    return Assignment(kinds, _whole("seed", settings[SEED], 0, LARGEST_SEED), count, site.strip())


def _write(control: Text, text: str) -> None:
    link.change({control: text})


def _whole(what: str, text: str, least: int, most: int) -> int:
    with suppress(ValueError):
        if least <= (value := read_number(text, whole=True)) <= most:
            return int(value)
    raise InputError(f"The {what} must be a whole number from {least} to {most}.")
