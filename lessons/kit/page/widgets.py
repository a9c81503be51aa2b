"""Draws a control's declaration as Streamlit widgets. A widget shows the link's value and writes back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.lessons.kit.declare.controls import Choice, Choices, Number, Switch, Text, Whole
from looplab.lessons.kit.declare.settings import Control, Settings, complaint
from looplab.lessons.kit.page import link, slider
from looplab.lessons.kit.text import code, for_html

Moved = Callable[[Control[Any]], None]  # called last in a widget's callback
PRESS = "press"  # in the session's state, from a button's press until the end of a whole run
PLAIN = (Number, Whole, Switch, Choice, Choices, Text)  # a chooser has a widget of its own


def shown(control: Control[Any], settings: Settings) -> bool:
    return not link.hidden(control.key) and control.applies(settings)


def draw(control: Control[Any], settings: Settings, moved: Moved = lambda _: st.rerun()) -> None:
    """The widget for one control, under its key. A slider needs a stage on its page, to report through."""
    if not shown(control, settings):
        return
    value = settings[control]
    if st.session_state.get(f"{control.key} kept") != link.query().get(control.key):
        refuse(control.key, "")  # something else has set it since
    match control:
        case Number() | Whole():
            slider.draw(control, settings)
        case Switch():
            st.toggle(control.label, value, **_bind(control, value, moved))
        case Choice():
            _choice(control, value, moved)
        case Choices():
            common = _bind(control, list(value), moved, tuple)
            common.update(format_func=control.options.__getitem__, default=list(value))
            if control.style == "buttons":
                st.pills(control.label, list(control.options), selection_mode="multi", **common)
            else:
                st.multiselect(control.label, list(control.options), **common)
        case Text():
            _text(control, value, moved)
    refusal(control.key)


def enter(control: Control[Any], text: str) -> None:
    """From a callback: set a control from typed text, or say under its box why not."""
    try:
        link.enter(control, text)
    except ValueError as error:
        why = complaint(control, error)
        refuse(control.key, f"{code(text)} was not used, so the page keeps the last value. {why}")
        st.session_state[f"{control.key} kept"] = link.query().get(control.key)
    else:
        refuse(control.key, "")


def refusals() -> dict[str, str]:
    """The message in Markdown, by its box's key."""
    messages: dict[str, str] = st.session_state.setdefault("refusals", {})
    return messages


def refuse(key: str, markdown: str) -> None:
    """From a callback. The message stays under its box until another, or an empty one, replaces it."""
    if markdown:
        refusals()[key] = markdown
    else:
        refusals().pop(key, None)


def refusal(key: str) -> None:
    """Draws the message about a box, if it has one. Call it straight after the box."""
    if key in refusals():
        st.warning(refusals()[key])


def pressed(label: str, key: str | None = None, container: DeltaGenerator | None = None, **more: Any) -> bool:
    """Draws a button whose press outlasts a run that is begun again, as for news from a room."""
    press = key or label, link.path(), link.start_of_place()
    (container or st).button(label, key, on_click=lambda: st.session_state.update({PRESS: press}), **more)
    return st.session_state.get(PRESS) == press and bool(st.session_state.pop(PRESS))


def notice(text: str) -> None:
    """A warning in plain text, which may therefore quote a user's words."""
    st.html(f'<p class="notice" role="alert">{for_html(text)}</p>')


def note(text: str) -> None:
    """A quiet line of plain text."""
    st.html(f'<p class="note">{for_html(text)}</p>')


def _choice(control: Choice, value: str, moved: Moved) -> None:
    common = _bind(control, value, moved)
    common["format_func"] = control.options.__getitem__
    options = list(control.options)
    if control.style == "buttons":
        st.segmented_control(control.label, options, default=value, required=True, width="stretch", **common)
    elif control.style == "list":
        st.radio(control.label, options, options.index(value), **common)
    else:
        st.selectbox(control.label, options, options.index(value), filter_mode=None, **common)


def _text(control: Text, value: str, moved: Moved) -> None:
    """A refused entry stays in the box to be mended, while the setting keeps its value."""
    key = control.key
    if key not in st.session_state:  # the box has been off the page, and has lost its text
        refuse(key, "")
    shown = st.session_state[key] if key in refusals() else value
    changed = by_hand(key, shown, partial(enter, control), partial(moved, control))
    common: dict[str, Any] = {"key": key, "on_change": changed, "disabled": link.fixed(key)}
    common |= {"placeholder": control.placeholder, "help": control.help}
    if control.lines > 1:
        st.text_area(control.label, value, height=44 + 24 * control.lines, **common)
    else:
        st.text_input(control.label, value, **common)


@dataclass
class _Shown:
    """The value that a widget shows, or is about to."""

    value: Any
    replaced: tuple[Any, ...] = ()  # the last few before it, where it was the server that made the changes
    since: tuple[int, ...] = ()  # the numbers of the links that replaced them

    def may_be_sent(self) -> list[Any]:
        """The values that the browser may have had when it asked for this run."""
        earlier = zip(self.replaced, self.since, strict=True)
        return [self.value, *(value for value, number in earlier if not link.browser_has(number))]


def put(key: str, value: Any) -> None:
    """Have the widget under `key` show `value`. Call it before drawing the widget."""
    # Writing an unchanged value would send it to the browser again, and pull back a hand that has moved on.
    # Widgets get it as their default too, in case the run that sends it is cut short.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def by_hand(
    key: str, value: Any, take: Callable[[Any], object], then: Callable[[], object] = st.rerun
) -> Callable[[], None]:
    """As `put`, and returns the widget's callback. `take` gets only the values that a person chose.

    Every request for a run has all the widgets' values. Streamlit takes one for a change even if it is only
    out of date, or if its widget has been off the page. It also drops a callback when the next request comes.
    `then` must ask for a run, since the change may have come in a request for some other fragment.
    """
    state, record = st.session_state, f"{key} shown"

    def accept() -> None:
        take(state[key])
        state[record] = _Shown(state[key])

    def changed() -> None:
        known = state[record]
        if state[key] in known.may_be_sent():
            state[key] = known.value
        else:
            accept()
            then()

    old: _Shown = state.setdefault(record, _Shown(value))
    if state.get(key, old.value) not in (old.value, *old.replaced):  # its callback was dropped
        accept()
        st.rerun()
    put(key, value)
    if old.value != value:
        state[record] = _Shown(value, (*old.replaced[-9:], old.value), (*old.since[-9:], link.number()))
    return changed


def _bind(
    control: Control[Any], value: Any, moved: Moved, convert: Callable[[Any], Any] = lambda same: same
) -> dict[str, Any]:
    """The arguments that tie a widget to the link."""
    key = control.key
    changed = by_hand(key, value, lambda new: link.change({control: convert(new)}), partial(moved, control))
    return {"key": key, "help": control.help, "on_change": changed, "disabled": link.fixed(key)}
