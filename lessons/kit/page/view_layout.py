"""A view's figure with its controls beside it.

Drawing widgets costs a server more than the maths does. So a change runs only the figure's fragment, which
also brings the sliders up to date, and the fragments of any controls that come, go or take another value. If
anything else must look different, it runs the whole page.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.engine import InputError
from looplab.lessons.kit.data import Chooser, chooser_widget
from looplab.lessons.kit.declare.controls import Text
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lecture import Step
from looplab.lessons.kit.declare.lesson import Lesson, Onward, View
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.page.fragments import fragment
from looplab.lessons.kit.page.slider import Slider
from looplab.lessons.kit.stage import display
from looplab.lessons.kit.stage.styles import styles
from looplab.lessons.server.scene_link import SceneLink
from looplab.lessons.server.scenes import queue_of
from looplab.lessons.server.turns import one_by_one, turn


@dataclass(frozen=True)
class Focus:
    """How a guide's step narrows a view."""

    name: str
    controls: Sequence[Control[Any]] | None  # None for all of the view's own, with its folds
    step: Step
    above: Callable[[], None]  # these two draw around the controls
    below: Callable[[], None]


@dataclass
class ViewLayout:
    """One full run of a page, and what it showed outside the figure."""

    lesson: Lesson
    view: View
    experiment: Experiment | None
    settings: Settings
    read: Callable[[], tuple[Settings, list[str]]]  # the link's settings and notices as they are now
    notices: list[str]
    focus: Focus | None = None
    drawn: list[Control[Any]] = field(default_factory=list)
    around: dict[str, object] = field(default_factory=dict)
    run: int = field(default_factory=link.runs)
    note: DeltaGenerator | None = None
    finished: bool = False

    def show(self) -> None:
        row = st.container(key="view-layout", horizontal=True)
        figure = _frame(row)
        with row.container(key="controls"):
            self._locked_goal()
            self._main((self.experiment and self.experiment.controls) or self.view.controls)
            self._folds()
            self._unseen_data()
            if link.hidden("all"):
                st.html(styles(Path(__file__).with_name("no_controls.css")))
            else:
                self._buttons()
        self._fill(figure)

    def show_focused(self, focus: Focus) -> None:
        self.focus = focus
        grid = st.container(key="step-layout")
        with grid:
            focus.above()
        figure = _frame(grid)
        with grid.container(key="controls"):
            self._main(self.view.controls if focus.controls is None else focus.controls)
            if focus.controls is None:
                self._folds()
            self._unseen_data()
            focus.below()
        self._fill(figure)

    def _locked_goal(self) -> None:
        needed = self.experiment.goal.solution if self.experiment else {}
        if locked := [f"“{control.label}”" for control in needed if link.fixed(control.key)]:
            widgets.notice(f"This link has locked {' and '.join(locked)}, so the goal may be out of reach.")

    def _main(self, controls: Sequence[Control[Any]]) -> None:
        self._draw(controls)
        if self.view.note:
            self.note = st.empty()  # The figure's fragment fills it, so a new note needs no run of the page.
        if self.view.side:
            self.view.side(self.settings)

    def _write_note(self) -> None:
        if self.note and self.view.note:
            with turn(queue_of(self.lesson, self.view)):
                text = self.view.note(self.settings)
            with self.note:
                if text:
                    widgets.note(text)
                else:
                    st.empty()

    def _fill(self, figure: DeltaGenerator) -> None:
        self.around = self._around(self.settings)
        with figure:
            fragment("figure-only", self._figure)
        self.finished = True

    def _around(self, settings: Settings) -> dict[str, object]:
        """What the page shows of the settings outside the figure, with each control under its key."""
        view, page_keys = self.view, ("view", "experiment", link.STEP.key, link.PRESENT.key, link.ROOM.key)
        return {
            **{control.key: _look(control, settings) for control in self.drawn},
            "the page": [settings.given.get(key) for key in page_keys],
            "the refusals": {key: (why, settings.given.get(key)) for key, why in widgets.refusals().items()},
            "the side": view.side and (view.side_follows(settings) if view.side_follows else settings),
            "the goal": self.experiment and self.experiment.goal.met(settings),
            "the notices": self.notices and settings,  # they go with the next change
        }

    def _figure(self) -> None:
        if not self.finished:
            return self._show_figure()
        with one_by_one(queue_of(self.lesson, self.view)):
            self.settings, notices = self.read()
            is_current = link.runs() == self.run and notices == self.notices
            if not is_current or self._around(self.settings) != self.around:
                st.rerun()
            link.publish()
            self._show_figure()

    def _show_figure(self) -> None:
        view, settings, focus = self.view, self.settings, self.focus
        name = focus.name if focus else self.experiment.id if self.experiment else view.key
        step = focus.step if focus else None
        shown = SceneLink.showing(self.lesson, view, settings, step) if view.draw else None
        sliders = [c for c in self.drawn if isinstance(c, Slider) and c.applies(settings)]
        display.show(shown, f"{self.lesson.path}-{name}", sliders, settings)
        self._write_note()
        try:
            if view.body:
                view.body(settings)
        except InputError as error:
            widgets.notice(str(error))
        link.stamp()

    def _changed(self, control: Control[Any]) -> None:
        """The end of the callback of one of Streamlit's widgets, which already shows its new value."""
        self.settings = self.read()[0]
        now = self._around(self.settings)
        is_typed = isinstance(control, Text)  # the setting may be a tidied form of what its box shows
        self.around[control.key] = [st.session_state[control.key] if is_typed else self.settings[control]]
        stale = [key for key in now if now[key] != self.around.get(key)]
        in_fragments = {each.key for each in self.drawn if _has_fragment(each)}
        if not (self.finished and link.runs() == self.run and in_fragments >= set(stale)):
            st.rerun()
        st.rerun([*(f"control-{key}" for key in stale), "figure-only"])

    def _draw(self, controls: Sequence[Control[Any]]) -> None:
        for control in (control for control in controls if not link.hidden(control.key)):
            self.drawn.append(control)
            if _has_fragment(control):
                fragment(f"control-{control.key}", partial(self._control, control))
            elif isinstance(control, Chooser):
                chooser_widget.draw(control, self.settings)
            else:
                widgets.draw(control, self.settings)

    def _control(self, control: Control[Any]) -> None:
        if self.finished:
            link.publish()  # a widget notes the number of the link that gave it its value
            self.around[control.key] = _look(control, self.settings)
        widgets.draw(control, self.settings, self._changed)

    def _folds(self) -> None:
        """A closed fold draws nothing, so the rare controls cost nothing."""
        shown = {control.key for control in self.drawn}
        folds: dict[str, list[Control[Any]]] = {}
        for name, group in {"Main settings": self.view.controls, **self.view.folds}.items():
            if rest := [c for c in group if c.key not in shown and not link.hidden(c.key)]:
                folds[name] = rest
                shown |= {control.key for control in rest}
        if not folds:
            return
        more = st.expander("More settings", key="more", on_change="rerun")
        if not more.open:
            return
        for name, controls in folds.items():
            fold = more if len(folds) == 1 else more.expander(name, key=f"fold-{name}", on_change="rerun")
            if fold.open:
                with fold:
                    self._draw(controls)

    def _unseen_data(self) -> None:
        """A chooser that is hidden or folded away must still say when its data is missing."""
        seen = {control.key for control in self.drawn if widgets.shown(control, self.settings)}
        for group in (self.view.controls, *self.view.folds.values()):
            for control in group:
                if (
                    isinstance(control, Chooser)
                    and control.key not in seen
                    and control.applies(self.settings)
                ):
                    seen.add(control.key)
                    chooser_widget.draw_unseen(control, self.settings)

    def _buttons(self) -> None:
        lesson = self.lesson

        def reset() -> None:
            widgets.refusals().clear()
            loose = {c.key for c in lesson.controls if not c.sticky and not link.fixed(c.key)}
            opening = link.write(lesson.opening) if self.experiment is None else {}
            kept = {key: text for key, text in link.query().items() if key not in loose}
            link.replace({key: text for key, text in opening.items() if key in loose} | kept)
            if self.experiment is None:
                add_opening(self.view)

        row = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
        row.button("Reset", key="reset", on_click=reset, icon=":material/restart_alt:", type="tertiary")
        onward = lesson.onward
        if onward and widgets.pressed(
            onward.label, "onward", row, icon=":material/arrow_forward:", type="tertiary"
        ):
            carried = link.write({control: self.settings[control] for control in onward.controls})
            carried |= onward.more(self.settings) if onward.more else {}
            if left := self._left_behind(onward):
                link.tell(
                    f"These stayed behind on {lesson.name}, and change nothing here: {'; '.join(left)}."
                )
            link.go(onward.path, carried | link.locks_on(control.key for control in onward.controls))

    def _left_behind(self, onward: Onward) -> list[str]:
        """The labels of the settings that the visitor has changed, and that the other page doesn't get."""
        taken = {control.key for control in (*onward.controls, *onward.used)}
        usual = Settings().but(self.lesson.opening)
        usual = usual.but(self.view.opening(usual) if self.view.opening else {})
        return [
            control.label
            for control in self.lesson.controls
            if control.key in self.settings.given.keys() - taken
            and self.settings[control] != usual[control]
            and control.applies(self.settings)
            and not control.carries(self.settings[control])
        ]


def add_opening(view: View) -> None:
    """Adds the view's opening settings to the link. The link's own values stay, and so do locked ones."""
    settings = link.read()[0]
    added = link.write(view.opening(settings) if view.opening else {})
    if not any(map(link.fixed, added.keys() - settings.given.keys())):
        link.replace(link.query() | {key: text for key, text in added.items() if key not in settings.given})


def _has_fragment(control: Control[Any]) -> bool:
    """A slider needs one only if it comes and goes, and a chooser always runs the whole page."""
    return bool(control.when) if isinstance(control, Slider) else not isinstance(control, Chooser)


def _look(control: Control[Any], settings: Settings) -> object:
    """A slider's value is left out, since the figure brings it."""
    return control.applies(settings) and [isinstance(control, Slider) or settings[control]]


def _frame(parent: DeltaGenerator) -> DeltaGenerator:
    """The figure's container. Its sign shows while the figure is computed, or plotly.js is on its way."""
    figure = parent.container(key="figure")
    figure.html('<p class="working">Working…<span> The server is busy, and you are in its queue.</span></p>')
    return figure
