"""Plays a guide or a lecture: one step's text, and the buttons that lead to the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn

import streamlit as st

from looplab.lessons.kit.classroom import lecture_answers, question_box
from looplab.lessons.kit.declare.lecture import Lecture, Step
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.page.view_layout import Focus
from looplab.lessons.kit.text import for_html, without_images


@dataclass(frozen=True)
class Player:
    lecture: Lecture
    number: int  # of the open step, counted from 1
    query: Mapping[str, str] = field(default_factory=dict)  # the link keys that name the lecture

    @property
    def step(self) -> Step:
        return self.lecture.steps[self.number - 1]

    def go(self, number: int) -> NoReturn:
        """Open a step as it was written. One that is text alone stays on the present page."""
        query = {**self.query, link.STEP.key: str(number), **link.locks_for_script()}
        link.go(self.lecture.steps[number - 1].path or link.path(), query)

    def leave(self) -> NoReturn:
        """Open the whole lesson, with the settings that are on the screen."""
        link.go_on(link.path(), link.as_whole_lesson())

    def buttons(self) -> None:
        count = len(self.lecture.steps)
        row = st.container(key="step-buttons", horizontal=True, wrap=False, vertical_alignment="center")
        if widgets.pressed(
            "Back", "previous-step", row, icon=":material/arrow_back:", disabled=self.number == 1
        ):
            self.go(self.number - 1)
        bar = f'<progress value="{self.number}" max="{count}" aria-hidden="true"></progress>'
        row.html(f'<p class="step-count" role="status">Step {self.number} of {count}{bar}</p>')
        label, icon = "Next" if self.number < count else "Open the whole lesson", ":material/arrow_forward:"
        if widgets.pressed(label, "next-step", row, icon=icon, icon_position="right", type="primary"):
            self.go(self.number + 1) if self.number < count else self.leave()

    def text(self) -> None:
        with st.container(key="step-text", gap="xsmall"):
            st.html(f"<h2>{for_html(self.step.title)}</h2>")
            st.markdown(without_images(self.step.text))

    def question(self) -> None:
        if self.step.question:
            lecture_answers.meet(self.lecture, self.step)
            question_box.show(self.step.question)

    def focus(self, lesson: Lesson, view: View) -> Focus:
        """Which controls and panels the step shows.

        If the view has its own copy of a control, with its own label, that copy is used.
        """
        own = [control for group in (view.controls, *view.folds.values()) for control in group]
        by_key = {control.key: control for control in (*lesson.controls, *own)}
        named = [by_key[key] for key in dict.fromkeys(self.step.controls) if key in by_key]
        controls = None if "all" in self.step.controls else named
        return Focus(f"step-{self.number}", controls, self.step, self.text, self.question)
