"""Finds the guide or lecture, and the step, that a link names."""

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.classroom import progress, voting
from looplab.lessons.kit.classroom.guides import guide_of
from looplab.lessons.kit.classroom.player import Player
from looplab.lessons.kit.declare.lecture import Lecture
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.page import link
from looplab.lessons.kit.text import for_markdown

ROOMS_LECTURE = "room"  # stands for the one that the room's host is showing


def open_player(lesson: Lesson) -> Player | None:
    """None where the link names no step. If it names one that isn't there, the page also says so."""
    settings = link.read()[0]
    name, number = settings[link.LECTURE], settings[link.STEP]
    if not (name or number):
        return None
    try:
        lecture = find(name) if name else guide_of(lesson)
        if lecture is None or max(number, 1) > len(lecture.steps):
            raise InputError(f"This {'lecture' if name else 'guide'} has no step {max(number, 1)}.")
    except InputError as error:
        link.tell_now(f"{for_markdown(str(error))} Here is the whole lesson.")
        return None
    player = Player(lecture, max(number, 1), {link.LECTURE.key: name} if name else {})
    if player.step.path not in ("", lesson.path):
        player.go(player.number)
    if not name:
        progress.bookmark(lesson.path, number)
    return player


def find(name: str) -> Lecture:
    """Raises InputError, with the reason, if there is no such lecture."""
    room = voting.current_room()
    if room and room.lecture:
        st.session_state["room's lecture"] = (
            room.lecture
        )  # so that a student can read on once the room closes
    if name == ROOMS_LECTURE and "room's lecture" in st.session_state:
        lecture: Lecture = st.session_state["room's lecture"]
        return lecture
    raise InputError("That lecture is not here.")
