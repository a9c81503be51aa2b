"""The box that takes a teacher's files. It hands them on at once, and is then empty again."""

from collections.abc import Callable

import streamlit as st

from looplab.lessons.kit.data.upload_box import warn_if_framed
from looplab.lessons.kit.stage.component import component
from looplab.lessons.server.streamlit_internals import forget_upload

Files = list[tuple[str, bytes]]  # each one's name and content
MOST_MB = 1

_name_large_files = component("large_files")


def uploader(label: str, name: str, take: Callable[[Files], None], several: bool = False) -> None:
    received = st.session_state.setdefault(f"{name} uploads", 0)
    key = f"{name}-upload-{received}"

    def uploaded() -> None:
        if chosen := st.session_state[key]:
            uploads = chosen if several else [chosen]
            st.session_state[f"{name} uploads"] = received + 1  # a new key empties the widget
            for each in uploads:
                forget_upload(each.file_id)
            take([(each.name, each.getvalue()) for each in uploads])

    warn_if_framed(takes_texts=False)
    st.file_uploader(
        label, key=key, on_change=uploaded, accept_multiple_files=several, max_upload_size=MOST_MB
    )
    if several:  # Streamlit removes its message about a large file when the other files arrive
        _name_large_files(key=f"{name}-large", data={"box": f"{name}-upload", "megabytes": MOST_MB})
