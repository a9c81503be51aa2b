"""A view's figure with its controls beside it.

Drawing widgets costs a server more than the maths does. So the figure and each control are fragments, and a
change runs only the figure and those controls that must now look different.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.engine import InputError
from looplab.lessons.kit.data import Chooser, chooser_widget
from looplab.lessons.kit.declare.controls import Control, Number, Whole
from looplab.lessons.kit.declare.downloads import Download, TableDownload
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lesson import Lesson, Onward, View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link, slider, widgets
from looplab.lessons.kit.stage import display
from looplab.lessons.server.turns import turn


@dataclass(frozen=True)
class Focus:
    """How a guide's step narrows a view."""

    name: str
    controls: Sequence[Control[Any]] | None  # None for all of the view's own, with its folds
    narrow: Callable[[Scene], Scene]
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
    note: str = ""
    scene: Scene | InputError | None = None
    answers: dict[str, Any] = field(default_factory=dict)  # for the sliders moved since each was last drawn
    redraw_every: float | None = None  # seconds
    finished: bool = False

    @property
    def _separable(self) -> bool:
        return self.view.side is None or self.view.side_follows is not None

    def show(self) -> None:
        row = st.container(key="view-layout", horizontal=True)
        figure = _frame(row)
        with row.container(key="controls"):
            self._main((self.experiment and self.experiment.controls) or self.view.controls)
            self._folds()
            self._unseen_data()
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

    def _main(self, controls: Sequence[Control[Any]]) -> None:
        self._draw(controls)
        if self.view.note:
            self.note = self._note()
            st.fragment(self._show_note, key="note")()
        if self.view.side:
            self.view.side(self.settings)

    def _fill(self, figure: DeltaGenerator) -> None:
        self.redraw_every = self._refresh()
        self._compute()
        with figure:
            st.fragment(self._figure, key="figure-only", run_every=self.redraw_every)()
            if self.view.draw:
                st.fragment(self._downloads, key="downloads")()
        self.finished = True

    def _show_note(self) -> None:
        if self.note:
            widgets.note(self.note)

    def _note(self) -> str:
        if self.view.note is None:
            return ""
        with self._turn():
            return self.view.note(self.settings)

    def _turn(self) -> AbstractContextManager[None]:
        return turn(f"{self.lesson.path} {self.view.key}")

    def _refresh(self) -> float | None:
        return self.view.refresh(self.settings) if self.view.refresh else None

    def _compute(self) -> None:
        try:
            with self._turn():
                self.scene = self.view.draw(self.settings) if self.view.draw else None
        except InputError as error:
            self.scene = error
        if self.focus and isinstance(self.scene, Scene):
            self.scene = self.focus.narrow(self.scene)

    def _figure(self) -> None:
        if self.finished:
            if self.read() != (self.settings, self.notices):  # a widget of the view's own changed the link
                link.rerun()
            link.publish()
            if self.redraw_every:
                if self._refresh() is None:  # only a run of the whole page can stop the timer
                    link.rerun()
                self._compute()
        try:
            if isinstance(self.scene, InputError):
                raise self.scene
            if self.scene:
                name = self.experiment.id if self.experiment else self.view.key
                name = self.focus.name if self.focus else name
                display.show(
                    self.scene, f"{self.lesson.path}-{name}", self._changed, [*self.answers.values()]
                )
            if self.view.body:
                self.view.body(self.settings)
        except InputError as error:
            widgets.notice(str(error))

    def _files(self) -> Sequence[Download | TableDownload]:
        return self.scene.downloads if isinstance(self.scene, Scene) else ()

    def _downloads(self) -> None:
        display.offer(self._files)

    def _changed(self, showing: Control[Any] | None = None) -> None:
        """The end of a callback that changed the link. `showing` is the control whose widget did so."""
        outdated = self._catch_up(showing) if self.finished and self._separable else None
        if outdated is None:
            link.rerun()
        offered = [(file.label, file.name) for file in self._files()]
        self._compute()
        # A slider waits for an answer. Sending that with the scene saves the run of a fragment.
        if isinstance(showing, Number | Whole) and showing not in outdated:
            if isinstance(self.scene, Scene):
                self.answers[showing.key] = slider.state(showing, self.settings, self.view.live)
            else:
                outdated.append(showing)
        for control in outdated:
            self.answers.pop(control.key, None)
        parts = ["figure-only", *(f"control-{control.key}" for control in outdated)]
        if offered != [(file.label, file.name) for file in self._files()]:
            parts.append("downloads")
        if (note := self._note()) != self.note:
            self.note = note
            parts.append("note")
        st.rerun(parts)

    def _catch_up(self, showing: Control[Any] | None = None) -> list[Control[Any]] | None:
        """Take the link's new settings. Returns the controls to draw again, or None for the whole page."""
        old, (new, notices) = self.settings, self.read()
        if new == old and notices == self.notices:
            return []

        def look(control: Control[Any], settings: Settings) -> object:
            return control.applies(settings) and [control is showing or settings[control]]

        def rest(settings: Settings) -> object:
            return (
                [
                    settings.given.get(key)
                    for key in ("view", "experiment", link.STEP.key, link.PRESENT.key, link.ROOM.key)
                ],
                self.view.side_follows and self.view.side_follows(settings),
                self.experiment and self.experiment.goal.met(settings),
            )

        outdated = [control for control in self.drawn if look(control, old) != look(control, new)]
        plain = all(isinstance(control, widgets.PLAIN) for control in outdated)
        if notices or self.notices or not plain or rest(old) != rest(new):
            return None
        self.settings = new
        return outdated

    def _draw(self, controls: Sequence[Control[Any]]) -> None:
        for control in (control for control in controls if not link.hidden(control.key)):
            self.drawn.append(control)
            if isinstance(control, Chooser):
                chooser_widget.draw(control, self.settings)
            else:
                st.fragment(self._control, key=f"control-{control.key}")(control)

    def _control(self, control: Control[Any]) -> None:
        widgets.draw(control, self.settings, self._changed, self.view.live)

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
            loose = {c.key for c in lesson.controls if not c.sticky and not link.fixed(c.key)}
            opening = link.write(lesson.opening) if self.experiment is None else {}
            kept = {key: text for key, text in link.query().items() if key not in loose}
            link.replace({key: text for key, text in opening.items() if key in loose} | kept)

        row = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
        row.button("Reset", key="reset", on_click=reset, icon=":material/restart_alt:", type="tertiary")
        onward = lesson.onward
        if onward and widgets.pressed(
            onward.label, "onward", row, icon=":material/arrow_forward:", type="tertiary"
        ):
            carried = link.write({control: self.settings[control] for control in onward.controls})
            carried |= onward.more(self.settings) if onward.more else {}
            if left := self._left_behind(onward):
                link.tell(f"These settings have no use on this page, and stayed behind: {'; '.join(left)}.")
            link.go(onward.path, carried)

    def _left_behind(self, onward: Onward) -> list[str]:
        """The labels of the settings that the visitor has changed, and that the other page doesn't get."""
        taken = {control.key for control in (*onward.controls, *onward.used)}
        usual = Settings().but(self.lesson.opening)
        return [
            control.label
            for control in self.lesson.controls
            if control.key in self.settings.given.keys() - taken
            and self.settings[control] != usual[control]
            and control.applies(self.settings)
            and not control.carries(self.settings[control])
        ]


def _frame(parent: DeltaGenerator) -> DeltaGenerator:
    """The figure's place. Its sign shows while the figure is computed, or plotly.js is on its way."""
    figure = parent.container(key="figure")
    figure.html('<p class="working">Working…<span> The server is busy, and you are in its queue.</span></p>')
    return figure
