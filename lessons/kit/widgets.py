"""Draws a control's declaration as Streamlit widgets. A widget shows the link's value and writes back."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from lessons.kit import link
from lessons.kit.controls import Choice, Choices, Control, Number, Switch, Text, Whole
from lessons.kit.settings import Settings, complaint
from lessons.kit.text import for_html


def draw_all(controls: Iterable[Control[Any]], settings: Settings) -> None:
    for control in controls:
        draw(control, settings)


def draw(control: Control[Any], settings: Settings) -> None:
    """The widget for one control, under the control's key."""
    if link.hidden(control.key) or (control.when and not control.when(settings)):
        return
    value = settings[control]
    match control:
        case Number() | Whole():
            _number(control, value)
        case Switch():
            st.toggle(control.label, **_bind(control, value))
        case Choice():
            _choice(control, value)
        case Choices():
            common = _bind(control, list(value), tuple) | {"format_func": control.options.__getitem__}
            if control.style == "buttons":
                st.pills(control.label, list(control.options), selection_mode="multi", **common)
            else:
                st.multiselect(control.label, list(control.options), **common)
        case Text():
            common = _bind_typed(control, value, control.key) | {"placeholder": control.placeholder}
            if control.lines > 1:
                st.text_area(control.label, height=44 + 24 * control.lines, help=control.help, **common)
            else:
                st.text_input(control.label, help=control.help, **common)
        case _:
            control.draw(settings)


def notice(text: str) -> None:
    """A warning in plain text, which may therefore quote a user's words."""
    st.html(f'<p class="notice" role="alert">{for_html(text)}</p>')


def _choice(control: Choice, value: str) -> None:
    common = _bind(control, value) | {"format_func": control.options.__getitem__}
    if control.style == "buttons":
        st.segmented_control(control.label, list(control.options), required=True, width="stretch", **common)
    elif control.style == "list":
        st.radio(control.label, list(control.options), **common)
    else:
        st.selectbox(control.label, list(control.options), filter_mode=None, **common)


def _number(control: Number | Whole, value: Any) -> None:
    uneven = control.scale != "linear" if isinstance(control, Number) else bool(control.marks)
    if not (uneven or control.typed):
        _slider(st, control, value)
        return
    row = st.container(horizontal=True, wrap=False, vertical_alignment="bottom", key=f"number-{control.key}")
    if uneven:
        row.select_slider(
            control.label,
            sorted({*control.marks, value}),
            format_func=lambda mark: control.zero if mark == 0 and control.zero else control.write(mark),
            **_bind(control, value),
        )
    else:
        _slider(row, control, value)
    typed = _bind_typed(control, control.write(value), f"{control.key}-typed")
    row.text_input(f"{control.label}, exact value", label_visibility="collapsed", width=76, **typed)


def _slider(where: Any, control: Number | Whole, value: Any) -> None:
    kind = float if isinstance(control, Number) else int
    least, most, step = kind(control.least), kind(control.most), kind(control.step)
    common = _bind(control, kind(value), lambda moved: kind(round(moved, 10)))
    where.slider(control.label, least, most, step=step, format="%g", **common)


def _show(key: str, shown: Any) -> None:
    # Writing an unchanged value would send it to the browser again, and pull back a hand that has moved on.
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown


def _bind(control: Control[Any], shown: Any, convert: Callable[[Any], Any] = lambda v: v) -> dict[str, Any]:
    """The arguments that tie a widget to the link."""
    key = control.key
    _show(key, shown)

    def changed() -> None:
        link.change({control: convert(st.session_state[key])})

    return {"key": key, "help": control.help, "on_change": changed, "disabled": link.fixed(key)}


def _bind_typed(control: Control[Any], shown: str, key: str) -> dict[str, Any]:
    """The same for a box. A refused entry stays in it to be mended, while the setting keeps its value."""
    refused = f"{key}-refused"
    if st.session_state.get(refused) != shown or key not in st.session_state:
        st.session_state.pop(refused, None)
        _show(key, shown)

    def changed() -> None:
        text = st.session_state[key]
        try:
            link.change({control: control.parse(text)})
            st.session_state.pop(refused, None)
        except ValueError:
            link.tell(complaint(control, text))
            if isinstance(control, Text):
                st.session_state[refused] = shown

    return {"key": key, "on_change": changed, "disabled": link.fixed(control.key)}
