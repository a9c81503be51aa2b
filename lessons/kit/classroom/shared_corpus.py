"""Lets a room's host hand their own uploaded texts to the room."""

from dataclasses import replace

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.data.chooser import corpus_chooser
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.text import clip
from looplab.lessons.server.loaded import store
from looplab.lessons.server.rooms import ROOMS, Room


def offer(room: Room) -> None:
    """Nothing of an upload reaches anyone else until its owner presses this button."""
    own = corpus_chooser().own_data(link.read()[0].visitor).loaded
    if room.corpus:
        widgets.note(f"The room has your texts, {clip(room.corpus.name, 40)}.")
        st.button("Stop sharing my texts", on_click=_share, args=(room, ""))
    elif own is None:
        st.caption("To give the room texts of your own, first upload them on Buckets or Train.")
    elif widgets.pressed(
        "Share my texts with the room", icon=":material/upload:", help="Everyone in it can read them."
    ):
        # Without its file, nobody else can have other columns of it read.
        shared = replace(
            own, key=f"room-{own.key}", shared=True, file=None, credit="Shared by the room's host."
        )
        try:
            shared.keep(lambda: ROOMS.find(room.code) is room)
        except InputError as error:
            widgets.notice(str(error))
        else:
            _share(room, shared.key)
            st.rerun()


def _share(room: Room, key: str) -> None:
    store().drop(room.corpus_key)
    room.corpus_key = key
