"""Draws a chooser: its menu, how its data was read, and what to do while that data is missing."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from looplab.lessons.kit.data import details, upload_box
from looplab.lessons.kit.data.chooser import OWN, ROOMS_TEXTS, Chooser
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link, news, widgets
from looplab.lessons.server import sources
from looplab.lessons.server.loaded import Loaded
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.sources import Loading


def draw(chooser: Chooser[Any], settings: Settings) -> None:
    if not widgets.shown(chooser, settings):
        return
    key, value, visitor = chooser.key, chooser.heeded(settings)[chooser], settings.visitor
    menu = chooser.menu
    if value != ROOMS_TEXTS and not (chooser.takes_texts and chooser.find(ROOMS_TEXTS, visitor)):
        menu = replace(
            menu, options={name: label for name, label in menu.options.items() if name != ROOMS_TEXTS}
        )
    widgets.draw(menu, Settings({key: value}))
    found = chooser.find(value, visitor)
    if isinstance(found, Loaded | str):
        chooser.last_found(visitor)[key] = value
    else:
        _missing(chooser, settings, found)
    if isinstance(found, str):
        return

    def use_own() -> None:
        link.change({chooser: OWN})

    own = chooser.own_data(visitor)
    from_link = link.arrived_with(key) and key not in chooser.last_found(visitor)
    if isinstance(found, Loaded):
        details.draw(key, found, own, use_own)
    elif found and found.error and (file := chooser.sources[value].file):
        details.draw_rescue(key, file, found.error, own, use_own)
    refusal = partial(details.draw_refusal, key, own, use_own)
    if value == OWN:
        upload_box.draw(key, own, chooser.takes_texts, from_link, refusal)
    else:
        refusal()


def draw_unseen(chooser: Chooser[Any], settings: Settings) -> None:
    """Where the menu is hidden or folded away: say so if the chosen data is not what the page shows."""
    found = chooser.find(settings[chooser], settings.visitor)
    if isinstance(found, Loaded | str):
        return
    if settings[chooser] == OWN:
        widgets.notice(f"{chooser.label}: {upload_box.NOT_IN_LINK}")
    _missing(chooser, settings, found)


def _missing(chooser: Chooser[Any], settings: Settings, loading: Loading | None) -> None:
    if loading and loading.error:
        source = chooser.sources[settings[chooser]]
        widgets.notice(f"{source.name}: {loading.error}")
        st.button(
            "Try again",
            f"{chooser.key}-retry",
            on_click=sources.retry,
            args=(source,),
            icon=":material/refresh:",
        )
    elif loading:
        topic = Topic(lambda: (round(loading.progress, 2), loading.done.is_set()))
        news.redraw(f"loading-{chooser.key}", topic, lambda: _progress(loading))
    elif settings[chooser] == ROOMS_TEXTS:
        widgets.notice("This link is for texts that a room's host has shared, and there are none now.")
    earlier = chooser.earlier(settings.visitor)
    widgets.note(f"In use meanwhile: {chooser.local[earlier] if isinstance(earlier, str) else earlier.name}")


def _progress(loading: Loading) -> None:
    if loading.done.is_set():
        st.rerun()
    st.progress(loading.progress, "Loading, once for everyone on this server…")
