"""Shows how a file was read, and lets the visitor overrule each choice."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading import Report, delimited, scan_corpus
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import clip, for_html
from looplab.lessons.server.loaded import File, Loaded
from looplab.lessons.server.uploads import OwnData

Then = Callable[[], None]  # switches the chooser to the visitor's own data
Pairs = Iterable[tuple[object, str]]  # a menu's values and their labels

PREVIEW = 5
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows Western",
    "cp1250": "Windows Central European",
    "cp1251": "Windows Cyrillic",
    "cp1253": "Windows Greek",
    "cp1254": "Windows Turkish",
    "cp1255": "Windows Hebrew",
    "cp1256": "Windows Arabic",
    "cp1257": "Windows Baltic",
    "cp874": "Windows Thai",
    "latin-1": "Latin-1",
    "mac-roman": "Mac Roman",
    "cp850": "DOS Western",
    "koi8-r": "KOI8-R",
    "cp932": "Shift JIS",
    "euc-jp": "EUC-JP",
    "cp949": "Korean",
    "gb18030": "GB 18030",
    "big5": "Big5",
}
SEPARATORS = {**delimited.SEPARATORS, "@": "@", "": "none: one text a line"}
QUOTES = {True: "wrap a field", False: "are only text"}
HEADER_LINES = {0: "no header"} | {line: f"line {line}" for line in range(1, 31)}
# After one of these changes, the columns may be other ones.
RESHAPING = ("separator", "sheet", "header_line")


def draw(key: str, loaded: Loaded[Any], own: OwnData[Any], then: Then) -> None:
    """A fold that says what is loaded. Only while it is open does anything else get drawn."""
    report = loaded.report
    with st.container():  # keeps the fold in one place, however many notices there are
        if not loaded.shared:
            widgets.note(f"{clip(loaded.name, 60)}. Only you can see it, and it isn't in the page's link.")
        for doubt in report.notices:
            widgets.notice(doubt)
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
        if loaded.file and not (loaded.shared and link.fixed(key)):
            _choices(f"{key}-read", loaded.file, report, own, then)
        if not loaded.shared:
            st.button("Remove it from the server", key=f"{key}-remove", on_click=own.clear)


def draw_refusal(key: str, own: OwnData[Any], then: Then) -> None:
    """Why the last file was refused, with the choices that may yet get it read."""
    if not own.error:
        return
    widgets.notice(own.error)
    if file := own.refused:
        draw_rescue(f"{key}-refused", file, own, then)
    st.button("Dismiss", key=f"{key}-dismiss", on_click=own.dismiss, type="tertiary")


def draw_rescue(key: str, file: File, own: OwnData[Any], then: Then) -> None:
    panel = st.expander("Read it another way", key=f"{key}-rescue", on_change="rerun", type="compact")
    if panel.open:
        with panel:
            _choices(key, file, Report(), own, then)


def _summary(data: Corpus | Vectors) -> str:
    def count(number: int, noun: str) -> str:
        return f"{number:,} {noun}{'s' * (number != 1)}"

    if isinstance(data, Vectors):
        return f"{count(len(data), 'word')} × {count(data.matrix.shape[1], 'number')}"
    return (
        f"{count(len(data), 'text')}, {count(len(set(data.labels)), 'label') if data.labels else 'no labels'}"
    )


def _description(report: Report) -> str:
    parts = [report.format]
    if report.encoding:
        parts.append(ENCODINGS.get(report.encoding, report.encoding))
    if report.format == "table":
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


def _choices(key: str, file: File, report: Report, own: OwnData[Any], then: Then) -> None:
    """A menu for each choice. Changing one reads the file again, as the visitor's own copy."""

    def overrule(name: str, value: Any) -> None:
        changes: dict[str, Any] = {"text_column": None, "label_column": None} if name in RESHAPING else {}
        if name.endswith("_column") and value is not False:  # taking the other's column frees it
            taken = {"text_column": report.text_column, "label_column": report.label_column}
            changes = {column: None for column, place in taken.items() if place == value}
        if own.offer(replace(file, options=replace(file.options, **changes | {name: value}))):
            then()

    def menu(name: str, label: str, options: Pairs, found: object) -> None:
        """`options` may hold both 0 and False, which are equal, so the widget works with positions."""
        chosen = getattr(file.options, name)
        automatic = f"automatic ({found})" if found and chosen is None else "automatic"
        values, names = zip((None, automatic), *options, strict=True)
        widget = f"{key}-{name}"
        st.session_state[widget] = next(
            (n for n, value in enumerate(values) if repr(value) == repr(chosen)), 0
        )
        st.selectbox(
            label,
            range(len(values)),
            format_func=names.__getitem__,
            key=widget,
            on_change=lambda: overrule(name, values[st.session_state[widget]]),
            filter_mode=None,
        )

    if report.format != "xlsx":
        menu("encoding", "Encoding", ENCODINGS.items(), report.encoding)
    if own.scan is scan_corpus:
        _table_menus(menu, report)
    skip = f"{key}-skip_misfits"
    st.session_state[skip] = file.options.skip_misfits
    st.toggle(
        "Skip rows that don't fit",
        key=skip,
        on_change=lambda: overrule("skip_misfits", st.session_state[skip]),
    )


def _table_menus(menu: Callable[[str, str, Pairs, object], None], report: Report) -> None:
    if report.sheets:
        menu("sheet", "Sheet", [(title, title) for title in report.sheets], report.sheet)
    else:
        menu("separator", "Separator", SEPARATORS.items(), report.separator and SEPARATORS[report.separator])
    if report.format in ("table", ""):
        menu("quoted", "Quotes", QUOTES.items(), report.quoted is not None and QUOTES[report.quoted])
    if report.format not in ("JSON Lines", "fastText"):
        found = report.format and (f"line {report.header_line}" if report.header_line else "none")
        menu("header_line", "Header", HEADER_LINES.items(), found)
    if not report.format:  # the file was refused, so its columns are unknown
        numbered = [(place, f"column {place + 1}") for place in range(20)]
        menu("text_column", "Text column", numbered, None)
        menu("label_column", "Label column", [(False, "no labels"), *numbered], None)
    elif len(report.columns) > 1 and report.text_column is not None:
        columns = {place: clip(name, 30) for place, name in enumerate(report.columns)}
        label = "none" if report.label_column is None else columns[report.label_column]
        menu("text_column", "Text column", columns.items(), columns[report.text_column])
        menu("label_column", "Label column", [(False, "no labels"), *columns.items()], label)
