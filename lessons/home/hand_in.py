"""The fold at the end of the home page: a student's experiments, and their answers to hand in."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom import progress
from looplab.lessons.kit.classroom.answers import answers
from looplab.lessons.kit.classroom.record import LONGEST_TEXT
from looplab.lessons.kit.declare.course import page_file
from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.kit.page import browser_store, files, link, widgets
from looplab.lessons.kit.page.fragments import fragment
from looplab.lessons.server.rooms import ROOMS

ASKING = "asking to start afresh"


def show() -> None:
    fold = st.expander("All experiments, and your answers to hand in", key="record", on_change="rerun")
    if not fold.open:
        return
    mine = progress.current()
    lists = fold.container(horizontal=True, gap="medium", key="experiment-lists")
    for lesson in COURSE.lessons:
        column = lists.container(gap=None, key=f"experiments-of-{lesson.path}")
        column.subheader(lesson.name, anchor=False)
        for each in lesson.experiments:
            label, icon = progress.marked(each.title, mine.of(each.id))
            column.page_link(
                page_file(lesson.path), label=label, icon=icon, query_params={"experiment": each.id}
            )

    with fold:
        fragment("hand-in", _hand_in)


def _hand_in() -> None:
    mine = progress.current()

    renamed = widgets.by_hand("name", mine.name, mine.rename, lambda: browser_store.save_now(progress.NAME))
    row = st.container(horizontal=True, vertical_alignment="bottom")
    about = "It goes on each row of the file. Your answers are saved in this browser only, with no account."
    row.text_input("Your name", mine.name, LONGEST_TEXT, key="name", help=about, on_change=renamed, width=300)
    _download("Download my answers", "looplab-answers.csv", row)
    if not mine.from_later_release:
        _offer_a_fresh_start(row)
    progress.warn_if_not_kept()


def _offer_a_fresh_start(row: DeltaGenerator) -> None:
    """For a shared computer. Nothing is erased before the student has been asked to download it."""
    if not st.session_state.get(ASKING):
        about = "For the next student on a shared computer. You are asked before anything is erased."
        row.button("Start afresh", "start-afresh", help=about, on_click=_ask, args=(True,), type="tertiary")
        return
    with st.container(border=True):
        st.markdown(
            "Starting afresh erases your name, your answers and your progress in the guides from this "
            "browser. It can't be undone, so download your answers first."
        )
        buttons = st.container(horizontal=True)
        _download("Download them first", "looplab-my-answers.csv", buttons, type="primary")
        if widgets.pressed("Erase them", "erase", buttons, icon=":material/delete:"):
            _ask(False)
            progress.current().start_afresh()
            link.tell("This browser has no answers now. It is ready for the next student.")
            st.rerun()
        buttons.button("Keep them", "keep", on_click=_ask, args=(False,), type="tertiary")


def _ask(is_asking: bool) -> None:
    st.session_state[ASKING] = is_asking


def _download(label: str, name: str, container: DeltaGenerator, **look: str) -> None:
    mine = progress.current()
    files.button(
        label,
        name,
        lambda: as_csv(answers(mine, COURSE.lessons, ROOMS.awaited_by(mine.browser))),
        container,
        **look,
    )
