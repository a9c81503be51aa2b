"""Lays out a lesson: its question, its tabs, the stage, and the controls beside it."""

from functools import cache
from typing import Any

import streamlit as st

from looplab.lessons.kit.classroom import experiment_page
from looplab.lessons.kit.declare.controls import Choice, Control
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import code_tab, header, link, widgets
from looplab.lessons.kit.page.view_layout import ViewLayout


@cache
def page_controls(lesson: Lesson) -> tuple[Choice, Choice]:
    """The two link keys that say what a lesson's page shows."""
    views = {view.key: view.label for view in lesson.views if view.listed}
    views |= {"code": "Code"} if lesson.snippets else {}
    titles = {experiment.id: experiment.title for experiment in lesson.experiments}
    return (
        Choice("view", "View", lesson.views[0].key, "The open tab.", options=views),
        Choice("experiment", "Experiment", "", "The experiment to run.", options=titles),
    )


def link_controls(lesson: Lesson) -> tuple[Control[Any], ...]:
    """Every key that a link to the lesson may have."""
    return (*page_controls(lesson), *lesson.controls, code_tab.FRAMEWORK, *link.ON_EVERY_PAGE)


def show(course: Course, path: str) -> None:
    lesson = course[path]
    tab, chosen = page_controls(lesson)
    link.open_page(lesson.path, link_controls(lesson))
    wanted = link.read()[0][chosen]
    experiment = next((each for each in lesson.experiments if each.id == wanted), None)

    def read() -> tuple[Settings, list[str]]:
        """An experiment's set-up stands in for the defaults."""
        settings, notices = link.read()
        return settings.over(experiment.start) if experiment else settings, notices

    settings, notices = read()
    header.lesson_header(course, lesson, experiment, settings)
    if experiment is None:
        _tabs(tab, settings[tab])
        view = code_tab.view(lesson) if settings[tab] == "code" else lesson.view(settings[tab])
        ViewLayout(lesson, view, None, settings, read, notices).show()
    elif experiment_page.before(lesson, experiment, settings):
        ViewLayout(lesson, lesson.view(experiment.view), experiment, settings, read, notices).show()
        experiment_page.after(experiment, settings)


def _tabs(tab: Choice, current: str) -> None:
    if link.fixed(tab.key):
        return
    keys = {label: key for key, label in tab.options.items()}
    widgets.put("tabs", tab.options[current])
    # The tabs stay empty and the view is drawn below them, so that the stage stays mounted.
    st.tabs(list(keys), key="tabs", on_change=lambda: link.change({tab: keys[st.session_state["tabs"]]}))
