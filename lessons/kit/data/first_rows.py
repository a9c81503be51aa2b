"""For a table that could be read in several ways: its first rows, and the columns to choose from."""

import streamlit as st

from looplab.engine.reading import Report
from looplab.lessons.kit.data.choices import Form
from looplab.lessons.kit.stage.table import Cell, table
from looplab.lessons.kit.text import clip, for_html


def in_doubt(report: Report) -> bool:
    return len(report.text_choices) > 1 or len(report.label_choices) > 1 or bool(report.possible_header)


def draw(form: Form) -> None:
    report = form.report
    st.html(f'<div class="first-rows" tabindex="0">{marked_table(report)}</div>')
    if line := report.possible_header:
        form.buttons("header_line", f"Line {line} is", [(line, "a header"), (0, "data")], report.header_line)
    if len(report.text_choices) > 1:
        columns = [(index, report.columns[index]) for index in report.text_choices]
        form.buttons("text_column", "The texts are in", columns, report.text_column)
    if len(report.label_choices) > 1:
        columns = [*((index, report.columns[index]) for index in report.label_choices), (False, "no column")]
        label = False if report.label_column is None else report.label_column
        form.buttons("label_column", "The labels are in", columns, label)


def marked_table(report: Report) -> str:
    """Only the columns that could be chosen. The chosen ones are named in words, and not by colour alone."""
    roles = {report.text_column: "Texts", report.label_column: "Labels"}

    def cell(index: int, text: str, heading: bool = False) -> Cell:
        role = f"<b>{roles[index]}</b> " if heading and index in roles else ""
        kinds = ["chosen"] * (index in roles) + ["wide"] * (index in report.text_choices)
        return Cell(role + for_html(clip(text, 32)).replace("_", "_<wbr>"), {"class": " ".join(kinds)})

    header = [cell(index, report.columns[index], heading=True) for index in report.first_rows]
    columns = ([cell(index, text) for text in texts] for index, texts in report.first_rows.items())
    rows = zip(*columns, strict=True)
    return table(header, rows, {"aria-label": "The file's first rows"}, named_rows=False)
