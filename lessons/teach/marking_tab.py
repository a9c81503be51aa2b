"""The tab with the answer keys, and with the answers that students have handed in."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom import handouts, progress, voting
from looplab.lessons.kit.declare.downloads import Columns, as_csv
from looplab.lessons.kit.page import addresses, files, widgets
from looplab.lessons.kit.page.session import this_page
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import for_html
from looplab.lessons.server.loaded import store
from looplab.lessons.server.rooms import ROOMS
from looplab.lessons.server.uploads import claim_of
from looplab.lessons.teach.handed_in import Merged, merge
from looplab.lessons.teach.uploader import Files, uploader

DROPPED = "The table lay unused, and was dropped to make room for others. Choose the files again."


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
        "to get one table. For a late file, choose it together with the table of every answer. "
        "The files are the students' own reports, not proof."
    )
    uploader("CSV files", "answers", _take, several=True)
    merged = _merged()
    if refusal := st.session_state.get("handed in refusal"):
        widgets.notice(refusal)
    elif merged is None and "handed in refusal" in st.session_state:
        widgets.notice(DROPPED)
    if merged is None:
        return
    for notice in merged.notices:
        widgets.notice(notice)
    if merged.files:
        row = st.container(horizontal=True)
        for label, name, columns in (
            ("Download every answer", "answers", Merged.every_answer),
            ("Download this summary", "summary", Merged.by_student),
        ):
            files.button(label, f"looplab-class-{name}.csv", partial(_file, _key(), columns), row)
        st.html(_table(merged.by_student()))


def _key() -> str:
    """The table's key in the store. It is kept only there, so the memory budget counts it and can free it."""
    return f"handed-in-{this_page().token}"


def _merged() -> Merged | None:
    merged: Merged | None = store().get(_key())
    return merged


def _take(sent: Files) -> None:
    visitor, merged = this_page().visitor, merge(sent)
    try:
        store().put(_key(), merged, merged.size, visitor.present, claim=claim_of(visitor.owner, _key()))
    except InputError as error:
        st.session_state["handed in refusal"] = f"These files were not merged. {error}"
    else:
        st.session_state["handed in refusal"] = ""


def _file(key: str, columns: Callable[[Merged], Columns]) -> bytes:
    merged: Merged | None = store().get(key)
    if merged is None:
        raise InputError(DROPPED)
    return as_csv(columns(merged))


def _table(columns: Columns) -> str:
    rows = ([for_html(str(cell)) for cell in row] for row in zip(*columns.values(), strict=True))
    return table(list(columns), rows, {"class": "preview"}, named_rows=False)
