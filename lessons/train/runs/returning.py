"""Gives a visitor who comes back by the menu the settings of their latest run."""

import streamlit as st

from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.declare.link_keys import is_bare, link_controls
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link
from looplab.lessons.train.controls import CORPUS, MODEL, VECTORS
from looplab.lessons.train.runs.history import histories_of


def restore_latest_run(lesson: Lesson) -> None:
    """Write its settings into a bare address. Call it before the page takes the address in."""
    if link.path() == lesson.path or not is_bare(st.query_params, link_controls(lesson)):
        return
    settings, _ = link.read()
    if not (kept := histories_of(settings).own.entries):
        return
    plan = kept[-1].plan
    # The model is always named, since a link that names nothing would get the lesson's opening.
    changes = {**plan.changes_from(Settings()), MODEL: plan.settings[MODEL]}
    for chooser in CORPUS, VECTORS:
        latest = chooser.last_found(settings.visitor).get(chooser.key, chooser.default)
        if latest != chooser.default and latest in chooser.options and chooser.carries(latest):
            del changes[chooser]  # data that was chosen on another page still follows the visitor here
    st.query_params.update(link.write(changes))
