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


@dataclass
class _Box:
    """What a field's widget holds, as far as the draft knows."""

    value: Any
    number: int = 0  # a part of the widget's key
    save: Callable[[], None] = lambda: None  # the callback with which it was last drawn
    edited: object = ()  # the index of the step that it has edited since it was drawn


def field(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    edit: Callable[[Lecture, Any], Lecture],
    index: int | None = None,
    **more: Any,
) -> None:
    """`edit` gives the lecture with the entry in it, or raises InputError.

    A request carries what the boxes showed when it was sent, which may be the words of a step that is no
    longer open. So other words get a new widget, and Streamlit then ignores the value of the old one.
    """
    state = st.session_state
    value, why = _refused().get((index, key), (value, ""))
    box: _Box = state.setdefault(f"{key} box", _Box(value))
    # Streamlit drops a callback when the next request comes, as after a press that follows typing.
    if state.get(f"{key}--{box.number}", box.value) != box.value:
        box.save()
        st.rerun()
    if value != box.value and box.edited != index:  # a tidied entry keeps its widget, and so the focus
        box.number += 1
    number, widget_key = box.number, f"{key}--{box.number}"

    def save() -> None:
        mine, entry = draft.current(), state[widget_key]
        _refused().pop((index, key), None)
        try:
            if mine.lecture:
                mine.change(edit(mine.lecture, entry))
        except InputError as error:
            _refused()[index, key] = entry, without_line(str(error))
        if box.number == number:
            box.value, box.edited = entry, index

    box.value, box.save, box.edited = value, save, ()
    widgets.put(widget_key, value)
    widget(label, key=widget_key, on_change=save, **more)
    if why:
        widgets.notice(f"This is not saved yet. {why}")


@dataclass(frozen=True)
class StepFields:
    """The boxes of the step at `index`, counted from 0."""

    index: int
    steps: tuple[Step, ...]  # all of them, as they were when the boxes were drawn

    @property
    def step(self) -> Step:
        return self.steps[self.index]

    def edited(self, lecture: Lecture, edit: Callable[[Step], Step]) -> Lecture:
        """The step may have moved since its boxes were drawn, and the lecture may have it twice."""
        was_at, is_at = (
            {index for index, step in enumerate(steps) if step == self.step}
            for steps in (self.steps, lecture.steps)
        )
        now = self.index if self.index in is_at else min(is_at - was_at, default=self.index)
        steps = (edit(step) if index == now else step for index, step in enumerate(lecture.steps))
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
