"""Boxes that write into the draft as soon as they lose the focus, so there is no Save button."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom import draft
from looplab.lessons.kit.declare.lecture import Lecture, Step
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.text import for_markdown
from looplab.lessons.teach.checks import without_line


def _refused() -> dict[tuple[int | None, str], tuple[Any, str]]:
    """Each entry that the draft refused, and why, by step and box. It stays in its box to be corrected."""
    refused: dict[tuple[int | None, str], tuple[Any, str]] = st.session_state.setdefault(
        "refused entries", {}
    )
    return refused


def act(action: Callable[..., object], *arguments: object) -> None:
    """A button's callback. It may move the steps, so the boxes go back to what the draft holds."""
    try:
        action(*arguments)
    except InputError as error:
        link.tell(f"Your lecture was not changed. {for_markdown(without_line(str(error)))}")
    else:
        _refused().clear()


def unsaved_steps() -> set[int | None]:
    return {index for index, _ in _refused()}


def field(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    edit: Callable[[Lecture, Any], Lecture],
    index: int | None = None,
    **more: Any,
) -> None:
    """`edit` gives the lecture with the entry in it, or raises InputError."""

    state, record = st.session_state, f"{key} drawn"  # its last value, and the callback for that box's step

    def changed() -> None:
        mine, entry = draft.current(), state[key]
        _refused().pop((index, key), None)
        try:
            if mine.lecture:
                mine.change(edit(mine.lecture, entry))
        except InputError as error:
            _refused()[index, key] = entry, without_line(str(error))
        state[record] = entry, changed

    # Streamlit drops a callback when the next request comes, as after a press that follows typing.
    # The record is absent while the box is being set, so that a run that is cut short leaves no false one.
    shown, keep = state.pop(record, (None, None))
    if keep and state.get(key, shown) != shown:
        keep()
        st.rerun()
    value, why = _refused().get((index, key), (value, ""))
    widgets.put(key, value)
    widget(label, key=key, on_change=changed, **more)
    state[record] = state[key], changed
    if why:
        widgets.notice(f"This is not saved yet. {why}")


@dataclass(frozen=True)
class StepFields:
    """The boxes of the step at `index`, counted from 0."""

    index: int
    step: Step

    def edited(self, lecture: Lecture, edit: Callable[[Step], Step]) -> Lecture:
        steps = (edit(step) if index == self.index else step for index, step in enumerate(lecture.steps))
        return replace(lecture, steps=tuple(steps))

    def field(
        self,
        widget: Callable[..., Any],
        label: str,
        key: str,
        value: Any,
        edit: Callable[[Step, Any], Step],
        **more: Any,
    ) -> None:
        def in_lecture(lecture: Lecture, entry: Any) -> Lecture:
            return self.edited(lecture, lambda step: edit(step, entry))

        field(widget, label, f"edit-{key}", value, in_lecture, self.index, **more)

    def button(self, label: str, edit: Callable[[Step], Step], **more: Any) -> None:
        def pressed() -> None:
            mine = draft.current()
            if mine.lecture:
                mine.change(self.edited(mine.lecture, edit))

        st.button(label, on_click=act, args=(pressed,), **more)


def filled(text: str, what: str) -> str:
    if not text.strip():
        raise InputError(f"{what} can't be empty.")
    return text
