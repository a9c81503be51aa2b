"""An experiment in a room: the counts on the projector, and the students' wait for the answer."""

import streamlit as st

from looplab.lessons.kit.classroom import progress, share
from looplab.lessons.kit.declare.course import page_file
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link
from looplab.lessons.kit.text import markdown_as_html
from looplab.lessons.server.rooms import ROOMS, Room


def room_of(settings: Settings) -> Room | None:
    return ROOMS.find(settings[link.ROOM], progress.current().browser)


def bars(room: Room, experiment: Experiment) -> str:
    """The votes as HTML. Nothing marks the right option until it has been revealed."""
    counts = room.counts(experiment.id)
    total = sum(counts[option.key] for option in experiment.options)
    rows = []
    for option in experiment.options:
        tick = " **✓**" if option.right and experiment.id in room.revealed else ""
        bar = f'<i style="--share:{counts[option.key] / max(total, 1):.0%}"></i>'
        rows.append(f"{markdown_as_html(experiment.say(option.text) + tick)}{bar}<b>{counts[option.key]}</b>")
    return f'<div class="tally">{"".join(rows)}</div><p>{total} of the class predicted.</p>'


def host(room: Room, lesson: Lesson, experiment: Experiment) -> None:
    """The projector's side: live counts, the way in, and Reveal."""
    with st.container(horizontal=True, gap="large"):
        with st.container():
            st.markdown(f"{experiment.say(experiment.symptom)}\n\n**{experiment.say(experiment.question)}**")
            st.fragment(lambda: st.html(bars(room, experiment)), run_every=1)()
            with st.container(horizontal=True):
                st.button(
                    "Reveal",
                    type="primary",
                    on_click=room.reveal,
                    args=(experiment.id, progress.current().browser),
                    key="reveal",
                )
                reset_button(room, experiment)
        with st.container(width=280):
            address = share.address(lesson.path, {"experiment": experiment.id, "room": room.code})
            share.qr_code(address, 280)
            st.text(f"Room {room.code}\n{address}")


def reset_button(room: Room, experiment: Experiment) -> None:
    st.button("Reset the tally", on_click=room.reset, args=(experiment.id, progress.current().browser))


def follow(room: Room, experiment: Experiment) -> None:
    """A student's side: start over when the host reveals, resets or moves on, or the room is gone."""
    browser = progress.current().browser

    def state() -> object:
        voted = room.vote_of(experiment.id, browser)
        return ROOMS.find(room.code) is room, experiment.id in room.revealed, room.showing, voted

    seen = state()

    @st.fragment(run_every=2)
    def watch() -> None:
        if state() != seen:
            link.rerun()

    watch()
    if room.showing and room.showing[1] != experiment.id:
        path, other = room.showing
        label, icon = "The class has moved on. Join them", ":material/groups:"
        query = {"experiment": other, link.ROOM.key: room.code}
        st.page_link(page_file(path), label=label, icon=icon, query_params=query)
