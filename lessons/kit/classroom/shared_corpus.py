"""Lets a room's host hand their own uploaded texts to the room."""

from dataclasses import replace

import streamlit as st

from looplab.engine import Corpus, InputError
from looplab.lessons.kit.data.chooser import OWN, corpus_chooser
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.text import clip
from looplab.lessons.server.loaded import Loaded
from looplab.lessons.server.rooms import ROOMS, Room
from looplab.lessons.server.rooms.room import shared_key


def offer(room: Room) -> None:
    """Nothing of an upload reaches anyone else until its owner presses a button."""
    if shared := room.corpus:
        widgets.note(
            f"The room has your texts, {clip(shared.name, 40)}. It sees them wherever you show them."
        )
        st.button("Stop sharing my texts", on_click=room.share, args=("",))
    if own := _unshared(room):
        _button(room, own, "Share my texts with the room")
    elif not shared:
        st.caption("To give the room texts of your own, first upload them on Buckets or Train.")


def remind(room: Room) -> None:
    """For a page on which the host shows their own texts."""
    if link.whole_query().get("corpus") == OWN and (own := _unshared(room)):
        st.html("<p>The class can't see these texts.</p>")
        _button(room, own, "Share them", type="tertiary")


def _unshared(room: Room) -> Loaded[Corpus] | None:
    """The host's latest upload, unless the room has it."""
    own = corpus_chooser().own_data(link.read()[0].visitor).loaded
    return None if own is None or (room.corpus and room.corpus_key == shared_key(own.key)) else own


def _button(room: Room, own: Loaded[Corpus], label: str, **more: str) -> None:
    about = "Everyone in the room can read them."
    if not widgets.pressed(label, None, None, icon=":material/upload:", help=about, **more):
        return
    # The copy has no `file`, so students can't choose other columns of the upload and read those.
    shared = replace(
        own, key=shared_key(own.key), shared=True, file=None, credit="Shared by the room's host."
    )
    claim = corpus_chooser().own_data(link.read()[0].visitor).claim
    try:
        shared.keep(lambda: ROOMS.find(room.code) is room, claim=claim)
    except InputError as error:
        widgets.notice(str(error))
    else:
        room.share(shared.key)
        st.rerun()
