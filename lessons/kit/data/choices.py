"""Menus that overrule how a file was read. A change reads the file again, as the visitor's own copy."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from looplab.engine.reading import Report, delimited, scan_corpus
from looplab.engine.reading.report import LABELLED_LINES, LINES, TABLE
from looplab.lessons.kit.text import clip, for_markdown
from looplab.lessons.server.loaded import File
from looplab.lessons.server.uploads import OwnData

Then = Callable[[], None]  # switches the chooser to the visitor's own data
Pairs = Iterable[tuple[object, str]]  # a menu's values and their labels

LABEL_FIRST = "The first word is the label"
WORD_COUNTS = {count: f"the first {count:,}" for count in (5_000, 10_000, 20_000, 50_000, 100_000, 200_000)}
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
RESHAPING = ("separator", "sheet", "header_line", "label_first", "member")


@dataclass(frozen=True)
class Form:
    key: str
    file: File
    report: Report
    own: OwnData[Any]
    then: Then

    def overrule(self, name: str, value: Any) -> None:
        changes: dict[str, Any] = {"text_column": None, "label_column": None} if name in RESHAPING else {}
        if name == "member":
            changes |= {"sheet": None, "header_line": None}
        if name.endswith("_column") and type(value) is int:  # one column can't hold both texts and labels
            taken = {"text_column": self.report.text_column, "label_column": self.report.label_column}
            changes = {column: None for column, index in taken.items() if index == value}
        if self.own.offer(replace(self.file, options=replace(self.file.options, **changes | {name: value}))):
            self.then()

    def menu(self, name: str, label: str, options: Pairs, found: object, unset: str = "automatic") -> None:
        """`options` may hold both 0 and False, which are equal, so the widget works with positions."""
        chosen = getattr(self.file.options, name)
        values, names = zip(
            (None, f"{unset} ({found})" if found and chosen is None else unset), *options, strict=True
        )
        widget = f"{self.key}-{name}"
        st.session_state[widget] = next(
            (n for n, value in enumerate(values) if repr(value) == repr(chosen)), 0
        )
        st.selectbox(
            label,
            range(len(values)),
            format_func=names.__getitem__,
            key=widget,
            on_change=lambda: self.overrule(name, values[st.session_state[widget]]),
            filter_mode=None,
        )

    def buttons(self, name: str, label: str, options: Pairs, chosen: object) -> None:
        """Like `menu`, but with a button for each choice."""
        widget, by_repr = f"{self.key}-{name}", {repr(value): (value, text) for value, text in options}
        st.session_state[widget] = repr(chosen) if repr(chosen) in by_repr else None
        st.pills(
            label,
            list(by_repr),
            format_func=lambda each: for_markdown(clip(by_repr[each][1], 30)),
            required=True,
            key=widget,
            on_change=lambda: self.overrule(name, by_repr[st.session_state[widget]][0]),
        )

    def toggle(self, name: str, label: str) -> None:
        widget = f"{self.key}-{name}"
        st.session_state[widget] = getattr(self.file.options, name)
        st.toggle(label, key=widget, on_change=lambda: self.overrule(name, st.session_state[widget]))


def suggest(key: str, label: str, file: File, own: OwnData[Any], then: Then, **choice: Any) -> None:
    """A button that makes the one choice which a notice has just advised."""
    [(name, value)] = choice.items()
    form = Form(key, file, Report(), own, then)
    st.button(label, key=f"{key}-suggest-{name}", on_click=form.overrule, args=(name, value))


def draw_members(key: str, file: File, report: Report, own: OwnData[Any], then: Then) -> None:
    names = [(name, name[-60:]) for name in file.members or report.members]
    label = "File in the zip archive" if file.members else "Split"
    Form(key, file, report, own, then).menu("member", label, names, report.member)


def draw(key: str, file: File, report: Report, own: OwnData[Any], then: Then) -> None:
    """A menu for each choice that the file's format has. An empty `report` stands for a refused file."""
    form = Form(key, file, report, own, then)
    if report.format not in ("xlsx", "Parquet"):
        form.menu("encoding", "Encoding", ENCODINGS.items(), report.encoding)
    if own.scan is scan_corpus:
        _table_menus(form)
    else:
        form.menu("max_words", "Words to read", WORD_COUNTS.items(), None, unset="all")
    form.toggle("skip_misfits", "Skip rows that don't fit")


def _table_menus(form: Form) -> None:
    menu, report = form.menu, form.report
    if report.format in (LINES, LABELLED_LINES, ""):
        form.toggle("label_first", LABEL_FIRST)
    if report.sheets:
        menu(
            "sheet",
            "Sheet" if report.format == "xlsx" else "Split",
            [(title, title) for title in report.sheets],
            report.sheet,
        )
    elif report.format not in ("Parquet", LABELLED_LINES):
        menu("separator", "Separator", SEPARATORS.items(), report.separator and SEPARATORS[report.separator])
    if report.format in (TABLE, LINES, ""):
        menu("quoted", "Quotes", QUOTES.items(), report.quoted is not None and QUOTES[report.quoted])
    if report.format in (TABLE, LINES, "xlsx", "") or report.header_line:
        found = report.format and (f"line {report.header_line}" if report.header_line else "none")
        menu("header_line", "Header", HEADER_LINES.items(), found)
    if not report.format:  # the file was refused, so its columns are unknown
        numbered = [(index, f"column {index + 1}") for index in range(20)]
        menu("text_column", "Text column", numbered, None)
        menu("label_column", "Label column", [(False, "no labels"), *numbered], None)
    elif len(report.columns) > 1 and report.text_column is not None:
        columns = {index: clip(name, 30) for index, name in enumerate(report.columns)}
        label = "none" if report.label_column is None else columns[report.label_column]
        menu("text_column", "Text column", columns.items(), columns[report.text_column])
        menu("label_column", "Label column", [(False, "no labels"), *columns.items()], label)
