"""Lays out a lesson's page: the whole lesson with its tabs, an experiment, or a step of its guide."""

import streamlit as st

from looplab.lessons.kit.classroom import experiment_page
from looplab.lessons.kit.classroom.lectures import awaits_draft, open_player
from looplab.lessons.kit.classroom.places import place_of
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.lesson import Lesson, View
from looplab.lessons.kit.declare.link_keys import code_for, link_controls, page_controls
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.page import code_tab, header, link, widgets
from looplab.lessons.kit.page.footer import footer
from looplab.lessons.kit.page.view_layout import ViewLayout, add_opening


def show(course: Course, path: str) -> None:
    lesson = course[path]
    tab, chosen = page_controls(lesson)
    link.open_page(lesson.path, link_controls(lesson), link.write(lesson.opening))
    if awaits_draft():
        header.header("Opening the lecture…")
        footer()
        return
    player = open_player(course, lesson)
    if player:
        link.underlay(player.step.query)
    wanted = link.read()[0][chosen]
    experiment = lesson.experiment(wanted)

    def read() -> tuple[Settings, list[str]]:
        """An experiment's set-up stands in for the defaults."""
        settings, notices = link.read()
        return settings.over(experiment.start) if experiment else settings, notices

    settings, notices = read()
    view = view_of(lesson, experiment.view if experiment else settings[tab])
    if view.key == "code":
        view = code_tab.view(lesson, settings[code_for(lesson)])
    layout = ViewLayout(lesson, view, experiment, settings, read, notices)
    here = place_of(course, lesson, view, experiment, player)
    if player:
        header.step_header(lesson, player, settings, here)
        player.buttons()
    else:
        header.lesson_header(course, lesson, experiment, settings, here)
    has_result = False
    if experiment:
        if has_result := experiment_page.before(
            lesson, experiment, settings, player.text if player else None
        ):
            layout.show()
            experiment_page.after(experiment)
    elif player and player.step.path:
        layout.show_focused(player.focus(lesson, view))
    elif player:
        player.text()
        player.question()
    else:
        _tabs(lesson, tab, settings)
        layout.show()
    footer(f"{lesson.path} {wanted} {player and player.number} {has_result}", stamped=layout.finished)


def view_of(lesson: Lesson, key: str) -> View:
    return code_tab.view(lesson) if key == "code" else lesson.view(key)


def _tabs(lesson: Lesson, tab: Choice, settings: Settings) -> None:
    if link.fixed(tab.key):
        return
    opened = view_of(lesson, settings[tab])
    tabs = lesson.tabs(opened.key) | ({"Code": [code_tab.view(lesson)]} if lesson.snippets else {})
    name = opened.tab or opened.label

    def go_to(key: str) -> None:
        old = link.read()[0]
        new: Changes = {tab: key}
        kept = {c: old[c] for c in view_of(lesson, old[tab]).carries if old.but(new)[c] != old[c]}
        subject = code_for(lesson)
        query = {name: text for name, text in link.query().items() if name != subject.key}
        if key == "code" and old[tab] not in ("code", subject.default):
            kept[subject] = old[tab]
        link.replace(query | link.write({**new, **kept}))
        # The settings stay as they are between the views of one tab, and on the way to their code and back.
        left = old[subject] if old[tab] == "code" else old[tab]
        if key != "code" and left not in [view.key for view in lesson.beside(key)]:
            add_opening(lesson.view(key))

    # The tabs stay empty and the view is drawn below them, so that the stage stays mounted.
    row = st.container(key="views", horizontal=True, vertical_alignment="center")
    chosen = widgets.by_hand("tabs", name, lambda label: go_to(tabs[label][0].key))
    row.tabs(list(tabs), key="tabs", on_change=chosen)
    if len(labels := {view.key: view.label for view in tabs[name]}) > 1:
        key = f"switch-{tabs[name][0].key}"
        row.segmented_control(
            f"Figures of the tab {name}",
            list(labels),
            default=opened.key,
            required=True,
            format_func=labels.__getitem__,
            key=key,
            on_change=widgets.by_hand(key, opened.key, go_to),
            label_visibility="collapsed",
        )
