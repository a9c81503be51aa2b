"""Lays out a lesson: its question, its tabs, the stage, and the controls beside it."""

from functools import cache
from typing import Any

import streamlit as st

from looplab.lessons.kit.classroom import experiment_page
from looplab.lessons.kit.declare.controls import Choice, Control
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import code_tab, header, link, widgets
from looplab.lessons.kit.page.footer import footer
from looplab.lessons.kit.page.view_layout import ViewLayout


@cache
def page_controls(lesson: Lesson) -> tuple[Choice, Choice]:
    """The two link keys that say what a lesson's page shows."""
    views = {view.key: view.label for view in lesson.views}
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
    link.open_page(lesson.path, link_controls(lesson), link.write(lesson.opening))
    wanted = link.read()[0][chosen]
    experiment = next((each for each in lesson.experiments if each.id == wanted), None)

    def read() -> tuple[Settings, list[str]]:
        """An experiment's set-up stands in for the defaults."""
        settings, notices = link.read()
        return settings.over(experiment.start) if experiment else settings, notices

    settings, notices = read()
    header.lesson_header(course, lesson, experiment, settings)
    if experiment is None:
        _tabs(lesson, tab, settings)
        ViewLayout(lesson, _view(lesson, settings[tab]), None, settings, read, notices).show()
    elif experiment_page.before(lesson, experiment, settings):
        ViewLayout(lesson, lesson.view(experiment.view), experiment, settings, read, notices).show()
        experiment_page.after(experiment, settings)
    footer()


def _view(lesson: Lesson, key: str) -> View:
    return code_tab.view(lesson) if key == "code" else lesson.view(key)


def _tabs(lesson: Lesson, tab: Choice, settings: Settings) -> None:
    if link.fixed(tab.key):
        return
    # A view that has no tab gets one while it is open, unless it only stands in for one that has.
    keys = {label: key for key, label in tab.options.items() if _view(lesson, key).listed}
    keys.setdefault(tab.options[settings[tab]], settings[tab])

    def changed() -> None:
        old = link.read()[0]
        new = {tab: keys[st.session_state["tabs"]]}
        kept = {c: old[c] for c in _view(lesson, old[tab]).carries if old.but(new)[c] != old[c]}
        link.replace(link.query() | link.write({**new, **kept}))

    widgets.put("tabs", tab.options[settings[tab]])
    # The tabs stay empty and the view is drawn below them, so that the stage stays mounted.
    st.tabs(list(keys), key="tabs", on_change=changed)
