"""Shows how a file was read, or why it was not."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading import Report
from looplab.engine.reading.report import TABLE
from looplab.engine.reading.vectors import FIRST_WORDS
from looplab.lessons.kit.data import choices, first_rows
from looplab.lessons.kit.data.choices import ENCODINGS, SEPARATORS, Then
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import clip, counted, for_html
from looplab.lessons.server.loaded import File, Loaded
from looplab.lessons.server.rooms import ROOMS
from looplab.lessons.server.uploads import OwnData

PREVIEW = 5
SUGGESTED_WORDS = 20_000  # at 300 numbers a word, they fit the smallest server


def draw(key: str, loaded: Loaded[Any], own: OwnData[Any], then: Then) -> None:
    """A fold that says what is loaded. Its content is drawn only while it is open."""
    report = loaded.report
    file = None if loaded.shared and link.fixed(key) else loaded.file  # what the visitor may read again
    with st.container():  # one element for all notices, so that Streamlit keeps the fold's state
        if not loaded.shared:
            who = "Your room can read it" if ROOMS.sharing(loaded.key) else "Only you can see it"
            widgets.note(f"{clip(loaded.name, 60)}. {who}, and it isn't in the page's link.")
        for notice in report.notices:
            if not file or notice not in report.doubts:  # `first_rows` shows the doubts, beside the rows
                widgets.notice(notice)
        if file and first_rows.in_doubt(report):
            first_rows.draw(choices.Form(f"{key}-pick", file, report, own, then))
        if file and report.may_start_with_labels:
            choices.suggest(key, choices.LABEL_FIRST, file, own, then, label_first=True)
        if file and len(report.members) > 1:
            choices.draw_members(f"{key}-read", file, report, own, then)
    skipped = sum(count for reason, count in report.skipped.items() if reason != "empty")
    summary = loaded.derived("summary", lambda: _summary(loaded.value))
    if skipped:
        summary += f", {skipped:,} skipped"
    if loaded.file:
        summary += ": how it was read"
    # To Streamlit, a fold with a new label is a new fold, which would start closed.
    fold = f"{key}-details"
    st.session_state[fold] = st.session_state.get(fold, False)
    panel = st.expander(summary, key=fold, on_change="rerun", type="compact")
    if not panel.open:
        return
    with panel:
        widgets.note(
            " ".join([_description(report), *report.remarks()[len(report.notices) :], loaded.credit])
        )
        _preview(loaded.value)
        if file:
            choices.draw(f"{key}-read", file, report, own, then)
        if not loaded.shared:
            st.button("Remove it from the server", key=f"{key}-remove", on_click=_remove, args=(own,))


def _remove(own: OwnData[Any]) -> None:
    if room := ROOMS.sharing(own.key):
        room.share("")
    own.clear()


def draw_refusal(key: str, own: OwnData[Any], then: Then) -> None:
    """Says why the last file was refused, and offers the options with which it might be read."""
    if not own.error:
        return
    widgets.notice(own.error)
    if file := own.refused:
        draw_rescue(f"{key}-refused", file, own.error, own, then)
    st.button("Dismiss this message", key=f"{key}-dismiss", on_click=own.dismiss)


def draw_rescue(key: str, file: File, error: str, own: OwnData[Any], then: Then) -> None:
    if FIRST_WORDS in error and not file.options.max_words:
        label = f"Read its first {SUGGESTED_WORDS:,} words"
        choices.suggest(key, label, file, own, then, max_words=SUGGESTED_WORDS)
    if len(file.members) > 1:
        choices.draw_members(key, file, Report(), own, then)
    panel = st.expander("Read it another way", key=f"{key}-rescue", on_change="rerun", type="compact")
    if panel.open:
        with panel:
            choices.draw(key, file, Report(), own, then)


def _summary(data: Corpus | Vectors) -> str:
    if isinstance(data, Vectors):
        return f"{counted(len(data), 'word')} × {counted(data.matrix.shape[1], 'number')}"
    labels = counted(len(set(data.labels)), "label") if data.labels else "no labels"
    return f"{counted(len(data), 'text')}, {labels}"


def _description(report: Report) -> str:
    parts = [report.format]
    if report.encoding:
        parts.append(ENCODINGS.get(report.encoding, report.encoding))
    if report.format == TABLE:
        parts.append(f"{SEPARATORS[report.separator or '']} between columns")
    if report.header_line:
        parts.append(f"header on line {report.header_line}")
    return f"Read as: {', '.join(parts)}."


def _preview(data: Corpus | Vectors) -> None:
    columns: dict[str, Sequence[str]]
    if isinstance(data, Vectors):
        starts = [" ".join(f"{number:.3g}" for number in row) for row in data.matrix[:PREVIEW, :2]]
        columns = {"word": data.words[:PREVIEW], "first numbers": starts}
    else:
        columns = {"text": data.texts[:PREVIEW]} | ({"label": data.labels[:PREVIEW]} if data.labels else {})
    rows = ([for_html(clip(cell, 70)) for cell in row] for row in zip(*columns.values(), strict=True))
    st.html(table(list(columns), rows, {"class": "preview", "aria-label": "First rows"}, named_rows=False))
