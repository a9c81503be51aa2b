"""The training loop as a diagram with links to the lessons, and the student's progress."""

from functools import cache

import streamlit as st

from looplab.lessons.catalog import COURSE, LOOP
from looplab.lessons.home import hand_in
from looplab.lessons.home.card import TEXT_CARD
from looplab.lessons.kit.classroom import progress, room_panel, voting
from looplab.lessons.kit.classroom.guides import steps_to_go_on
from looplab.lessons.kit.declare.course import page_file
from looplab.lessons.kit.declare.lesson import Card, Lesson
from looplab.lessons.kit.page import header, link
from looplab.lessons.kit.page.footer import footer
from looplab.lessons.kit.stage.sketch import sketch
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import for_html


def show() -> None:
    link.open_page("")
    row = header.header("What are the parts of a training loop?")
    if not voting.current_room():
        with row:
            room_panel.join_box()
    header.share_button(row)
    st.html(styles_beside(__file__))
    _way_in()
    with st.container(key="loop", horizontal=True):
        text = st.container(key="part-text", gap=None)
        text.page_link(page_file(LOOP[0]), label="Text", query_params={"corpus": "own"})
        text.markdown(f"<div>{_face(TEXT_CARD)}</div>", unsafe_allow_html=True)
        for path in LOOP:
            _card(COURSE[path])
    st.html('<p class="return"><span>then again, with the next batch and better weights</span></p>')
    with st.container(key="beside", horizontal=True):
        for lesson in COURSE.lessons:
            if lesson.path not in LOOP:
                _card(lesson)
    hand_in.show()
    footer()


def _way_in() -> None:
    """The student's progress, and buttons that lead to their next guide or, after those, experiment."""
    mine, course = progress.current(), COURSE.experiments
    left = [(lesson, experiment) for lesson, experiment in course if not mine.of(experiment.id).tried]
    is_new = len(left) == len(course) and not mine.guides
    row = st.container(key="way-in", horizontal=True, vertical_alignment="center")
    if is_new:
        row.markdown(
            "Each part has a short guide that starts from the simplest case. Or click a part to explore it."
        )
    else:
        goals = sum(mine.of(experiment.id).goal for _, experiment in course)
        row.markdown(
            f"Experiments tried: {len(course) - len(left)} of {len(course)}. Goals reached: {goals}."
        )
    ways = [
        (lesson, "Start here" if is_new else f"Go on: {lesson.name}, step {step}", {"step": str(step)})
        for lesson, step in steps_to_go_on(mine, COURSE)
    ] or [(lesson, f"Go on: {each.title}", {"experiment": each.id}) for lesson, each in left[:1]]
    for lesson, label, query in ways:
        row.page_link(page_file(lesson.path), label=label, icon=":material/play_arrow:", query_params=query)


@cache
def _face(card: Card) -> str:
    return f"{sketch(card.picture())}<p>{for_html(card.purpose)}</p>"


def _card(lesson: Lesson) -> None:
    card = st.container(key=f"part-{lesson.path}", gap=None)
    tried = [progress.current().of(each.id).tried for each in lesson.experiments]
    dots = "".join("●" if done else "○" for done in tried)
    said = f"{sum(tried)} of {len(tried)} experiments tried"
    count = f'<small>{said} <span aria-hidden="true">{dots}</span></small>'
    card.page_link(page_file(lesson.path), label=lesson.name)
    card.markdown(f"<div>{_face(lesson.card)}{count if tried else ''}</div>", unsafe_allow_html=True)
