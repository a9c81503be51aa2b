"""The top of every page: its styles, its title, its few buttons, and notices about the link."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from looplab.lessons.kit.classroom import capture, draft, progress, room_bar, share
from looplab.lessons.kit.classroom.guides import guide_of, next_step
from looplab.lessons.kit.classroom.lectures import DRAFT
from looplab.lessons.kit.classroom.player import Player
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import dialogs, link, widgets
from looplab.lessons.kit.stage.component import WEB
from looplab.lessons.kit.stage.styles import styles
from looplab.lessons.kit.text import for_markdown
from looplab.lessons.server.rooms import Place

# presenter.css shows each of these only while the page has what the key acts on.
KEYS = (
    '<p class="keys"><span class="plays"><kbd>Space</kbd> plays · <kbd>←</kbd> <kbd>→</kbd> step</span>'
    '<span class="enlarges"><kbd>F</kbd> enlarges</span><span class="next"><kbd>N</kbd> next</span>'
    '<span class="back"><kbd>B</kbd> back</span><span class="reveals"><kbd>A</kbd> reveals</span></p>'
)
HERE = Path(__file__).parent
# Streamlit would fetch an emoji or a named icon from another host.
ICON = (WEB / "icon.svg").read_text(encoding="utf-8")


def header(title: str, here: Place | None = None) -> DeltaGenerator:
    """Returns the title's row, for buttons. `here` is the place that a room's class can be led to."""
    settings, notices = link.read()
    sheets = ["page", "slider", "steps", "rooms", *["presenter"] * settings[link.PRESENT]]
    st.html(styles(*(HERE / f"{name}.css" for name in sheets)))
    # One block, whether or not there are notices, so that nothing below it moves.
    top = st.container(gap="xsmall")
    row = top.container(key="header", horizontal=True, wrap=False, vertical_alignment="center")
    row.title(title, anchor=False)
    with top:
        if settings[link.ROOM]:
            room_bar.show(here)
        if settings[link.PRESENT] and here:
            st.html(KEYS)
    if notices:
        top.warning("\n\n".join(notices), icon=":material/info:")
    return row


def tool(row: DeltaGenerator, label: str, icon: str, key: str | None = None) -> bool:
    return widgets.pressed(label, key, row, icon=f":material/{icon}:", type="tertiary")


def share_button(row: DeltaGenerator, lesson: Lesson | None = None) -> None:
    if tool(row, "Share", "qr_code_2"):
        dialogs.open_dialog(share.TITLE)
    dialogs.show(share.TITLE, partial(share.dialog, lesson), "medium")


def lesson_header(
    course: Course, lesson: Lesson, experiment: Experiment | None, settings: Settings, here: Place
) -> None:
    row = header(experiment.title if experiment else lesson.question, here)
    presenting = settings[link.PRESENT]
    if not presenting:
        _guide_button(row, lesson, prominent=experiment is None)
    if not presenting and lesson.experiments and tool(row, "Experiments", "science"):
        dialogs.open_dialog("Experiments")
    if not presenting:
        capture.button(row, lesson, here.title)
    share_button(row, lesson)
    following = course.following(lesson, experiment) if experiment or presenting else None
    if presenting and link.can_go_back() and tool(row, "Back", "arrow_back", "previous-step"):
        link.go_back()
    if following and tool(row, "Next experiment", "arrow_forward", "next-experiment"):
        _go(*following)
    _leave_presenting(row, settings)
    dialogs.show("Experiments", partial(_experiments, lesson, experiment))


def step_header(lesson: Lesson, player: Player, settings: Settings, here: Place) -> None:
    row = header(for_markdown(player.lecture.title), here)
    if not settings[link.PRESENT] and tool(row, "Whole lesson", "tune"):
        player.leave()
    if player.query.get(link.LECTURE.key) == DRAFT and draft.current().lecture is player.lecture:
        if tool(row, "Back to Teach", "edit"):
            draft.current().open_step = player.number - 1
            link.go("teach", {"tab": "class"} if settings[link.PRESENT] else {})
    elif not settings[link.PRESENT]:
        capture.button(row, lesson, player.step.title, player.step)
    share_button(row, lesson)
    _leave_presenting(row, settings)


def _guide_button(row: DeltaGenerator, lesson: Lesson, prominent: bool) -> None:
    """It opens the guide where the student left it."""
    guide = guide_of(lesson)
    label = "New to this? Take the guide" if prominent else "Guide"
    if guide and widgets.pressed(
        label, "guide", row, icon=":material/menu_book:", type="primary" if prominent else "tertiary"
    ):
        Player(guide, 1).go(next_step(progress.current(), lesson) or 1)


def _leave_presenting(row: DeltaGenerator, settings: Settings) -> None:
    if settings[link.PRESENT] and tool(row, "Leave", "fullscreen_exit"):
        link.change({link.PRESENT: None})
        st.rerun()


def _go(lesson: Lesson, experiment: Experiment | None) -> None:
    """Open an experiment at its set-up, or the lesson at its defaults."""
    dialogs.close()
    query = (
        {"experiment": experiment.id, **link.locks_for_script()} if experiment else link.locks_for_lesson()
    )
    link.go_on(lesson.path, query)


def _experiments(lesson: Lesson, current: Experiment | None) -> None:
    st.caption("Predict what will happen, see it run, then reach a goal. The basics come first.")
    with st.container(gap=None):
        for experiment in lesson.experiments:
            label, icon = progress.marked(experiment.title, progress.current().of(experiment.id))
            if widgets.pressed(label, icon=icon, type="tertiary"):
                _go(lesson, experiment)
    if current and widgets.pressed("Back to the open lesson", icon=":material/arrow_back:"):
        _go(lesson, None)
