"""Lays out a lesson: its question, its tabs, the stage, and the controls beside it."""

from functools import cache
from typing import Any

import streamlit as st

from engine import InputError
from lessons import catalog
from lessons.kit import chrome, flow, link, snippets, stage, widgets
from lessons.kit.controls import Choice, Control
from lessons.kit.experiment import Experiment
from lessons.kit.lesson import Lesson, View
from lessons.kit.settings import Settings


@cache
def page_controls(lesson: Lesson) -> tuple[Choice, Choice]:
    """The two link keys that say what a lesson's page shows."""
    views = {view.key: view.label for view in lesson.views if view.listed} | {"code": "Code"}
    titles = {experiment.id: experiment.title for experiment in lesson.experiments}
    return (
        Choice("view", "View", lesson.views[0].key, "The open tab.", options=views),
        Choice("experiment", "Experiment", "", "The experiment to run.", options=titles),
    )


def show(lesson: Lesson) -> None:
    tab, chosen = page_controls(lesson)
    controls = (*lesson.controls, tab, chosen, snippets.FRAMEWORK, *link.ON_EVERY_PAGE)
    settings, notices = link.open_page(lesson.path, controls)
    experiment = next((each for each in lesson.experiments if each.id == settings[chosen]), None)
    chrome.lesson_header(lesson, experiment, settings, notices)
    if experiment:
        _experiment(lesson, experiment, Settings({**experiment.start.given, **settings.given}))
        return
    _tabs(tab, settings[tab])
    view = snippets.view(lesson) if settings[tab] == "code" else lesson.view(settings[tab])
    _bench(lesson, view, settings)


def _experiment(lesson: Lesson, experiment: Experiment, settings: Settings) -> None:
    if flow.before(lesson, experiment, settings):
        _bench(lesson, lesson.view(experiment.view), settings, experiment)
        flow.after(experiment, settings)


def _tabs(tab: Choice, current: str) -> None:
    if link.fixed(tab.key):
        return
    keys = {label: key for key, label in tab.options.items()}
    if st.session_state.get("tabs") != tab.options[current]:
        st.session_state["tabs"] = tab.options[current]
    # The tabs stay empty and the view is drawn below them, so that the stage stays mounted.
    st.tabs(list(keys), key="tabs", on_change=lambda: link.change({tab: keys[st.session_state["tabs"]]}))


def _bench(lesson: Lesson, view: View, settings: Settings, experiment: Experiment | None = None) -> None:
    bench = st.container(key="bench", horizontal=True)
    figure, side = bench.container(key="figure"), bench.container(key="controls")
    main = (experiment and experiment.controls) or view.controls
    with side:
        widgets.draw_all(main, settings)
        if view.side:
            view.side(settings)
        _folds(view, {control.key for control in main}, settings)
        _reset_and_train(lesson, settings)
    with figure:
        try:
            if view.draw:
                stage.show(view.draw(settings), f"{lesson.path}-{experiment.id if experiment else view.key}")
            if view.body:
                view.body(settings)
        except InputError as error:
            widgets.notice(str(error))


def _folds(view: View, shown: set[str], settings: Settings) -> None:
    """A closed fold draws nothing, so the rare controls cost nothing."""
    folds: dict[str, list[Control[Any]]] = {}
    for name, group in {"Main settings": view.controls, **view.folds}.items():
        if rest := [
            control for control in group if control.key not in shown and not link.hidden(control.key)
        ]:
            folds[name] = rest
            shown = shown | {control.key for control in rest}
    if not folds:
        return
    more = st.expander("More settings", key="more", on_change=link.keep)
    if not more.open:
        return
    for name, controls in folds.items():
        fold = more if len(folds) == 1 else more.expander(name, key=f"fold-{name}", on_change=link.keep)
        if fold.open:
            with fold:
                widgets.draw_all(controls, settings)


def _reset_and_train(lesson: Lesson, settings: Settings) -> None:
    def reset() -> None:
        loose = {c.key for c in lesson.controls if not c.sticky and not link.fixed(c.key)}
        link.replace({key: text for key, text in link.query().items() if key not in loose})

    row = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
    row.button("Reset", key="reset", on_click=reset, icon=":material/restart_alt:", type="tertiary")
    if (lesson.train_with or lesson.train_link) and "train" in catalog.MENU:
        carried = link.write({control: settings[control] for control in lesson.train_with})
        carried |= lesson.train_link(settings) if lesson.train_link else {}
        row.page_link("lessons/train/page.py", label="Train with these settings", query_params=carried)
