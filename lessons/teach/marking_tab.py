"""The tab with the answer keys, and with the answers that students have handed in."""

from functools import partial

import streamlit as st

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom import handouts, progress, voting
from looplab.lessons.kit.declare.downloads import Columns, TableDownload
from looplab.lessons.kit.page import addresses, files, widgets
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import for_html
from looplab.lessons.server.rooms import ROOMS
from looplab.lessons.teach.handed_in import Merged, merge
from looplab.lessons.teach.uploader import uploader


def show() -> None:
    keys, answers = st.columns([2, 3], gap="large")
    with keys:
        _keys()
    with answers:
        _handed_in()


def _keys() -> None:
    st.subheader("Handouts and answer keys", anchor=False)
    st.markdown("Each is a page to print, with all of a lesson's experiments.")
    room, browser = voting.current_room(), progress.current().browser
    is_student = bool(ROOMS.awaited_by(browser)) or (room is not None and not room.hosted_by(browser))
    if is_student:
        st.caption("The keys are closed while you take part in a class.")
    for lesson in COURSE.lessons:
        row = st.container(horizontal=True, vertical_alignment="center")
        row.markdown(lesson.name, width=80)
        for label, name, answers in (("Handout", "handout", False), ("Answer key", "answers", True)):
            files.button(
                label,
                f"looplab-{lesson.path}-{name}.html",
                partial(handouts.sheet, lesson, addresses.address(lesson.path, {}), answers),
                row,
                icon=":material/print:",
                disabled=answers and (is_student or not browser),
            )


def _handed_in() -> None:
    st.subheader("Answers that students hand in", anchor=False)
    st.markdown(
        "Students download their answers at the bottom of the home page. Choose all of their files at once, "
        "to get one table. The files are the students' own reports, not proof."
    )
    uploader("CSV files", "answers", lambda sent: st.session_state.update(merged=merge(sent)), several=True)
    merged: Merged = st.session_state.get("merged", Merged())
    for notice in merged.notices:
        widgets.notice(notice)
    if merged.files:
        row = st.container(horizontal=True)
        for label, name, columns in (
            ("Download every answer", "answers", merged.every_answer),
            ("Download this summary", "summary", merged.by_student),
        ):
            file = TableDownload(label, f"looplab-class-{name}.csv", columns)
            files.button(label, file.name, file.make, row)
        st.html(_table(merged.by_student()))


def _table(columns: Columns) -> str:
    rows = ([for_html(str(cell)) for cell in row] for row in zip(*columns.values(), strict=True))
    return table(list(columns), rows, {"class": "preview"}, named_rows=False)
