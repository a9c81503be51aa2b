"""A view's figure with its controls beside it.

Drawing the widgets again costs a server more than the maths does. So when a control moves and nothing else
on the page depends on it, only the figure is run again.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from engine import InputError
from lessons.kit import link, stage, widgets
from lessons.kit.controls import Control
from lessons.kit.data import Chooser
from lessons.kit.experiment import Experiment
from lessons.kit.lesson import Lesson, View
from lessons.kit.scene import Scene
from lessons.kit.settings import Settings


@dataclass
class Bench:
    """One full run of a page, and what it showed outside the figure."""

    lesson: Lesson
    view: View
    experiment: Experiment | None
    settings: Settings
    read: Callable[[], tuple[Settings, list[str]]]  # the link's settings and notices as they are now
    notices: list[str]
    drawn: list[Control[Any]] = field(default_factory=list)
    scene: Scene | None = None
    finished: bool = False

    @property
    def _separable(self) -> bool:
        return self.view.side is None or self.view.side_follows is not None

    def show(self) -> None:
        row = st.container(key="bench", horizontal=True)
        figure, side = row.container(key="figure"), row.container(key="controls")
        main = (self.experiment and self.experiment.controls) or self.view.controls
        with side:
            self._draw(main)
            if self.view.side:
                self.view.side(self.settings)
            self._folds()
            self._unseen_data()
            self._buttons()
        with figure:
            (st.fragment(self._figure, key="figure-only") if self._separable else self._figure)()
            if self.scene:
                stage.offer(self.scene.downloads, lambda: self.scene)
        self.finished = True

    def _figure(self) -> None:
        if self.finished:
            if not self._catch_up():
                link.rerun()
            link.publish()
        offered, self.scene = self._offered(), None
        try:
            if self.view.draw:
                self.scene = self.view.draw(self.settings)
                name = self.experiment.id if self.experiment else self.view.key
                stage.show(self.scene, f"{self.lesson.path}-{name}")
            if self.view.body:
                self.view.body(self.settings)
        except InputError as error:
            widgets.notice(str(error))
        if self.finished and self._offered() != offered:
            link.rerun()

    def _offered(self) -> list[tuple[str, str]]:
        return [(file.label, file.name) for file in self.scene.downloads] if self.scene else []

    def _moved(self, control: Control[Any]) -> None:
        if self._separable and self._catch_up(control):
            st.rerun("figure-only")

    def _catch_up(self, moved: Control[Any] | None = None) -> bool:
        """Take the link's new settings, unless something outside the figure would have to change too."""
        settings, notices = self.read()
        if settings == self.settings and notices == self.notices:
            return True

        def outside(each: Settings) -> object:
            return (
                [(widgets.shown(c, each), c is moved or each[c]) for c in self.drawn],
                [each.given.get(key) for key in ("view", "experiment", link.PRESENT.key, link.ROOM.key)],
                [each[control] for control in self.view.side_follows or ()],
                self.experiment and self.experiment.goal.met(each),
            )

        if notices or self.notices or outside(settings) != outside(self.settings):
            return False
        self.settings = settings
        return True

    def _draw(self, controls: Sequence[Control[Any]]) -> None:
        self.drawn += controls
        for control in controls:
            if not isinstance(control, widgets.PLAIN):
                widgets.draw(control, self.settings)
            elif widgets.shown(control, self.settings):
                st.fragment(self._control)(control)

    def _control(self, control: Control[Any]) -> None:
        """A fragment, so that moving it neither breaks off a full run nor begins one."""
        if self.finished:  # it changed, and the figure alone would not do
            link.rerun()
        widgets.draw(control, self.settings, self._moved)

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
        more = st.expander("More settings", key="more", on_change=link.keep)
        if not more.open:
            return
        for name, controls in folds.items():
            fold = more if len(folds) == 1 else more.expander(name, key=f"fold-{name}", on_change=link.keep)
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
                    control.draw_unseen(self.settings)

    def _buttons(self) -> None:
        lesson = self.lesson

        def reset() -> None:
            loose = {c.key for c in lesson.controls if not c.sticky and not link.fixed(c.key)}
            link.replace({key: text for key, text in link.query().items() if key not in loose})

        row = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
        row.button("Reset", key="reset", on_click=reset, icon=":material/restart_alt:", type="tertiary")
        if not (lesson.train_with or lesson.train_link):
            return
        label, icon = "Train with these settings", ":material/arrow_forward:"
        if row.button(label, key="train-with", on_click=link.keep, icon=icon, type="tertiary"):
            carried = link.write({control: self.settings[control] for control in lesson.train_with})
            carried |= lesson.train_link(self.settings) if lesson.train_link else {}
            st.switch_page("lessons/train/page.py", query_params=carried)
