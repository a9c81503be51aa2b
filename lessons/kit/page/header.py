"""The top of every page: its styles, its title, its few buttons, and notices about the link."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.lessons.kit.classroom import progress, share
from looplab.lessons.kit.declare.course import Course, page_file
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link
from looplab.lessons.kit.stage.component import WEB
from looplab.lessons.kit.stage.styles import styles

HERE = Path(__file__).parent
# Streamlit would fetch an emoji or a named icon from another host.
ICON = (WEB / "icon.svg").read_text(encoding="utf-8")


def header(title: str) -> DeltaGenerator:
    """Returns the title's row, for buttons."""
    settings, notices = link.read()
    st.html(styles(HERE / "page.css", *([HERE / "presenter.css"] if settings[link.PRESENT] else [])))
    # One block, whether or not there are notices, so that nothing below it changes place.
    top = st.container(gap="xsmall")
    row = top.container(key="header", horizontal=True, wrap=False, vertical_alignment="center")
    row.title(title, anchor=False)
    if notices:
        top.warning("\n\n".join(notices), icon=":material/info:")
    with top:
        _rerun_on_reconnect()
    return row


@st.fragment(run_every=24 * 60 * 60)
def _rerun_on_reconnect() -> None:
    """A page with a timer, however slow, asks for a full run when it reconnects.

    Without that, a restarted server would know none of the page's fragments, and ignore its controls.
    """


def tool(row: DeltaGenerator, label: str, icon: str, shortcut: str | None = None) -> bool:
    icon = f":material/{icon}:"
    return row.button(label, icon=icon, type="tertiary", shortcut=shortcut)


def lesson_header(course: Course, lesson: Lesson, experiment: Experiment | None, settings: Settings) -> None:
    row = header(experiment.title if experiment else lesson.question)
    presenting = settings[link.PRESENT]
    if not presenting and tool(row, "Introduction", "menu_book"):
        _introduction(lesson)
    if not presenting and tool(row, "Experiments", "science"):
        _experiments(lesson, experiment)
    if tool(row, "Share", "qr_code_2"):
        share.dialog(lesson.path, settings, lesson)
    following = course.following(lesson, experiment) if experiment or presenting else None
    if following and tool(row, "Next experiment", "arrow_forward", "N" if presenting else None):
        _go(lesson, following[0].path, following[1].id)
    if presenting and tool(row, "Leave", "fullscreen_exit"):
        link.change({link.PRESENT: None})
        link.rerun()


def _go(here: Lesson, path: str, experiment: str | None) -> None:
    """Open an experiment at its set-up, or the lesson at its defaults."""
    query = {"experiment": experiment} if experiment else {}
    if path != here.path:
        st.switch_page(page_file(path), query_params=query)
    link.replace({key: text for key, text in link.query().items() if key in ("room", "present")} | query)
    link.rerun()


@st.dialog("Introduction", width="medium")
def _introduction(lesson: Lesson) -> None:
    st.markdown(lesson.intro)


@st.dialog("Experiments")
def _experiments(lesson: Lesson, current: Experiment | None) -> None:
    st.caption("Predict what will happen, see it run, then reach a goal. The basics come first.")
    with st.container(gap=None):
        for experiment in lesson.experiments:
            label, icon = progress.marked(experiment.title, progress.current().of(experiment.id))
            if st.button(label, icon=icon, type="tertiary"):
                _go(lesson, lesson.path, experiment.id)
    if current and st.button("Back to the open lesson", icon=":material/arrow_back:"):
        _go(lesson, lesson.path, None)
    progress.sync("memory-experiments")
